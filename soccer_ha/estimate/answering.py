"""From a plan's fits to the whole answer: first what each league says alone, and then what they say together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from soccer_ha.estimate.answer import Answer
from soccer_ha.estimate.between_leagues import league_comparisons
from soccer_ha.estimate.calendar_notes import calendar_notes, dates_used
from soccer_ha.estimate.club import club_estimates, club_matches
from soccer_ha.estimate.covariates import covariate_estimates
from soccer_ha.estimate.effects import fit_estimates
from soccer_ha.estimate.estimates import AVERAGE, Estimate, Estimates
from soccer_ha.estimate.events import event_steps, events_alone, judge_events, states_played, with_known_dates
from soccer_ha.estimate.fitted_league import FittedLeague, comparable, fitted_league
from soccer_ha.estimate.groups import group_estimates
from soccer_ha.estimate.leagues import pooled_estimates, with_common_steps
from soccer_ha.estimate.plan.periods import by_restart
from soccer_ha.estimate.plan.planning import Plan
from soccer_ha.estimate.question import SEASON
from soccer_ha.estimate.second_stage.cells import Cells, league_cells
from soccer_ha.estimate.second_stage.curves import period_bends, smooth
from soccer_ha.estimate.trend import beyond_trend, closure_steps, has_enough_seasons, period_steps, trend_estimates
from soccer_ha.inference.fit import Fit
from soccer_ha.model.defaults import effect_unit
from soccer_ha.parallel import ALONE, Pool
from soccer_ha.progress import QUIET_SECONDS, progress
from soccer_ha.text import listed

PERIOD_STEP = "the change between the periods"


@dataclass(frozen=True, eq=False)
class _OneLeague:
    """What is found from a league's own matches alone."""

    fitted: FittedLeague
    rows: list[Estimate]
    not_estimated: list[str]
    cells: Cells | None = None
    has_bends: bool = False


@dataclass(frozen=True, eq=False)
class _OverTime:
    """What the model of home advantage over the years gives."""

    rows: list[Estimate]
    not_estimated: list[str]
    """A sentence for each event that has no estimate."""
    has_bends: bool


def whole_answer(
    plan: Plan, fits: Mapping[str, Fit], rivals: Mapping[str, Sequence[Fit]], pool: Pool = ALONE
) -> Answer:
    """Every estimate that the question asks for. `fits` are by league, and so are the `rivals` to rank."""
    tasks = [(fit, rivals.get(name, ())) for name, fit in fits.items()]
    is_alone = len(fits) == 1
    work = partial(_one_league, plan if is_alone else _without_matches(plan), is_alone)
    leagues = pool.map(work, tasks, "Summarising")
    fitted = {league.fitted.name: league.fitted for league in leagues}
    own = with_common_steps(Estimates(row for league in leagues for row in league.rows))

    pooled_leagues = comparable(fitted)
    unit = float(np.median([effect_unit(fit.design.rows, fit.family) for fit in fits.values()]))
    together = pooled_estimates(own, pooled_leagues, unit)
    cells = [league.cells for league in leagues if league.cells and league.cells.league in pooled_leagues]
    not_estimated, has_bends = _with_their_leagues(leagues), any(league.has_bends for league in leagues)
    if len(leagues) > 1 and cells:
        changes = Estimates(together).select("change") if plan.sets_changes_against_trend else []
        with progress("Fitting the trend", 1, after=QUIET_SECONDS):
            over_time = _over_time(cells, plan, AVERAGE, changes, is_whole_answer=True)
        together += over_time.rows
        not_estimated += over_time.not_estimated
        has_bends |= over_time.has_bends
    compared, not_compared = league_comparisons(own, pooled_leagues, plan, unit)
    together += compared
    not_estimated += not_compared

    notes = [*plan.notes, *(_engine_note(fit) for fit in fits.values() if fit.doubt), *_prior_notes(plan)]
    return Answer(
        plan.question,
        plan.outcome,
        plan.scale,
        Estimates([*together, *own, *club_estimates(club_matches(fits.values()), plan.question.baseline)]),
        fitted,
        dates_used(plan),
        plan.set_aside,
        [*notes, *calendar_notes(plan, cells), *not_estimated],
        not_estimated,
        plan.failures,
        tuple(column.name for column in plan.league_columns),
        has_bends,
    )


def _without_matches(plan: Plan) -> Plan:
    """A league's fit has its own matches, and every other league's would be sent to a worker with each task."""
    return replace(plan, leagues=[replace(league, matches=pd.DataFrame(), start=None) for league in plan.leagues])


