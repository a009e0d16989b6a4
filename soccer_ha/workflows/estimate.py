"""Home advantage and its changes, in any data that `import` reads."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from soccer_ha.analysis.answers import Answer, league_answer, pooled_values
from soccer_ha.analysis.likelihood_ranking import rank, rivals
from soccer_ha.analysis.planning import Plan, Prepared, prepare
from soccer_ha.analysis.question import Question
from soccer_ha.analysis.wording.page import estimate_report
from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.netcdf import read_posterior, read_provenance
from soccer_ha.inference.settings import Sampling
from soccer_ha.inference.stan.programs import program_digest
from soccer_ha.inference.stan.tuned import program_name
from soccer_ha.inference.tasks import FitTask, run_fit_task, run_stan_tasks
from soccer_ha.matches.leagues import all_leagues
from soccer_ha.model.defaults import effect_unit
from soccer_ha.model.model import Model
from soccer_ha.progress import progress
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.match_table import Imported
from soccer_ha.store.artefacts import Provenance, digest, table_digest, tool_versions, write_bytes
from soccer_ha.store.locking import folder_lock
from soccer_ha.store.workspace import Workspace
from soccer_ha.text import slug
from soccer_ha.workflows.import_matches import Paths, import_matches
from soccer_ha.workflows.publishing import check_replaceable, publish


@dataclass(frozen=True, eq=False)
class Estimated:
    answer: Answer
    folder: Path
    posteriors: dict[str, Path]
    imported: Imported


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
) -> Estimated:
    """Fit each league, pool them, and store the posteriors, tables, figures and a page.

    Without `out`, the folder is named after the data and the question, so one answer never replaces another.
    """
    if quick and compare:
        raise SoccerhaError("--compare needs Stan's fits. Leave out --quick.")
    imported = import_matches(paths, options=options, workspace=workspace)
    plan = prepare(imported.matches, question, all_leagues(workspace.leagues_file), quick)
    tasks = {league: _tasks(league, plan, sampling, quick, compare) for league in plan.leagues}
    provenance = Provenance(
        {league.name: next(iter(models.values())).provenance.fingerprint for league, models in tasks.items()},
        {"compare": compare},
    )
    subject = slug(plan.leagues[0].name) if len(plan.leagues) == 1 else f"{len(plan.leagues)}-leagues"
    name = f"{subject}-{slug(plan.outcome.name)}-{provenance.fingerprint[:6]}"
    folder = Path(out) if out else workspace.root / "outputs" / "estimates" / name
    check_replaceable(folder)

    files = {
        task: folder / (stem + ("" if model == league.model else f".{model.likelihood}") + ".nc")
        for (league, models), stem in zip(tasks.items(), _file_stems(plan.leagues), strict=True)
        for model, task in models.items()
    }
    with folder_lock(folder):
        errors = _fit_stale(files, quick, workers)
        failures, answers, posteriors = dict(plan.failures), [], {}
        notes = plan.notes
        for league, models in tasks.items():
            if models[league.model] in errors:
                failures[league.name] = errors[models[league.model]]
                continue
            notes += [
                f"{league.name}: {model.likelihood} is not ranked: {errors[task]}"
                for model, task in models.items()
                if task in errors
            ]
            fits = {model: read_posterior(files[task]) for model, task in models.items() if task not in errors}
            ranking = rank(league.design, fits) if compare else []
            answers.append(league_answer(league, fits[league.model], plan.outcome, ranking))
            posteriors[league.name] = files[models[league.model]]
        if not answers:
            raise SoccerhaError("; ".join(f"{name}: {reason}" for name, reason in failures.items()))

        likelihood = plan.leagues[0].model.likelihood
        unit = float(np.median([effect_unit(league.design, likelihood) for league in plan.leagues]))
        pooled = pooled_values(answers, plan.outcome, unit)
        answer = Answer(
            plan.outcome, likelihood, quick, answers, pooled, plan.set_aside, notes, failures, plan.periods_overlap
        )
        report = estimate_report(answer, list(_provenance_lines(imported, sampling)))
        extra = {"estimate.json": json.dumps(answer.as_json(), indent=1).encode()}
        publish(
            folder,
            report,
            provenance,
            workers,
            extra,
            kept=[path for task, path in files.items() if task not in errors],
        )
    return Estimated(answer, folder, posteriors, imported)


def _tasks(league: Prepared, plan: Plan, sampling: Sampling, quick: bool, compare: bool) -> dict[Model, FitTask]:
    models = dict.fromkeys([league.model, *(rivals(league.design, league.model, plan.outcome) if compare else ())])
    details = {"league": league.name, "outcome": plan.outcome.name, "more_is_better": plan.outcome.more_is_better}
    settings = {**asdict(sampling), **details, "quick": quick, "periods": league.design.periods}
    inputs = {"matches": table_digest(league.matches)}
    return {
        model: FitTask(
            league.matches,
            league.design.periods,
            model,
            sampling,
            identity=f"{league.name} {plan.outcome.name} {model.likelihood}",
            provenance=Provenance(inputs | _model_digests(model, quick), settings, details),
            quick=quick,
        )
        for model in models
    }


def _model_digests(model: Model, quick: bool) -> dict[str, str]:
    program = {} if quick else {"program": program_digest(program_name(model))}
    return {"model": digest(asdict(model)), **program}


def _file_stems(leagues: Sequence[Prepared]) -> list[str]:
    stems = [slug(league.name) for league in leagues]
    return [
        stem if stems.count(stem) == 1 else f"{stem}-{digest(league.name)[:6]}"
        for stem, league in zip(stems, leagues, strict=True)
    ]


def _fit_stale(files: dict[FitTask, Path], quick: bool, workers: int | None) -> dict[FitTask, str]:
    """Store each posterior as it is finished, and return why any failed."""
    stored = {task: read_provenance(path) for task, path in files.items()}
    stale = [task for task, found in stored.items() if not found or found.fingerprint != task.provenance.fingerprint]
    errors = {}
    with progress("Fitting", len(stale)) as advance:
        for task, result in ((task, run_fit_task(task)) for task in stale) if quick else run_stan_tasks(stale, workers):
            if isinstance(result, SoccerhaError):
                errors[task] = str(result)
            else:
                write_bytes(files[task], result)
            advance()
    return errors


def _provenance_lines(imported: Imported, sampling: Sampling) -> Iterator[str]:
    """File names without their folders, since the page is made to be shared."""
    yield from (f"{Path(path).name}: SHA-256 {sha[:16]}" for path, sha in imported.input_digests.items())
    yield f"Seed {sampling.seed}; " + ", ".join(f"{name} {version}" for name, version in tool_versions().items())
