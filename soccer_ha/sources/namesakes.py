"""Keep apart the competitions whose files share a name, such as `men/results.csv` and `women/results.csv`."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

import pandas as pd

from soccer_ha.matches.schema import SIDES
from soccer_ha.sources.one_input import INPUT, Reading
from soccer_ha.sources.overlap import Results
from soccer_ha.sources.same_results import RESULT

NUMBERED = (
    "seasons?|saison|temporada|stagione|seizoen|year|round|week|wk|gw|matchday|spieltag|jornada|day|part|page|copy"
    "|sheet|tabelle|hoja|feuil|foglio|blad|planilha|dataframe"
)
TIMES_OF_YEAR = (
    "spring|summer|autumn|fall|winter|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
YEARS = r"\d{4,8}s?(?: \d\d)*|\d\d \d\d"
PERIOD_WORDS = re.compile(
    rf"\b(?:(?:{NUMBERED})(?: ?\d+(?: \d\d)?)?|{TIMES_OF_YEAR}|{YEARS})\b|\(\d+\)|^[\d ]+$", re.IGNORECASE
)
FILING_WORDS = re.compile(
    r"\b(?:results?|scores|fixtures|schedules?|matches|games|data|raw|csv|json|downloads?|exports?|archived?|backup"
    r"|old|older|new|latest|current|previous|past|history|last|this|home|away)\b",
    re.IGNORECASE,
)
OTHER_SQUAD_WORDS = re.compile(r"wom[ae]n|ladies|female|girls|boys|frauen|f[eé]m[ei]n|\bu ?\d\d|youth|reserve", re.I)
MIN_CLASHING, MAX_SHARED = 5, 0.3


def part_namesakes(
    table: pd.DataFrame, readings: Sequence[Reading], guessed: pd.Series, registered: Collection[str]
) -> pd.DataFrame:
    """For each row, its league's `name`, and a `qualifier` such as its folder, if that name covers several.

    Where a league is `guessed` from a file's name, inputs stay together if their folders and sheets differ only as
    seasons do, and their matches do not clash.
    """
    names = table["league"].mask(guessed, table["league"].map(_names_across_seasons(table, guessed, readings)))
    qualifiers = pd.Series("", table.index, "str")
    for name, rows in table.loc[names.isin(names[guessed].unique()), ["date", *SIDES, RESULT, INPUT]].groupby(names):
        stated = rows[~guessed[rows.index]]
        parts = dict(list(rows[guessed[rows.index]].groupby(INPUT)))
        labels = _own_labels({number: readings[number].labels for number in parts})
        competitions = {"": stated} if len(stated) else {}
        for number, part in parts.items():
            qualifier = _competition_words(labels[number])
            if name in registered and not OTHER_SQUAD_WORDS.search(qualifier):
                qualifier = ""
            if qualifier in competitions and _clash(competitions[qualifier], part):
                qualifier = " ".join(labels[number]) or Path(readings[number].where).name
            competitions[qualifier] = pd.concat([competitions.get(qualifier), part])
            qualifiers[part.index] = qualifier
    return pd.DataFrame({"name": names, "qualifier": qualifiers})


def _names_across_seasons(table: pd.DataFrame, guessed: pd.Series, readings: Sequence[Reading]) -> dict[str, str]:
    """Files such as `results 1819` and `results 1920`, or `week 1` and `week 2`, get one name."""
    firsts = table.loc[guessed, ["league", INPUT]].drop_duplicates("league")
    plain = {
        name: _without(PERIOD_WORDS, name) or readings[number].folder or name for name, number in firsts.to_numpy()
    }
    shared = pd.Series(plain).duplicated(keep=False)
    return {name: plain[name] if shared[name] else name for name in plain}


def _own_labels(labels: dict[int, tuple[str, ...]]) -> dict[int, list[str]]:
    """Each input's folders and sheet, less those that all of them share."""
    common = set.intersection(*map(set, labels.values()))
    return {number: [label for label in own if label not in common] for number, own in labels.items()}


def _competition_words(labels: Sequence[str]) -> str:
    words = (_without(FILING_WORDS, _without(PERIOD_WORDS, label)) for label in labels)
    return " ".join(filter(None, words))


def _without(words: re.Pattern[str], text: str) -> str:
    return " ".join(words.sub(" ", re.sub(r"[_/.–-]", " ", text)).split())


def _clash(known: pd.DataFrame, other: pd.DataFrame) -> bool:
    """Over the same weeks, they have different teams, or different results for the same fixtures."""
    if not (known["date"].min() <= other["date"].max() and other["date"].min() <= known["date"].max()):
        return False
    ours, theirs = Results.of(known), Results.of(other)
    ours, theirs = ours.during(theirs), theirs.during(ours)
    fewer = min(len(ours), len(theirs))
    if fewer < MIN_CLASHING:
        return False
    teams, other_teams = ({*rows["home"].unique(), *rows["away"].unique()} for rows in (known, other))
    if len(teams & other_teams) < MAX_SHARED * min(len(teams), len(other_teams)):
        return True
    repeated = theirs.common_fixtures(ours)
    return repeated >= max(MIN_CLASHING, MAX_SHARED * fewer) and len(theirs.also_in(ours)) < MAX_SHARED * repeated