def _one_league(plan: Plan, is_alone: bool, fit_and_rivals: tuple[Fit, Sequence[Fit]]) -> _OneLeague:
    question, (fit, rivals) = plan.question, fit_and_rivals
    own_plan = next(league for league in plan.leagues if league.name == fit.league)
    fitted = fitted_league(fit, rivals, own_plan.periods_overlap)
    of_groups, refusals = group_estimates(fit, question)
    rows = [*fit_estimates(fit, question.baseline), *covariate_estimates(fit), *of_groups]
    if not (
        question.trend or question.events or plan.sets_changes_against_trend or own_plan.sets_changes_against_trend
    ):
        return _OneLeague(fitted, rows, refusals)
    cells = league_cells(fit, plan.events)
    changes = Estimates(rows).select("change") if own_plan.sets_changes_against_trend else []
    over_time = _over_time([cells], plan, fit.league, changes, is_whole_answer=is_alone)
    rows += over_time.rows
    if question.events and not is_alone:
        rows += events_alone(cells, plan)
    return _OneLeague(fitted, rows, refusals + over_time.not_estimated, cells, over_time.has_bends)


def _with_their_leagues(leagues: Sequence[_OneLeague]) -> list[str]:
    """Each reason for a missing estimate once, with the leagues that it applies to unless that is all of them."""
    sentences = []
    for sentence in dict.fromkeys(sentence for league in leagues for sentence in league.not_estimated):
        names = [league.fitted.name for league in leagues if sentence in league.not_estimated]
        sentences.append(sentence if len(names) == len(leagues) else f"{listed(names)}: {sentence}")
    return sentences


def _over_time(
    leagues: Sequence[Cells], plan: Plan, label: str, changes: Sequence[Estimate], is_whole_answer: bool
) -> _OverTime:
    """The trend, these `changes` beyond it, and the events.

    One league among several only allows for the events, which are judged over all the leagues together. It gets a
    trend of its own only if that was asked for.
    """
    question, rows, trend = plan.question, [], []
    not_estimated: list[str] = []
    wants_trend, has_bends = question.trend or is_whole_answer, False
    at_splits = [] if by_restart(question) else period_bends(leagues)
    if changes and has_enough_seasons(leagues):
        smoothed = smooth(leagues, [period_steps(cells) for cells in leagues], at_splits)
        has_bends = bool(at_splits)
        rows += [row for change in changes if (row := beyond_trend(smoothed, change))]
        if wants_trend:
            trend = trend_estimates(smoothed, label, [PERIOD_STEP])

    if question.events and wants_trend:
        known, with_events = with_known_dates(leagues), None
        played = [event for event in plan.events if states_played(known, event)]
        if any(event.is_asked for event in played):
            steps = [event_steps(one, plan.events, plan.events_allow_for_periods) for one in known]
            bends = at_splits if plan.events_allow_for_periods else []
            with_events = smooth(known, steps, bends)
            has_bends |= bool(bends)
        if with_events and has_enough_seasons(known):
            allows_for = [event.noun for event in played]
            if plan.events_allow_for_periods:
                allows_for.append(PERIOD_STEP)
            trend = trend_estimates(with_events, label, allows_for)
        if is_whole_answer:
            effects, not_estimated = judge_events(with_events, plan, label)
            rows += effects

    if question.trend and not trend and has_enough_seasons(leagues):
        trend = trend_estimates(smooth(leagues, [closure_steps(cells) for cells in leagues]), label)
    return _OverTime([*trend, *rows], not_estimated, has_bends)


def _engine_note(fit: Fit) -> str:
    if fit.run:
        return f"{fit.league}: Stan took over from the approximation, as {fit.doubt}."
    return (
        f"{fit.league}: the approximation may be inaccurate, as {fit.doubt}. Leave out --quick to let Stan take over."
    )


def _prior_notes(plan: Plan) -> list[str]:
    """A user's prior belongs to the fit, and the second stage goes back to the matches."""
    question = plan.question
    parts = {
        "the trend": question.trend,
        "the events' effects": question.events,
        "the change beyond the trend": any(league.sets_changes_against_trend for league in plan.leagues),
        "the differences between groups": set(question.by) - {SEASON},
        "the club's difference from its league": question.team,
    }
    untouched = [part for part, is_asked in parts.items() if is_asked]
    if not question.priors or not untouched:
        return []
    return [f"Your prior is used for the periods, seasons and covariates, and not for {' or '.join(untouched)}."]
