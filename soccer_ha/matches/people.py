"""One name per person: "G Poll", "G. Poll", "Graham Poll" and "Poll, G." are the same, unless there is a Gary too."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations

import pandas as pd

ROLES = re.compile(r"referee|umpire|official|manager|coach|judge|schiedsrichter|arbitr|(?<![a-z])ref(?![a-z])", re.I)
MAX_ABBREVIATION = 2


@dataclass(frozen=True)
class Name:
    given: tuple[str, ...]
    surname: str


def names_people(column: str) -> bool:
    return bool(ROLES.search(column))


def usual_names(names: pd.Series) -> dict[str, str]:
    """Map each spelling to the commonest one of the same person."""
    counts = names.value_counts()
    parsed = {spelling: _parse(spelling) for spelling in sorted(counts.index, key=lambda one: (-counts[one], one))}
    by_surname = defaultdict(set)
    for name in parsed.values():
        by_surname[name.surname].add(name)
    usual: dict[frozenset[Name], str] = {}
    return {
        spelling: usual.setdefault(_same_person(name, by_surname[name.surname]), spelling)
        for spelling, name in parsed.items()
    }


def _same_person(name: Name, namesakes: set[Name]) -> frozenset[Name]:
    """A name that could stand for two different people stands alone."""
    if _is_ambiguous(name, namesakes):
        return frozenset([name])
    return frozenset(other for other in namesakes if _agree(name, other) and not _is_ambiguous(other, namesakes))


def _is_ambiguous(name: Name, namesakes: set[Name]) -> bool:
    candidates = [other for other in namesakes if _agree(name, other)]
    return not all(_agree(*pair) for pair in combinations(candidates, 2))


def _agree(first: Name, second: Name) -> bool:
    """Middle names may be left out, but a surname alone says too little."""
    if not (first.given and second.given):
        return first == second
    pairs = (sorted(pair, key=len) for pair in zip(first.given, second.given, strict=False))
    return all(short == long or (len(short) <= MAX_ABBREVIATION and long.startswith(short)) for short, long in pairs)


def _parse(spelling: str) -> Name:
    plain = "".join(letter for letter in unicodedata.normalize("NFKD", spelling) if not unicodedata.combining(letter))
    surname, _, given = plain.casefold().replace("’", "'").partition(",")
    words = re.findall(r"[\w']+", f"{given} {surname}")
    if not words or any(letter.isdigit() for letter in plain):
        return Name((), " ".join(plain.casefold().split()))
    while len(words[-1]) == 1 and max(map(len, words)) > 1:  # initials that follow the surname, as in "Poll G."
        words.insert(0, words.pop())
    return Name(tuple(words[:-1]), words[-1])
