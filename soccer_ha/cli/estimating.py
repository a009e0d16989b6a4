"""The commands that ask the question of anyone's data."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from soccer_ha.cli.importing import Paths, pairs, reads_files
from soccer_ha.cli.options import (
    Chains,
    Draws,
    Events,
    Leagues,
    Scheduler,
    Seed,
    Since,
    Until,
    Verbose,
    Where,
    Workers,
    where_values,
)
from soccer_ha.defaults import DEFAULT_SEED, DEFAULT_SIMULATIONS
from soccer_ha.errors import SoccerhaError
from soccer_ha.estimate.question import Question
from soccer_ha.sources.files.options import ReadOptions

commands = typer.Typer()

Splits = Annotated[
    list[str] | None,
    typer.Option(
        "--split",
        metavar="DATE",
        help="Compare the matches before this day (YYYY-MM-DD) with those from it on. Repeat it for more periods, or "
        "give `restart` for each league's own dates without fans.",
    ),
]
OUTCOMES = "What to measure: the score (default), wins, yellow-cards, shots, xg, odds and so on."
LIKELIHOODS = (
    "How scores are modelled, if not chosen from the data: poisson, bivariate-poisson, dixon-coles, "
    "negative-binomial, gamma or normal."
)
OutcomeName = Annotated[str | None, typer.Option("--outcome", metavar="NAME", help=OUTCOMES)]
Unit = Annotated[str | None, typer.Option(metavar="NAME", help="What the score counts, such as points, runs or sets.")]
Better = Annotated[
    str | None,
    typer.Option(
        metavar="more|fewer", help="For an outcome of your own: is it better for a team to have more, or fewer?"
    ),
]
LikelihoodName = Annotated[str | None, typer.Option("--likelihood", metavar="NAME", help=LIKELIHOODS)]
Strength = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="Judge the teams by the rating or division in the columns home_NAME and away_NAME. Use it where that "
        "decides who hosts, as in many cups.",
    ),
]
RandomHosts = Annotated[
    bool, typer.Option("--random-hosts", help="Declare that hosts were drawn by lot, so that a cup can be estimated.")
]
KeepOutliers = Annotated[
    bool, typer.Option("--keep-outliers", help="Keep scores that look mistyped, and long runs of 0–0.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")]


@commands.command()
@reads_files
def estimate(
    options: ReadOptions,
    paths: Paths,
    splits: Splits = None,
    period_names: Annotated[
        list[str] | None,
        typer.Option(
            "--period-name", metavar="NAME", help="A name for a period of --split. Give one for each, in order."
        ),
    ] = None,
    period_column: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Compare the periods that this column names, in place of --split."),
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="PERIOD", help="Compare the periods with this one, not the first.")
    ] = None,
    by: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN",
            help="Ask whether home advantage differs by season, team, league, referee or another column.",
        ),
    ] = None,
    team: Annotated[
        str | None, typer.Option(metavar="NAME", help="Compare this club with the rest of its league.")
    ] = None,
    covariates: Annotated[
        list[str] | None,
        typer.Option(
            "--covariate",
            metavar="COLUMN",
            help="Ask whether home advantage rises or falls with a column of numbers, or of yes and no.",
        ),
    ] = None,
    trend: Annotated[bool, typer.Option("--trend", help="Estimate how home advantage changed over the years.")] = False,
    events: Events = None,
    outcomes: Annotated[
        list[str] | None, typer.Option("--outcome", metavar="NAME", help=f"{OUTCOMES} Repeat it to compare them.")
    ] = None,
    unit: Unit = None,
    better: Better = None,
    likelihoods: Annotated[
        list[str] | None, typer.Option("--likelihood", metavar="NAME", help=f"{LIKELIHOODS} Repeat it to compare them.")
    ] = None,
    compare: Annotated[
        bool,
        typer.Option(
            "--compare", help="Rank the likelihoods by how well they predict left-out matches (PSIS-LOO). Needs Stan."
        ),
    ] = False,
    check: Annotated[
        bool, typer.Option("--check", help="Print how the data compares with data simulated from the model.")
    ] = False,
    quick: Annotated[
        bool, typer.Option("--quick", help="Always use the fast approximation, even where it doubts its own accuracy.")
    ] = False,
    stan: Annotated[
        bool,
        typer.Option(
            "--stan", help="Fit with Stan, which is slower than the approximation. --chains and --draws imply it."
        ),
    ] = False,
    priors: Annotated[
        list[str] | None,
        typer.Option(
            "--prior",
            metavar="NAME=MEAN,SD",
            help="Replace one of the model's normal priors, as in home_advantage=0.25,0.1.",
        ),
    ] = None,
    strength: Strength = None,
    random_hosts: RandomHosts = False,
    keep_outliers: KeepOutliers = False,
    since: Since = None,
    until: Until = None,
    where: Where = None,
    as_json: AsJson = False,
    verbose: Verbose = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The folder for the results; by default, one in outputs/estimates."),
    ] = None,
    leagues: Leagues = None,
    chains: Chains = None,
    draws: Draws = None,
    seed: Seed = DEFAULT_SEED,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Measure home advantage, and its changes, in files of results."""
    from soccer_ha.cli.printing import print_then_write
    from soccer_ha.estimate.command import estimate
    from soccer_ha.inference.settings import Sampling

    question = Question(
        splits=splits or (),
        period_column=period_column,
        period_names=period_names or (),
        baseline=baseline,
        by=by or (),
        team=team,
        covariates=covariates or (),
        unit=unit,
        better=better,
        leagues=leagues or (),
        since=since,
        until=until,
        where=where_values(where),
        strength=strength,
        random_hosts=random_hosts,
        keep_outliers=keep_outliers,
        priors={name: _mean_and_sd(text) for name, text in pairs("--prior", "NAME=MEAN,SD", priors).items()},
        trend=trend,
        events=events or (),
    )
    work = partial(
        estimate,
        paths,
        question=question,
        options=options,
        quick=quick,
        compare=compare,
        out=out,
        sampling=Sampling(seed=seed, chains=chains, draws=draws),
        workers=workers,
        stan=stan,
        outcome=outcomes,
        likelihood=likelihoods,
        scheduler=scheduler,
    )
    hint = "" if verbose else "--verbose prints every table and sentence.\n"
    print_then_write(
        work,
        lambda estimated: f"{hint}The posterior, figures and report.html are in {estimated.folder}",
        as_json=as_json,
        verbose=verbose,
        check=check,
    )


