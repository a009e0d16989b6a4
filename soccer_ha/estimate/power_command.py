"""What change the user's own schedule could detect."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from operator import attrgetter
from pathlib import Path

import numpy as np

from soccer_ha.defaults import DEFAULT_SEED, DEFAULT_SIMULATIONS
from soccer_ha.errors import SoccerhaError
from soccer_ha.estimate.answering import whole_answer
from soccer_ha.estimate.average_match import period_matches
from soccer_ha.estimate.command import plan_for, read_for, with_keywords
from soccer_ha.estimate.plan.events import State
from soccer_ha.estimate.plan.league import LeaguePlan
from soccer_ha.estimate.plan.planning import Plan
from soccer_ha.estimate.power import (
    LeaguePower,
    PowerTask,
    TrendPower,
    batches,
    league_power,
    simulated_changes,
    trend_power,
)
from soccer_ha.estimate.power_result import PowerResults
from soccer_ha.estimate.question import Question
from soccer_ha.inference.engines import Engine, infer
from soccer_ha.inference.fit import Fit
from soccer_ha.inference.settings import Sampling
from soccer_ha.inference.tasks import run_fits
from soccer_ha.matches.outcomes import WINS
from soccer_ha.model.defaults import effect_unit
from soccer_ha.model.design import used_rows
from soccer_ha.model.families import OFFERED
from soccer_ha.model.terms.home import HomeAdvantage
from soccer_ha.model.terms.levels import PeriodLevel
from soccer_ha.parallel import ALONE, Pool
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.import_matches import Paths
from soccer_ha.store.workspace import Workspace

MAX_SIMULATIONS = 100_000
MAX_CHANGE, MAX_POINTS = 3, 40


def power(
    paths: Paths,
    question: Question = Question(),
    change: float | None = None,
    options: ReadOptions = ReadOptions(),
    simulations: int = DEFAULT_SIMULATIONS,
    seed: int = DEFAULT_SEED,
    workers: int | None = None,
    scheduler: str | None = None,
    workspace: Workspace = Workspace(),
    *,
    outcome: str | None = None,
    splits: str | date | Sequence[str | date] | None = None,
    period_names: Sequence[str] | None = None,
    trend: bool | None = None,
    events: str | Path | Sequence[str | Path] | None = None,
    likelihood: str | None = None,
    better: str | None = None,
    leagues: Sequence[str] | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
    where: Mapping[str, object] | None = None,
    strength: str | None = None,
    random_hosts: bool | None = None,
    keep_outliers: bool | None = None,
    priors: Mapping[str, tuple[float, float]] | None = None,
) -> PowerResults:
    """The chance that each league's own schedule would detect a change. Nothing is written.

    Args:
        paths: A DataFrame, a file or a folder, or several.
        question: With exactly one split, or with events. The keywords from `outcome` on replace its fields.
        change: Later minus earlier, on the scale that `estimate` uses. It must be given.
        options: What the inputs do not say for themselves.
        simulations: Simulated data sets per league.
        seed: The same seed gives the same simulations.
        workers: Cores to use; all by default.
        scheduler: The address of a Dask scheduler to run on.
        workspace: Where to look for your own `leagues.toml`.
    """
    question = with_keywords(
        question,
        outcome=outcome,
        splits=splits,
        period_names=period_names,
        trend=trend,
        events=events,
        likelihood=likelihood,
        better=better,
        leagues=leagues,
        since=since,
        until=until,
        where=where,
        strength=strength,
        random_hosts=random_hosts,
        keep_outliers=keep_outliers,
        priors=priors,
    )
    if change is None:
        raise SoccerhaError("Give the change to look for as `change`. On the log scale, −0.2 is 18% off the home rate.")
    has_terms = question.by or question.team or question.covariates
    if has_terms or len(question.splits) != (0 if question.events else 1):
        raise SoccerhaError("Power is for one change: give exactly one --split, or an --event, and ask nothing else.")
    if not 10 <= simulations <= MAX_SIMULATIONS:
        raise SoccerhaError(f"--simulations must be from 10 to {MAX_SIMULATIONS:,}.")
    imported = read_for(paths, question, options, workspace, ALONE)
    imported, plan = plan_for(imported, question, workspace, ALONE)
    first, family = plan.leagues[0], plan.leagues[0].model.family
    if not family.approximates_well:
        covered = ", ".join(name for name, other in OFFERED.items() if other.approximates_well)
        raise SoccerhaError(f"Power cannot use {family.name}. Choose a --likelihood from: {covered}.")
    largest = MAX_POINTS if plan.outcome == WINS else MAX_CHANGE * effect_unit(used_rows(first.matches), family)
    if not 0 < abs(change) <= largest:
        example = (
            "For wins it is in percentage points."
            if plan.outcome == WINS
            else "On the log scale, −0.2 is 18% off the home rate."
        )
        raise SoccerhaError(f"--change must be a plausible change other than 0. {example}")
    beyond: list[TrendPower] = []
    notes = plan.notes
    simulated = []
    with Pool(workers, scheduler) as pool:
        if question.events or plan.sets_changes_against_trend:
            beyond, notes = _beyond_trend(plan, change, seed, pool)
        if not question.events:
            tasks = [
                PowerTask(_first_two_periods(league), change, simulations, seed, per_effect=_per_effect(league, change))
                for league in plan.leagues
            ]
            simulated = _simulate(tasks, pool)
    return PowerResults(
        plan.outcome, plan.scale, change, simulated, plan.failures, imported, plan.set_aside, notes, beyond
    )


def _per_effect(league: LeaguePlan, change: float) -> float:
    """The units of `change` in one unit of the model's home effect. They differ for wins, which are asked in points."""
    if league.outcome != WINS:
        return 1.0
    before = period_matches(infer(league.task(Engine.QUICK)))
    scoring, start = before.scoring(), before.effect[:, 0].mean()
    effects = np.linspace(-5, 5, 2001)
    points = scoring.per_match(effects) if scoring else effects
    end = np.interp(np.interp(start, effects, points) + change, points, effects)
    return float(change / (end - start))


