"""The tables of an estimate."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from soccer_ha.estimate.answers import Answer, PooledValue
from soccer_ha.estimate.report.group_tables import club_table, group_tables
from soccer_ha.estimate.report.overview import AVERAGE, in_order, overview_table
from soccer_ha.estimate.report.sentences import gain, shown
from soccer_ha.estimate.report.trend_tables import trend_tables
from soccer_ha.render.summary_table import Cell, Quantity, summary_table
from soccer_ha.render.table import Table
from soccer_ha.summaries import Summary


def _in_percent(summary: Summary | None) -> Summary | None:
    return summary and summary.times(100)


def _scale(answer: Answer) -> str:
    return "on the log scale" if answer.scale == "log" else f"in {answer.outcome.unit}"


def periods_table(answer: Answer) -> Table:
    rows: Iterator[dict[str, Cell]] = (
        {
            "League": league.league,
            "Period": shown(period.period, answer),
            "Matches": period.matches,
            "Home effect": period.home_advantage,
            "Per match": period.worth.per_match if answer.scale == "log" else None,
            "Win chance +%": _in_percent(period.worth.win_probability),
            "Points a season": period.worth.points_per_season,
        }
        for league in in_order(answer)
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
            "From": shown(change.earlier, answer),
            "To": shown(change.later, answer),
            "Change": change.estimate,
            "Per match": change.per_match if answer.scale == "log" else None,
            "P(decline)": change.p_decline,
            "Shrunken": shrunken.get((change.earlier, change.later), {}).get(league.league),
            "Beyond trend": change.beyond_trend.estimate if change.beyond_trend else None,
            "P(decline beyond trend)": change.beyond_trend.p_decline if change.beyond_trend else None,
        }
        for league in in_order(answer)
        for change in league.all_changes
    )
    order = "“To” minus “From”" if answer.periods_overlap else "later minus earlier"
    caption = f"Changes in the home effect, {order}, {_scale(answer)}, with 95% intervals."
    if answer.trend:
        caption += " “Change” is the plain contrast, which takes in any long-run trend."
    return summary_table("changes", caption, rows, 3)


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
            "Beyond trend": value.beyond_trend.estimate if value.beyond_trend else None,
            "P(decline beyond trend)": value.beyond_trend.p_decline if value.beyond_trend else None,
        }
        for label, value in values.items()
    )
    return summary_table(
        "pooled", f"{caption} The mean is of these leagues, and the spread is the sd between leagues.", rows, 1
    )


def _by_season_or_team(answer: Answer, kind: str, groups: Sequence[Mapping[str, Summary]]) -> Table:
    rows: Iterator[dict[str, Cell]] = (
        {"League": league.league, kind.title(): name, "Home effect": value}
        for league, values in zip(answer.leagues, groups, strict=True)
        for name, value in values.items()
    )
    manner = "each on its own" if kind == "season" else "partially pooled"
    caption = f"The home effect by {kind}, {manner}, {_scale(answer)}, with 95% intervals."
    if kind == "team" and any(league.changes for league in answer.leagues):
        caption += " Every team is given the league's mix of periods."
    return summary_table(f"{kind}s", caption, rows, 2)


def _by_strength(teams: Mapping[str, Summary], answer: Answer) -> dict[str, Summary]:
    return dict(sorted(teams.items(), key=lambda item: -gain(item[1], answer.outcome).mean))


def covariates_table(answer: Answer) -> Table:
    slopes = {AVERAGE: answer.pooled_slopes} | {league.league: league.slopes for league in answer.leagues}
    rows: Iterator[dict[str, Cell]] = (
        {
            "League": league,
            "Covariate": slope.covariate,
            "Its mean": Quantity(slope.centre),
            "Per": "with, against without" if slope.is_yes_or_no else Quantity(slope.per),
            "Slope": slope.estimate,
            "Slope per match": gain(slope.per_match, answer.outcome),
        }
        for league, own in slopes.items()
        for slope in own
    )
    caption = f"How home advantage, in {answer.outcome.unit}, moves with each step of a covariate, with 95% intervals."
    table = summary_table("covariates", caption, rows, 2)
    if table.display.empty:
        return table
    steps = [slope.per for own in slopes.values() for slope in own]
    return replace(table, data=table.data.assign(per=steps), display=table.display.drop(columns="Slope"))


def _comparison_table(answer: Answer) -> Table:
    rows: Iterator[dict[str, Cell]] = (
        {
            "League": league.league,
            "Likelihood": entry.likelihood,
            "ELPD": entry.elpd,
            "ELPD difference": entry.difference,
            "ELPD difference se": entry.difference_se,
            "Unreliable matches": entry.unreliable,
        }
        for league in answer.leagues
        for entry in league.comparison
    )
    caption = "PSIS-LOO per match, best first. A gap under two standard errors is unclear."
    return summary_table("comparison", caption, rows, 2)


def _checks_table(answer: Answer) -> Table:
    rows: Iterator[dict[str, Cell]] = (
        {
            "League": league.league,
            "Statistic": check.statistic,
            "Observed": check.observed,
            "Lower": check.lower,
            "Upper": check.upper,
            "Fits": "yes" if check.fits else "no",
        }
        for league in answer.leagues
        for check in league.checks
    )
    caption = "Predictive check: each statistic beside the 95% range of simulated data sets."
    return summary_table("checks", caption, rows, 2)


def _parameters_table(answer: Answer) -> Table:
    rows: Iterator[dict[str, Cell]] = (
        {"League": league.league, "Likelihood": league.likelihood, "Parameter": name, "Estimate": value}
        for league in answer.leagues
        for name, value in league.parameters.items()
    )
    return summary_table("parameters", "The likelihood's own parameters, with 95% intervals.", rows, 3)


def estimate_tables(answer: Answer) -> dict[str, Table]:
    """Those that have rows, by name."""
    leagues = answer.leagues
    pooled = {
        " → ".join(shown(name, answer) for name in (value.earlier, value.period) if name is not None): value
        for value in answer.pooled
    }
    tables = [
        overview_table(answer),
        *club_table(answer),
        *group_tables(answer),
        *trend_tables(answer),
        pooled_table(pooled, f"Pooled over leagues, {_scale(answer)}, with 95% intervals."),
        periods_table(answer),
        changes_table(answer),
        _by_season_or_team(answer, "season", [league.seasons for league in leagues]),
        _by_season_or_team(answer, "team", [_by_strength(league.teams, answer) for league in leagues]),
        covariates_table(answer),
        _parameters_table(answer),
        _comparison_table(answer),
        _checks_table(answer),
    ]
    return {table.name: table for table in tables if len(table.display)}
