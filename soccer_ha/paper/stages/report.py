"""Write the tables, figures and page from the stored fits, and say whether the paper reproduced."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path

from soccer_ha.errors import SoccerhaError
from soccer_ha.paper.exhibits import Exhibit
from soccer_ha.paper.fit_keys import no_matches
from soccer_ha.paper.stages.clean import clean_where_needed
from soccer_ha.paper.stages.simulate import simulate_where_needed, stored_simulation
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
    """The answer in sentences, from the revised specification if it is fitted."""
    specification: str
    """The one that they come from."""
    headline: tuple[tuple[str, ...], ...]
    """Their table as text, with its headings first."""
    verdict: str
    """Whether the paper reproduced. It is empty for any source but the paper's own."""
    exhibits: tuple[Exhibit, ...]
    """Tables 2, 4 and 5 and Figures 1 to 6."""


def report(workspace: Workspace = Workspace(), workers: int | None = None) -> Reported:
    """Report the fits that match the cleaned data, and name those that are missing or stale.

    It first cleans and simulates, if need be. It never fits.
    """
    with Pool(workers) as pool:
        return report_on(pool, workspace)


def report_on(pool: Pool, workspace: Workspace) -> Reported:
    """`report`, on a pool that other stages share."""
    clean_where_needed(workspace)
    cleaned, fits = list(workspace.clean.glob("*.parquet")), list(workspace.outputs.glob("fits/*/*/*.nc"))
    if not cleaned:
        raise no_matches(workspace)
    if not fits and stored_simulation(workspace) is None:
        raise SoccerhaError(f"There is no fit in {workspace.outputs}. Run {workspace.command('fit')} first.")
    simulate_where_needed(pool, workspace)
    stored = [*cleaned, *fits, workspace.simulation]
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
        details["specification"],
        tuple(map(tuple, details["headline"])),
        details["verdict"],
        tuple(Exhibit(**exhibit) for exhibit in details["exhibits"]),
    )


def _write_report(workspace: Workspace, provenance: Provenance, pool: Pool) -> Provenance:
    from soccer_ha.paper.report.loading import load_results
    from soccer_ha.paper.report.page import build_report
    from soccer_ha.paper.report.verdict import verdict
    from soccer_ha.render.publishing import publish
    from soccer_ha.render.table import Table

    results = load_results(workspace)
    built, exhibits = build_report(results)
    details = {
        "missing": [*results.missing, *results.cautions],
        "opening": list(built.page.opening.sentences) if built.page.opening else [],
        "headline": [row for item in built.folders[""] if isinstance(item, Table) for row in item.text_rows],
        "specification": results.quoted.spec.name,
        "verdict": verdict(results, exhibits),
        "exhibits": [asdict(exhibit) for exhibit in exhibits],
    }
    return publish(workspace.outputs, built, replace(provenance, details=details), pool, kind=PAPER_REPORT)
