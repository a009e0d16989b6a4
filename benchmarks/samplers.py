"""Effective draws of T′ − T per CPU second, and the cost of a simulated season: ours, the baseline's and NumPyro's."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from benchmarks.baseline import baseline_data, baseline_program, paired_data
from benchmarks.measure import cpu_seconds
from soccer_ha.arrays import Floats
from soccer_ha.cli.printing import print_table
from soccer_ha.inference.diagnostics import bulk_ess
from soccer_ha.inference.netcdf import load_fit
from soccer_ha.inference.settings import Run, Sampling
from soccer_ha.inference.stan.problems import stan_problem, usual_run
from soccer_ha.inference.stan.sampler import run_chains, sample
from soccer_ha.matches.leagues import paper_leagues
from soccer_ha.matches.outcomes import GOALS, YELLOW_CARDS
from soccer_ha.model.design import Design, build_design
from soccer_ha.paper.sampling import paper_run
from soccer_ha.paper.simulation.processes import CELLS, simulate_season
from soccer_ha.paper.simulation.study import Batch, run_batch
from soccer_ha.paper.specifications import PUBLISHED
from soccer_ha.store.workspace import Workspace

OUR_REPEATS, OUR_SEASONS = 20, 200
"""Enough to take about as long as a rival's run, because a shared machine's speed drifts."""
CARD_SHARE = 0.2
"""Of one chain's iterations that the baseline's card model runs."""


@dataclass(frozen=True)
class Timed:
    cpu: float
    ess: float
    change: float

    @property
    def rate(self) -> float:
        return self.ess / self.cpu


def timed(*runs: Callable[[], Floats]) -> Timed:
    """The mean of the runs, with warm-up and reading the draws included."""
    start = cpu_seconds()
    changes = [np.diff(run(), axis=2) for run in runs]
    cpu = (cpu_seconds() - start) / len(runs)
    return Timed(cpu, float(np.mean([bulk_ess(change) for change in changes])), float(np.mean(changes)))


def ours(design: Design, repeats: int = OUR_REPEATS) -> Timed:
    def home_advantage(seed: int) -> Floats:
        problem = stan_problem(design)
        return sample(problem.program, problem.data, usual_run(design.model), seed)["home_advantage"]

    return timed(*(partial(home_advantage, seed) for seed in range(repeats)))


def literal(design: Design, share: float, tuned: bool = True) -> tuple[Timed, float]:
    """One of the paper's chains, cut to `share` of its iterations; and the CPU seconds of the whole fit."""
    paper = paper_run(Sampling(), covariance=bool(design.model.family.parameters))
    run = replace(paper, chains=1, warmup=int(paper.warmup * share), draws=int(paper.draws * share))
    program, data = baseline_program("baseline", tuned), baseline_data(design)
    result = timed(lambda: run_chains(program, data, run, seed=1)[0]["home_advantage"])
    return result, result.cpu * paper.chains / share


def season_costs() -> tuple[float, float]:
    """Ours, and the baseline's: one of the two chains of each Stan estimator, doubled."""
    design = simulate_season(CELLS[4], np.random.default_rng(1)).design
    fits = [(baseline_program("baseline"), baseline_data(design))]
    fits.append((baseline_program("paired_comparisons"), paired_data(design)))
    start = cpu_seconds()
    run_batch(Batch(CELLS[4], tuple(range(OUR_SEASONS)), seed=1))
    middle = cpu_seconds()
    for program, data in fits:
        run_chains(program, data, Run(1, 2000, 3000, adapt_delta=0.99, adapt_metric=True), seed=1)
    return (middle - start) / OUR_SEASONS, 2 * (cpu_seconds() - middle)


def compare_samplers(workspace: Workspace) -> float:
    """On the Bundesliga's stored fits. Returns the baseline's CPU seconds for everything published."""
    from benchmarks.numpyro_goals import sample_home_advantage

    def stored(spec: str, name: str, league: str = "german-bundesliga") -> Design:
        return load_fit(workspace.fit(spec, league, name), []).design

    goals, cards = stored("published", GOALS.name), stored("published", YELLOW_CARDS.name)
    literal_goals, goals_cpu = literal(goals, share=1)
    literal_cards, cards_cpu = literal(cards, share=CARD_SHARE)
    _, preliminary_cpu = literal(build_design(cards.rows, PUBLISHED.model(YELLOW_CARDS, False)), share=1)
    results = {
        ("goals", "soccerha"): ours(goals),
        ("goals", "baseline"): literal_goals,
        ("goals", "baseline, default flags"): literal(goals, share=1, tuned=False)[0],
        ("goals", "NumPyro"): timed(lambda: sample_home_advantage(goals, chains=3, warmup=2000, draws=5000)),
        ("released cards", "soccerha"): ours(cards, repeats=10),
        ("released cards", "baseline"): literal_cards,
        ("bivariate cards", "soccerha"): ours(stored("stated", YELLOW_CARDS.name), repeats=5),
    }
    rows = [
        (
            model,
            name,
            f"{t.change:.3f}",
            f"{t.cpu:.1f}",
            f"{t.ess:,.0f}",
            f"{t.rate:,.0f}",
            f"{results[model, 'soccerha'].rate / t.rate:.0f}",
        )
        for (model, name), t in results.items()
    ]
    print_table(("Model", "Sampler", "T′ − T", "CPU s", "ESS", "ESS per s", "Our lead"), rows, label_columns=2)
    our_season, literal_season = season_costs()
    print(f"\nOne simulated season: {our_season:.3f} CPU s, against the baseline's {literal_season:.1f}.")
    matches = sum(len(stored("published", GOALS.name, league.slug).rows) for league in paper_leagues())
    return (goals_cpu + preliminary_cpu + cards_cpu) * matches / len(goals.rows) + 100 * len(CELLS) * literal_season
