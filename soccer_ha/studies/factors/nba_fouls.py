"""The NBA's foul totals, which have no small pinned source and come from a file of the user's."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.schema import conform

HEADERS = ("GAME_ID", "H_PF", "A_PF")
ID_DIGITS = 10


def with_nba_fouls(games: pd.DataFrame, path: Path) -> pd.DataFrame:
    """A game that the file lacks has unknown fouls."""
    fouls: dict[str, tuple[int, int]] = {}
    for line, (game, *counts) in _rows(path):
        if not all(re.fullmatch(r"[0-9]{1,3}(\.0)?", count) for count in counts):
            raise SoccerhaError(f"{path}, line {line}: H_PF and A_PF must be numbers of fouls. Correct the row.")
        if game.zfill(ID_DIGITS) in fouls:
            raise SoccerhaError(f"{path}, line {line}: game {game[:20]} is listed twice. Remove one row.")
        fouls[game.zfill(ID_DIGITS)] = int(float(counts[0])), int(float(counts[1]))
    if not games["game_id"].isin(fouls).any():
        raise SoccerhaError(f"{path} has none of the NBA's games. GAME_ID must be the league's id, such as 0020701228.")
    totals = pd.DataFrame(fouls.values(), list(fouls), ["home_fouls", "away_fouls"])
    return conform(games.join(totals, on="game_id"))


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    try:
        reader = csv.DictReader(path.read_text("utf-8-sig").splitlines(), restval="")
        if missing := [header for header in HEADERS if header not in (reader.fieldnames or ())]:
            raise SoccerhaError(f"{path}, line 1: there is no column {missing[0]}. It needs {', '.join(HEADERS)}.")
        yield from ((reader.line_num, [row[header].strip() for header in HEADERS]) for row in reader)
    except OSError as error:
        raise SoccerhaError(f"Cannot read {path}: {error.strerror}. Check --nba-fouls, or leave it out.") from error
    except (UnicodeDecodeError, csv.Error) as error:
        raise SoccerhaError(f"{path} is not a CSV file in UTF-8. Save it as one.") from error
