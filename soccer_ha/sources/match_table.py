"""Several readings as one match table, with an account of what was merged or set aside."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

import pandas as pd

from soccer_ha.matches.leagues import League
from soccer_ha.matches.schema import SIDES, conform, known_outcomes
from soccer_ha.matches.team_names import likely_misspellings, usual_spellings
from soccer_ha.sources.duplicates import (
    SCORE,
    adopted_leagues,
    aligned_dates,
    merge_copies,
    pair_teams,
    superseded_fixtures,
)
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.one_input import INPUT, PLACE, Reading, SetAside
from soccer_ha.sources.origins import Origins
from soccer_ha.sources.standard_names import fill_seasons, mapped, standard_seasons, with_league_names, with_team_names

RENAME_ADVICE = " If so, add --rename"


@dataclass(frozen=True)
class Totals:
    """Of every row that was read as a match, before status and duplicates."""

    rows: int
    with_score: int
    home_goals: int
    away_goals: int


@dataclass(frozen=True, eq=False)
class Imported:
    matches: pd.DataFrame
    totals: Totals
    set_aside: list[SetAside]
    warnings: list[str]
    paired_names: dict[str, str]
    """Names of leagues and teams in one input, and the names that another input gives them."""
    inferred_seasons: pd.DataFrame
    """`league, season, first, last`"""
    _describe_origins: Callable[[], pd.Series] = field(repr=False)
    input_digests: dict[str, str] = field(default_factory=dict)

    @cached_property
    def origins(self) -> pd.Series:
        """Where each row of `matches` came from, such as `results.csv, line 557` or `DataFrame, row 12`."""
        return self._describe_origins()


def combine(
    readings: Sequence[Reading], options: ReadOptions, leagues: Sequence[League], skipped: Sequence[SetAside] = ()
) -> Imported:
    parts = [
        with_league_names(reading, options, leagues).assign(**{INPUT: index}) for index, reading in enumerate(readings)
    ]
    table = _with_one_type_per_column(pd.concat(parts, ignore_index=True))
    scores = table.reindex(columns=SCORE).dropna()
    totals = Totals(len(table), len(scores), *(int(total) for total in scores.sum()))

    table = with_team_names(table, options)
    guessed = table[INPUT].map(pd.Series([reading.league_is_guessed for reading in readings]))
    table["league"] = mapped(table["league"], usual_spellings(table["league"]))
    adopted = adopted_leagues(table, guessed)
    table["league"] = mapped(table["league"], adopted)
    table, paired = pair_teams(table)
    table["date"], table["season"] = aligned_dates(table), standard_seasons(table)
    inferred = fill_seasons(table, readings, options, leagues)

    def place(row: pd.Series) -> str:
        reading = readings[row[INPUT]]
        return f"{reading.where}, {reading.unit} {row[PLACE]}"

    moved = table.loc[superseded_fixtures(table)]
    unique, copies = merge_copies(table.drop(moved.index))
    set_aside = [*skipped, *(item for reading in readings for item in reading.set_aside)]
    set_aside += [SetAside(place(row), "a fixture that another input also lists") for row in moved.to_dict("records")]
    set_aside += [
        SetAside(place(row), "a conflicting copy" if row["conflict"] else "a second copy of a match")
        for row in copies[[INPUT, PLACE, "conflict"]].to_dict("records")
    ]
    warnings = [
        f"Copies of the match on {copy['date']:%Y-%m-%d} conflict. Kept {_result(table.loc[copy['kept']])} "
        f"({place(table.loc[copy['kept']])}), not {_result(copy)} ({place(copy)})."
        for _, copy in copies[copies["conflict"]].iterrows()
    ]
    warnings += [
        f'{rare!r} may be a misspelling of {usual!r}.{RENAME_ADVICE} "{rare}={usual}".'
        for rare, usual in likely_misspellings(unique)
    ]
    if not {"goals", "points"} & known_outcomes(unique).keys():
        warnings.append("No match has goals or points. If the input holds them, name them with --column.")
    unique = unique.sort_values(["league", "date", *SIDES], kind="stable", ignore_index=True)
    describe = partial(Origins.of(readings).describe, unique[[INPUT, PLACE]])
    matches = conform(unique.drop(columns=[INPUT, PLACE]))
    return Imported(matches, totals, set_aside, warnings, adopted | paired, inferred, describe)


def _result(row: pd.Series) -> str:
    unit = "goals" if pd.notna(row.get("home_goals")) else "points"
    score = f"{row[f'home_{unit}']}–{row[f'away_{unit}']}" if pd.notna(row.get(f"home_{unit}")) else "v"
    return f"{row['home']} {score} {row['away']}, {row['status']}"


def _with_one_type_per_column(table: pd.DataFrame) -> pd.DataFrame:
    """An extra column can be numbers in one input and text in another."""
    return table.astype(dict.fromkeys([name for name, kind in table.dtypes.items() if kind == "object"], "str")).copy()
