"""One league's rows and model for a question, or the reason why it has no answer."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.estimate.plan import separability
from soccer_ha.estimate.plan.club import only_club_note
from soccer_ha.estimate.plan.groups import added_columns, settle_groups
from soccer_ha.estimate.plan.periods import (
    TOO_SHORT,
    by_events,
    check_each_has_matches,
    listed_reasons,
    periods_of,
    season_years,
)
from soccer_ha.estimate.plan.records import record_columns
from soccer_ha.estimate.question import SEASON, TEAM, Question
from soccer_ha.inference import outliers
from soccer_ha.inference.engines import Engine, FitTask
from soccer_ha.inference.laplace.hyperparameters import Start
from soccer_ha.inference.likelihood_choice import as_dispersed_as_the_data, is_high_scoring, plainest_family
from soccer_ha.inference.settings import Sampling
from soccer_ha.matches.leagues import League
from soccer_ha.matches.outcomes import ODDS, SCORES, WINS, Outcome
from soccer_ha.matches.periods import overlap
from soccer_ha.matches.schema import UNPLAYED, VALUES
from soccer_ha.matches.team_names import only_club
from soccer_ha.matches.winners import as_wins
from soccer_ha.model.defaults import Wanted, default_model
from soccer_ha.model.design import used_rows
from soccer_ha.model.families import family_named
from soccer_ha.model.families.base import Family
from soccer_ha.model.model import Model
from soccer_ha.model.priors import Normal
from soccer_ha.model.teams import MAX_TEAM_SEASONS, Teams
from soccer_ha.model.terms.earlier_results import SEEDED
from soccer_ha.text import counted, listed

MAX_LISTED = 10
LONG_PERIOD = 5
"""Seasons."""
UNRECORDED = "in a run of 0–0 too long for chance, which usually means that they were not recorded"
IMPOSSIBLE = "with a score that looks mistyped"

Origins = Callable[[], pd.Series]
"""Says where each row came from, which is worth working out only for a note."""


@dataclass(frozen=True, eq=False)
class LeaguePlan:
    name: str
    outcome: Outcome
    matches: pd.DataFrame
    """Every row of the league, fixtures too. `used` marks those to fit."""
    model: Model
    set_aside: Counter[str]
    notes: list[str]
    start: Start | None = None
    periods_overlap: bool = False
    """Whether its periods are groups of matches, such as weekdays, and not stretches of time."""
    sets_changes_against_trend: bool = False

    def task(self, engine: Engine = Engine.EITHER, sampling: Sampling = Sampling()) -> FitTask:
        identity = f"{self.name} {self.outcome.name} {self.model.family.name}"
        return FitTask(self.name, self.outcome, self.matches, self.model, engine, sampling, identity, start=self.start)


def plan_league(
    name: str,
    rows: pd.DataFrame,
    question: Question,
    outcome: Outcome,
    league: League | None,
    origins: Origins | None,
) -> LeaguePlan:
    """`rows` has a column `reason`, which is null where a match can be used."""
    rows = rows.assign(used=rows["reason"].isna())
    _check_size_and_values(rows, outcome)
    values = used_rows(rows)[VALUES].to_numpy()
    if is_high_scoring(outcome, values):
        outcome = replace(outcome, name="points", noun=outcome.label)
    family = family_named(question.likelihood) if question.likelihood else plainest_family(outcome, values)
    separability.check_grounds(used_rows(rows), used_rows(rows)["venue"])
    rows["period"], periods = periods_of(rows, question, name, league)
    _set_aside(rows, rows.index[rows["used"] & ~rows["period"].isin(periods)], TOO_SHORT)
    notes = [] if question.keep_outliers else _set_aside_unrecorded(rows, outcome, origins)
    if question.team:  # it may have been in this league for only some of the periods
        periods = [name for name in periods if (used_rows(rows)["period"] == name).any()] or periods
    check_each_has_matches(rows["period"], periods, rows["reason"])
    with_hosts = set(rows.loc[rows["used"] & ~rows["neutral"], "period"].unique())
    hosted = [name for name in periods if name in with_hosts]
    if 1 < len(hosted) < len(periods):  # a bubble, say
        unhosted = listed([f"“{name}”" for name in periods if name not in hosted])
        notes.append(f"every match of {unhosted} was on neutral ground, so it has no home advantage and is left out.")
        _set_aside(rows, rows.index[rows["used"] & ~rows["period"].isin(hosted)], "in a period without hosts")
        periods = hosted
    if outcome == WINS:
        rows = as_wins(rows)
        family = plainest_family(outcome, used_rows(rows)[VALUES].to_numpy())
    notes += _suit_values(rows, family, outcome)

    draft, trial = _drafted(rows, question, periods), None
    if not question.keep_outliers and outcome.name not in (ODDS, WINS.name):
        used = used_rows(draft.rows)
        plainest = plainest_family(outcome, used[VALUES].to_numpy()) if question.likelihood else family
        is_impossible, trial = outliers.impossible(used, plainest, draft.wanted)
        if is_impossible.any():
            notes.append(_set_aside_impossible(rows, used[is_impossible], origins))
            draft, trial = _drafted(rows, question, periods), None
    rows, used, notes = draft.rows, used_rows(draft.rows), notes + draft.notes
    model, start = default_model(used, family, draft.wanted), None
    if question.likelihood is None:
        model, start = as_dispersed_as_the_data(used, model, trial)
    model = _with_users_priors(model, question)

    matches = rows.drop(columns=["reason", "venue"]).reset_index(drop=True)
    periods_overlap = bool(question.period_column) and overlap(matches["date"], matches["period"])
    against_trend = not periods_overlap and _changes_take_in_trend(used, question)
    set_aside = Counter(rows["reason"].dropna())
    return LeaguePlan(
        name, outcome, matches, model, set_aside, notes + _unlinked(used), start, periods_overlap, against_trend
    )


@dataclass(frozen=True, eq=False)
class _Draft:
    """The rows with the columns that the question needs, and what it asks of the model."""

    rows: pd.DataFrame
    wanted: Wanted
    notes: list[str]


def _drafted(rows: pd.DataFrame, question: Question, periods: Sequence[str]) -> _Draft:
    """Raises SoccerhaError if these rows cannot answer the question."""
    rows = rows.copy()
    notes = settle_groups(rows, question)
    rows = _with_records(rows, question)
    used = used_rows(rows)
    if club := only_club(used):
        if TEAM in question.by:
            raise SoccerhaError(f"These are the matches of {club} alone, so --by team has no clubs to compare.")
        notes.append(only_club_note(club))
    if question.trend and season_years(used).isna().any():
        raise SoccerhaError("--trend needs dates, or seasons that are named by their years, such as 2019-20.")
    notes += separability.check_columns(used, question)
    if SEASON in question.by and used["season"].nunique() < 2:
        raise SoccerhaError(f"--by season needs two seasons or more, and there is only {used['season'].iloc[0]}.")
    if unhosted := sorted(set(periods) - set(used.loc[~used["neutral"], "period"].unique())):
        raise SoccerhaError(f"The period {unhosted[0]!r} has only neutral matches, so it has no home advantage.")
    wanted = Wanted(
        periods=tuple(periods),
        by_season=SEASON in question.by,
        by_team=TEAM in question.by,
        covariates=tuple(dict.fromkeys(question.covariates)),
        hosting_is_ignorable=separability.hosting_is_ignorable(used, tuple(periods), question.random_hosts),
        groups=tuple(added_columns(question).values()),
    )
    return _Draft(rows, wanted, notes)


def _with_records(rows: pd.DataFrame, question: Question) -> pd.DataFrame:
    """With the teams' earlier results, if the question names a column that might follow them."""
    names_a_column = question.covariates or question.period_column or added_columns(question)
    if not names_a_column or used_rows(rows)["date"].isna().all():
        return rows
    joined = rows.join(record_columns(rows))
    if (
        question.covariates
        or joined[SEEDED].any()
        or (question.period_column and overlap(rows["date"], rows["period"]))
    ):
        return joined
    # Levels are compared with every strength free, where needless controls would add noise.
    columns = added_columns(question).values()
    return joined if any(separability.levels_may_follow_records(used_rows(joined), own) for own in columns) else rows


