"""Find the list of matches in a JSON file, however it is nested, and turn it into a sheet."""

import json
from dataclasses import replace
from typing import Any

from soccer_ha.errors import SoccerhaError
from soccer_ha.sources.files.aliases import TENTATIVE_ALIASES
from soccer_ha.sources.files.headers import ALIASES, gist, header_score, names_two_teams, simplified
from soccer_ha.sources.files.json_cells import flattened
from soccer_ha.sources.files.league_names import season_in_title
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.files.remedies import NotResults
from soccer_ha.sources.files.sheet import FULL_HEADER, Sheet, cell_text, check_size, sheet_from_rows

MAX_JSON_DEPTH = 8
MATCHES_TRIED = 5
AFTER_EXTRA_TIME = {"score et": "score ft", "score1et": "score1", "score2et": "score2"}
# What a match takes from the object that lists it, if it does not say so itself.
INHERITED = {name: {*ALIASES[name], *TENTATIVE_ALIASES.get(name, "").split()} for name in ("league", "season", "date")}

Record = dict[str, str]


def json_sheet(where: str, text: str, options: ReadOptions) -> Sheet:
    try:
        decoder, documents, position = json.JSONDecoder(), [], 0
        text = text.strip()
        while position < len(text):  # one document, or one per line
            document, position = decoder.raw_decode(text, position)
            documents.append(document)
            while text[position : position + 1].isspace():
                position += 1
    except json.JSONDecodeError as error:
        raise SoccerhaError(f"{where}, line {error.lineno}: this is not valid JSON ({error.msg}).") from error
    except (RecursionError, ValueError) as error:
        raise SoccerhaError(f"{where} is JSON that is nested too deeply, or holds too long a number.") from error
    records = _records(documents, options) or _longest_list(documents)
    if not records:
        raise NotResults(f"{where} holds no list of matches.")
    headers = list(dict.fromkeys(key for record in records for key in record))
    check_size(where, absent_cells=len(records) * len(headers) - sum(map(len, records)))
    rows = ((number, [record.get(key, "") for key in headers]) for number, record in enumerate(records, start=1))
    sheet = sheet_from_rows(where, (row for part in ([(0, headers)], rows) for row in part), options, "record")
    title = documents[0].get("name") if len(documents) == 1 and isinstance(documents[0], dict) else None
    return replace(sheet, title=title, season=season_in_title(title)) if isinstance(title, str) else sheet


def _records(value: Any, options: ReadOptions, depth: int = 0) -> list[Record]:
    """The matches, wherever they are nested."""
    if depth > MAX_JSON_DEPTH or not isinstance(value, dict | list):
        return []
    if isinstance(value, list):
        objects = [part for part in value if isinstance(part, dict) and part]
        if any(_is_match(part, options) for part in objects[:MATCHES_TRIED]):  # then all are, whatever keys some lack
            return [_after_extra_time(dict(flattened(part))) for part in objects]
        return [record for part in value for record in _records(part, options, depth + 1)]
    if header_score(value, options) >= 3 and _holds_columns(value):
        return _from_columns(value)
    if rows := _from_header_and_rows(value, options):
        return rows
    flat = dict(flattened(value))
    known = header_score(flat, options)
    if _is_match(value, options):
        return [_after_extra_time(flat)]
    found = [records for part in value.values() if (records := _records(part, options, depth + 1))]
    if matches := [record for records in found if names_two_teams(records[0], options) for record in records]:
        return _with_context(matches, flat)
    lists = (part for part in value.values() if isinstance(part, list))
    if known >= FULL_HEADER or (known >= 2 and not any(_records(part, options, depth + 1) for part in lists)):
        return [_after_extra_time(flat)]
    return [record for records in found for record in records]


def _is_match(value: dict[str, Any], options: ReadOptions) -> bool:
    """Not a pair such as `{"home": 2, "away": 0}`, a table by columns, or a tie that lists its legs."""
    if header_score(value, options) >= 3 and _holds_columns(value):
        return False
    flat = dict(flattened(value))
    return len(flat) > 2 and names_two_teams(flat, options) and not _lists_matches(value, options)


def _lists_matches(value: dict[str, Any], options: ReadOptions) -> bool:
    lists = (part for key, part in value.items() if isinstance(part, list) and key in ("matches", "games", "legs"))
    return any(
        isinstance(part[0], dict) and names_two_teams(dict(flattened(part[0])), options) for part in lists if part
    )


def _after_extra_time(flat: Record) -> Record:
    return flat | {usual: flat[late] for late, usual in AFTER_EXTRA_TIME.items() if flat.get(late)}


def _with_context(matches: list[Record], parent: Record) -> list[Record]:
    own = {spelling for key in matches[0] for spelling in (simplified(key), gist(key))}
    wanted = {alias for aliases in INHERITED.values() if own.isdisjoint(aliases) for alias in aliases}
    context = {key: text for key, text in parent.items() if gist(key) in wanted and not text.startswith("[")}
    return [match | context for match in matches]


def _holds_columns(value: dict[str, Any]) -> bool:
    """Every part lists the same rows. A match made of objects, such as `teams` and `goals`, does not."""
    if not all(isinstance(part, dict | list) for part in value.values()):
        return False
    return len({tuple(part) if isinstance(part, dict) else len(part) for part in value.values()}) == 1


def _from_columns(columns: dict[str, Any]) -> list[dict[str, str]]:
    """A list or a mapping per column, as pandas writes."""
    keyed = {name: part if isinstance(part, dict) else dict(enumerate(part)) for name, part in columns.items()}
    rows = dict.fromkeys(row for part in keyed.values() for row in part)
    return [{name: cell_text(part.get(row)) for name, part in keyed.items()} for row in rows]


def _from_header_and_rows(value: dict[str, Any], options: ReadOptions) -> list[Record]:
    """One list of headers and one of rows, as in `{"columns": [...], "data": [[...]]}`."""
    lists = [part for part in value.values() if isinstance(part, list) and part]
    headers = next((part for part in lists if all(isinstance(item, str) for item in part)), [])
    rows = next((part for part in lists if all(isinstance(row, list) and len(row) == len(headers) for row in part)), [])
    if header_score(headers, options) < 2:
        return []
    return [dict(zip(headers, map(cell_text, row), strict=True)) for row in rows]


def _longest_list(value: Any, depth: int = 0) -> list[Record]:
    """Where no keys are known, this is what a refusal shows, and what --column can name."""
    if depth > MAX_JSON_DEPTH or not isinstance(value, dict | list):
        return []
    parts = list(value.values()) if isinstance(value, dict) else value
    own = [dict(flattened(part)) for part in parts if isinstance(part, dict)] if isinstance(value, list) else []
    return max([own, *(_longest_list(part, depth + 1) for part in parts)], key=len)
