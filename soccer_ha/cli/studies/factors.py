"""`soccerha study factors`."""

import math
from pathlib import Path
from typing import Annotated

import typer

from soccer_ha.cli.importing import reads_files
from soccer_ha.cli.options import Chains, Draws, Mirror, Seed, Workers
from soccer_ha.cli.printing import exit_if_failed, print_table, print_wrapped
from soccer_ha.defaults import DEFAULT_SEED
from soccer_ha.sources.files.options import ReadOptions

commands = typer.Typer()


@commands.command()
@reads_files
def factors(
    options: ReadOptions,
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="PATH", help="Your own matches, instead of the paper's.")
    ] = None,
    nba_fouls: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A CSV of GAME_ID, H_PF and A_PF, for the NBA's RBIAS.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Instead of a folder in outputs.")] = None,
    mirror: Mirror = None,
    chains: Chains = None,
    draws: Draws = None,
    seed: Seed = DEFAULT_SEED,
    workers: Workers = None,
) -> None:
    """Crowds, referees and travel, in football and basketball."""
    from soccer_ha.cli.import_output import say_how_it_was_read
    from soccer_ha.inference.settings import Sampling
    from soccer_ha.studies.factors.study import factors_study
    from soccer_ha.text import signed

    study = factors_study(paths or None, nba_fouls, options, out, mirror, Sampling(seed, chains, draws), workers)
    if study.imported:
        say_how_it_was_read(study.imported)
    print("Plain means:" if study.imported else "Plain means, under the paper's conventions:")
    rows = [
        (league, f"{games:,}", *("" if math.isnan(mean) else signed(mean) for mean in means))
        for league, games, *means in study.leagues.itertuples(index=False)
    ]
    print_table(("League", "Games", "HA_SEASON", "HA_GAME", "RBIAS"), rows)
    if study.imported:
        _print_list("Findings, with 95% intervals", study.findings)
        _print_list("Left out", study.notes)
    else:
        _print_list("Findings, with 95% intervals, from the mended data unless they say otherwise", study.findings)
    print(f"\nTables, figures and what was left out: {study.folder / 'report.html'}")
    exit_if_failed(study.failures)


def _print_list(heading: str, sentences: list[str]) -> None:
    if sentences:
        print(f"\n{heading}:")
    for sentence in sentences:
        print_wrapped(f"- {sentence}", hanging=True)
