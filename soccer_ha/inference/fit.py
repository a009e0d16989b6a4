"""A fitted model in memory. Every derived quantity is its prediction on some rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.inference.diagnostics import UNSAMPLED, Diagnostics
from soccer_ha.inference.settings import Run
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.matches.winners import never_ends_level
from soccer_ha.model.design import Design, used_rows
from soccer_ha.model.families.base import Family, Pair, Parameters
from soccer_ha.model.model import Model
from soccer_ha.model.terms.base import Columns

SAMPLE_STATS = {
    "divergent__": ("diverging", bool),
    "lp__": ("lp", float),
    "energy__": ("energy", float),
    "accept_stat__": ("acceptance_rate", float),
    "stepsize__": ("step_size", float),
    "treedepth__": ("tree_depth", np.int16),
    "n_leapfrog__": ("n_steps", np.int16),
}
"""Stan's columns, with ArviZ's names and their stored types."""


@dataclass(frozen=True, eq=False)
class Fit:
    league: str
    outcome: Outcome
    matches: pd.DataFrame
    """Every row of the league, fixtures too. `design.rows` are those that were fitted."""
    design: Design
    draws: Mapping[str, Floats]
    """By variable, with the axes chain, draw and element."""
    run: Run | None = None
    """None for the approximation, which has no chains to diagnose."""
    diagnostics: Diagnostics = UNSAMPLED
    sample_stats: Mapping[str, Floats] = field(default_factory=dict)
    stan_version: str | None = None
    doubt: str | None = None
    """Why the approximation may be inaccurate. With a `run`, that is why Stan took over."""

    @property
    def model(self) -> Model:
        return self.design.model

    @property
    def family(self) -> Family:
        return self.design.model.family

    def stacked(self, variable: str) -> Floats:
        """All chains' draws together, with the axes draw and element."""
        values = self.draws[variable]
        return values.reshape(-1, values.shape[2])

    def thinned(self, count: int) -> Self:
        """With at most `count` evenly spaced draws, as one chain."""
        step = -(-len(self.stacked("home_advantage")) // count)
        return replace(self, draws={name: self.stacked(name)[None, ::step] for name in self.draws}, sample_stats={})

    @cached_property
    def at_mean(self) -> Self:
        """With the posterior's mean as its only draw."""
        means = {name: self.stacked(name).mean(axis=0, dtype=float)[None, None] for name in self.draws}
        return replace(self, draws=means, sample_stats={})

    @cached_property
    def parameters(self) -> Parameters:
        """The family's own, shaped to go with `predictors`."""
        return {own.variable: self.stacked(own.variable) for own in self.family.parameters}

    def predictors(self, rows: pd.DataFrame) -> Pair:
        """The home and away sides' linear predictors for any rows, with the axes draw and row."""
        return self.predictors_of(self.design.columns(rows))

    def predictors_of(self, columns: Columns) -> Pair:
        """For rows that are already coded."""
        used = {name: np.flatnonzero(np.bincount(block.indices)) for name, block in columns.items() if block.nnz}
        total = sum(columns[name][:, which] @ self.stacked(name)[:, which].T for name, which in used.items())
        if not used:
            total = np.zeros((columns["home_advantage"].shape[0], len(self.stacked("home_advantage"))))
        home, away = np.split(np.asarray(total).T, 2, axis=1)
        return home, away

    def means(self, rows: pd.DataFrame) -> Pair:
        """Each side's expected value. Of a margin, only their difference means anything."""
        return self.family.means(self.predictors(rows), self.parameters)

    def result_chances(self, rows: pd.DataFrame) -> Floats:
        """That the home side has more, the same and fewer, with the axes result, draw and row."""
        return self.chances_of(self.predictors(rows))

    def chances_of(self, predictors: Pair) -> Floats:
        """The same, from predictors. In a league without draws, they are the chances given that someone wins."""
        chances = self.family.result_chances(predictors, self.parameters)
        if self.has_draws:
            return chances
        win, _, loss = chances
        return np.array([win / (win + loss), np.zeros_like(win), loss / (win + loss)])

    @cached_property
    def has_draws(self) -> bool:
        """False only for the results of a league that never ends level."""
        # Not by `design.rows`, which in a forecast hold a blend of goals and shots.
        return not self.outcome.is_result or not never_ends_level(used_rows(self.matches))

    def score_chances(self, rows: pd.DataFrame, size: int) -> Floats:
        """The chance of each score with both counts below `size`, with the axes draw, row, home and away."""
        predictors = self.predictors(rows)
        home, away = (side[:, :, None, None] for side in predictors)
        parameters = {name: values[:, :, None, None] for name, values in self.parameters.items()}
        counts = np.arange(float(size))
        chances = np.exp(self.family.of_scores.log_density((counts[:, None], counts), (home, away), parameters))
        if self.has_draws:
            return chances
        win, _, loss = self.family.result_chances(predictors, self.parameters)
        return np.asarray(chances * (1 - np.eye(size)) / (win + loss)[:, :, None, None])

    def log_likelihood(self) -> Floats:
        """Of each fitted match under the family, with the axes draw and match."""
        return self.family.log_density(self.design.values, self.predictors(self.design.rows), self.parameters)

    def simulate(self, rng: np.random.Generator) -> Pair:
        """New results for the fitted matches, with the axes draw and match."""
        return self.family.simulate(self.predictors(self.design.rows), self.parameters, rng)
