"""Parse FBref's history, schedule and match pages, in the markup of 2021 and of 2025. Content tells them apart."""

import re
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.schema import AWARDED, PLAYED, SIDES, UNPLAYED
from soccer_ha.sources.files import values
from soccer_ha.sources.files.remedies import NotResults
from soccer_ha.sources.web import MAX_PAGE_BYTES, looks_like_challenge
from soccer_ha.text import path_text

Match = dict[str, Any]
"""Match-table columns, with FBref's `match_id`, `report`, `home_id` and `away_id`."""

GOAL_EVENTS = ("goal", "own_goal", "penalty_goal")
CELL_NAMES = {"home_team": "squad_a", "away_team": "squad_b", "home_xg": "xg_a", "away_xg": "xg_b"}


@dataclass(frozen=True)
class Competition:
    id: int
    name: str
    country: str = ""


@dataclass(frozen=True)
class History:
    where: str
    competition: Competition
    schedules: dict[str, str]
    """The path of each season's schedule."""


@dataclass(frozen=True)
class Schedule:
    where: str
    competition: Competition
    season: str
    matches: list[Match]


@dataclass(frozen=True)
class Report:
    where: str
    competition: Competition
    season: str | None
    match: Match


Page = History | Schedule | Report


def read_page(path: Path, matches_only: bool = False) -> Page:
    if path.stat().st_size > MAX_PAGE_BYTES:
        raise SoccerhaError(f"{path} is larger than {MAX_PAGE_BYTES // 10**6} MB, the limit for a page.")
    page = parse_page(path.read_bytes(), path_text(path))
    if matches_only and isinstance(page, History):
        raise NotResults(f"{path} lists seasons, not matches. Save each season's Scores & Fixtures page.")
    return page


def parse_page(content: bytes, where: str) -> Page:
    if looks_like_challenge(content):
        raise NotResults(f"{where} is a Cloudflare challenge. Let the page load in your browser, then save it again.")
    soup = BeautifulSoup(content, "lxml")
    url = _attribute(soup.select_one("link[rel=canonical]"), "href")
    competition = re.search(r"/comps/(\d+)/", url)
    if b"</html" not in content.lower():
        raise NotResults(f"{where} is cut short. Save or fetch it again.")
    try:
        if soup.select_one(".scorebox_meta") and "/matches/" in url:
            return _report(soup, url, where)
        if competition and soup.select_one("table[id^=sched_]") and "/schedule/" in url:
            return _schedule(soup, int(competition[1]), where)
        if competition and soup.select_one("table#seasons"):
            return _history(soup, int(competition[1]), where)
    except (ValueError, LookupError) as error:
        raise SoccerhaError(
            f"{where} is an FBref page that cannot be read ({error}); its markup may be new."
        ) from error
    raise NotResults(f"{where} is not an English FBref page of one league's Scores & Fixtures, or a match report.")


def _text(tag: Tag | None) -> str:
    return values.tidy(tag.get_text(" ")) if tag else ""


def _attribute(tag: Tag | None, name: str) -> str:
    return str(tag.get(name, "")) if tag else ""


def _find(pattern: str, text: str) -> str | None:
    found = re.search(pattern, text)
    return found[1] if found else None


def _competition(soup: BeautifulSoup, number: int, name: str) -> Competition:
    meta = _text(soup.select_one("#meta"))
    country = _find(r"Governing Country ?: (.+?) [a-z]{2,3}\b", meta) or ""
    return Competition(number, f"{name} (women)" if "Female" in meta and "Women" not in name else name, country)


def _history(soup: BeautifulSoup, number: int, where: str) -> History:
    links = soup.select("table#seasons tbody th[data-stat=season] a, table#seasons tbody th[data-stat=year_id] a")
    schedules = {
        _text(link): f"{found[1]}/schedule/{found[2]}-Scores-and-Fixtures"
        for link in links
        if (found := re.search(r"(/en/comps/.*)/([^/]+)-Stats$", _attribute(link, "href")))
    }
    return History(where, _competition(soup, number, _text(soup.h1).removesuffix(" Seasons")), schedules)


def _schedule(soup: BeautifulSoup, number: int, where: str) -> Schedule:
    heading = re.fullmatch(r"(\d{4}(?:-\d{4})?) (.+) Scores & Fixtures", _text(soup.h1))
    if not heading:
        raise ValueError("its heading names no season")
    # With play-offs, `sched_all` holds every match and the other tables repeat them.
    tables = soup.select("table#sched_all") or soup.select("table[id^=sched_]")
    rows = (row for table in tables for row in table.select("tbody tr") if "thead" not in _attribute(row, "class"))
    matches = [match for row in rows if (match := _fixture(row))]
    return Schedule(where, _competition(soup, number, heading[2]), heading[1], matches)


