"""The commands that reproduce the paper."""

from pathlib import Path
from typing import Annotated

import typer

from soccer_ha.cli.options import (
    Chains,
    Draws,
    Leagues,
    Mirror,
    PaperSettings,
    Scheduler,
    Seasons,
    Seed,
    Source,
    Verbose,
    Workers,
)
from soccer_ha.defaults import DEFAULT_SEASONS, DEFAULT_SEED
from soccer_ha.store.workspace import ARCHIVE, FBREF, Workspace

commands = typer.Typer()


@commands.command()
def scrape(
    leagues: Leagues = None,
    source: Source = ARCHIVE,
    seasons: Annotated[
        list[str] | None,
        typer.Option(
            "--season",
            metavar="S",
            help="A season such as 2022-23, or a range such as 1993-94..2024-25; by default, the paper's five.",
        ),
    ] = None,
    reports: Annotated[
        bool,
        typer.Option(
            "--reports",
            help="Also fetch FBref's match reports, which have the cards. It takes about 40 minutes a season.",
        ),
    ] = False,
    pages: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Read FBref pages saved from a browser, and fetch nothing.")
    ] = None,
    mirror: Mirror = None,
) -> None:
    """Download matches; by default, the data of Benz & Lopez."""
    from soccer_ha.cli import paper_output
    from soccer_ha.paper.stages.scrape import scrape

    workspace = Workspace(source=FBREF if pages and source == ARCHIVE else source)
    paper_output.print_scraped(workspace, scrape(workspace, leagues or (), mirror, seasons or (), pages, reports))


@commands.command()
def clean(leagues: Leagues = None, source: Source = ARCHIVE) -> None:
    """Check downloaded matches, and split them at the restart."""
    from soccer_ha.cli import paper_output
    from soccer_ha.paper.stages.clean import clean

    paper_output.print_cleaned(clean(Workspace(source=source), leagues or ()))


@commands.command()
def fit(
    leagues: Leagues = None,
    outcomes: Annotated[
        list[str] | None, typer.Option("--outcome", metavar="NAME", help="goals or yellow-cards; both by default.")
    ] = None,
    specs: Annotated[
        list[str] | None,
        typer.Option(
            "--spec",
            metavar="NAME",
            help="The version of the model: published (the authors' code), stated (their equations) or revised "
            "(ours); all by default.",
        ),
    ] = None,
    covariance: Annotated[
        bool | None,
        typer.Option(
            "--covariance/--no-covariance",
            help="Whether the two sides' counts may be correlated (the paper's λ3 > 0). By default only cards may.",
        ),
    ] = None,
    source: Source = ARCHIVE,
    paper_settings: PaperSettings = False,
    chains: Chains = None,
    draws: Draws = None,
    seed: Seed = DEFAULT_SEED,
    workers: Workers = None,
    scheduler: Scheduler = None,
    verbose: Verbose = False,
) -> None:
    """Fit the paper's models to each league, with Stan."""
    from soccer_ha.cli import paper_output
    from soccer_ha.inference.settings import Sampling
    from soccer_ha.paper.stages.fit import fit

    sampling = Sampling(seed, chains, draws, paper_settings)
    results = fit(
        Workspace(source=source), leagues or (), outcomes or (), specs or (), covariance, sampling, workers, scheduler
    )
    if source == ARCHIVE:
        paper_output.print_beside_printed(results)
    paper_output.print_fitted(results, verbose)
    paper_output.exit_if_any_failed(results)


@commands.command()
def simulate(
    seasons: Seasons = DEFAULT_SEASONS,
    stan: Annotated[bool, typer.Option("--stan", help="Sample each season with Stan, which is slower.")] = False,
    seed: Seed = DEFAULT_SEED,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Run the paper's simulation study."""
    from soccer_ha.cli import paper_output
    from soccer_ha.paper.stages.simulate import simulate

    paper_output.print_simulated(simulate(Workspace(), seasons, seed, workers, scheduler, stan))


@commands.command()
def report(source: Source = ARCHIVE, workers: Workers = None) -> None:
    """Write the paper's tables and figures; say if it reproduced."""
    from soccer_ha.cli import paper_output
    from soccer_ha.paper.stages.report import report

    paper_output.print_reported(report(Workspace(source=source), workers))


@commands.command()
def run(
    leagues: Leagues = None,
    source: Source = ARCHIVE,
    mirror: Mirror = None,
    seasons: Seasons = DEFAULT_SEASONS,
    paper_settings: PaperSettings = False,
    chains: Chains = None,
    draws: Draws = None,
    seed: Seed = DEFAULT_SEED,
    workers: Workers = None,
    scheduler: Scheduler = None,
    verbose: Verbose = False,
) -> None:
    """Reproduce the paper: scrape, clean, fit, simulate and report."""
    from soccer_ha.cli import paper_output
    from soccer_ha.inference.settings import Sampling
    from soccer_ha.paper.stages.run import run

    sampling = Sampling(seed, chains, draws, paper_settings)
    results = run(Workspace(source=source), leagues or (), mirror, seasons, sampling, workers, scheduler)
    paper_output.print_run(results, verbose)
    paper_output.exit_if_any_failed(results.fitted)


@commands.command()
def demo(seed: Seed = DEFAULT_SEED, workers: Workers = None, verbose: Verbose = False) -> None:
    """Try the paper's analysis on made-up leagues."""
    from soccer_ha.cli import paper_output
    from soccer_ha.paper.stages.run import demo

    results = demo(seed=seed, workers=workers)
    print("SIMULATED DATA: these leagues are made up, and say nothing about real football.\n")
    paper_output.print_fitted(results.fitted, verbose)
    print(f"Tables and figures are in {results.reported.page.parent}. Open {results.reported.page}.")
    paper_output.exit_if_any_failed(results.fitted)
