"""Where a study is written."""

from pathlib import Path

from soccer_ha.errors import SoccerhaError
from soccer_ha.store.artefacts import Provenance
from soccer_ha.store.manifest import STUDIES
from soccer_ha.store.workspace import Workspace
from soccer_ha.workflows.publishing import check_replaceable


def results_folder(
    study: str, is_default: bool, out: str | Path | None, provenance: Provenance, workspace: Workspace
) -> Path:
    """The study's own folder holds the default sample's results, and never any others."""
    own = workspace.study(study)
    other = workspace.root / "outputs" / "custom-studies" / f"{study}-{provenance.fingerprint[:6]}"
    folder = Path(out) if out else own if is_default else other
    reserved = any(folder.resolve().is_relative_to(workspace.study(name).resolve()) for name in STUDIES)
    if reserved and not (is_default and folder.resolve() == own.resolve()):
        raise SoccerhaError(f"{folder} is kept for a study's default data. Give --out another folder.")
    check_replaceable(folder)
    return folder
