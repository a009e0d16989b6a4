"""From a plan's fits to the whole answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from soccer_ha.estimate.answers import Answer, Change, LeagueAnswer
from soccer_ha.estimate.club import club_answer, spell_of
from soccer_ha.estimate.dates_used import calendar_notes, dates_used
from soccer_ha.estimate.effects import league_answer
from soccer_ha.estimate.groups import league_groups
from soccer_ha.estimate.leagues import comparable, pooled_slopes, pooled_values, with_common_steps
from soccer_ha.estimate.likelihood_ranking import rank
from soccer_ha.estimate.over_time import OverTime, Step, over_time
from soccer_ha.estimate.plan.planning import Plan
from soccer_ha.estimate.second_stage.cells import Cells, league_cells
from soccer_ha.inference.fit import Fit
from soccer_ha.model.defaults import effect_unit
from soccer_ha.parallel import ALONE, Pool
from soccer_ha.progress import QUIET_SECONDS, progress


@dataclass(frozen=True, eq=False)
class OneLeague:
    """What is found from a league's own matches alone."""

    answer: LeagueAnswer
    cells: Cells | None
    over_time: OverTime


def whole_answer(
    plan: Plan, fits: Mapping[str, Fit], rivals: Mapping[str, Sequence[Fit]], pool: Pool = ALONE
) -> Answer:
    """`fits` are by league, and so are the `rivals` to rank."""
    tasks = [(fit, rivals.get(name, ())) for name, fit in fits.items()]
    found = pool.map(partial(_one_league, plan, len(fits) == 1), tasks, "Summarising")
    leagues = with_common_steps([league.answer for league in found])
    alike = comparable(leagues)
    unit = float(np.median([effect_unit(fit.design.rows, fit.family) for fit in fits.values()]))
    pooled = pooled_values(alike, plan.outcome, unit)

    names = {league.league for league in alike}
    cells = [league.cells for league in found if league.cells and league.cells.league in names]
    together = found[0].over_time if len(found) == 1 else OverTime()
    if len(found) > 1 and cells:
        steps = [(value.earlier, value.period) for value in pooled if value.earlier is not None]
        with progress("Fitting the trend", 1, after=QUIET_SECONDS):
            together = over_time(cells, plan, steps if plan.sets_changes_against_trend else ())
    spells = [spell for fit in fits.values() if (spell := spell_of(fit))]
    notes = [*plan.notes, *(_engine_note(fit) for fit in fits.values() if fit.doubt), *calendar_notes(plan, cells)]
    return Answer(
        plan.outcome,
        plan.scale,
        leagues,
        [replace(value, beyond_trend=together.changes.get((value.earlier or "", value.period))) for value in pooled],
        plan.set_aside,
        [*notes, *together.events.not_estimated],
        plan.failures,
        plan.periods_overlap,
        plan.question,
        pooled_slopes(alike, unit),
        together.trend,
        together.events,
        dates_used(plan),
        club_answer(spells) if spells else None,
    )


def _one_league(plan: Plan, is_alone: bool, fit_and_rivals: tuple[Fit, Sequence[Fit]]) -> OneLeague:
    """Events are judged over all leagues together, so only a league that `is_alone` judges them here."""
    question, (fit, rivals) = plan.question, fit_and_rivals
    answer = replace(league_answer(fit), groups=league_groups(fit, question), comparison=rank(rivals) if rivals else [])
    if not (question.trend or question.events or plan.sets_changes_against_trend):
        return OneLeague(answer, None, OverTime())
    cells = league_cells(fit, plan.events)
    steps = [_step(change) for change in answer.all_changes] if plan.sets_changes_against_trend else []
    own = over_time([cells], plan, steps, with_events=is_alone)

    def with_beyond(change: Change) -> Change:
        return replace(change, beyond_trend=own.changes.get(_step(change)))

    first_to_last = answer.first_to_last and with_beyond(answer.first_to_last)
    answer = replace(answer, changes=list(map(with_beyond, answer.changes)), first_to_last=first_to_last)
    return OneLeague(replace(answer, trend=own.trend if question.trend else None), cells, own)


def _step(change: Change) -> Step:
    return change.earlier, change.later


def _engine_note(fit: Fit) -> str:
    if fit.run:
        return f"{fit.league}: Stan took over from the approximation, as {fit.doubt}."
    return (
        f"{fit.league}: the approximation may be inaccurate, as {fit.doubt}. Leave out --quick to let Stan take over."
    )
