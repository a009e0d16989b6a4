"""Home advantage and its changes, in any data that `import` reads."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

from soccer_ha.errors import SoccerhaError
from soccer_ha.estimate.answering import whole_answer
from soccer_ha.estimate.likelihood_ranking import rivals
from soccer_ha.estimate.plan.league import LeaguePlan
from soccer_ha.estimate.plan.planning import Plan, make_plan
from soccer_ha.estimate.question import Question
from soccer_ha.estimate.result import Estimated, estimate_provenance
from soccer_ha.inference.engines import Engine, FitTask
from soccer_ha.inference.fit import Fit
from soccer_ha.inference.settings import Sampling
from soccer_ha.inference.tasks import fit_or_reuse
from soccer_ha.matches.leagues import all_leagues
from soccer_ha.matches.row_filter import RowFilter
from soccer_ha.parallel import ALONE, Pool
from soccer_ha.render.publishing import check_replaceable
from soccer_ha.sources.chosen_rows import chosen_leagues, chosen_rows, without_ties
from soccer_ha.sources.files.options import Purpose, ReadOptions
from soccer_ha.sources.import_matches import Paths, as_inputs, is_in_memory, read_inputs
from soccer_ha.sources.imported import Imported
from soccer_ha.store.artefacts import digest
from soccer_ha.store.locking import folder_lock
from soccer_ha.store.workspace import Workspace
from soccer_ha.text import slug


def estimate(
    paths: Paths,
    question: Question = Question(),
    options: ReadOptions = ReadOptions(),
    quick: bool = False,
    compare: bool = False,
    out: str | Path | None = None,
    sampling: Sampling = Sampling(),
    workers: int | None = None,
    workspace: Workspace = Workspace(),
    *,
    stan: bool = False,
    scheduler: str | None = None,
    outcome: str | None = None,
    splits: str | date | Sequence[str | date] | None = None,
    period_column: str | None = None,
    period_names: Sequence[str] | None = None,
    baseline: str | None = None,
    by: Sequence[str] | None = None,
    team: str | None = None,
    covariates: Sequence[str] | None = None,
    trend: bool | None = None,
    events: str | Path | Sequence[str | Path] | None = None,
    unit: str | None = None,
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
) -> Estimated:
    """Estimate home advantage and its changes in each league, and pool the leagues.

    Args:
        paths: A DataFrame, a file or a folder, or several, in any layout that `import_matches` reads.
        question: What is asked. The keywords from `outcome` on replace its fields, as in `splits=["2020-03-12"]`;
            `help(Question)` describes them.
        options: What the inputs do not say for themselves, such as which header holds which column.
        quick: Use the approximation even where it doubts its accuracy. By default Stan takes over there.
        compare: Rank the likelihoods by PSIS-LOO.
        out: A folder for the posteriors, tables, figures and page. Without it, a DataFrame's answer is not written, and
            that of files goes to a folder in `outputs/estimates` named after the data and the question.
        sampling: The seed, and Stan's options. Giving chains or draws implies `stan`.
        workers: Cores to use; all by default.
        workspace: The folder that holds `outputs/` and your own `leagues.toml`.
        stan: Sample with Stan.
        scheduler: The address of a Dask scheduler to fit on.
    """
    question = with_keywords(
        question,
        outcome=outcome,
        splits=splits,
        period_column=period_column,
        period_names=period_names,
        baseline=baseline,
        by=by,
        team=team,
        covariates=covariates,
        trend=trend,
        events=events,
        unit=unit,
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
    paths = as_inputs(paths)
    engine = _engine(quick, stan or sampling.asks_for_stan, compare)
    with Pool(workers, scheduler) as pool:
        imported, plan = read_and_plan(paths, question, options, workspace, pool)
        main = {league.name: league.task(engine, sampling) for league in plan.leagues}
        compared = {league.name: _rival_tasks(league, main[league.name]) for league in plan.leagues if compare}
        file_names = _file_names(plan, main, compared)
        folder = Path(out) if out else None if is_in_memory(paths) else _usual_folder(plan, file_names, workspace)
        if folder:
            check_replaceable(folder, "estimate")
        with folder_lock(folder) if folder else nullcontext():
            results = fit_or_reuse(file_names, folder, pool)
            fitted = {task: fit for task, fit in results.items() if isinstance(fit, Fit)}
            fits = {name: fitted[task] for name, task in main.items() if task in fitted}
            ranked = {name: [fitted[task] for task in tasks if task in fitted] for name, tasks in compared.items()}
            answer = whole_answer(_with_failures(plan, main, results), fits, ranked, pool)
            answer.notes.extend(
                f"{task.league}: {task.model.family.name} is not ranked: {error}"
                for task, error in results.items()
                if task not in fitted and task.league in fits
            )
            files = {file_names[task]: (task, fit) for task, fit in fitted.items()}
            estimated = Estimated(answer, fits, imported, files)
            return estimated.published(folder, pool) if folder else estimated


def with_keywords(question: Question, **keywords: Any) -> Question:
    """The question with the fields that a caller gave as keywords. None stands for one that was not given."""
    return replace(question, **{name: value for name, value in keywords.items() if value is not None})


def _file_names(plan: Plan, main: Mapping[str, FitTask], compared: Mapping[str, list[FitTask]]) -> dict[FitTask, str]:
    stems = _file_stems(plan.leagues)
    file_names = {task: f"{stems[name]}.nc" for name, task in main.items()}
    for name, tasks in compared.items():
        file_names = {task: f"{stems[name]}.{task.model.family.name}.nc" for task in tasks} | file_names
    return file_names


def _usual_folder(plan: Plan, file_names: Mapping[FitTask, str], workspace: Workspace) -> Path:
    """Named after the data and the question."""
    subject = slug(plan.leagues[0].name) if len(plan.leagues) == 1 else f"{len(plan.leagues)}-leagues"
    beyond_fits: list[object] = [plan.question.trend, [event.spells for event in plan.events if event.is_asked]]
    if plan.question.baseline:
        beyond_fits.append([plan.question.baseline])
    fingerprint = digest([estimate_provenance(file_names).fingerprint, str(beyond_fits)])
    return workspace.root / "outputs" / "estimates" / f"{subject}-{slug(plan.outcome.name)}-{fingerprint[:6]}"


def read_and_plan(
    paths: Paths, question: Question, options: ReadOptions, workspace: Workspace, pool: Pool = ALONE
) -> tuple[Imported, Plan]:
    # The plan judges runs of 0–0 by the import's rule, for whichever outcome is asked about.
    purpose = Purpose(question.where, question.outcome, keep_outliers=True)
    imported = read_inputs(paths, options, workspace, pool, purpose=purpose)
    registry = all_leagues(workspace.leagues_file)
    table = imported.matches
    if not question.leagues:
        table, left_out = without_ties(table)
        imported = replace(imported, notices=[*imported.notices, *left_out])
    plan = make_plan(table, question, registry, imported.describe_origins, pool, imported.score_words)
    rows = RowFilter(question.since, question.until, question.where)
    return imported.with_near_names(chosen_rows(rows, chosen_leagues(table, question.leagues, registry)).index), plan


def _engine(quick: bool, stan: bool, compare: bool) -> Engine:
    if quick and compare:
        raise SoccerhaError("--compare needs Stan's fits. Leave out --quick.")
    if quick and stan:
        raise SoccerhaError("--quick forbids Stan, which --stan, --chains and --draws ask for. Leave one out.")
    if quick:
        return Engine.QUICK
    return Engine.STAN if stan or compare else Engine.EITHER


def _rival_tasks(league: LeaguePlan, own: FitTask) -> list[FitTask]:
    return [
        own if model == own.model else replace(league, model=model, start=None).task(own.engine, own.sampling)
        for model in rivals(league)
    ]


def _file_stems(leagues: list[LeaguePlan]) -> dict[str, str]:
    stems = [slug(league.name) for league in leagues]
    return {
        league.name: stem if stems.count(stem) == 1 else f"{stem}-{digest(league.name)[:6]}"
        for stem, league in zip(stems, leagues, strict=True)
    }


def _with_failures(plan: Plan, main: Mapping[str, FitTask], results: Mapping[FitTask, Fit | SoccerhaError]) -> Plan:
    failed = {name: str(results[task]) for name, task in main.items() if not isinstance(results[task], Fit)}
    failures = plan.failures | failed
    if len(failed) == len(main):
        raise SoccerhaError("; ".join(f"{name}: {reason}" for name, reason in failures.items()))
    return replace(plan, failures=failures)