def _changes_take_in_trend(used: pd.DataFrame, question: Question) -> bool:
    """With `--trend`, or where a period is so long that a plain contrast would take in much of the trend."""
    if by_events(question) or used["period"].nunique() < 2:
        return False
    years = season_years(used)
    return bool(years.notna().all() and (question.trend or years.groupby(used["period"]).nunique().max() > LONG_PERIOD))


def _check_size_and_values(rows: pd.DataFrame, outcome: Outcome) -> None:
    used = used_rows(rows)
    if used.empty:
        raise SoccerhaError(f"None of its matches can be used: {listed_reasons(rows['reason'])}.")
    if used["neutral"].all():
        raise SoccerhaError("All its matches are on neutral ground. In a tournament, name the hosts with --host TEAM.")
    if (count := len(Teams.of(used))) > MAX_TEAM_SEASONS:
        raise SoccerhaError(f"It has {count:,} team-seasons, and the limit is {MAX_TEAM_SEASONS:,}. Split the data.")
    if not used[VALUES].to_numpy().any():
        raise SoccerhaError(
            f"Its {outcome.label} are 0 in every match, which usually means that they were not recorded."
        )


def _suit_values(rows: pd.DataFrame, family: Family, outcome: Outcome) -> list[str]:
    values = rows.loc[rows["used"], VALUES].to_numpy()
    if problem := family.unsuitable(values, outcome.label):
        raise SoccerhaError(problem)
    adjusted, note = family.adjusted(values)
    if note is None:
        return []
    rows.loc[rows["used"], VALUES] = adjusted
    return [note]


