"""StatsBomb's open data: a file of events for each match, named by its id, and lists of the matches.

kloppy is not used. It needs each match's line-ups too, and does not read the lists, which hold the dates and scores.
"""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.schema import SIDES
from soccer_ha.progress import progress
from soccer_ha.sources.files.sheet import Sheet, cell_text, check_size
from soccer_ha.sources.one_input import SetAside
from soccer_ha.studies.readers.shots.shot_rows import OWN_GOAL, PITCH_LENGTH, PITCH_WIDTH
from soccer_ha.text import path_text

Record = dict[str, Any]

OPENING_BYTES = 4096
EVENTS_KEY, MATCH_LIST_KEY = b'"possession_team"', b'"home_team_name"'
OTHER_FILES = ("lineups", "three-sixty", "competitions.json")
SHOOT_OUT = 5
"""The period."""
LAST_MINUTES = {1: 44, 2: 89, 3: 104}
"""Of each period that another may follow, counted from 0."""
YARD, LENGTH_IN_YARDS, WIDTH_IN_YARDS = 0.9144, 120, 80
SHOT_HEADERS = ("side", "minute", "player", "result", "situation", "body_part", "x", "y")


def split_files(files: Sequence[Path]) -> tuple[list[Path], list[Path], list[Path]]:
    """The events, the lists of matches, and what is not StatsBomb's."""
    candidates = [path for path in files if path.name not in OTHER_FILES and path.parent.name not in OTHER_FILES]
    openings = {path: _opening(path) for path in candidates}
    events = [path for path, opening in openings.items() if EVENTS_KEY in opening]
    lists = [path for path, opening in openings.items() if MATCH_LIST_KEY in opening and b'"match_id"' in opening]
    if events and not lists:
        raise SoccerhaError(
            f"{events[0]} holds StatsBomb's events, which lack the match's date and sides. Name the list of its "
            "matches too: matches/COMPETITION/SEASON.json in StatsBomb's open data."
        )
    if not events:
        return [], [], list(files)
    theirs = {*events, *lists}
    return events, lists, [path for path in candidates if path not in theirs]


def shot_sheets(events: Sequence[Path], lists: Sequence[Path]) -> tuple[list[tuple[Path, Sheet]], list[SetAside]]:
    """Each match's shots in our own layout, and what lacks either its events or its place in a list."""
    matches = {str(match["match_id"]): (path, match) for path in lists for match in _records(path, "match_id")}
    sheets, set_aside = [], []
    listed = [path for path in events if path.stem in matches]
    if not listed:
        raise SoccerhaError(
            f"{events[0]} is not in the list of matches {lists[0]}. Name the list of its competition and season, "
            "and keep the name of each file of events, which is the match's id."
        )
    with progress("Reading events", len(listed)) as advance:
        for path in listed:
            list_path, match = matches[path.stem]
            try:
                sheets.append((path, _sheet(path, match)))
            except (KeyError, TypeError, ValueError) as error:
                set_aside.append(
                    SetAside(
                        path_text(path), f"its events or its entry in {path_text(list_path)} are incomplete: {error}"
                    )
                )
            advance()
    unlisted = [path for path in events if path.stem not in matches]
    set_aside += [SetAside(path_text(path), "events of a match that is in no list") for path in unlisted]
    read = {path.stem for path in listed}
    set_aside += [
        SetAside(f"{path_text(path)}, match {number}", "a listed match with no file of events")
        for number, (path, _) in matches.items()
        if number not in read
    ]
    return sheets, set_aside


def _opening(path: Path) -> bytes:
    with path.open("rb") as file:
        opening = file.read(OPENING_BYTES)
    return opening if opening.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"[") else b""


def _records(path: Path, key: str) -> list[Record]:
    check_size(path_text(path), size=path.stat().st_size)
    try:
        records = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise SoccerhaError(f"{path} is not valid JSON ({error}). Download it again.") from error
    return [record for record in records if isinstance(record, dict) and key in record]


def _match(match: Record) -> Record:
    return {
        "league": match["competition"]["competition_name"],
        "country": match["competition"].get("country_name"),
        "gender": match["home_team"].get("home_team_gender"),
        "season": match["season"]["season_name"],
        "stage": (match.get("competition_stage") or {}).get("name"),
        "venue": (match.get("stadium") or {}).get("name"),
        "venue_country": ((match.get("stadium") or {}).get("country") or {}).get("name"),
        "date": match["match_date"],
        "home": match["home_team"]["home_team_name"],
        "away": match["away_team"]["away_team_name"],
        "home_goals": match["home_score"],
        "away_goals": match["away_score"],
    }


def _shots(events: Sequence[Record], sides: dict[int, str]) -> Iterator[tuple[int, Record]]:
    """Each with its number among the events. An own goal is listed for both teams, and taken from the conceding one."""
    for number, event in enumerate(events, start=1):
        kind = event["type"]["name"]
        if kind not in ("Shot", "Own Goal Against") or event["period"] == SHOOT_OUT:
            continue
        side = sides.get(event["team"]["id"], event["team"]["name"])
        shot = {"side": side, "minute": _minute(event), "player": event.get("player", {}).get("name")}
        if kind == "Shot":
            names = {"result": "outcome", "situation": "type", "body_part": "body_part"}
            shot |= {ours: event["shot"][theirs]["name"] for ours, theirs in names.items()}
            yield number, shot | _position(*event["location"][:2])
        else:
            yield number, shot | {"result": OWN_GOAL}


def _minute(event: Record) -> str:
    """Their clock runs on past a half's end, and starts the next half at 45 again. So the excess is added time."""
    last = LAST_MINUTES.get(event["period"], event["minute"])
    return f"{last}+{event['minute'] - last}" if event["minute"] > last else str(event["minute"])


def _position(along: float, across: float) -> Record:
    """Their pitch is in yards, with a goal and a box of true size. So distances from the goal are kept, not shares."""
    x = 1 - (LENGTH_IN_YARDS - along) * YARD / PITCH_LENGTH
    y = 0.5 + (across - WIDTH_IN_YARDS / 2) * YARD / PITCH_WIDTH
    return {"x": float(np.clip(x, 0, 1)), "y": float(np.clip(y, 0, 1))}


def _sheet(path: Path, match: Record) -> Sheet:
    sides = {match[f"{side}_team"][f"{side}_team_id"]: side for side in SIDES}
    shots, shared = dict(_shots(_records(path, "type"), sides)), _match(match)
    headers = [*shared, *SHOT_HEADERS]
    cells = [[cell_text((shared | shot).get(header)) for header in headers] for shot in shots.values()]
    return Sheet(path_text(path), headers, pd.DataFrame(cells, list(shots), range(len(headers)), "str"), "event")
