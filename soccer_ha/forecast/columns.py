"""The columns that only forecasts read. An estimate stores them with its matches, so `predict` needs no other file."""

import pandas as pd

from soccer_ha.forecast.odds_evidence import odds_column
from soccer_ha.forecast.shot_evidence import STATISTICS
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.matches.schema import SIDES
from soccer_ha.sources.files.headers import simplified
from soccer_ha.sources.files.values import NO

PLAY_OFF = "play_off"
FLAG_HEADERS = {"playoff", "playoffs", "isplayoff", "isplayoffs", "postseason", "ispostseason"}
STAGE_HEADERS = {"round", "roundname", "leagueround", "stage", "stagename", "phase", "gametype", "seasontype"}
PLAY_OFF_WORDS = (
    r"play[- _]?(?:off|out|in\b)|post[- _]?season|(?:\b|_|semi|quarter)finals?\b|knock[- ]?out|wild[- ]?card|"
    r"round of \d|^(?:post|wc|div|con|sb)$"
)


def forecast_columns(table: pd.DataFrame, outcome: Outcome) -> dict[str, pd.Series]:
    """Shots and xG as evidence for goals, the odds as evidence for results, and which matches are play-offs."""
    columns = odds_column(table) if outcome.is_result else {}
    if outcome.name == "goals":
        for name in STATISTICS:
            pair = [f"{side}_{name}" for side in SIDES]
            if set(pair) <= set(table):
                columns |= {column: table[column].astype("float64") for column in pair}
    play_offs = _marked_as_play_offs(table)
    if play_offs.any():
        columns[PLAY_OFF] = play_offs.astype("float64")
    return columns


def _marked_as_play_offs(table: pd.DataFrame) -> pd.Series:
    marked = pd.Series(False, table.index)
    for name in table:
        if simplified(name) in FLAG_HEADERS | STAGE_HEADERS:
            words = table[name].astype("str").str.casefold()
            if simplified(name) in FLAG_HEADERS:
                marked |= words.notna() & ~words.isin(NO) & ~words.str.startswith("reg")
            else:
                marked |= words.str.contains(PLAY_OFF_WORDS)
    return marked
