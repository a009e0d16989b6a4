"""The result of an import: the match table, and the account that lets a user check how it was read."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import pandas as pd

from soccer_ha.matches.schema import AWARDED, PLAYED, SIDES, UNPLAYED, known_outcomes
from soccer_ha.render.number_table import number_table
from soccer_ha.render.result import Result, by_name, with_days
from soccer_ha.render.table import Table
from soccer_ha.render.terminal import Shown, Text
from soccer_ha.sources.files.bad_rows import line_list
from soccer_ha.sources.notices import near_name_notices
from soccer_ha.sources.one_input import Notice, SetAside, renumbered
from soccer_ha.store.artefacts import Provenance, parquet_bytes
from soccer_ha.text import counted

MAX_LISTED = 60
MAX_EXAMPLES = 3


@dataclass(frozen=True)
class Totals:
    """Of every row that was read as a match, before status and duplicates."""

    rows: int
    with_score: int
    home_goals: int
    away_goals: int


@dataclass(frozen=True, eq=False, repr=False)
class Imported(Result):
    """The result of `import_matches`: the match table, and an account of how it was read."""

    command = "import"

    matches: pd.DataFrame
    totals: Totals
    set_aside: list[SetAside]
    notices: Sequence[Notice]
    paired_names: dict[str, str]
    """Names of leagues and teams in one input, and the names that another input gives them."""
    inferred_seasons: pd.DataFrame
    """`league, season, first, last`"""
    describe_origins: Callable[[], pd.Series] = field(repr=False)
    """It can be sent to a worker, without the table."""
    input_digests: dict[str, str] = field(default_factory=dict)
    score_words: frozenset[str] = frozenset()
    """What the headers say that the scores count, such as `goals` or `runs`."""
    columns_used: str = ""
    """Which columns became the date, the sides and the score."""
    example: str = ""
    """One match as it was understood, and the hosts' share of the wins."""
    renamed_teams: dict[str, str] = field(default_factory=dict)
    """A club's earlier names, and the one that it has now."""
    warnings: list[str] = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "warnings", [notice.text for notice in self.notices])

    def about(self, rows: pd.Index) -> Self:
        """With only the warnings that bear on these rows of `matches`."""
        is_asked = self.matches.index.isin(rows)
        return replace(self, notices=[notice for notice in self.notices if is_asked[list(notice.rows)].any()])

    def with_near_names(self, rows: pd.Index | None = None) -> Self:
        """With warnings of misspelt teams too, and only those warnings that bear on `rows`, if they are given."""
        names = self.matches[["league", "season", *SIDES]]
        if rows is not None:
            names = names[names["league"].isin(names.loc[rows, "league"].unique())]
        checked = replace(self, notices=[*self.notices, *near_name_notices(names)])
        return checked if rows is None else checked.about(rows)

    def only(self, rows: pd.Index) -> Self:
        """Without the other rows of `matches`."""
        return replace(
            self,
            matches=self.matches.loc[rows].reset_index(drop=True),
            notices=renumbered(self.notices, rows),
            describe_origins=self.origins[rows].reset_index(drop=True).copy,
        )

    @property
    def side_checks(self) -> list[str]:
        """The warnings that home and away may be the wrong way round. They go before any answer."""
        return [notice.text for notice in self.notices if notice.is_about_sides]

    @cached_property
    def origins(self) -> pd.Series:
        """Where each row of `matches` came from, such as `results.csv, line 557` or `DataFrame, row 12`."""
        return self.describe_origins()

    @property
    def findings(self) -> list[str]:
        read = f"Read {counted(self.totals.rows, 'match', 'matches')}"
        if "home_goals" not in self.matches:
            return [f"{read}."]
        totals = self.totals
        return [f"{read}, {totals.with_score:,} with a score (goals {totals.home_goals}-{totals.away_goals})."]

    @property
    def notes(self) -> list[str]:
        return [*self.how_it_was_read(), *self._reading_notes(), *self.warnings]

    @property
    def failures(self) -> dict[str, str]:
        """An import is whole, or it raises."""
        return {}

    def tables(self) -> dict[str, Table]:
        set_aside = pd.DataFrame(self.set_aside, columns=["where", "reason"])
        return by_name(
            _leagues_table(self.matches),
            _seasons_table(self.inferred_seasons),
            number_table("set_aside", "What was set aside.", set_aside, {"where": "text", "reason": "text"}),
        )

    def shown(self, verbose: bool = False) -> list[Shown]:
        outcomes = ", ".join(f"{name} ({count:,})" for name, count in known_outcomes(self.matches).items())
        parts: list[Shown] = [Text(line, "line") for line in (self.findings[0], *self.how_it_was_read())]
        parts += ["", _leagues_table(self.matches), ""]
        parts.append(Text(f"Outcomes (matches): {outcomes or 'none'}", "line"))
        if len(self.inferred_seasons):
            parts += ["", "Seasons found from the dates (set them with --season-start if they are wrong):"]
            parts.append(_seasons_table(self.inferred_seasons.head(MAX_LISTED)))
        if len(self.inferred_seasons) > MAX_LISTED:
            parts.append(f"and {len(self.inferred_seasons) - MAX_LISTED:,} more")
        return [*parts, *(Text(note, "line") for note in self._reading_notes()), *self._first_warnings()]

    def account(self, left_out: Mapping[str, int], notes: Sequence[str]) -> list[Shown]:
        """How the files were read, in short, for another command. It adds what it `left_out`, and its own `notes`."""
        matches = counted(len(self.matches), "match", "matches")
        leagues = counted(self.matches["league"].nunique(), "league")
        seasons = counted(len(self.matches[["league", "season"]].drop_duplicates()), "league season")
        found = ", found from the dates; `soccerha import` shows them" if len(self.inferred_seasons) else ""
        remarks = [f"Read {matches} in {leagues} and {seasons}{found}."]
        remarks += [*self.how_it_was_read(), *self._reading_notes()]
        parts: list[Shown] = [*(Text(remark, "remark") for remark in remarks), *self._first_warnings()]
        if left_out:
            parts.append(Text(left_out_line(left_out), "remark"))
        return [*parts, *(Text(note, "warning") for note in notes)]

    def how_it_was_read(self) -> list[str]:
        return [line for line in (self.columns_used, self.example) if line]

    def _reading_notes(self) -> list[str]:
        notes = []
        if self.renamed_teams:
            pairs = [f"{old} = {name}" for old, name in self.renamed_teams.items()]
            notes.append(
                "These names count as one club, since they share an id or differ only by FC: "
                f"{_some(pairs, MAX_EXAMPLES * 2)}."
            )
        if self.paired_names:
            pairs = [f"{other} = {name}" for other, name in self.paired_names.items()]
            notes.append(
                "Two inputs list the same results under different names, so these count as the same: "
                f"{_some(pairs, MAX_LISTED)}."
            )
        places = defaultdict(list)
        for item in self.set_aside:
            places[item.reason].append(item.where)
        for reason, where in places.items():
            notes.append(f"Set aside {len(where):,} ({reason}): {_some(_by_input(where), MAX_EXAMPLES)}")
        return notes

    def _first_warnings(self) -> list[Text]:
        warnings = self.warnings[:MAX_LISTED]
        if len(self.warnings) > MAX_LISTED:
            warnings.append(f"There are {len(self.warnings) - MAX_LISTED:,} more like these.")
        return [Text(warning, "warning") for warning in warnings]

    def _write(self, folder: Path, extra: Mapping[str, bytes] | None = None) -> None:
        super()._write(folder, {"matches.parquet": parquet_bytes(self.matches, Provenance(self.input_digests))})


