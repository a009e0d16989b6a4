"""The figures of groups of matches, and of one club."""

from soccer_ha.estimate.answers import Answer, LeagueAnswer
from soccer_ha.estimate.group_answers import Club
from soccer_ha.estimate.report.charts import MAX_ROWS, data_note, interval_chart
from soccer_ha.estimate.report.group_findings import club_findings, verdict, verdict_over_leagues
from soccer_ha.estimate.report.group_tables import ranked
from soccer_ha.estimate.report.sentences import gain, shown
from soccer_ha.render.intervals import Panel
from soccer_ha.render.style import Chart, direction_label
from soccer_ha.text import slug

MAX_LEVELS = 24
MAX_LEAGUES = 20


def group_charts(answer: Answer) -> list[Chart]:
    """With several leagues, each column's spreads come first."""
    columns = answer.leagues[0].groups
    names = {column: "teams" if column == "team" else f"by-{slug(column)}" for column in columns}
    if len(set(names.values())) < len(names):
        names = {column: f"by-{number}" for number, column in enumerate(columns, start=1)}
    spreads = [_spreads_chart(answer, column, name) for column, name in names.items() if len(answer.leagues) > 1]
    return spreads + [
        _levels_chart(answer, league, column, f"{name}-{number}")
        for column, name in names.items()
        for number, league in enumerate(answer.leagues[:MAX_LEAGUES], start=1)
    ]


def _levels_chart(answer: Answer, league: LeagueAnswer, column: str, name: str) -> Chart:
    """Those with the most matches are shown, since the most extreme would pass for a finding."""
    outcome, levels = answer.outcome, ranked(league.groups[column], answer.outcome)
    kept = sorted(levels, key=lambda level: (not level.singled_out, -level.matches))[:MAX_LEVELS]
    rows = {f"{one.level} ({one.matches:,})": gain(one.per_match, outcome) for one in levels if one in kept}
    axis = direction_label(f"Difference from the league's mean (dashed), in {outcome.unit}", more_is_better=True)
    note = data_note(answer, [league])
    if len(kept) < len(levels):
        note += f" Shown are the {len(kept)} of {len(levels):,} with the most matches, or that stand out."
    caption = f"Home advantage by {column}, partially pooled, with the number of matches in brackets."
    return interval_chart(name, verdict(league, column, answer).title, caption, note, [Panel("", axis, {"": rows})])


def _spreads_chart(answer: Answer, column: str, name: str) -> Chart:
    spreads = {league.league: league.groups[column].spread_per_match for league in answer.leagues}
    rows = dict(sorted(spreads.items(), key=lambda item: -item[1].mean)[:MAX_ROWS])
    panel = Panel("", f"The sd of true home advantages by {column}, in {answer.outcome.unit}", {"": rows})
    caption = "An sd cannot be below 0, so its interval never holds 0. Go by the verdicts."
    return interval_chart(name, verdict_over_leagues(answer, column).title, caption, data_note(answer), [panel])


def club_chart(club: Club, answer: Answer) -> Chart:
    outcome, periods = answer.outcome, {shown(one.period, answer): one for one in club.periods}
    series = {
        club.name: {name: gain(one.own_per_match, outcome) for name, one in periods.items()},
        "Its league": {name: gain(one.league_per_match, outcome) for name, one in periods.items()},
    }
    axis = direction_label(f"What playing at home is worth, in {outcome.unit}", more_is_better=True)
    note = f"{data_note(answer)[:-1]}, {club.overall.matches:,} of them the club's."
    caption = "The club beside its league in the same seasons."
    return interval_chart("club", club_findings(club, answer)[0].title, caption, note, [Panel("", axis, series)])
