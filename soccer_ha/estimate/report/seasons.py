"""The sentences, table and figure of `--by season`."""

import math
from collections import Counter
from functools import partial

from soccer_ha.estimate.answer import Answer
from soccer_ha.estimate.report.exhibits import MAX_LEAGUE_PANELS, data_note, percent_axis, table_of, with_scale
from soccer_ha.estimate.report.overview import in_order
from soccer_ha.estimate.report.phrases import Finding, about, amount, on_its_scale
from soccer_ha.render.intervals import draw_seasons
from soccer_ha.render.style import Chart
from soccer_ha.render.table import Table, with_interval


def findings(answer: Answer) -> list[Finding]:
    found = []
    for league in answer.fitted:
        seasons = sorted(answer.estimates.select("season", league=league), key=lambda row: row.gain.mean)
        if len(seasons) > 1:
            lowest, highest = seasons[0], seasons[-1]
            unit = answer.outcome.unit if answer.outcome.more_is_better else f"fewer {answer.outcome.unit}"
            sentence = (
                f"{about(lowest, answer)}taken one season at a time, playing at home was worth from "
                f"{amount(lowest.gain, unit)} in {lowest.season} to {with_interval(highest.gain, 2)} in "
                f"{highest.season}; seasons are noisy, so the true range is probably narrower."
            )
            title = f"Home advantage in {answer.outcome.label}, season by season"
            found.append(Finding(sentence, title, [lowest, highest], "seasons", leads=league == answer.subject))
    return found


def tables(answer: Answer) -> list[Table]:
    rows = (
        {
            "league": row.league,
            "season": row.season,
            "home_effect": row.summary,
            "per_match": row.per_match,
            "record": row.record,
        }
        for row in answer.estimates.select("season")
    )
    caption = f"The home effect by season, each on its own, {on_its_scale(answer)}, with 95% intervals."
    return [with_scale(table_of("seasons", caption, rows), answer)]


def charts(answer: Answer) -> list[Chart]:
    leagues = [name for name in in_order(answer) if answer.estimates.find("season", league=name)][:MAX_LEAGUE_PANELS]
    if not leagues:
        return []
    seasons = {
        league: {row.season: row.percent_gain for row in answer.estimates.select("season", league=league)}
        for league in leagues
    }
    plain = {
        league: {row.season: row.plain_percent_gain for row in answer.estimates.select("season", league=league)}
        for league in leagues
    }
    lowest = Counter(min(own, key=lambda name: own[name].mean) for own in seasons.values())
    ((season, count),) = lowest.most_common(1)
    where = f" in {count} of {len(leagues)} leagues" if len(leagues) > 1 else ""
    chart = Chart(
        "seasons",
        f"Home advantage in {answer.outcome.label} is estimated lowest in {season}{where}, but seasons are noisy",
        "Home advantage in each season on its own.",
        partial(draw_seasons, leagues=seasons, plain=plain, axis=percent_axis(answer)),
        1.8 + 1.9 * math.ceil(len(seasons) / 2),
        note=f"{data_note(answer, leagues)} The band holds each season's 95% interval; × is the plain data.",
    )
    return [chart]
