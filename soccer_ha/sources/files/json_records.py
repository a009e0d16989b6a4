"""Matches in JSON, however they are nested."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from soccer_ha.errors import SoccerhaError
from soccer_ha.sources.files.headers import NotResults, header_score
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.files.sheet import FULL_HEADER, Sheet, cell_text, sheet_from_rows

MAX_JSON_DEPTH = 8
AFTER_EXTRA_TIME = {"score et": "score ft", "score1et": "score1", "score2et": "score2"}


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
    records = _records(documents, options)
    if not records:
        raise NotResults(f"{where} holds no list of matches with known keys. Name them with --column.")
    headers = list(dict.fromkeys(key for record in records for key in record))
    rows = ((number, [record.get(key, "") for key in headers]) for number, record in enumerate(records, start=1))
    sheet = sheet_from_rows(where, (row for part in ([(0, headers)], rows) for row in part), options, "record")
    title = documents[0].get("name") if len(documents) == 1 and isinstance(documents[0], dict) else None
    return replace(sheet, title=title if isinstance(title, str) else "")


def _records(value: Any, options: ReadOptions, depth: int = 0) -> list[dict[str, str]]:
    """The matches, wherever they are nested."""
    if depth > MAX_JSON_DEPTH or not isinstance(value, dict | list):
        return []
    if isinstance(value, dict):
        if header_score(list(value), options) >= 3 and all(isinstance(part, dict | list) for part in value.values()):
            return _from_columns(value)
        flat = dict(_flattened(value))
        known = header_score(list(flat), options)
        lists = (part for part in value.values() if isinstance(part, list))
        if known >= FULL_HEADER or (known >= 2 and not any(_records(part, options, depth + 1) for part in lists)):
            return [flat | {usual: flat[late] for late, usual in AFTER_EXTRA_TIME.items() if flat.get(late)}]
    parts = value.values() if isinstance(value, dict) else value
    return [record for part in parts for record in _records(part, options, depth + 1)]


def _from_columns(columns: dict[str, Any]) -> list[dict[str, str]]:
    """A list or a mapping per column, as pandas writes."""
    keyed = {name: part if isinstance(part, dict) else dict(enumerate(part)) for name, part in columns.items()}
    rows = dict.fromkeys(row for part in keyed.values() for row in part)
    return [{name: cell_text(part.get(row)) for name, part in keyed.items()} for row in rows]


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key} ")
        else:
            yield prefix + key, cell_text(value)