def _mean_and_sd(text: str) -> tuple[float, float]:
    try:
        mean, sd = map(float, text.replace("−", "-").split(","))
    except ValueError:
        raise SoccerhaError(f"--prior takes NAME=MEAN,SD, as in home_advantage=0.25,0.1; not {text!r}.") from None
    return mean, sd


@commands.command()
@reads_files
def power(
    options: ReadOptions,
    paths: Paths,
    change: Annotated[
        float,
        typer.Option(
            metavar="X",
            help="The change to look for, later minus earlier. For goals and other counts it is a log ratio: -0.2 "
            "takes 18% off the hosts' rate. For high scores it is in points of margin, and for wins in percentage "
            "points.",
        ),
    ],
    splits: Splits = None,
    events: Events = None,
    outcome: OutcomeName = None,
    better: Better = None,
    likelihood: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="How scores are modelled, if not chosen from the data: poisson, negative-binomial, gamma or normal.",
        ),
    ] = None,
    simulations: Annotated[
        int, typer.Option(metavar="N", help="How many data sets to simulate for each league.")
    ] = DEFAULT_SIMULATIONS,
    strength: Strength = None,
    random_hosts: RandomHosts = False,
    keep_outliers: KeepOutliers = False,
    since: Since = None,
    until: Until = None,
    where: Where = None,
    as_json: AsJson = False,
    leagues: Leagues = None,
    seed: Seed = DEFAULT_SEED,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Say whether your matches are enough to detect a change."""
    from soccer_ha.cli.printing import print_result
    from soccer_ha.estimate.power_command import power

    question = Question(
        outcome=outcome,
        splits=splits or (),
        likelihood=likelihood,
        better=better,
        leagues=leagues or (),
        since=since,
        until=until,
        where=where_values(where),
        strength=strength,
        random_hosts=random_hosts,
        keep_outliers=keep_outliers,
        events=events or (),
    )
    result = power(
        paths,
        question=question,
        change=change,
        options=options,
        simulations=simulations,
        seed=seed,
        workers=workers,
        scheduler=scheduler,
    )
    print_result(result, as_json=as_json)
