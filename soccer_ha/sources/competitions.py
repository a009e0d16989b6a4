"""Give each competition one name, however many inputs hold it and whatever they call it."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import filterfalse, islice

import pandas as pd

from soccer_ha.matches.schema import SIDES
from soccer_ha.sources.namesakes import part_namesakes
from soccer_ha.sources.one_input import INPUT, Reading
from soccer_ha.sources.overlap import Results
from soccer_ha.sources.same_results import RESULT, names_by_results

MIN_RESULTS, MIN_RESULTS_WITHOUT_NAMES = 2, 30
AGREEING_SHARE, BELONGING_SHARE = 0.9, 0.8
MANY_RESULTS, SHARE_OF_MANY = 20, 0.5
"""Chance gives about one fixture in ten the same score, so with many results half is proof enough."""


@dataclass(frozen=True, eq=False)
class _Candidate:
    """Rows that may turn out to be the same competition as some others."""

    name: str
    qualifier: str
    rows: pd.DataFrame
    registered: bool

    @cached_property
    def results(self) -> Results:
        return Results.of(self.rows)

    @cached_property
    def inputs(self) -> set[int]:
        return set(self.rows[INPUT].unique())

    @cached_property
    def exact_results(self) -> set[int]:
        return set((self.results.fixtures + self.results.daily_scores).tolist())


def name_competitions(
    table: pd.DataFrame, readings: Sequence[Reading], guessed: pd.Series, registered: Collection[str]
) -> tuple[pd.Series, dict[str, str]]:
    """Each row's league, and the names that gave way to another because their results are the same."""
    if len(readings) == 1 and table["league"].nunique() == 1:
        return table["league"], {}
    parted = part_namesakes(table, readings, guessed, registered)
    groups = table[["date", *SIDES, RESULT, INPUT]].groupby([parted["name"], parted["qualifier"]], sort=False)
    candidates = [_Candidate(name, own, rows, name in registered and not own) for (name, own), rows in groups]
    candidates.sort(key=lambda one: (not one.registered, guessed[one.rows.index].all()))

    competitions: list[_Candidate] = []
    adopted: dict[str, str] = {}
    while candidates:
        known, remaining = _gather(candidates[0], candidates[1:])
        names = {one.name for one in remaining}
        adopted |= {one.name: known.name for one in candidates if one.name != known.name and one.name not in names}
        competitions.append(known)
        candidates = remaining

    uses = Counter(one.name for one in competitions)
    labels = [
        f"{one.name} ({one.qualifier})" if one.qualifier and uses[one.name] > 1 else one.name for one in competitions
    ]
    league = pd.concat(pd.Series(label, one.rows.index, "str") for label, one in zip(labels, competitions, strict=True))
    return league.sort_index(), adopted


def _gather(known: _Candidate, others: list[_Candidate]) -> tuple[_Candidate, list[_Candidate]]:
    """`known` with the others' rows that belong to it, and what remains of them. One addition can link another."""
    while True:
        size, remaining = len(known.rows), []
        for other in others:
            if (taken := _rows_of(known, other)) is None:
                remaining.append(other)
                continue
            known = replace(known, rows=pd.concat([known.rows, taken]))
            if len(taken) < len(other.rows):
                remaining.append(replace(other, rows=other.rows.drop(taken.index)))
        if len(known.rows) == size:
            return known, remaining
        others = remaining


def _is_plain_copy(smaller: set[int], larger: set[int]) -> bool:
    """Stops at the first result too many that the larger lacks, since a file may hold hundreds of leagues."""
    allowed = int((1 - AGREEING_SHARE) * len(smaller))
    lacking = islice(filterfalse(larger.__contains__, smaller), allowed + 1)
    return len(smaller) >= MIN_RESULTS and len(list(lacking)) <= allowed


def _rows_of(known: _Candidate, other: _Candidate) -> pd.DataFrame | None:
    """The rows of `other` that belong to `known`: all, or just the copies if it mixes several competitions."""
    if other.registered:
        return None
    if other.inputs <= known.inputs:  # one input says that they differ, so only a plain copy is not believed
        return other.rows if _is_plain_copy(*sorted((known.exact_results, other.exact_results), key=len)) else None
    ours, theirs = known.results.during(other.results), other.results.during(known.results)
    if not len(ours) or not len(theirs):
        return None
    copies, compared = theirs.also_in(ours), theirs.labels
    smaller, larger = sorted((ours, theirs), key=len)
    nearly_all = AGREEING_SHARE * len(smaller)
    rows = other.rows
    if len(smaller) >= MIN_RESULTS_WITHOUT_NAMES and len(copies) < nearly_all <= smaller.scores_also_in(larger):
        renames = names_by_results(known.rows.loc[ours.labels], rows.loc[compared])
        renamed = rows.loc[compared].replace(dict.fromkeys(SIDES, renames))
        if len(renamed_copies := Results.of(renamed).also_in(ours)) >= nearly_all:
            rows, copies = renamed, renamed_copies
    enough = min(MIN_RESULTS, len(known.results), len(other.results))
    share = SHARE_OF_MANY if len(copies) >= MANY_RESULTS else AGREEING_SHARE
    if len(copies) < enough or len(copies) < share * theirs.common_fixtures(ours):
        return None
    teams = {*known.rows["home"].unique(), *known.rows["away"].unique()}
    belonging = rows.loc[compared, list(SIDES)].isin(teams).any(axis=1).mean()
    return other.rows if belonging >= BELONGING_SHARE else other.rows.loc[copies]