def left_out_line(set_aside: Mapping[str, int]) -> str:
    return "Matches left out: " + ", ".join(f"{count:,} {reason}" for reason, count in set_aside.items()) + "."


def _by_input(places: Sequence[str]) -> list[str]:
    """The places in one input as one list, such as "results.csv, lines 4 to 9"."""
    lines: dict[tuple[str, str], list[int]] = defaultdict(list)
    others = []
    for place in places:
        if found := re.fullmatch(r"(.*), (\w+) (\d+)", place):
            lines[found[1], found[2]].append(int(found[3]))
        else:
            others.append(place)
    return [*(f"{where}, {line_list(unit, sorted(own))}" for (where, unit), own in lines.items()), *others]


def _some(items: Sequence[str], most: int) -> str:
    return "; ".join(items[:most]) + (f"; and {len(items) - most:,} more" if len(items) > most else "")


def _leagues_table(matches: pd.DataFrame) -> Table:
    rows = pd.DataFrame([_league_row(name, own) for name, own in matches.groupby("league")])
    counts = dict.fromkeys(("teams", PLAYED, AWARDED, UNPLAYED, "neutral"), "count")
    formats: dict[str, Any] = {"league": "text", "seasons": "text", **counts}
    return number_table("leagues", "The matches of each league.", rows, formats)


def _league_row(name: str, matches: pd.DataFrame) -> dict[str, object]:
    seasons = matches.groupby("season")["date"].median().sort_values(kind="stable").index
    return {
        "league": name,
        "seasons": seasons[0] if len(seasons) == 1 else f"{seasons[0]} to {seasons[-1]} ({len(seasons)})",
        "teams": pd.concat([matches[side] for side in SIDES]).nunique(),
        **{status: (matches["status"] == status).sum() for status in (PLAYED, AWARDED, UNPLAYED)},
        "neutral": matches["neutral"].sum(),
    }


def _seasons_table(seasons: pd.DataFrame) -> Table:
    formats: dict[str, Any] = dict.fromkeys(seasons, "text")
    table = number_table("seasons", "Seasons found from the dates.", with_days(seasons), formats)
    return replace(table, data=seasons, label_columns=2)
