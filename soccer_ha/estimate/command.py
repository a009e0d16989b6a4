"""Home advantage and its changes, in any data that `import` reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import product
from pathlib import Path
from typing import Any

from soccer_ha.errors import SoccerhaError
from soccer_ha.estimate.answering import whole_answer
from soccer_ha.estimate.likelihood_ranking import rivals
from soccer_ha.estimate.plan.league import LeaguePlan
from soccer_ha.estimate.plan.planning import Plan, make_plan
from soccer_ha.estimate.question import Question
from soccer_ha.estimate.result import Estimated, estimate_provenance
from soccer_ha.estimate.side_by_side import SideBySide
from soccer_ha.inference.engines import Engine, FitTask
from soccer_ha.inference.fit import Fit
from soccer_ha.inference.settings import Sampling
from soccer_ha.inference.tasks import fit_or_reuse
from soccer_ha.matches.leagues import all_leagues
from soccer_ha.matches.row_filter import RowFilter
from soccer_ha.parallel import Pool
from soccer_ha.render.announcing import announce
from soccer_ha.render.publishing import DRAWING, check_destination, publish_files
from soccer_ha.sources.chosen_rows import chosen_leagues, chosen_rows, without_ties
from soccer_ha.sources.files.options import Purpose, ReadOptions
from soccer_ha.sources.import_matches import Paths, as_inputs, is_in_memory, read_inputs
from soccer_ha.sources.imported import Imported
from soccer_ha.store.artefacts import Provenance, digest
from soccer_ha.store.locking import folder_lock
from soccer_ha.store.manifest import read_manifest
from soccer_ha.store.workspace import Workspace
from soccer_ha.text import distinct_slugs, slug

Names = str | Sequence[str] | None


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
    outcome: Names = None,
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
    likelihood: Names = None,
    better: str | None = None,
    leagues: Sequence[str] | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
    where: Mapping[str, object] | None = None,
    strength: str | None = None,
    random_hosts: bool | None = None,
    keep_outliers: bool | None = None,
    priors: Mapping[str, tuple[float, float]] | None = None,
) -> Estimated | Any:  # or a SideBySide; naming that would make every caller with one outcome check for it
    """Estimate home advantage and its changes in each league, and pool the leagues.

    Args:
        paths: A DataFrame, a file or a folder, or several, in any layout that `import_matches` reads.
        question: What is asked. The keywords from `outcome` on replace its fields, as in `splits=["2020-03-12"]`;
            `help(Question)` describes them. A list of outcomes or likelihoods gives their answers side by side.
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
    questions = _each_measure(question, outcome, likelihood)
    paths = as_inputs(paths)
    engine = _engine(quick, stan or sampling.asks_for_stan, compare)
    is_written = bool(out) or not is_in_memory(paths)
    with Pool(workers, scheduler, preload=[__name__, DRAWING] if is_written else [__name__]) as pool:
        imported = read_for(paths, next(iter(questions.values())), options, workspace, pool)
        jobs = {
            name: _job(*plan_for(imported, one, workspace, pool), engine, sampling, compare)
            for name, one in questions.items()
        }
        if not is_written:
            return _answered(jobs, None, pool)
        folder = Path(out) if out else _usual_folder(list(jobs.values()), workspace)
        check_destination(folder, "estimate")
        with folder_lock(folder):
            return _announced_and_written(jobs, folder, pool)


def _announced_and_written(jobs: Mapping[str, "_Job"], folder: Path, pool: Pool) -> Estimated | SideBySide:
    """Fits are stored as they finish, so that a stopped run can resume. A lone quick one waits for the answer."""
    (job, task, name), *others = [(job, task, name) for job in jobs.values() for task, name in job.file_names.items()]
    if others or task.engine == Engine.STAN or (folder / name).exists():
        result = _answered(jobs, folder, pool)
        announce(result)
    else:
        result = _estimated(job, None, pool)
        announce(result)
        result.write_posteriors(folder)
    return result.published(folder, pool)


def _answered(jobs: Mapping[str, "_Job"], folder: Path | None, pool: Pool) -> Estimated | SideBySide:
    """Of the files, only the posteriors are written yet."""
    if len(jobs) == 1:
        return _estimated(next(iter(jobs.values())), folder, pool)
    if folder and not read_manifest(folder):
        publish_files(folder, {}, Provenance(), "estimate")  # so that a run that is stopped can resume
    inner = distinct_slugs(jobs)
    return SideBySide({name: _estimated(jobs[name], folder and folder / inner[name], pool) for name in jobs})


