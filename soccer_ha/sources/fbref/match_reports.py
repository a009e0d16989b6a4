"""Join schedules with their match reports."""

from collections.abc import Sequence

import pandas as pd

from soccer_ha.matches.leagues import League, league_by_alias
from soccer_ha.matches.schema import SIDES, conform
from soccer_ha.sources.fbref.pages import Competition, Match, Page, Report, Schedule
from soccer_ha.sources.one_input import PLACE, Reading, SetAside

WORKING_COLUMNS = ["home_id", "away_id", "match_id", "report"]


def page_readings(pages: Sequence[Page], leagues: Sequence[League]) -> list[Reading]:
    """One reading per schedule, and one per report whose schedule is not among the pages."""
    schedules = sorted((page for page in pages if isinstance(page, Schedule)), key=lambda page: page.season)
    reports = [page for page in pages if isinstance(page, Report)]
    details: dict[str, Match] = {}
    for report in reports:
        details[report.match["match_id"]] = _filled(details.get(report.match["match_id"], {}), report.match)
    scheduled = [match for schedule in schedules for match in schedule.matches]
    listed = {match["match_id"] for match in scheduled}
    # Names drift, but squad ids do not. The latest schedule's name wins.
    everything = (*details.values(), *scheduled)
    names = {match[f"{side}_id"]: match[side] for match in everything for side in SIDES if match[f"{side}_id"]}

    def reading(page: Schedule | Report, matches: list[Match]) -> Reading:
        rows = [
            _filled(match, details.get(match["match_id"], {}))
            | {side: names.get(match[f"{side}_id"], match[side]) for side in SIDES}
            | {PLACE: number}
            for number, match in enumerate(matches, start=1)
        ]
        undated = [
            SetAside(f"{page.where}, match {row[PLACE]}", "a fixture with no date") for row in rows if not row["date"]
        ]
        table = pd.DataFrame([row for row in rows if row["date"]]).drop(columns=WORKING_COLUMNS, errors="ignore")
        empty = [name for name in table if table[name].isna().all() and not name.endswith("_goals")]
        table = table.drop(columns=empty).assign(league=_league_name(page.competition, leagues), season=page.season)
        return Reading(page.where, conform(table), "match", undated, league_is_final=True)

    dated = [schedule for schedule in schedules if any(match["date"] for match in schedule.matches)]
    alone = [report for report in reports if report.match["match_id"] not in listed]
    return [reading(page, page.matches) for page in dated] + [reading(page, [page.match]) for page in alone]


def _filled(match: Match, other: Match) -> Match:
    return other | {name: value for name, value in match.items() if value is not None or name not in other}


def _league_name(competition: Competition, leagues: Sequence[League]) -> str:
    """Other countries' competitions, and women's, share names such as "Serie A", so the id decides."""
    if known := next((league for league in leagues if league.fbref == competition.id), None):
        return known.name
    namesake = league_by_alias(competition.name, leagues, competition.country)
    if namesake and namesake.fbref is None:
        return namesake.name
    return (
        f"{competition.name} (FBref {competition.id})"
        if league_by_alias(competition.name, leagues)
        else competition.name
    )
