"""Read what the earlier stages stored, leaving out whatever no longer matches the cleaned data."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from soccer_ha.inference.netcdf import load_with_provenance
from soccer_ha.matches.leagues import League
from soccer_ha.matches.outcomes import PAPER_OUTCOMES, Outcome
from soccer_ha.paper.contrast import contrast
from soccer_ha.paper.fit_keys import CleanData, FitKey, load_clean_data, no_matches, specifications_of
from soccer_ha.paper.report.results import LeagueFit, Results, SpecResults, StudySummary
from soccer_ha.paper.specifications import Specification
from soccer_ha.paper.stages.simulate import stored_simulation
from soccer_ha.store.artefacts import DamagedArtefact, Provenance
from soccer_ha.store.manifest import current_manifest, read_manifest, study_manifests
from soccer_ha.store.staleness import is_reportable
from soccer_ha.store.workspace import DEMO, Workspace

REPORTED_VARIABLES = ("home_advantage", "intercept", "period_level", "log_covariance")
Gaps = dict[str, list[FitKey]]
"""The fits that the report lacks, by why it lacks them."""


def load_results(workspace: Workspace) -> Results:
    data = load_clean_data(workspace)
    if not data.tables:
        raise no_matches(workspace)
    gaps: Gaps = defaultdict(list)
    specs = {name: _spec_results(workspace, data, spec, gaps) for name, spec in specifications_of(workspace).items()}
    command = workspace.command("fit" if len(data.tables) == len(data.leagues) else "run")
    missing = [f"{state}: {_described(keys, data.leagues, len(specs))}. Run {command}." for state, keys in gaps.items()]
    simulation = stored_simulation(workspace)
    if simulation is None:
        missing.append(
            f"Table 2 needs the simulation study. Run `soccerha {'demo' if workspace.source == DEMO else 'simulate'}`."
        )
    return Results(workspace.source, data.leagues, specs, simulation, tuple(missing), list(_studies(workspace)))


def _described(keys: Sequence[FitKey], leagues: Sequence[League], n_specs: int) -> str:
    """Some fits in few words: leagues that lack the same ones are named together."""
    by_league = defaultdict(list)
    for key in keys:
        by_league[key.league.name].append(key)
    alike = defaultdict(list)
    for name, own in by_league.items():
        alike[_models(own, n_specs)].append(name)
    return "; ".join(f"{models} in {_named(names, leagues)}" for models, names in alike.items())


def _models(keys: Sequence[FitKey], n_specs: int) -> str:
    """As in "goals and yellow cards", or "yellow cards (published, stated)" if other specifications have them."""
    parts = []
    for outcome in PAPER_OUTCOMES.values():
        specs = [key.spec.name for key in keys if key.outcome == outcome]
        if len(specs) == n_specs:
            parts.append(outcome.label)
        elif specs:
            parts.append(f"{outcome.label} ({', '.join(specs)})")
    return " and ".join(parts)


def _named(names: Sequence[str], leagues: Sequence[League]) -> str:
    others = [league.name for league in leagues if league.name not in names]
    if not others:
        return "every league"
    return f"every league but {', '.join(others)}" if len(others) < len(names) else ", ".join(names)


def _studies(workspace: Workspace) -> Iterator[StudySummary]:
    for manifest in study_manifests(workspace):
        folder, record = manifest.parent, read_manifest(manifest.parent)
        if record and "findings" in record.details and current_manifest(folder, record):
            title, findings, figure = (record.details[key] for key in ("title", "findings", "figure"))
            yield StudySummary(folder.name, title, findings, (folder / figure).read_bytes())


def _spec_results(workspace: Workspace, data: CleanData, spec: Specification, gaps: Gaps) -> SpecResults:
    variants: dict[tuple[Outcome, bool], dict[League, LeagueFit]] = {}
    for outcome in PAPER_OUTCOMES.values():
        for covariance in (False, True):
            fits = variants[outcome, covariance] = {}
            for league in data.leagues:
                key = FitKey(spec, league, outcome, covariance)
                found = _league_fit(workspace, data, key, with_teams=key.is_default)
                if isinstance(found, LeagueFit):
                    fits[league] = found
                elif key.is_default and (league not in data.tables or len(data.matches(key))):
                    gaps[found].append(key)
    matches = {
        outcome: {league: data.matches(FitKey(spec, league, outcome, False)) for league in data.tables}
        for outcome in PAPER_OUTCOMES.values()
    }
    return SpecResults(spec, matches, variants)


def _league_fit(workspace: Workspace, data: CleanData, key: FitKey, with_teams: bool) -> LeagueFit | str:
    """The fit, or why there is none."""
    path = key.path(workspace)
    try:
        posterior, provenance = load_with_provenance(path, None if with_teams else REPORTED_VARIABLES)
    except DamagedArtefact:
        return "Damaged" if path.exists() else "Not fitted"
    if data.lacking(key) or not is_reportable(provenance, Provenance(data.inputs(key))):
        return "Out of date"
    return LeagueFit(posterior, contrast(posterior.draws["home_advantage"], key.outcome), provenance)
