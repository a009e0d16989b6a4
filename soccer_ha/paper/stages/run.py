"""The five stages in order, on real or on simulated leagues."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from soccer_ha.defaults import DEFAULT_SEASONS, DEFAULT_SEED
from soccer_ha.inference.settings import Sampling, derived_seed
from soccer_ha.matches.leagues import choose_leagues
from soccer_ha.paper.fit_keys import leagues_of
from soccer_ha.paper.simulation.demo_leagues import DEMO_LEAGUES, simulate_league
from soccer_ha.paper.stages.clean import Cleaned, clean
from soccer_ha.paper.stages.fit import FitResults, fit_on
from soccer_ha.paper.stages.report import Reported, report_on
from soccer_ha.paper.stages.scrape import scrape
from soccer_ha.paper.stages.simulate import DEMO_SEASONS, Simulated, check_seasons, simulate_on
from soccer_ha.parallel import Pool
from soccer_ha.store.artefacts import Provenance, current_table, write_table
from soccer_ha.store.workspace import ARCHIVE, DEMO, Workspace


@dataclass(frozen=True)
class RunResults:
    cleaned: Cleaned
    fitted: FitResults
    simulated: Simulated
    reported: Reported


def run(
    workspace: Workspace = Workspace(),
    leagues: Iterable[str] = (),
    mirror: str | None = None,
    seasons: int = DEFAULT_SEASONS,
    sampling: Sampling = Sampling(),
    workers: int | None = None,
    scheduler: str | None = None,
) -> RunResults:
    """`leagues` selects what is fitted. The archive is fetched whole, because the empirical-Bayes prior needs it."""
    check_seasons(seasons)
    leagues = list(leagues)
    choose_leagues(leagues, leagues_of(workspace))
    scrape(workspace, () if workspace.source == ARCHIVE else leagues, mirror)
    return _from_raw(workspace, leagues, seasons, sampling, workers, scheduler)


def demo(root: Path = Path(), seed: int = DEFAULT_SEED, workers: int | None = None) -> RunResults:
    """The same stages on simulated leagues with known effects, kept apart from real data."""
    workspace = Workspace(root, DEMO)
    for league, truth in DEMO_LEAGUES.items():
        path, provenance = workspace.raw_matches(league.slug), Provenance(settings={"seed": seed, **asdict(truth)})
        if current_table(path, provenance) is None:
            rng = np.random.default_rng(derived_seed(seed, league.slug))
            write_table(path, simulate_league(league, truth, rng), provenance)
    return _from_raw(workspace, (), DEMO_SEASONS, Sampling(seed), workers)


def _from_raw(
    workspace: Workspace,
    leagues: Iterable[str],
    seasons: int,
    sampling: Sampling,
    workers: int | None,
    scheduler: str | None = None,
) -> RunResults:
    cleaned = clean(workspace)
    with Pool(workers, scheduler) as pool:
        fitted = fit_on(pool, workspace, leagues, sampling=sampling)
        simulated = simulate_on(pool, workspace, seasons, sampling.seed)
        return RunResults(cleaned, fitted, simulated, report_on(pool, workspace))
