"""`soccerha study factors`."""

from pathlib import Path
from typing import Annotated

import typer

from soccer_ha.cli.importing import reads_files
from soccer_ha.cli.options import Chains, Draws, Mirror, Seed, Since, Until, Verbose, Where, Workers, where_values
from soccer_ha.cli.study_options import Out, print_study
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
        Path | None,
        typer.Option(
            metavar="FILE", help="The NBA's fouls, to measure its referees' bias: a CSV with GAME_ID, H_PF and A_PF."
        ),
    ] = None,
    since: Since = None,
    until: Until = None,
    where: Where = None,
    out: Out = None,
    mirror: Mirror = None,
    chains: Chains = None,
    draws: Draws = None,
    seed: Seed = DEFAULT_SEED,
    workers: Workers = None,
    verbose: Verbose = False,
) -> None:
    """Crowds, referees and travel, in football and basketball."""
    from soccer_ha.inference.settings import Sampling
    from soccer_ha.matches.row_filter import RowFilter
    from soccer_ha.studies.factors.study import factors_study

    rows = RowFilter(since=since, until=until, where=where_values(where))
    study = factors_study(
        paths,
        nba_fouls=nba_fouls,
        options=options,
        out=out,
        mirror=mirror,
        sampling=Sampling(seed=seed, chains=chains, draws=draws),
        workers=workers,
        rows=rows,
    )
    print_study(study, verbose)
