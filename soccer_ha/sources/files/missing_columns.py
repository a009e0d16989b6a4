"""Refuse a sheet that lacks columns, naming all of them at once."""

import re
from collections.abc import Collection

from soccer_ha.matches.schema import SIDES
from soccer_ha.sources.files.aliases import MATCH_ID, TEAM_LOG, WIDE, Shape
from soccer_ha.sources.files.columns import Columns
from soccer_ha.sources.files.dates import looks_like_date
from soccer_ha.sources.files.headers import OVERFLOW, NotResults
from soccer_ha.sources.files.sheet import Sheet
from soccer_ha.sources.files.sites import SITE_ROLES, paired_stems

MAX_HEADERS_SHOWN = 40


def require_columns(columns: Columns, shape: Shape, found: Collection[str], extra: Collection[str]) -> None:
    sheet = columns.sheet
    missing = _missing_from_log(columns, found) if shape is TEAM_LOG else _missing_from_row(found, extra)
    if shape is not WIDE and SITE_ROLES.isdisjoint(found):
        missing.append("site")
    dated = "date" in found or "day" in found
    # Results may have no dates, but a column of dates under an unknown header must not be passed over.
    unused = [] if dated else [index for index in columns.free if columns.passes(index, looks_like_date)]
    if not missing and not unused:
        return
    if len(sheet.headers) <= 2 and sheet.delimiter:
        raise NotResults(
            f"{sheet.where} is not a table: no commas, semicolons, tabs or bars divide its lines into columns. Save "
            "the results as CSV with the headers Date,Home,Away,Score. For openfootball, use its JSON files."
        )
    if not missing:
        header = sheet.headers[unused[0]] or str(unused[0] + 1)
        raise NotResults(
            f"{sheet.where} has dates under {header!r}. If they are the matches' dates, add --column "
            f'"date={header}"; if not, add --ignore-column "{header}".'
        )
    missing = ["date", *missing] if unused else missing
    raise NotResults(f"{sheet.where} has no column for {', '.join(missing)}; {_advice(sheet, shape, missing)}")


def _missing_from_row(found: Collection[str], extra: Collection[str]) -> list[str]:
    stems = paired_stems({*found, *extra})
    has_outcome = any(not re.search(r"(?:^|_|team)id$|name$|abbr|code$", stem) for stem in stems)
    half_a_score = ("home_goals" in found) != ("away_goals" in found)
    missing = [side for side in SIDES if side not in found]
    if "score" not in found and (half_a_score or not has_outcome):
        missing += [name for name in ("home_goals", "away_goals") if name not in found]
    return missing


def _missing_from_log(columns: Columns, found: Collection[str]) -> list[str]:
    missing = []
    if "matchup" not in found:
        missing += ["team"] if "home" not in found else []
        missing += ["opponent"] if "away" not in found and columns.find(MATCH_ID.split()) is None else []
    if not any(name in found for name in ("score", "home_goals", "home_points")):
        missing += [name for name in ("goals_for", "goals_against") if name == "goals_for" or "away_goals" not in found]
    return missing


def _advice(sheet: Sheet, shape: Shape, missing: list[str]) -> str:
    if not sheet.has_header:
        row = [f"{position + 1}={cell[:20]!r}" for position, cell in enumerate(sheet.cells.iloc[0, :-1])]
        options = " ".join(f"--column {name}=NUMBER" for name in missing)
        return f"it has no header row. Add one, or give the positions with {options}. Its first row is {_some(row)}."
    headers = [repr(header[:40]) for header in sheet.headers if header != OVERFLOW]
    options = " ".join(f"--column {name}=HEADER" for name in missing)
    advice = f"its headers are {_some(headers)}. Name {'them' if len(missing) > 1 else 'it'} with {options}."
    if "home_goals" in missing:
        advice += " For a score such as 2-1 in one column, use --column score=HEADER."
    if "goals_against" in missing:
        advice += " Where the opponent has a row too, goals_for is enough."
    if "team" in missing:
        advice += " If these are one team's matches, add a column Team with its name."
    if "site" in missing:
        first = "team" if shape is TEAM_LOG else "winner"
        advice += f" The site says where the {first} played, as Home, Away or Neutral; add it if there is none."
    if shape is WIDE and {"home", "away"} <= set(missing):
        advice += " If each row is one team's side of a match, name team, opponent, site, goals_for and goals_against."
    return advice


def _some(items: list[str]) -> str:
    return ", ".join(items[:MAX_HEADERS_SHOWN]) + (", ..." if len(items) > MAX_HEADERS_SHOWN else "")
