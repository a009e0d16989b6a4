"""Run a study: choose its folder, reuse the results there if they are current, or else compute and write them."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.stan.programs import program_digest, program_names
from soccer_ha.matches.leagues import all_leagues
from soccer_ha.parallel import Pool
from soccer_ha.progress import say
from soccer_ha.render.publishing import check_replaceable, publish
from soccer_ha.render.table import Table
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.one_input import SetAside
from soccer_ha.store.artefacts import Provenance, digest, file_digest, parquet_bytes, read_table
from soccer_ha.store.manifest import current_manifest
from soccer_ha.store.staleness import CODE, PROGRAM, code_digest
from soccer_ha.store.workspace import Workspace
from soccer_ha.studies.frame.study_report import Remarks, StudyReport, publishable
from soccer_ha.studies.frame.study_result import StudyResult
from soccer_ha.text import counted, csv_bytes, path_text

MAX_REASONS = 8


@dataclass(frozen=True)
class StudyRun:
    name: str
    files: Sequence[Path]
    settings: Mapping[str, Any]
    """All else that the results depend on."""
    is_default: bool
    """Whether this is the document's own sample and question."""
    out: str | Path | None
    workspace: Workspace
    workers: int | None = None

    @property
    def command(self) -> str:
        return f"study {self.name}"


def run_study(run: StudyRun, compute: Callable[[], StudyReport]) -> StudyResult:
    """`compute` reads the files and fits the models. A run in which a fit failed is never taken as current."""
    names = _short_names(run.files)
    hashes = {name: file_digest(path) for path, name in names.items()}
    # A folder's name can name a league, and the registry says what that means.
    context = [[path.resolve().parent.name for path in run.files], all_leagues(run.workspace.leagues_file)]
    settings = {name: repr(value) for name, value in run.settings.items()}
    code = {CODE: code_digest(compute.__module__), PROGRAM: digest(list(map(program_digest, program_names())))}
    provenance = Provenance(hashes | code | {"leagues": digest(repr(context))}, settings)
    folder = _folder(run, provenance)
    record = current_manifest(folder, provenance)
    if record and not record.details["failures"]:
        return _result(folder, record, run.is_default, reused=True)

    say(f"Reading {counted(len(run.files), 'file')} and fitting the models.")
    study = compute()
    remarks = _shareable(study.remarks, names)
    report = publishable(study, remarks, [f"{name}: SHA-256 {sha[:16]}" for name, sha in hashes.items()])
    tables = {item.name: item for item in report.folders[""] if isinstance(item, Table)}
    details = {
        "title": study.title,
        "answer": list(study.opening.sentences),
        "findings": list(study.findings),
        "figure": f"{study.opening.chart.name}.png" if study.opening.chart else "",
        "notes": list(remarks.notes),
        "warnings": list(remarks.warnings),
        "failures": dict(study.failures),
        "summary": [_as_text(tables[name]) for name in study.summary if name in tables],
        "details": [_as_text(tables[name]) for name in study.details if name in tables],
    }
    set_aside = pd.DataFrame(remarks.set_aside, columns=["where", "reason"], dtype="str")
    extra = dict(study.other_files)
    for name, table in {**study.data_tables, "set_aside": set_aside}.items():
        extra |= {f"{name}.csv": csv_bytes(table), f"{name}.parquet": parquet_bytes(table, provenance)}
    say("Writing the tables and figures.")
    with Pool(run.workers) as pool:
        record = publish(folder, report, replace(provenance, details=details), pool, extra, kind=run.command)
    return _result(folder, record, run.is_default, reused=False)


def refuse_reading_options(options: ReadOptions) -> None:
    """For a run on the pinned files."""
    if options != ReadOptions():
        raise SoccerhaError("The reading options are for your own files. Name the files, or leave the options out.")


def _folder(run: StudyRun, provenance: Provenance) -> Path:
    """A study's own folder holds the default results, and never any others."""
    own = run.workspace.study(run.name)
    other = run.workspace.root / "outputs" / "custom-studies" / f"{run.name}-{provenance.fingerprint[:6]}"
    folder = Path(run.out) if run.out else own if run.is_default else other
    reserved = folder.resolve().is_relative_to(run.workspace.studies.resolve())
    if reserved and not (run.is_default and folder.resolve() == own.resolve()):
        raise SoccerhaError(f"{folder} is kept for a study's default results. Give --out a folder elsewhere.")
    check_replaceable(folder, run.command)
    return folder


def _short_names(files: Sequence[Path]) -> dict[Path, str]:
    """With no more of their folders than tells them apart, since a report is made to be passed on."""
    if len({path.name for path in files}) == len(files):
        return {path: path_text(path.name) for path in files}
    shared = os.path.commonpath([path.absolute().parent for path in files])
    return {path: path_text(path.absolute().relative_to(shared).as_posix()) for path in files}


def _shareable(remarks: Remarks, names: Mapping[Path, str]) -> Remarks:
    folders = {path.parent: path_text(path.parent.name) for path in names if len(path.parent.parts) > 1}
    deepest_first = sorted(folders.items(), key=lambda item: -len(item[0].parts))

    def short(text: str) -> str:
        for path, name in (*names.items(), *deepest_first):
            text = text.replace(path_text(path), name)
        return text

    set_aside = [SetAside(short(item.where), short(item.reason)) for item in remarks.set_aside]
    notes = [*map(short, remarks.notes), *_set_aside_notes(set_aside)]
    return Remarks(notes, [short(warning) for warning in remarks.warnings], set_aside)


def _set_aside_notes(set_aside: Sequence[SetAside]) -> Iterator[str]:
    by_reason = defaultdict(list)
    for item in set_aside:
        by_reason[item.reason].append(item.where.removesuffix("."))
    groups = list(by_reason.items())
    for reason, places in groups[:MAX_REASONS]:
        more = f" and {len(places) - 1:,} more" if len(places) > 1 else ""
        yield f"Set aside {places[0]}{more}: {reason}."
    if len(set_aside) > len(groups[:MAX_REASONS]):
        yield f"set_aside.csv lists all {len(set_aside):,}."


def _as_text(table: Table) -> dict[str, Any]:
    """What the manifest keeps of a table that is printed. Its numbers are in a file of their own."""
    return {"name": table.name, "caption": table.caption, "rows": table.text_rows, "labels": table.label_columns}


def _stored_table(folder: Path, text: Mapping[str, Any]) -> Table:
    headings, *rows = text["rows"]
    data = read_table(folder / f"{text['name']}.parquet")[0]
    return Table(text["name"], text["caption"], data, pd.DataFrame(rows, columns=headings), text["labels"])


def _result(folder: Path, record: Provenance, is_default: bool, reused: bool) -> StudyResult:
    stored = deepcopy(record.details)  # the result's notes may be reworded, and the manifest's must not be
    return StudyResult(
        folder=folder,
        answer=stored["answer"],
        findings=stored["findings"],
        notes=stored["notes"],
        warnings=stored["warnings"],
        failures=stored["failures"],
        summary=[_stored_table(folder, table) for table in stored["summary"]],
        details=[_stored_table(folder, table) for table in stored["details"]],
        is_default=is_default,
        reused=reused,
        manifest=record,
    )
