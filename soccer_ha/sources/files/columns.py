"""Find the column that plays a role, such as the date, by its header and a sample of its cells."""

import re
from collections.abc import Callable, Collection, Sequence

from soccer_ha.errors import SoccerhaError
from soccer_ha.sources.files.headers import OVERFLOW, gist, simplified
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.files.sheet import Sheet
from soccer_ha.sources.files.values import parse_text

SAMPLE_CELLS = 100
MOST = 0.7

CellTest = Callable[[str], object]
"""It passes a cell by returning anything but None, without a ValueError."""


class SameHeader(SoccerhaError):
    """Several columns that differ have the header that was looked for."""


class Columns:
    """Those that no role has taken yet are `free`."""

    def __init__(self, sheet: Sheet, options: ReadOptions) -> None:
        ignored = set(map(simplified, options.ignore_columns))
        self.sheet = sheet
        self.free = {index: header for index, header in enumerate(sheet.headers) if simplified(header) not in ignored}
        self.clashes: list[SameHeader] = []
        """Why `take_if_single` took nothing."""
        self._exact: dict[str, list[int]] = {}
        self._loose: dict[str, list[int]] = {}
        for index, header in self.free.items():
            self._exact.setdefault(simplified(header), []).append(index)
            self._loose.setdefault(gist(header), []).append(index)

    def headed(self, key: str) -> list[int]:
        """The free columns whose simplified header is `key`."""
        return [index for index in self._exact.get(key, ()) if index in self.free]

    def find(self, aliases: Sequence[str], test: CellTest | None = None, trusted: bool = False) -> int | None:
        """The free column with the earliest alias whose cells pass `test`. A `trusted` alias needs no test.

        A header that is an alias comes before any that is one only in its gist.
        """
        for by_key in (self._exact, self._loose):
            for alias in filter(by_key.__contains__, aliases):
                candidates = [index for index in by_key[alias] if index in self.free]
                if candidates and trusted and by_key is self._exact:
                    return self._only(candidates)
                for index in candidates:
                    if test is None or self.passes(index, test):
                        return index
        return None

    def in_use(self, aliases: Sequence[str]) -> list[str]:
        return [alias for alias in aliases if alias in self._exact or alias in self._loose]

    def take(self, aliases: Sequence[str], test: CellTest | None = None, trusted: bool = False) -> int | None:
        index = self.find(aliases, test, trusted)
        if index is not None:
            del self.free[index]
        return index

    def take_if_single(self, aliases: Sequence[str], test: CellTest | None, trusted: bool) -> int | None:
        """Where the header stands over several columns, all of them stay free."""
        try:
            return self.take(aliases, test, trusted)
        except SameHeader as clash:
            self.clashes.append(clash)
            return None

    def disregard_headers(self, indices: Collection[int]) -> None:
        """These columns stay free, but no alias finds them."""
        for by_key in (self._exact, self._loose):
            for key, found in by_key.items():
                by_key[key] = [index for index in found if index not in indices]

    def take_named(self, header: str) -> int | None:
        """By the header that a user gave, or by its position from 1."""
        alike = self.headed(simplified(header))
        exact = [index for index in alike if self.free[index].strip() == header]
        index = self._only(exact or alike) if alike else None
        if index is None and header.isdecimal() and self.free.get(int(header) - 1, OVERFLOW) != OVERFLOW:
            index = int(header) - 1
        if index is not None:
            del self.free[index]
        return index

    def sample(self, index: int) -> list[str]:
        """Filled cells from all over a column."""
        column = self.sheet.cells[index].array
        filled = column[column != ""]
        cells = filled[:: len(filled) // SAMPLE_CELLS + 1].tolist()
        known = set(filter(parse_text, set(cells))) - {self.sheet.headers[index]}
        return [cell for cell in cells if cell in known]

    def passes(self, index: int, test: CellTest) -> bool:
        """Most cells must, so that a slip in one is reported later with its line."""
        cells = self.sample(index)
        verdicts = {cell: _passes(cell, test) for cell in set(cells)}
        return bool(cells) and sum(verdicts[cell] for cell in cells) >= MOST * len(cells)

    def _only(self, indices: Sequence[int]) -> int:
        """Columns with the same cells are as good as one."""
        if not all(self.sheet.cells[index].equals(self.sheet.cells[indices[0]]) for index in indices[1:]):
            positions = " and ".join(str(index + 1) for index in indices)
            raise SameHeader(
                f"{self.sheet.where} has {len(indices)} columns headed {self.free[indices[0]]!r}, at positions "
                f"{positions}. Rename all but one, or choose by position, as in --column NAME={indices[0] + 1}."
            )
        return indices[0]


def unless_flag(cell: str) -> str | None:
    return None if re.fullmatch(r"\s*(true|false|yes|no|[01](\.0)?)\s*", cell, re.IGNORECASE) else cell


def _passes(cell: str, test: CellTest) -> bool:
    try:
        return test(cell) is not None
    except ValueError:
        return False
