"""The commands that say what happens next, and how good such forecasts have been."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from soccer_ha.cli.estimating import AsJson, Better, LikelihoodName, OutcomeName, Unit
from soccer_ha.cli.importing import Paths, reads_files
from soccer_ha.cli.options import Leagues, Scheduler, Seed, Until, Verbose, Where, Workers, where_values
from soccer_ha.defaults import DEFAULT_SEED
from soccer_ha.errors import SoccerhaError
from soccer_ha.sources.files.options import ReadOptions

commands = typer.Typer()


@commands.command()
def predict(
    fit: Annotated[Path, typer.Argument(metavar="FIT", help="A folder that `estimate` wrote, or a .nc file in it.")],
    home: Annotated[str | None, typer.Option(metavar="TEAM", help="The home team of one fixture to forecast.")] = None,
    away: Annotated[str | None, typer.Option(metavar="TEAM", help="The away team of that fixture.")] = None,
    next_round: Annotated[
        bool, typer.Option("--next", help="Forecast the next round, from the data's rows without a score.")
    ] = False,
    fixtures: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Forecast the fixtures in this file, which has the columns home and away."),
    ] = None,
    new_teams: Annotated[
        list[str] | None,
        typer.Option(
            "--new-team", metavar="TEAM", help="Declare that this team is new to the league, and not a misspelling."
        ),
    ] = None,
    date_format: Annotated[
        str | None,
        typer.Option(
            metavar="FORMAT", help="How the dates in --fixtures are written: day-first, month-first, or like %d/%m/%Y."
        ),
    ] = None,
    season: Annotated[
        str | None, typer.Option(metavar="S", help="Use the teams as they were in this season, such as 2022-23.")
    ] = None,
    league: Annotated[
        str | None, typer.Option(metavar="NAME", help="The league to forecast, if the estimate has several.")
    ] = None,
    whole: Annotated[
        bool, typer.Option("--whole", help="Replay the whole season, not only its unplayed rest.")
    ] = False,
    top: Annotated[int | None, typer.Option(metavar="N", help="Add the chance of finishing in the top N.")] = None,
    bottom: Annotated[
        int | None, typer.Option(metavar="N", help="Add the chance of finishing in the bottom N.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Also write the forecast to this folder.")] = None,
    as_json: AsJson = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print the forecasts of --next or --fixtures as CSV.")] = False,
    verbose: Verbose = False,
    seed: Seed = DEFAULT_SEED,
) -> None:
    """Forecast a fixture, a list of them, or a season's final table."""
    from soccer_ha.cli.printing import print_result, print_then_write
    from soccer_ha.forecast.predict import predict
    from soccer_ha.render.announcing import announced_and_saved
    from soccer_ha.render.publishing import check_destination

    if as_csv and (as_json or not (next_round or fixtures)):
        raise SoccerhaError("--csv goes with --next or --fixtures, and not with --json.")
    if out:
        check_destination(out, "predict")
    prediction = predict(
        fit,
        home=home,
        away=away,
        season=season,
        league=league,
        whole=whole,
        seed=seed,
        next_round=next_round,
        fixtures=fixtures,
        new_teams=new_teams or (),
        date_format=date_format,
        top=top,
        bottom=bottom,
    )
    if out:
        print_then_write(
            partial(announced_and_saved, prediction, out),
            lambda _: f"report.html is in {out}",
            as_json=as_json,
            as_csv=as_csv,
            verbose=verbose,
        )
    else:
        print_result(prediction, as_json=as_json, as_csv=as_csv, verbose=verbose)


@commands.command()
@reads_files
def backtest(
    options: ReadOptions,
    paths: Paths,
    since: Annotated[
        str, typer.Option(metavar="DATE", help="The first day to forecast. Earlier matches are only learned from.")
    ],
    until: Until = None,
    where: Where = None,
    leagues: Leagues = None,
    outcome: OutcomeName = None,
    better: Better = None,
    unit: Unit = None,
    likelihood: LikelihoodName = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The folder for the results; by default, one in outputs/backtests."),
    ] = None,
    as_json: AsJson = False,
    verbose: Verbose = False,
    seed: Seed = DEFAULT_SEED,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Forecast past weeks from earlier ones, and score the forecasts."""
    from soccer_ha.cli.printing import print_then_write
    from soccer_ha.forecast.backtest import backtest

    work = partial(
        backtest,
        paths,
        since=since,
        until=until,
        where=where_values(where),
        leagues=leagues or (),
        outcome=outcome,
        better=better,
        unit=unit,
        likelihood=likelihood,
        options=options,
        out=out,
        seed=seed,
        workers=workers,
        scheduler=scheduler,
    )
    print_then_write(
        work, lambda result: f"forecasts.csv and report.html are in {result.folder}", as_json=as_json, verbose=verbose
    )
