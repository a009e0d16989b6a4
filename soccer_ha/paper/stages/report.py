"""Write the tables, figures and page, from stored artefacts only."""

from dataclasses import dataclass, replace
from pathlib import Path

from soccer_ha.errors import SoccerhaError
from soccer_ha.parallel import Pool
from soccer_ha.store.artefacts import Provenance, file_digests
from soccer_ha.store.manifest import PAPER_REPORT, current_manifest, study_manifests
from soccer_ha.store.staleness import CODE, code_digest
from soccer_ha.store.workspace import Workspace


@dataclass(frozen=True)
class Reported:
    page: Path
    files: tuple[Path, ...]
    missing: tuple[str, ...]
    findings: tuple[str, ...]
    """The sentences that the page opens with."""
    headline: tuple[tuple[str, ...], ...]
    """Their table as text, with its headings first."""


def report(workspace: Workspace = Workspace(), workers: int | None = None) -> Reported:
    """Report the fits that match the cleaned data, and name those that are missing or stale."""
    with Pool(workers) as pool:
        return report_on(pool, workspace)


def report_on(pool: Pool, workspace: Workspace) -> Reported:
    """`report`, on a pool that other stages share."""
    stored = [*workspace.clean.glob("*.parquet"), *workspace.outputs.glob("fits/*/*/*.nc"), workspace.simulation]
    provenance = Provenance(
        file_digests([*stored, *study_manifests(workspace)], workspace.root), {CODE: code_digest(__name__)}
    )
    record = current_manifest(workspace.outputs, provenance) or _write_report(workspace, provenance, pool)
    details = record.details
    return Reported(
        workspace.outputs / "report.html",
        tuple(workspace.outputs / name for name in details["files"]),
        tuple(details["missing"]),
        tuple(details["opening"]),
        tuple(map(tuple, details["headline"])),
    )


def _write_report(workspace: Workspace, provenance: Provenance, pool: Pool) -> Provenance:
    from soccer_ha.paper.report.loading import load_results
    from soccer_ha.paper.report.page import build_report
    from soccer_ha.render.publishing import publish
    from soccer_ha.render.table import Table

    results = load_results(workspace)
    any_fit = any(fits for spec in results.specs.values() for fits in spec.variants.values())
    if results.simulation is None and not any_fit:
        raise SoccerhaError(f"There is no up-to-date fit in {workspace.outputs}. Run {workspace.command('fit')} first.")
    built = build_report(results)
    details = {
        "missing": [*results.missing, *results.cautions],
        "opening": list(built.page.opening.sentences) if built.page.opening else [],
        "headline": [row for item in built.folders[""] if isinstance(item, Table) for row in item.text_rows],
    }
    return publish(workspace.outputs, built, replace(provenance, details=details), pool, kind=PAPER_REPORT)