def _each_measure(question: Question, outcomes: Names, likelihoods: Names) -> dict[str, Question]:
    """The question for each outcome with each likelihood, by a name that tells it from the others."""
    of_outcomes, of_likelihoods = _distinct(outcomes, question.outcome), _distinct(likelihoods, question.likelihood)
    questions = {}
    for outcome, likelihood in product(of_outcomes, of_likelihoods):
        words = [outcome] * (len(of_outcomes) > 1) + [likelihood] * (len(of_likelihoods) > 1)
        questions[", ".join(map(str, words))] = replace(question, outcome=outcome, likelihood=likelihood)
    for option, value in (("--better", question.better), ("--unit", question.unit)):
        if value and len(of_outcomes) > 1:
            raise SoccerhaError(f"{option} is about one outcome. Ask about that outcome on its own.")
    return questions


def _distinct(names: Names, default: str | None) -> Sequence[str | None]:
    given = [names] if isinstance(names, str) else names or ()
    return list(dict.fromkeys(given)) or [default]


@dataclass(frozen=True, eq=False)
class _Job:
    """The fits that one question needs."""

    imported: Imported
    plan: Plan
    main: dict[str, FitTask]
    """By league, like the rivals that are `compared`."""
    compared: dict[str, list[FitTask]]
    file_names: dict[FitTask, str]


def _job(imported: Imported, plan: Plan, engine: Engine, sampling: Sampling, compare: bool) -> _Job:
    main = {league.name: league.task(engine, sampling) for league in plan.leagues}
    compared = {league.name: _rival_tasks(league, main[league.name]) for league in plan.leagues if compare}
    stems = distinct_slugs(main)
    file_names = {task: f"{stems[name]}.nc" for name, task in main.items()}
    for name, tasks in compared.items():
        file_names = {task: f"{stems[name]}.{task.model.family.name}.nc" for task in tasks} | file_names
    return _Job(imported, plan, main, compared, file_names)


def _estimated(job: _Job, folder: Path | None, pool: Pool) -> Estimated:
    results = fit_or_reuse(job.file_names, folder, pool)
    fitted = {task: fit for task, fit in results.items() if isinstance(fit, Fit)}
    fits = {name: fitted[task] for name, task in job.main.items() if task in fitted}
    ranked = {name: [fitted[task] for task in tasks if task in fitted] for name, tasks in job.compared.items()}
    answer = whole_answer(_with_failures(job.plan, job.main, results), fits, ranked, pool)
    answer.notes.extend(
        f"{task.league}: {task.model.family.name} is not ranked: {error}"
        for task, error in results.items()
        if task not in fitted and task.league in fits
    )
    files = {job.file_names[task]: (task, fit) for task, fit in fitted.items()}
    return Estimated(answer, fits, job.imported, files)


def with_keywords(question: Question, **keywords: Any) -> Question:
    """The question with the fields that a caller gave as keywords. None stands for one that was not given."""
    return replace(question, **{name: value for name, value in keywords.items() if value is not None})


def _usual_folder(jobs: Sequence[_Job], workspace: Workspace) -> Path:
    """Named after the data and the question."""
    plan = jobs[0].plan
    subject = slug(plan.leagues[0].name) if len(plan.leagues) == 1 else f"{len(plan.leagues)}-leagues"
    beyond_fits: list[object] = [plan.question.trend, [event.spells for event in plan.events if event.is_asked]]
    if plan.question.baseline:
        beyond_fits.append([plan.question.baseline])
    beyond_fits += plan.league_columns
    fingerprint = digest([*(estimate_provenance(job.file_names).fingerprint for job in jobs), str(beyond_fits)])
    measure = slug(plan.outcome.name) if len(jobs) == 1 else f"{len(jobs)}-measures"
    return workspace.root / "outputs" / "estimates" / f"{subject}-{measure}-{fingerprint[:6]}"


def read_for(paths: Paths, question: Question, options: ReadOptions, workspace: Workspace, pool: Pool) -> Imported:
    names_a_column = bool(question.where or question.covariates or question.period_column or question.by)
    # The plan judges runs of 0–0 by the import's rule, for whichever outcome is asked about.
    purpose = Purpose(question.where, question.outcome, keep_outliers=True, needs_all_odds=names_a_column)
    return read_inputs(paths, options, workspace, pool, purpose=purpose)


def plan_for(imported: Imported, question: Question, workspace: Workspace, pool: Pool) -> tuple[Imported, Plan]:
    """The import comes back with the notices that concern the matches asked about."""
    registry, table = all_leagues(workspace.leagues_file), imported.matches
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


def _with_failures(plan: Plan, main: Mapping[str, FitTask], results: Mapping[FitTask, Fit | SoccerhaError]) -> Plan:
    failed = {name: str(results[task]) for name, task in main.items() if not isinstance(results[task], Fit)}
    failures = plan.failures | failed
    if len(failed) == len(main):
        raise SoccerhaError("; ".join(f"{name}: {reason}" for name, reason in failures.items()))
    return replace(plan, failures=failures)
