"""What change the user's own schedule could detect."""

from dataclasses import dataclass, replace

from soccer_ha.analysis.planning import Prepared, prepare
from soccer_ha.analysis.power import LeaguePower, PowerTask, league_power
from soccer_ha.analysis.question import Question
from soccer_ha.defaults import DEFAULT_SEED, DEFAULT_SIMULATIONS
from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.tasks import design_of
from soccer_ha.matches.leagues import all_leagues
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.model.defaults import effect_unit
from soccer_ha.model.families import QUICK_LIKELIHOODS
from soccer_ha.parallel import as_they_finish, task_executor
from soccer_ha.progress import progress
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.match_table import Imported
from soccer_ha.store.workspace import Workspace
from soccer_ha.workflows.import_matches import Paths, import_matches

MAX_SIMULATIONS = 100_000
MAX_CHANGE = 3


@dataclass(frozen=True, eq=False)
class PowerResults:
    outcome: Outcome
    scale: str
    change: float
    leagues: list[LeaguePower]
    failures: dict[str, str]
    imported: Imported
    set_aside: dict[str, int]
    notes: list[str]


def power(
    paths: Paths,
    question: Question,
    change: float,
    options: ReadOptions = ReadOptions(),
    simulations: int = DEFAULT_SIMULATIONS,
    seed: int = DEFAULT_SEED,
    workers: int | None = None,
    scheduler: str | None = None,
    workspace: Workspace = Workspace(),
) -> PowerResults:
    """`question` has one split. `change` is later minus earlier, on the scale that `estimate` uses."""
    if len(question.splits) != 1 or question.by_season or question.by_team or question.covariates:
        raise SoccerhaError("Power is for one change: give exactly one --split, and no other terms.")
    if not 10 <= simulations <= MAX_SIMULATIONS:
        raise SoccerhaError(f"--simulations must be from 10 to {MAX_SIMULATIONS:,}.")
    imported = import_matches(paths, options=options, workspace=workspace)
    plan = prepare(imported.matches, question, all_leagues(workspace.leagues_file), quick=True)
    first = plan.leagues[0]
    if first.model.likelihood not in QUICK_LIKELIHOODS:
        covered = ", ".join(QUICK_LIKELIHOODS)
        raise SoccerhaError(f"Power cannot use {first.model.likelihood}. Choose a --likelihood from: {covered}.")
    if not 0 < abs(change) <= MAX_CHANGE * effect_unit(first.design, first.model.likelihood):
        raise SoccerhaError(
            "--change must be a plausible change other than 0. On the log scale, −0.2 is 18% off the home rate."
        )
    tasks = [PowerTask(_first_two_periods(league), change, simulations, seed) for league in plan.leagues]
    results = {}
    with task_executor(workers, scheduler) as executor, progress("Simulating", len(tasks)) as advance:
        for task, result in as_they_finish(executor, league_power, tasks):
            results[task] = result
            advance()
    scale = "log" if first.model.has_level else "margin"
    leagues = [results[task] for task in tasks]
    return PowerResults(plan.outcome, scale, change, leagues, plan.failures, imported, plan.set_aside, plan.notes)


def _first_two_periods(league: Prepared) -> Prepared:
    """`--split restart` gives later matches a third."""
    periods = league.design.periods[:2]
    matches = league.matches[league.matches["period"].isin(periods)]
    return replace(league, matches=matches, design=design_of(matches, periods, league.model))