def _set_aside(rows: pd.DataFrame, labels: pd.Index, reason: str) -> None:
    rows.loc[labels, ["reason", "used"]] = reason, False


def _places(labels: pd.Index, origins: Origins | None) -> list[str]:
    return list(map(str, origins()[labels] if origins else labels))


def _set_aside_unrecorded(rows: pd.DataFrame, outcome: Outcome, origins: Origins | None) -> list[str]:
    used = used_rows(rows)
    labels = used.index[outliers.unrecorded(used)]
    if labels.empty:
        return []
    _set_aside(rows, labels, UNRECORDED)
    if outcome.name in SCORES:  # as `import` has them, so that a season's table does not count them as draws
        rows.loc[labels, "status"] = UNPLAYED
    return [
        f"{counted(len(labels), 'result')} of 0–0, from {_places(labels[:1], origins)[0]} on, cannot be put down to "
        "chance. Such results are set aside as unrecorded. Leave their cells empty, or add --keep-outliers if they "
        "are real."
    ]


def _set_aside_impossible(rows: pd.DataFrame, odd: pd.DataFrame, origins: Origins | None) -> str:
    _set_aside(rows, odd.index, IMPOSSIBLE)
    rows.loc[odd.index, VALUES] = np.nan
    named = [
        f"{match.home} {match.home_value:g}–{match.away_value:g} {match.away} ({place})"
        for match, place in zip(odd.itertuples(), _places(odd.index[:MAX_LISTED], origins), strict=False)
    ]
    more = f"; and {len(odd) - MAX_LISTED:,} more" if len(odd) > MAX_LISTED else ""
    return (
        f"set aside as all but impossible, given the other results: {'; '.join(named)}{more}. "
        "Correct the data, or add --keep-outliers if it is right."
    )


def _with_users_priors(model: Model, question: Question) -> Model:
    model = replace(model, users_priors=tuple(sorted(question.priors)))
    return model.with_priors({name: _normal(name, prior) for name, prior in question.priors.items()})


def _normal(name: str, prior: tuple[float, float]) -> Normal:
    try:
        mean, sd = map(float, prior)
    except (TypeError, ValueError):
        mean = sd = math.nan
    if not (math.isfinite(mean) and 1e-6 <= sd <= 1e6):
        raise SoccerhaError(f"The prior of {name} needs a mean and a positive sd, as in --prior {name}=0.25,0.1.")
    return Normal(mean, sd)


def _unlinked(used: pd.DataFrame) -> list[str]:
    teams = Teams.of(used)
    groups = teams.unlinked(used)
    if not groups or len(used) < len(teams):
        return []
    season, first, second = groups[0]
    others = f", nor all the teams in {counted(len(groups) - 1, 'other season')}" if len(groups) > 1 else ""
    return [
        f"no chain of matches links {first} with {second} in {season}{others}. The groups share one home advantage, "
        "but their strengths cannot be compared; are they separate leagues?"
    ]
