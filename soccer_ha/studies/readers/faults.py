"""Decide what happens to matches that contradict themselves.

A few are set aside. Many mean that the input is misread, and stop the run.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.sources.one_input import SetAside

ALWAYS_TOLERATED = 3
TOLERATED_SHARE = 0.1


@dataclass(frozen=True)
class Fault:
    match: int
    """A label of the matches."""
    cause: str
    remedy: str
    where: str = ""
    """The file and line, if known."""


def match_title(match: pd.Series) -> str:
    return f"{match['home']} v {match['away']} on {match['date']:%Y-%m-%d}"


def are_few(faulty: int, matches: int) -> bool:
    return faulty < matches and faulty <= max(ALWAYS_TOLERATED, TOLERATED_SHARE * matches)


def without_faulty(
    matches: pd.DataFrame, faults: Iterable[Fault], however_many: bool = False, advice: str = ""
) -> tuple[pd.DataFrame, list[SetAside]]:
    """The sound matches, and the first fault of each other one. `advice` ends the refusal of too many."""
    first: dict[int, Fault] = {}
    for fault in faults:
        if fault.match in matches.index:
            first.setdefault(fault.match, fault)
    listed = [
        SetAside(match_title(matches.loc[label]) + (f" ({fault.where})" if fault.where else ""), fault.cause)
        for label, fault in first.items()
    ]
    tolerated = len(first) < len(matches) if however_many else are_few(len(first), len(matches))
    if first and not tolerated:
        raise SoccerhaError(
            f"{len(first):,} of {len(matches):,} matches are faulty, which is too many to set aside. The first is "
            f"{listed[0].where}: {listed[0].reason}. {next(iter(first.values())).remedy}. {advice}".strip()
        )
    return matches.drop(list(first)), listed
