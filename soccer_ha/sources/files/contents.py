"""Judge a sheet's columns by their cells, where the headers are unknown. What is found here is only ever proposed."""

import difflib
import re
from collections.abc import Mapping, Sequence
from itertools import combinations, product

import pandas as pd

from soccer_ha.sources.files import aliases, values
from soccer_ha.sources.files.columns import Columns
from soccer_ha.sources.files.dates import looks_like_date
from soccer_ha.sources.files.headers import OVERFLOW

ROWS_JUDGED, COLUMNS_JUDGED = 3000, 60
NEARLY_ALL = 0.95
SHARED_NAMES = 0.5
HIGHEST_SCORE = 999
SCORE_WORDS = frozenset(f"{aliases.TWIN_WORDS['goals']} {aliases.TWIN_WORDS['points']}".split())
NOT_OF_THE_MATCH = re.compile("updat|creat|modif|scrap|load|export|birth", re.IGNORECASE)

Pair = tuple[int, int]
"""The positions of two columns."""


class Contents:
    """The first rows of the columns that have no role yet."""

    def __init__(self, columns: Columns) -> None:
        self.columns = columns
        self.headers = columns.sheet.headers
        self.cells = columns.sheet.cells.head(ROWS_JUDGED)
        self.free = [index for index, header in columns.free.items() if header != OVERFLOW]
        dates = [index for index in self.free if columns.passes(index, looks_like_date)]
        self.dates = sorted(dates, key=lambda index: bool(NOT_OF_THE_MATCH.search(self.headers[index])))
        self.results = [index for index in self.free if index not in dates and columns.passes(index, _result)]
        """Columns of scores such as 2-1."""

    def team_pair(self, known: Sequence[int]) -> Pair | None:
        """Two columns that share a set of names, and differ in every row. It includes the `known` ones."""
        if len(known) == 2:
            return known[0], known[1]
        others = [index for index in self.free if index not in (*self.dates, *self.results)]
        named = [index for index in others if self.columns.passes(index, re.compile(r"[^\W\d_]").search)]
        for candidates in (named, [index for index in others if index not in named]):  # names before numbers
            names = {index: set(self.cells[index]) - {""} for index in sorted([*known, *candidates[:COLUMNS_JUDGED]])}
            pairs = [pair for pair in combinations(names, 2) if set(known) <= set(pair)]
            for first, second in pairs:
                shared, either = names[first] & names[second], names[first] | names[second]
                is_shared = len(shared) > 2 and len(shared) >= SHARED_NAMES * len(either)
                same = ((self.cells[first] == self.cells[second]) & (self.cells[first] != "")).mean()
                if is_shared and same <= (1 - NEARLY_ALL if candidates is named else 0):
                    return first, second
        return None

    def score_pairs(self, teams: Sequence[int], date: int | None) -> list[Pair]:
        """Pairs of columns with like whole numbers, neither of them always the larger. The likeliest is first."""
        counts = self._counts(teams, date)
        pairs = [pair for pair in combinations(counts, 2) if _could_be_opposed(counts[pair[0]], counts[pair[1]])]
        # Columns of 0 and 1 more often say who won.
        pairs = [pair for pair in pairs if min(counts[index].max() for index in pair) > 1] or pairs

        def doubt(pair: Pair) -> tuple[float, ...]:
            first, second = (self.headers[index] for index in pair)
            alike = difflib.SequenceMatcher(None, first[:60], second[:60]).ratio() >= 0.6
            means = sorted(counts[index].mean() for index in pair)
            return (
                not all(SCORE_WORDS & _words(header) for header in (first, second)),
                self.tied(teams, pair) is None,
                not alike,
                pair[0] if alike else means[1] / means[0],
            )

        chosen: list[Pair] = []
        for pair in sorted(pairs, key=doubt):
            if not any(set(pair) & set(other) for other in chosen):
                chosen.append(pair)
        return sorted(chosen, key=lambda pair: any(_is_part(counts, pair, other) for other in chosen if other != pair))

    def _counts(self, teams: Sequence[int], date: int | None) -> dict[int, pd.Series]:
        """Columns of small whole numbers, other than those that number the rows, the teams or the days."""
        counts = {}
        for index in (index for index in self.free if index not in teams and self.columns.passes(index, _count)):
            numbers = pd.to_numeric(self.cells[index], errors="coerce").where(lambda number: number >= 0)
            known = numbers.dropna()
            is_serial = len(known) > 5 and (known.is_monotonic_increasing or known.is_monotonic_decreasing)
            keys = [self.cells[key] for key in (*teams, date) if key is not None]
            if known.any() and not is_serial and not any(_follows(numbers, key) for key in keys):
                counts[index] = numbers
            if len(counts) == COLUMNS_JUDGED:
                break
        return counts

    def tied(self, teams: Sequence[int], scores: Pair) -> Pair | None:
        """The scores in the order of their teams, where headers show it, as `team_a` and `score_a` do.

        The scores' headers must share a word, or else a letter in common with a team's would be taken for a sign.
        """
        stem = _words(self.headers[scores[0]]) & _words(self.headers[scores[1]])
        if len(teams) < 2 or not any(len(word) > 2 or word in SCORE_WORDS for word in stem):
            return None
        own_teams = _own_words(*(self.headers[index] for index in teams))
        for order in (scores, (scores[1], scores[0])):
            own_scores = _own_words(*(self.headers[index] for index in order))
            if all(map(_share_a_word, own_teams, own_scores)):
                return order
        return None


def _result(cell: str) -> int | None:
    return values.parse_own_score(cell).home


def _count(cell: str) -> int | None:
    count = values.parse_count(cell)
    return count if count is not None and count <= HIGHEST_SCORE else None


def _follows(numbers: pd.Series, key: pd.Series) -> bool:
    """Whether rows with one key always have one number, in enough rows for that to be no accident."""
    known = numbers.dropna()
    return bool(len(known) - key[known.index].nunique() >= 8 and known.groupby(key).nunique().max() == 1)


def _could_be_opposed(first: pd.Series, second: pd.Series) -> bool:
    means = sorted((first.mean(), second.mean()))
    decided = ((first > second).sum(), (second > first).sum())
    return bool(means[1] <= 4 * means[0] and (min(decided) > 0 or 0 < max(decided) < 10))


def _is_part(counts: Mapping[int, pd.Series], part: Pair, whole: Pair) -> bool:
    """As the half-time score is: never more than the whole, and about half of it. Goals are far less of the shots."""
    share = sum(counts[index].mean() for index in part) / sum(counts[index].mean() for index in whole)
    orders = (zip(part, order, strict=True) for order in (whole, whole[::-1]))
    return bool(share > 0.37) and any(all(not (counts[a] > counts[b]).any() for a, b in order) for order in orders)


def _words(header: str) -> set[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d]{4})(?=\d$)", " ", header)
    return set(re.findall(r"[^\W_]+", spaced.casefold()))


def _own_words(first: str, second: str) -> tuple[set[str], set[str]]:
    return _words(first) - _words(second), _words(second) - _words(first)


def _share_a_word(first: set[str], second: set[str]) -> bool:
    """One may be short for the other, as `dep` is for `deplasman`."""
    pairs = (sorted(pair, key=len) for pair in product(first, second))
    return any(short == long or (short.isalpha() and long.startswith(short)) for short, long in pairs)
