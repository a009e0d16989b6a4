"""The forecast model, and fits of it. Its scales are learned once, and new results then cost a few Newton steps."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.errors import SoccerhaError
from soccer_ha.forecast.odds_evidence import with_past_odds
from soccer_ha.forecast.schedule import open_fixtures
from soccer_ha.forecast.scores import result_codes
from soccer_ha.forecast.shot_evidence import Blend, learn_blend
from soccer_ha.inference.fit import Fit
from soccer_ha.inference.likelihood_choice import plainest_family
from soccer_ha.inference.refit import Refit, Scales, fit_with_likeliest_scales, refit, scales_of
from soccer_ha.inference.settings import derived_seed
from soccer_ha.matches.outcomes import WINS, Outcome
from soccer_ha.matches.periods import WHOLE
from soccer_ha.matches.schema import SIDES, VALUES
from soccer_ha.matches.winners import never_ends_level
from soccer_ha.model.design import build_design
from soccer_ha.model.families.base import MARGINS, Family
from soccer_ha.model.families.dixon_coles import DixonColes
from soccer_ha.model.families.poisson import POISSON
from soccer_ha.model.forecasting import forecast_model, is_large
from soccer_ha.model.model import Model
from soccer_ha.model.terms.base import seasons_in_order
from soccer_ha.model.terms.carried import CarriedStrength
from soccer_ha.model.terms.covariates import LevelSlopes
from soccer_ha.model.terms.exposure import EXPOSURE
from soccer_ha.model.terms.home import ClubHomeEffect
from soccer_ha.model.terms.rating import RatedStrength
from soccer_ha.text import listed

TUNING_SEASONS, FITTED_SEASONS = 12, 6
ROWS_AT_ONCE = 500
LENT_TERMS = (RatedStrength, LevelSlopes, ClubHomeEffect)
"""Those of an estimate's terms that say something about a coming match."""
FIXTURE_DRAWS = 2000
MAX_NAMED = 5
NEWCOMER_NOTE = "Taken as a typical newcomer"
SHAPE_PRIOR_MEANS, SHAPE_PRIOR_SDS = np.array([1.0, 0.0]), np.array([0.1, 0.1])
"""Of the stretch and of ρ: no correction, unless the results call for one."""


@dataclass(frozen=True, eq=False)
class Forecaster:
    """The model, and every number that was tuned."""

    league: str
    outcome: Outcome
    model: Model
    scales: Scales
    blend: Blend | None
    shape: "ResultShape | None"

    def fitted(self, results: pd.DataFrame, fixtures: pd.DataFrame, draws: int, seed: int) -> tuple[Fit, list[str]]:
        """Fit these results, with a strength for each team in `fixtures`, whose new seasons must come in order.

        The list names the evidence that was used, such as goals, shots and past odds.
        """
        design = build_design(_evidence(results, self.blend), self._model_for(fixtures))
        with _failing_plainly():
            fitted = refit(design, self.scales)
        fit = Fit(self.league, self.outcome, results, design, fitted.draws(draws, seed))
        if self.shape:
            fit = self.shape.applied(fit)
        evidence = [self.outcome.label]
        if self.blend and EXPOSURE in design.rows:
            evidence += self.blend.evidence
        if informed := with_past_odds(fit):
            return informed, [*evidence, "past odds"]
        return fit, evidence

    def _model_for(self, fixtures: pd.DataFrame) -> Model:
        teams = (team for side in SIDES for team in zip(fixtures["season"], fixtures[side], strict=True))
        strength = self.model.term(CarriedStrength)
        others = (term for term in self.model.terms if term is not strength)
        return replace(self.model, terms=(replace(strength, upcoming=tuple(dict.fromkeys(teams))), *others))


def forecast_fit(fit: Fit, fixtures: pd.DataFrame) -> tuple[Fit, list[str], list[str]]:
    """Fit an estimate's matches again with the forecast model, so that every team in `fixtures` has a strength.

    With the new fit come the evidence that it used, and notes on newcomers and on priors.
    """
    family = fit.family if fit.family.approximates_well else POISSON
    results = last_seasons(fit.design.rows, TUNING_SEASONS)
    if fit.outcome == WINS:  # draws may have been abolished before these seasons
        family = plainest_family(WINS, results[VALUES].to_numpy())
    forecaster = tune(fit.league, fit.outcome, results, family, fit)
    # A club that has not played yet this season carries its strength through it to the next.
    listed = open_fixtures(fit)
    upcoming = pd.concat([listed[listed["season"] == fit.design.teams.seasons[-1]], fixtures])
    in_order = upcoming.iloc[(upcoming["season"] != fit.design.teams.seasons[-1]).argsort(kind="stable")]
    recent = last_seasons(results, FITTED_SEASONS + 1)
    forecast, evidence = forecaster.fitted(recent, in_order, FIXTURE_DRAWS, derived_seed(0))
    teams = (team for side in SIDES for team in zip(fixtures["season"], fixtures[side], strict=True))
    return forecast, evidence, [*_newcomer_notes(forecast, teams), *_prior_notes(fit)]


def tune(
    league: str, outcome: Outcome, results: pd.DataFrame, family: Family, estimate: Fit | None = None
) -> Forecaster:
    """Learn every scale and weight from these results alone.

    An `estimate` of the same results lends the terms that its question added, and in a large league its scales.
    """
    is_football = outcome.name == "goals" and family == POISSON
    blend = learn_blend(results) if is_football else None
    further = tuple(term for term in estimate.model.terms if isinstance(term, LENT_TERMS)) if estimate else ()
    model = forecast_model(results, family, further)
    design = build_design(_evidence(results, blend), model)
    with _failing_plainly():
        if estimate and is_large(results):
            fitted = refit(design, scales_of(estimate, design))
        else:
            fitted = fit_with_likeliest_scales(design, roughly=is_large(results))
    shape = _learn_shape(fitted, results) if is_football else None
    return Forecaster(league, outcome, model, fitted.scales, blend, shape)


