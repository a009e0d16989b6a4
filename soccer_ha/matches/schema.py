"""The match table, which every source produces and every model reads. Unknown is null, never 0."""

import pandas as pd

PLAYED, AWARDED, UNPLAYED = "played", "awarded", "unplayed"
SIDES = ("home", "away")

LEADING_COLUMNS = {
    "league": "str",
    "season": "str",
    "date": "datetime64[ms]",
    "home": "str",
    "away": "str",
    "status": "str",
    "neutral": "bool",
}
COUNTS = ("goals", "yellow_cards", "red_cards", "fouls", "shots", "shots_on_target", "corners", "points")
OUTCOME_COLUMNS = {
    f"{side}_{outcome}": "Float64" if outcome == "xg" else "Int64" for outcome in (*COUNTS, "xg") for side in SIDES
}
TRAILING_COLUMNS = {"attendance": "Int64", "referee": "str", "venue": "str"}
MATCH_KEY = ["league", "date", "home", "away"]
VALUES = ["home_value", "away_value"]
"""The working columns that hold the outcome which is asked about."""


def conform(table: pd.DataFrame) -> pd.DataFrame:
    """Give the standard columns their order and types. Other columns follow unchanged."""
    outcomes = {name: kind for name, kind in OUTCOME_COLUMNS.items() if name in table}
    types = LEADING_COLUMNS | outcomes | TRAILING_COLUMNS
    extra = [name for name in table.columns if name not in types]
    return table.reindex(columns=[*types, *extra]).astype(types).reset_index(drop=True)


def outcome_stems(table: pd.DataFrame) -> list[str]:
    """The `x` of each numeric pair `home_x`, `away_x`."""
    numeric = [name for name, kind in table.dtypes.items() if pd.api.types.is_numeric_dtype(kind)]
    return [name[5:] for name in numeric if name.startswith("home_") and f"away_{name[5:]}" in numeric]


def known_outcomes(table: pd.DataFrame) -> dict[str, int]:
    """Each outcome by its command-line name, with the number of matches that have it."""
    counts = {stem: int((table[f"home_{stem}"] + table[f"away_{stem}"]).count()) for stem in outcome_stems(table)}
    return {stem.replace("_", "-"): count for stem, count in counts.items() if count}