def _fixture(row: Tag) -> Match | None:
    cells = {_attribute(cell, "data-stat"): cell for cell in row.find_all(["th", "td"], recursive=False)}
    cells |= {new: cells[old] for new, old in CELL_NAMES.items() if old in cells}
    text = {name: _text(cell) for name, cell in cells.items()}
    if not text.get("home_team") or not text.get("away_team"):
        return None
    score = values.parse_score(text["score"])
    status = values.status_in_note(text.get("notes", "")) or (UNPLAYED if score.home is None else PLAYED)
    links = (_attribute(cells[name].find("a"), "href") for name in ("match_report", "score") if name in cells)
    report = next((path for link in links if (path := _find(r"(/en/matches/[0-9a-f]{8}/[^?#]*)", link))), None)
    match: Match = {
        "date": date.fromisoformat(text["date"]) if text["date"] else None,
        "status": status,
        "neutral": "(Neutral Site)" in text.get("venue", ""),
        "home_goals": score.home,
        "away_goals": score.away,
        "attendance": values.parse_attendance(text.get("attendance", "")),
        **{name: text.get(name) or None for name in ("referee", "venue", "notes")},
        "match_id": report and report.split("/")[3],
        "report": report,
    }
    for side in SIDES:
        link = cells[f"{side}_team"].select_one("a[href*='/squads/']")
        match |= {
            side: _text(link) or text[f"{side}_team"],
            f"{side}_id": _squad(link),
            f"{side}_xg": values.parse_decimal(text.get(f"{side}_xg", "")),
        }
    return match


def _squad(link: Tag | None) -> str | None:
    return _find(r"/squads/(\w+)/", _attribute(link, "href"))


def _report(soup: BeautifulSoup, url: str, where: str) -> Report:
    meta = soup.select(".scorebox_meta")[0]
    facts = {label: value for label, _, value in (_text(part).partition(" : ") for part in meta.select("div"))}
    boxes = soup.select(".scorebox > div")[:2]
    scores = [_find(r"^(\d+)", _text(box.select_one(".score"))) for box in boxes]
    status = (
        AWARDED
        if "match awarded" in _text(meta).lower()
        else values.status_in_note(" ".join(n for n in facts if n.startswith("*")))
    )
    match: Match = {
        "date": date.fromisoformat(_attribute(meta.select("a[href*='/matches/']")[0], "href")[-10:]),
        "status": status or (PLAYED if all(scores) else UNPLAYED),
        "neutral": "(Neutral Site)" in facts.get("Venue", ""),
        "attendance": values.parse_attendance(facts.get("Attendance", "")),
        "referee": _find(r"^([^·]+?) \(Referee\)", facts.get("Officials", "")),
        "venue": facts.get("Venue"),
        "match_id": _find(r"/matches/([0-9a-f]{8})", url),
    }
    for index, (side, box) in enumerate(zip(SIDES, boxes, strict=True)):
        link = box.select("a[href*='/squads/']")[0]
        statistics = {
            "id": _squad(link),
            "goals": values.parse_count(scores[index] or ""),
            "xg": values.parse_decimal(_text(box.select_one(".score_xg"))),
            **_timeline(soup, "ab"[index]),
            **_team_statistics(soup, index),
        }
        match |= {side: _text(link)} | {f"{side}_{name}": value for name, value in statistics.items()}
    link = meta.select("a[href*='/comps/']")[0]
    competition = Competition(int(_find(r"/comps/(\d+)/", _attribute(link, "href")) or ""), _text(link))
    return Report(where, competition, _find(r"/(\d{4}(?:-\d{4})?)-[^/]+$", _attribute(link, "href")), match)


def _timeline(soup: BeautifulSoup, side: str) -> Match:
    """A dismissal for two bookings is one yellow and one red. A report with no events gives unknowns, not zeros."""
    if not soup.select_one("#events_wrap .event"):
        return {}
    events = [
        (_attribute(event.select_one(".event_icon"), "class"), _find(r"^(\d+(?:\+\d+)?)", _text(event)))
        for event in soup.select(f"#events_wrap .event.{side}")
    ]

    def minutes(*kinds: str) -> list[str]:
        return [minute or "?" for icon, minute in events if set(re.findall(r"\w+", icon)) & set(kinds)]

    return {
        "yellow_cards": len(minutes("yellow_card")),
        "red_cards": len(minutes("red_card", "yellow_red_card")),
        "goal_minutes": " ".join(minutes(*GOAL_EVENTS)),
    }


def _team_statistics(soup: BeautifulSoup, side: int) -> Match:
    found: Match = {}
    cells = [_text(cell) for cell in soup.select("#team_stats_extra > div > div")]
    for label in {"Fouls", "Corners"} & set(cells):
        found[label.lower()] = values.parse_count(cells[cells.index(label) + (1 if side else -1)])
    for heading in soup.select("#team_stats tr"):
        if _text(heading) == "Shots on Target" and (row := heading.find_next_sibling("tr")):
            shots = re.search(r"(\d+) of (\d+)", _text(row.select("td")[side]))
            found |= {"shots_on_target": int(shots[1]), "shots": int(shots[2])} if shots else {}
    return found
