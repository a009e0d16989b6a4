"""Load the matches to study, each with its goals' minutes and the home team's chance of winning.

By default they are the Premier League's of 2008-09 and 2009-10. A match whose goals contradict its score is set aside.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.odds import available_odds, market_chances
from soccer_ha.matches.row_filter import RowFilter
from soccer_ha.matches.schema import PLAYED, SIDES
from soccer_ha.sources.chosen_rows import chosen_rows
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.import_matches import import_matches
from soccer_ha.sources.one_input import SetAside
from soccer_ha.sources.pinned import PinnedFile, fetch_pinned
from soccer_ha.store.workspace import Workspace
from soccer_ha.studies.frame.study_report import Remarks, paired_note
from soccer_ha.studies.goal_timing import win_chances
from soccer_ha.studies.readers.event_lists import SCORE, Files
from soccer_ha.studies.readers.faults import Fault, are_few, match_title, without_faulty
from soccer_ha.studies.readers.goals.faulty_matches import match_faults, uncovered
from soccer_ha.studies.readers.goals.goal_files import Goals, open_goal_files, read_goals
from soccer_ha.text import counted

GOALS = PinnedFile(
    "schochastics/football-data/6ba5e7e8f8657b6ccdeb0e89778765423f8d5aaf/data/goals_time/eng-premier-league.csv",
    "ee0c3b3f03b7b09396f48e0eaa60838931da66317bc486a021ecdc33d09d0da4",
)
RESULTS_BASE = "jokecamp/FootballData/53a64a101e064879bade9458bdaf7a76662a7523/football-data.co.uk/england"
RESULTS = {
    "2008-2009": "60819f60ca1c0bc59d987f503f5327085c48a2977e8c25aadad24ea5a7af7beb",
    "2009-2010": "f031c8f28aa1c4ab29e273e97768106ab9fd09764960e3a0cd234eeba0614320",
}
CREDITS = (
    "Goal minutes: schochastics/football-data, under the Open Data Commons Attribution License 1.0.",
    "Results and odds: football-data.co.uk, as copied in jokecamp/FootballData. That repository is under the MIT "
    "licence, and does not state football-data.co.uk's own terms.",
)
MANY_GOALS, HOUR = 40, 60
NOTABLE_RISE = 0.005
"""In the share of goalless matches."""
TOO_MANY = "Or choose other matches with --since, --until or --where, or leave these out with --skip-faulty."
NO_ODDS = "the odds are missing, or are not decimal odds whose inverses add up to about 1"


def fetch_data(folder: Path, mirror: str | None) -> tuple[list[Path], list[Path]]:
    """The results files and the goal files."""
    results = {
        folder / f"results-{season}.csv": PinnedFile(f"{RESULTS_BASE}/{season}/Premier.csv", sha256)
        for season, sha256 in RESULTS.items()
    }
    goals = {folder / "goals.csv": GOALS}
    for path, file in (results | goals).items():
        fetch_pinned(file, path, mirror)
    return list(results), list(goals)


@dataclass(frozen=True, eq=False)
class Sample:
    matches: pd.DataFrame
    """`league, season, date, home, away, prob_win, odds`. `home` is the team that is followed."""
    goals: pd.DataFrame
    """`match, minute, added, by_home` of normal time, in order. `match` is a label of `matches`."""
    has_odds: bool
    remarks: Remarks


def read_sample(
    results: Files,
    goal_paths: Sequence[Path],
    options: ReadOptions,
    rows: RowFilter,
    skip_faulty: bool,
    workspace: Workspace,
) -> Sample:
    goal_files = open_goal_files(goal_paths, options)
    imported = import_matches(results, options=goal_files.result_options, workspace=workspace)
    table = imported.matches
    if not set(SCORE) <= set(table.columns):
        raise SoccerhaError("The results have no goals. Name them with --column score=HEADER.")
    listed = read_goals(goal_files, table)
    chosen = chosen_rows(rows, table)
    covered, not_covered, gaps = _covered(chosen, listed.goals)

    chances = market_chances(covered)
    priced = int(chances["p_home"].count())
    has_odds = priced > 0 and (skip_faulty or are_few(len(covered) - priced, len(covered)))
    faults = list(match_faults(covered, listed.goals))
    if has_odds:
        remedy = "Give all three, as in 2.1, 3.4 and 3.6"
        faults += [Fault(label, NO_ODDS, remedy) for label in chances.index[chances["p_home"].isna()]]
    faults = [replace(fault, where=fault.where or imported.origins[fault.match]) for fault in faults]
    advice = f"{TOO_MANY} At {listed.strays[0].where}, {listed.strays[0].reason}." if listed.strays else TOO_MANY
    sound, faulty = without_faulty(covered, faults, skip_faulty, advice)
    warnings = [
        *imported.about(chosen.index).warnings,
        *gaps,
        *_selection_warning(covered, sound),
        *_clock_warning(listed.goals),
    ]

    too_early: list[SetAside] = []
    if not has_odds:
        if available_odds(table):
            warnings.append(
                f"The odds are not used: in {len(covered) - priced:,} of {len(covered):,} matches {NO_ODDS}."
            )
        chances = win_chances.from_earlier_matches(table, sound)
        too_early = _each(sound.drop(chances.index), "too few earlier matches to give a chance of winning")
        sound = sound.loc[chances.index]
    matches, goals = _from_the_followed_team(sound, listed.goals, chances.loc[sound.index])
    set_aside = [*faulty, *listed.strays, *imported.set_aside, *listed.set_aside, *not_covered, *too_early]
    notes = [*_notes(sound, matches, listed), *paired_note(imported.paired_names | listed.paired_names)]
    return Sample(matches, goals, has_odds, Remarks(notes, warnings, set_aside))


def _covered(chosen: pd.DataFrame, goals: pd.DataFrame) -> tuple[pd.DataFrame, list[SetAside], list[str]]:
    """The played matches that the goal files cover; the others; and a warning if any is played."""
    played = chosen[chosen["status"] == PLAYED]
    outside = uncovered(played, goals)
    if outside.all():
        raise SoccerhaError("The goal files have no goal from these matches. Check --since, --until and --where.")
    set_aside = _each(played[outside], "the goal files do not cover its date")
    set_aside += _each(chosen.drop(played.index), "not played, or awarded")
    seasons = [f"{count:,} of {season}" for season, count in played[outside].groupby("season").size().items()]
    warning = f"The goal files do not cover some matches, which are left out, goalless or not: {', '.join(seasons)}."
    return played[~outside], set_aside, [warning] if seasons else []


def _each(matches: pd.DataFrame, reason: str) -> list[SetAside]:
    return [SetAside(match_title(match), reason) for _, match in matches.iterrows()]


def _from_the_followed_team(
    matches: pd.DataFrame, goals: pd.DataFrame, chances: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """At a neutral ground it is the first in the alphabet, since some sources name the winner first."""
    turned = matches["neutral"] & (matches["away"] < matches["home"])
    followed = matches[["league", "season", "date"]].assign(
        **{side: matches[side].mask(turned, matches[other]) for side, other in (SIDES, SIDES[::-1])},
        prob_win=chances["p_home"].mask(turned, chances["p_away"]),
        odds=chances["odds"],
    )
    goals = goals[goals["match"].isin(matches.index) & ~goals["extra_time"]]
    return followed, goals[["match", "minute", "added"]].assign(by_home=goals["by_home"] != goals["match"].map(turned))


def _notes(sound: pd.DataFrame, matches: pd.DataFrame, listed: Goals) -> Iterator[str]:
    for columns, count in matches["odds"].value_counts().items():
        yield f"In {counted(count, 'match', 'matches')}, the chance of winning (ProbWin) is from the odds in {columns}."
    goals = listed.goals[listed.goals["match"].isin(sound.index)]
    if stoppage := int(((goals["added"] > 0) & ~goals["extra_time"]).sum()):
        yield f"Stoppage time is counted as minute 45 or 90 for {counted(stoppage, 'goal')}."
    if late := int(goals["extra_time"].sum()):
        yield f"The study ends at full time, so it leaves out {counted(late, 'goal')} in extra time."
    if neutral := int(sound["neutral"].sum()):
        yield (
            f"In {counted(neutral, 'match', 'matches')} at a neutral ground, the team that is first in the alphabet "
            "counts as the home team."
        )


def _selection_warning(matches: pd.DataFrame, kept: pd.DataFrame) -> Iterator[str]:
    """A goalless match passes the check of goals even where the goal files have missed it."""
    before, after = (table[SCORE].eq(0).all(axis=1).mean() for table in (matches.dropna(subset=SCORE), kept))
    if after - before >= NOTABLE_RISE:
        yield (
            f"Leaving out {counted(len(matches) - len(kept), 'faulty match', 'faulty matches')} raises the share of "
            f"goalless ones from {before:.1%} to {after:.1%}, which can mimic an effect of the first goal."
        )


def _clock_warning(goals: pd.DataFrame) -> Iterator[str]:
    if len(goals) >= MANY_GOALS and (last := goals["minute"].max()) <= HOUR:
        yield f"No goal comes after minute {last}. Count minutes from kick-off, not from the start of each half."