def _prior_notes(estimate: Fit) -> list[str]:
    """A user's prior reaches a forecast only with a term that the estimate lends."""
    lent = {name for term in estimate.model.terms if isinstance(term, LENT_TERMS) for name in term.normal_priors()}
    unused = [name for name in estimate.model.users_priors if name not in lent]
    if not unused:
        return []
    return [f"The forecast does not use the estimate's --prior for {listed(unused)}: its model has priors of its own."]


def _newcomer_notes(forecast: Fit, fixtures_teams: Iterable[tuple[str, str]]) -> list[str]:
    """Name the teams, each a season and a club, that have no result in that season or the one before."""
    seasons, rows = forecast.design.teams.seasons, forecast.design.rows
    teams = sorted(set(fixtures_teams))
    recent = {}
    for season in {season for season, _ in teams}:
        played = rows[rows["season"].isin(seasons[max(seasons.index(season) - 1, 0) : seasons.index(season) + 1])]
        recent[season] = {*played["home"].unique(), *played["away"].unique()}
    new = list(dict.fromkeys(club for season, club in teams if club not in recent[season]))
    if not new:
        return []
    named = ", ".join(new[:MAX_NAMED]) + (f" and {len(new) - MAX_NAMED:,} more" if len(new) > MAX_NAMED else "")
    return [f"{NEWCOMER_NOTE} to {forecast.league}, for lack of recent results under that name: {named}."]


@dataclass(frozen=True)
class ResultShape:
    """Two corrections to Poisson goals, which give too few draws and too few wins for favourites."""

    stretch: float
    """Differences in quality are multiplied by it."""
    rho: float
    """Dixon and Coles's."""

    def applied(self, fit: Fit) -> Fit:
        attack, defence = fit.draws["attack"], fit.draws["defence"]
        gain = (self.stretch - 1) * (attack - defence) / 2
        rho = np.full((*attack.shape[:2], 1), self.rho)
        return replace(
            fit,
            design=replace(fit.design, model=replace(fit.model, family=DixonColes())),
            draws={**fit.draws, "attack": attack + gain, "defence": defence - gain, "rho": rho},
        )


def _learn_shape(fitted: Refit, results: pd.DataFrame) -> ResultShape:
    """The likeliest corrections, when each win, draw or loss is predicted from all the other matches."""
    from scipy.optimize import minimize

    home, away = _left_out_predictors(fitted)
    edge = (home - away) / 2
    edge -= edge.mean()
    has_draws = not never_ends_level(last_seasons(results, FITTED_SEASONS))
    result = result_codes(results, has_draws)
    is_telling = has_draws | (result != 1)

    def cost(shape: Floats) -> float:
        gain = (shape[0] - 1) * edge
        chances = DixonColes().result_chances((home + gain, away - gain), {"rho": shape[1]})
        if not has_draws:
            chances /= chances[0] + chances[2]
        log_loss = -np.log(np.maximum(np.choose(result, chances), 1e-9))[is_telling].sum()
        return float(log_loss + 0.5 * np.sum(((shape - SHAPE_PRIOR_MEANS) / SHAPE_PRIOR_SDS) ** 2))

    return ResultShape(*minimize(cost, SHAPE_PRIOR_MEANS, method="L-BFGS-B", tol=1e-6).x.tolist())


def _left_out_predictors(fitted: Refit) -> Floats:
    """Each match's predictors as if its own result were not known, by one Newton step. The axes are side and match."""
    design, (predictors, covariances) = fitted.design, fitted.predictors()
    rates = np.exp(predictors)
    influence = covariances @ (np.array(design.values) - rates).T[:, :, None]
    step = np.linalg.solve(np.eye(2) - covariances * rates.T[:, None, :], influence)[:, :, 0].T
    return np.asarray(predictors - step - np.log(np.asarray(design.rows.get(EXPOSURE, 1.0))))


def last_seasons(results: pd.DataFrame, count: int) -> pd.DataFrame:
    return results[results["season"].isin(seasons_in_order(results)[-count:])]


def mean_chances(fit: Fit, fixtures: pd.DataFrame) -> Floats:
    """The posterior mean chances of the three results, with the axes fixture and result.

    A continuous margin is never level, so there a tie gets the share that ties have had.
    """
    rows = fixtures.assign(period=WHOLE)
    parts = (rows.iloc[start : start + ROWS_AT_ONCE] for start in range(0, len(rows), ROWS_AT_ONCE))
    chances = np.vstack([fit.result_chances(part).mean(axis=1).T for part in parts])
    if fit.family.observes != MARGINS or not fit.has_draws:
        return chances
    tied = np.mean(np.equal(*fit.design.values))
    return np.asarray((1 - tied) * chances + [0, tied, 0])


def _evidence(results: pd.DataFrame, blend: Blend | None) -> pd.DataFrame:
    rows = results.assign(period=WHOLE)
    return blend.applied(rows) if blend else rows


@contextmanager
def _failing_plainly() -> Iterator[None]:
    try:
        yield
    except np.linalg.LinAlgError as error:
        raise SoccerhaError(
            "The forecast model could not be fitted to these matches. Check their scores, or choose another "
            "--likelihood."
        ) from error
