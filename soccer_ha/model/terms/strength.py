"""Team strength: a side's own `attack` (α) and its opponent's `defence` (δ), for each club in each season."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import Literal, Self

import numpy as np
import pandas as pd
from scipy import sparse

from soccer_ha.arrays import Floats
from soccer_ha.model.priors import Beta, HalfNormal, Hyperparameter, InverseGamma
from soccer_ha.model.teams import Teams, strengths_that_mimic
from soccer_ha.model.terms.base import NONE, Columns, PriorStructure, Term, Variable, indicators, learned

WhoseEffects = Literal["attack-defence", "own", "host"]
"""What enters a side's predictor: its attack and the opponent's defence; its own effect alone; or the host's."""

NEGLIGIBLE = 1e-9


@dataclass(frozen=True)
class TeamEffects(Term):
    """The paper's team effects: normal(0, σ), and independent between seasons."""

    symbol = "s"

    whose: WhoseEffects
    sigma: InverseGamma | HalfNormal
    _: KW_ONLY
    teams: Teams = learned(None)

    @property
    def has_defence(self) -> bool:
        return self.whose == "attack-defence"

    def learn(self, rows: pd.DataFrame) -> Self:
        return replace(self, teams=Teams.of(rows))

    def description(self) -> str:
        whose = "the side's attack plus its opponent's defence" if self.has_defence else "the team's strength"
        return f"s is {whose} in that season, normal with sds that had the prior {self.sigma}."

    def variables(self) -> list[Variable]:
        names = ["attack", "defence"] if self.has_defence else ["attack"]
        return [Variable(name, "team_season", self.teams.labels, per_team=True) for name in names]

    def columns(self, rows: pd.DataFrame) -> Columns:
        home, away = self.teams.playing(rows)
        columns = {"attack": indicators(np.append(home, home if self.whose == "host" else away), len(self.teams))}
        if self.has_defence:
            columns["defence"] = indicators(np.append(away, home), len(self.teams))
        return columns

    def hyperparameters(self) -> list[Hyperparameter]:
        return [Hyperparameter("sigma", self.sigma, "effect", variable.name) for variable in self.variables()]

    def prior_structure(self, rows: pd.DataFrame, home_columns: Floats) -> PriorStructure:
        count = len(self.variables())
        scale = np.repeat(np.arange(count), len(self.teams))
        return PriorStructure(len(scale), scale=scale, season=np.tile(self.teams.season, count))


@dataclass(frozen=True)
class LinkedStrength(TeamEffects):
    """Strength that carries over between seasons; see docs/methods.md.

    Attack is style + quality and defence is style − quality, so the two correlate as the data says. Each trait keeps a
    share, the persistence, of last season's. Newcomers start from a mean of their own.
    """

    persistence: Beta
    newcomer_sd: float
    hosting_sd: float | None
    """Of the slopes that keep strength out of the home effect. None where hosting says nothing about strength."""

    @property
    def traits(self) -> tuple[str, ...]:
        return ("quality", "style") if self.has_defence else ("quality",)

    def description(self) -> str:
        text = super().description()
        if self.has_defence:
            text = (
                "s is the side's attack plus its opponent's defence in that season. Attack was style + quality and "
                f"defence was style − quality, and each of those traits was normal with an sd that had the prior "
                f"{self.sigma}."
            )
        text = (
            f"{text} Strength carried over between seasons with a persistence that had the prior "
            f"{self.persistence}, and newcomers started from a mean with the prior normal(0, {self.newcomer_sd:.3g})."
        )
        if self.hosting_sd is None:
            return f"{text} Who hosted was taken to say nothing more about strength."
        return f"{text} Any pattern of strength that follows the hosting was left unshrunk."

    def variables(self) -> list[Variable]:
        return [*super().variables(), Variable("newcomer", "effect", self.traits)]

    def hyperparameters(self) -> list[Hyperparameter]:
        scales = [Hyperparameter("sigma", self.sigma, "effect", trait) for trait in self.traits]
        if (self.teams.last_season == NONE).all():
            return scales
        return [*scales, Hyperparameter("persistence", self.persistence)]

    def prior_structure(self, rows: pd.DataFrame, home_columns: Floats) -> PriorStructure:
        """The latent values are the newcomers' means, the slopes on hosting, and then each trait of each team."""
        hosting = self._hosting(rows, home_columns)
        n_traits, n_teams = len(self.traits), len(self.teams)
        n_fixed = n_traits + hosting.shape[1]
        trait = np.repeat(np.arange(n_traits), n_teams)
        season, last_season = np.tile(self.teams.season, n_traits), np.tile(self.teams.last_season, n_traits)
        stays = last_season != NONE
        previous = np.select([stays, season > 0], [n_fixed + trait * n_teams + last_season, trait], NONE)
        unset = np.full(n_fixed, NONE)
        return PriorStructure(
            n_fixed + len(trait),
            sd=np.repeat([self.newcomer_sd, self.hosting_sd or 0, 1], [n_traits, hosting.shape[1], len(trait)]),
            scale=np.append(unset, trait),
            previous=np.append(unset, previous),
            persistence=np.append(unset, np.where(stays, n_traits, NONE)),
            season=np.append(unset, season),
            basis=self._basis(sparse.coo_array(hosting)),
        )

    def _hosting(self, rows: pd.DataFrame, home_columns: Floats) -> Floats:
        """The patterns of strength that would pass for a home effect on this schedule, each with a typical size of 1.

        Team effects are shrunk, and what is shrunk away along these patterns would be credited to playing at home.
        """
        if self.hosting_sd is None:
            return np.zeros((len(self.teams), 0))
        patterns = strengths_that_mimic(self.teams.schedule(rows), home_columns)
        patterns[np.abs(patterns) < NEGLIGIBLE] = 0
        patterns = patterns[:, patterns.any(axis=0)]
        return np.asarray(patterns / np.sqrt((patterns**2).sum(axis=0) / np.count_nonzero(patterns, axis=0)))

    def _basis(self, hosting: sparse.coo_array) -> sparse.csr_array:
        each, newcomers = (sparse.eye_array(len(own), format="coo") for own in (self.teams, self.traits))
        if not self.has_defence:
            return sparse.block_array([[None, hosting, each], [newcomers, None, None]], format="csr")
        attack, defence = [None, hosting, each, each], [None, -hosting, -each, each]
        return sparse.block_array([attack, defence, [newcomers, None, None, None]], format="csr")
