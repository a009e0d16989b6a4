"""The tables of an estimate."""

from collections.abc import Iterator, Mapping, Sequence

from soccer_ha.analysis.answers import Answer, PooledValue
from soccer_ha.render.summary_table import Cell, Quantity, summary_table
from soccer_ha.render.table import Table
from soccer_ha.summaries import Summary


def _in_percent(summary: Summary | None) -> Summary | None:
    return summary and summary.times(100)


def _scale(answer: Answer) -> str:
    return "on the log scale" if answer.scale == "log" else f"in {answer.outcome.label}"


def periods_table(answer: Answer) -> Table:
    rows: Iterator[dict[str, Cell]] = (
        {
            "League": league.league,
            "Period": period.period,
            "Matches": period.matches,
            "Home effect": period.home_advantage,
            "Per match": period.worth.per_match if answer.scale == "log" else None,
            "Win chance +%": _in_percent(period.worth.win_probability),
            "Points a season": period.worth.points_per_season,
        }
        for league in answer.leagues
        for period in league.periods
    )
    caption = (
        f"The effect on {answer.outcome.label} of playing at home, against away, {_scale(answer)}, with 95% intervals."
    )
    if not answer.outcome.more_is_better:
        caption += " A negative effect favours the home side."
    if any(league.slopes for league in answer.leagues):
        caption += " Each covariate is held at its overall mean."
    caption += " Its worth is for two average teams."
    if answer.leagues[0].periods[0].worth.win_probability:
        caption += " Wins and points are against playing on neutral ground."
    return summary_table("periods", caption, rows, label_columns=2)


def changes_table(answer: Answer) -> Table:
    shrunken = {(value.earlier, value.period): value.shrunken for value in answer.pooled}
    rows: Iterator[dict[str, Cell]] = (
        {
            "League": league.league,
            "From": change.earlier,
            "To": change.later,
            "Change": change.estimate,
            "Per match": change.per_match if answer.scale == "log" else None,
            "P(decline)": change.p_decline,
            "Shrunken": shrunken.get((change.earlier, change.later), {}).get(league.league),
        }
        for league in answer.leagues
        for change in filter(None, (*league.changes, league.first_to_last))
    )
    order = "“To” minus “From”" if answer.periods_overlap else "later minus earlier"
    return summary_table("changes", f"Changes in the home effect, {order}, {_scale(answer)}.", rows, 3)


def pooled_table(values: Mapping[str, PooledValue], caption: str) -> Table:
    rows: Iterator[dict[str, Cell]] = (
        {
            "Quantity": label,
            "Leagues": len(value.shrunken),
            "Mean": value.mean,
            "Per match": value.per_match,
            "P(decline)": value.p_decline,
            "Leagues in general": value.in_general,
            "Spread": value.spread,
            "New league": value.new_league,
        }
        for label, value in values.items()
    )
    return summary_table(
        "pooled", f"{caption} The mean is of these leagues, and the spread is the sd between leagues.", rows, 1
    )


def _by_group(answer: Answer, kind: str, groups: Sequence[Mapping[str, Summary]]) -> Table:
    rows: Iterator[dict[str, Cell]] = (
        {"League": league.league, kind.title(): name, "Home effect": value}
        for league, values in zip(answer.leagues, groups, strict=True)
        for name, value in values.items()
    )
    manner = "each on its own" if kind == "season" else "partially pooled"
    caption = f"The home effect by {kind}, {manner}, {_scale(answer)}."
    if kind == "team" and any(league.changes for league in answer.leagues):
        caption += " Every team is given the league's mix of periods."
    return summary_table(f"{kind}s", caption, rows, 2)


def by_strength(teams: Mapping[str, Summary], answer: Answer) -> dict[str, Summary]:
    return dict(sorted(teams.items(), key=lambda item: item[1].mean, reverse=answer.outcome.more_is_better))


def estimate_tables(answer: Answer) -> dict[str, Table]:
    """Those that have rows, by name."""
    leagues = answer.leagues
    pooled = {f"{value.earlier} → {value.period}" if value.earlier else value.period: value for value in answer.pooled}
    slopes: Iterator[dict[str, Cell]] = (
        {
            "League": league.league,
            "Covariate": slope.covariate,
            "Its mean": Quantity(slope.centre),
            "Per": Quantity(slope.per),
            "Slope": slope.estimate,
        }
        for league in leagues
        for slope in league.slopes
    )
    ranks: Iterator[dict[str, Cell]] = (
        {
            "League": league.league,
            "Likelihood": entry.likelihood,
            "ELPD": entry.elpd,
            "ELPD difference": entry.difference,
            "ELPD difference se": entry.difference_se,
            "Unreliable matches": entry.unreliable,
        }
        for league in leagues
        for entry in league.comparison
    )
    checks: Iterator[dict[str, Cell]] = (
        {
            "League": league.league,
            "Statistic": check.statistic,
            "Observed": check.observed,
            "Lower": check.lower,
            "Upper": check.upper,
            "Fits": "yes" if check.fits else "no",
        }
        for league in leagues
        for check in league.checks
    )
    tables = [
        periods_table(answer),
        changes_table(answer),
        pooled_table(pooled, f"Pooled over leagues, {_scale(answer)}."),
        _by_group(answer, "season", [league.seasons for league in leagues]),
        _by_group(answer, "team", [by_strength(league.teams, answer) for league in leagues]),
        summary_table("covariates", "Slopes of the home effect, which is given at each covariate's mean.", slopes, 2),
        summary_table(
            "comparison", "PSIS-LOO per match, best first. A gap under two standard errors is unclear.", ranks, 2
        ),
        summary_table(
            "checks", "Predictive check: each statistic beside the 95% range of simulated data sets.", checks, 2
        ),
    ]
    return {table.name: table for table in tables if len(table.display)}