def _simulate(tasks: list[PowerTask], pool: Pool) -> list[LeaguePower]:
    parts = {task: batches(task) for task in tasks}
    every = [batch for own in parts.values() for batch in own]
    results = dict(zip(every, pool.map(simulated_changes, every, "Simulating", on_cluster=True), strict=True))
    simulated = [(task, np.concatenate([results[batch] for batch in own])) for task, own in parts.items()]
    return pool.map(lambda pair: league_power(*pair), simulated, "Summarising", on_cluster=True)


def _beyond_trend(plan: Plan, change: float, seed: int, pool: Pool) -> tuple[list[TrendPower], list[str]]:
    """With the notes of the estimate that it rests on."""
    fits = {}
    for task, fit in run_fits([league.task(sampling=Sampling(seed)) for league in plan.leagues], pool).items():
        if not isinstance(fit, Fit):
            raise SoccerhaError(f"{task.league}: {fit}")
        fits[task.league] = fit
    answer = whole_answer(plan, {league.name: fits[league.name] for league in plan.leagues}, {})
    if plan.question.events and not answer.events.effects:
        raise SoccerhaError(" ".join(answer.events.not_estimated))
    size = attrgetter("per_match" if plan.outcome == WINS else "estimate")
    found = [(State(one.event, one.state).label, len(one.leagues), size(one)) for one in answer.events.effects]
    pooled = next((value for value in answer.pooled if value.beyond_trend), None)
    if pooled and pooled.beyond_trend:
        found.append(("average of the leagues", len(pooled.shrunken), size(pooled.beyond_trend)))
    for league in answer.leagues:
        found += [(league.league, 1, size(one.beyond_trend)) for one in league.changes[:1] if one.beyond_trend]
    return [trend_power(*one, change) for one in found], answer.notes


def _first_two_periods(league: LeaguePlan) -> LeaguePlan:
    """`--split restart` gives later matches a third."""
    periods = league.model.periods[:2]
    terms = tuple(
        replace(term, periods=periods) if isinstance(term, HomeAdvantage | PeriodLevel) else term
        for term in league.model.terms
    )
    matches = league.matches[league.matches["period"].isin(periods)]
    start = league.start if periods == league.model.periods else None
    return replace(league, start=start, matches=matches, model=replace(league.model, terms=terms))
