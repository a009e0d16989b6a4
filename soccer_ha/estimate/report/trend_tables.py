"""The tables of the trend and events."""

from collections.abc import Iterator

from soccer_ha.estimate.answers import Answer
from soccer_ha.estimate.plan.events import State
from soccer_ha.estimate.report.overview import AVERAGE, in_order
from soccer_ha.estimate.report.sentences import gain
from soccer_ha.estimate.report.trend_findings import trend_rate
from soccer_ha.estimate.trend_answers import Trend
from soccer_ha.render.summary_table import Cell, summary_table
from soccer_ha.render.table import Table


def trend_tables(answer: Answer) -> list[Table]:
    scale = "on the log scale" if answer.scale == "log" else f"in {answer.outcome.unit}"
    trends = {AVERAGE: answer.trend} if answer.trend and len(answer.leagues) > 1 else {}
    trends |= {league.league: own for league in in_order(answer) if (own := league.trend)}
    if answer.trend and not trends:
        trends = {answer.leagues[0].league: answer.trend}
    seasons: Iterator[dict[str, Cell]] = (
        {"League": league, "Season": season.season, "Raw": season.raw, "Smooth": season.smooth}
        for league, trend in trends.items()
        for season in trend.seasons
    )
    studies: Iterator[dict[str, Cell]] = (
        {"Event": study.event, "Season": number, "Effect": effect}
        for study in answer.events.studies
        for number, effect in study.seasons.items()
    )
    headings = ("League", "State", "First", "Last", "Confirmed")
    spells = [
        (one.league, one.state, one.first, one.last or "", "yes" if one.confirmed else "no") for one in answer.dates
    ]
    dates = [dict(zip(headings, spell, strict=True)) for spell in spells]
    return [
        summary_table(
            "trend", f"The home effect's change per decade, {scale}, with 95% intervals.", _slopes(trends), 1
        ),
        summary_table(
            "events",
            f"Each event's effect beyond the trend, {scale}, with 95% intervals. Leagues are partially pooled.",
            _events(answer),
            3,
        ),
        summary_table("event-study", f"The effect by season from the event's first, {scale}.", studies, 1),
        summary_table("trend-seasons", f"Each season's own home effect, and the smooth curve, {scale}.", seasons, 2),
        summary_table("dates", "The dates that were used.", dates, 5),
    ]


def _slopes(trends: dict[str, Trend]) -> Iterator[dict[str, Cell]]:
    for league, trend in trends.items():
        row: dict[str, Cell] = {"League": league, "Seasons": len(trend.seasons), "Per decade": trend.per_decade}
        yield row | {"Per match": trend.per_match, "P(decline)": trend.p_decline}


def _events(answer: Answer) -> Iterator[dict[str, Cell]]:
    for effect in answer.events.effects:
        start: dict[str, Cell] = {"Event": effect.event, "State": effect.state}
        is_pooled = len(effect.leagues) > 1
        yield start | {
            "League": AVERAGE if is_pooled else effect.leagues[0].league,
            "Matches": effect.matches,
            "Effect": effect.estimate,
            "Per match": effect.per_match,
            "P(decline)": effect.p_decline,
        }
        for one in sorted(effect.leagues, key=lambda one: one.estimate.mean) if is_pooled else ():
            yield start | {
                "League": one.league,
                "Matches": one.matches,
                "Effect": one.estimate,
                "Per match": one.per_match,
            }


def short_trend_table(answer: Answer) -> Table:
    """The numbers of the leading sentences."""
    outcome, trend = answer.outcome, answer.trend
    lines: list[tuple[Cell, ...]] = []
    if trend and answer.question.trend:
        rate, per = trend_rate(trend)
        lines.append((f"trend per {per}", len(trend.leagues), trend.matches, gain(rate, outcome), trend.p_decline))
    for one in answer.events.effects:
        label = State(one.event, one.state).label
        lines.append((label, len(one.leagues), one.matches, gain(one.per_match, outcome), one.p_decline))
    rows = [dict(zip(("What", "Leagues", "Matches", "Change", "P(decline)"), line, strict=True)) for line in lines]
    caption = f"Changes in home advantage, in {outcome.unit}, with 95% intervals. A fall is negative."
    return summary_table("short", caption, rows, 1, digits=2)
