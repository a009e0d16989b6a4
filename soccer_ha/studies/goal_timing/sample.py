"""Results, odds and goals, checked against each other."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.odds import OWN_COLUMNS, available_odds, market_chances
from soccer_ha.matches.schema import PLAYED, SIDES
from soccer_ha.matches.team_names import name_key
from soccer_ha.sources.duplicates import SCORE
from soccer_ha.sources.files.formats import read_sheets
from soccer_ha.sources.files.headers import NotResults
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.files.rows import read_matches
from soccer_ha.sources.files.sheet import Sheet
from soccer_ha.sources.match_table import Imported
from soccer_ha.sources.one_input import PLACE, SetAside
from soccer_ha.store.artefacts import file_digest
from soccer_ha.store.workspace import Workspace
from soccer_ha.studies.goal_timing.goal_files import goal_paths, read_goals, renamed, split_options
from soccer_ha.studies.goal_timing.joining import covered_days, join_goals
from soccer_ha.text import counted
from soccer_ha.workflows.import_matches import import_matches

MANY_GOALS, HOUR = 40, 60


@dataclass(frozen=True, eq=False)
class Sample:
    matches: pd.DataFrame
    """`season, date, home, away, prob_win, odds`"""
    goals: pd.DataFrame
    """`match, minute, added, by_home`, in order. `match` is a label of `matches`."""
    set_aside: list[SetAside]
    paired_names: dict[str, str]
    warnings: list[str]
    input_digests: dict[str, str]


@dataclass(frozen=True)
class Fault:
    match: int
    cause: str
    remedy: str
    where: str = ""
    """In the goal files. If empty, the fault lies in the results."""


def read_sample(
    results: Sequence[Path], goal_files: Sequence[Path], options: ReadOptions, skip_faulty: bool, workspace: Workspace
) -> Sample:
    result_options, goal_options = split_options(options)
    files = goal_paths(goal_files)
    imported = import_matches(results, options=result_options, workspace=workspace)
    table = imported.matches
    _require_columns(table, results[0])
    goals, unused = read_goals(files, goal_options, covered_days(table))
    goals, paired = join_goals(goals, table)

    reasons = table["status"].mask(table["neutral"], "at a neutral ground").loc[lambda reason: reason != PLAYED]
    matches = table.drop(reasons.index)
    market = market_chances(matches)
    matches = matches[["season", "date", *SIDES, *SCORE]].assign(prob_win=market["p_home"], odds=market["odds"])
    left_out = reasons.to_dict()
    for fault in _faults(matches, goals[goals["match"].isin(matches.index)]):
        if not skip_faulty:
            match = table.loc[fault.match]
            raise SoccerhaError(
                f"{fault.where or _result_place(match, imported, result_options)}: in {_title(match)}, {fault.cause}. "
                f"{fault.remedy}, or add --skip-faulty to list such matches and leave them out."
            )
        left_out.setdefault(fault.match, fault.cause)
    kept = matches[~matches.index.isin(left_out)]
    if kept.empty:
        match, why = min(left_out.items())
        raise SoccerhaError(f"Every match is set aside, starting with {_title(table.loc[match])} ({why}).")
    return Sample(
        kept.drop(columns=SCORE),
        goals.loc[goals["match"].isin(kept.index), ["match", "minute", "added", "by_home"]],
        [*imported.set_aside, *unused, *(SetAside(_title(table.loc[m]), why) for m, why in sorted(left_out.items()))],
        imported.paired_names | paired,
        [*imported.warnings, *_selection_warning(matches, kept), *_clock_warning(goals)],
        imported.input_digests | {str(path): file_digest(path) for path in files},
    )


def _require_columns(table: pd.DataFrame, path: Path) -> None:
    if not set(SCORE) <= set(table.columns):
        raise SoccerhaError(f"{path} has no goals. Name them with --column score=HEADER.")
    if not available_odds(table):
        raise SoccerhaError(
            f"{path} has no odds. Add decimal odds as {', '.join(OWN_COLUMNS)}, or name each of the three "
            "as in --column home_odds=HEADER."
        )


def _faults(matches: pd.DataFrame, goals: pd.DataFrame) -> Iterator[Fault]:
    for match in matches.index[matches["prob_win"].isna()]:
        cause = "the odds are missing, or are not decimal odds whose inverses add up to about 1"
        yield Fault(match, cause, "Give all three, as in 2.1, 3.4 and 3.6")
    listed = Counter(zip(goals["match"], goals["by_home"], strict=True))
    places = goals.groupby("match")["where"].first()
    for match, home, away in matches[SCORE].fillna(-1).itertuples():
        if home < 0:
            yield Fault(match, "the score is missing", "Add it")
        elif (listed[match, True], listed[match, False]) != (home, away):
            cause = (
                f"the listed goals make {listed[match, True]}-{listed[match, False]}, but the score is {home}-{away}"
            )
            yield Fault(match, cause, "List each goal once, for the team it counts for", places.get(match, ""))
    running = pd.DataFrame({"home_after": goals["by_home"], "away_after": ~goals["by_home"]})
    wrong = (running.groupby(goals["match"]).cumsum() - goals[running.columns]).abs().gt(0).any(axis=1)
    for match, where in goals.loc[wrong, ["match", "where"]].itertuples(index=False):
        yield Fault(match, "the running score contradicts the goals' minutes and teams", "Correct it", where)


def _selection_warning(matches: pd.DataFrame, kept: pd.DataFrame) -> Iterator[str]:
    """A goalless match passes the check of goals even where the goal files do not cover it."""
    priced = matches[matches["prob_win"].notna()].dropna(subset=SCORE)
    before, after = (table[SCORE].eq(0).all(axis=1).mean() for table in (priced, kept))
    if after > before:
        yield (
            f"Leaving out {counted(len(priced) - len(kept), 'match', 'matches')} with faulty goals raises the share of "
            f"goalless ones from {before:.1%} to {after:.1%}, which can mimic an effect of the first goal. Give only "
            "results that the goal files cover."
        )


def _clock_warning(goals: pd.DataFrame) -> Iterator[str]:
    if len(goals) >= MANY_GOALS and (last := goals["minute"].max()) <= HOUR:
        yield f"No goal comes after minute {last}. Count minutes from kick-off, not from the start of each half."


def _title(match: pd.Series) -> str:
    return f"{match['home']} v {match['away']} on {match['date']:%Y-%m-%d}"


def _result_place(match: pd.Series, imported: Imported, options: ReadOptions) -> str:
    """The match table keeps no line numbers, so look the match up in the files again."""
    for path in map(Path, imported.input_digests):
        for sheet in _sheets(path, options):
            with suppress(NotResults):
                rows = read_matches(sheet, path, options).matches
                for line, home in rows.loc[rows["date"] == match["date"], [PLACE, "home"]].to_numpy():
                    if name_key(renamed(home, options)) == name_key(match["home"]):
                        return f"{sheet.where}, {sheet.unit} {line}"
    return ", ".join(imported.input_digests)


def _sheets(path: Path, options: ReadOptions) -> list[Sheet]:
    with suppress(SoccerhaError):
        return read_sheets(path, options)
    return []
