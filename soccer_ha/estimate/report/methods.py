"""A methods section for a paper, written from the fitted models."""

from collections.abc import Mapping
from importlib.metadata import version

import pandas as pd

from soccer_ha.estimate.answer import Answer
from soccer_ha.estimate.between_leagues import SCATTER
from soccer_ha.estimate.estimates import AVERAGE
from soccer_ha.estimate.groups import BETWEEN_LEVELS, FALSE_ALARMS
from soccer_ha.estimate.leagues import BETWEEN_LEAGUES
from soccer_ha.estimate.report.checks import misfits
from soccer_ha.estimate.report.events import check_lines, dates_lines
from soccer_ha.estimate.report.phrases import where_clause
from soccer_ha.estimate.second_stage.curves import BEND_SD, BEND_YEARS, LEVEL_SD, SCALES, SLOPE_SD, STEP_SD
from soccer_ha.inference.diagnostics import Gate
from soccer_ha.inference.fit import Fit
from soccer_ha.model.defaults import effect_unit
from soccer_ha.sources.importing import UNNAMED_LEAGUE
from soccer_ha.text import counted, listed

CITATION = (
    "The model follows Benz & Lopez (2021), “Estimating the change in soccer's home advantage during the Covid-19 "
    "pandemic using bivariate Poisson regression”. Please cite that paper, soccerha and the source of the data."
)


def methods(answer: Answer, fits: Mapping[str, Fit], seed: int) -> list[str]:
    """In paragraphs."""
    first = next(iter(fits.values()))
    software = f"The analysis used soccerha {version('soccerha')}, with the seed {seed}. {CITATION}"
    paragraphs = [_data(answer, fits), _model(first, len(fits)), _second_stages(answer, first), _engine(answer, fits)]
    return [*filter(None, paragraphs), software]


def _data(answer: Answer, fits: Mapping[str, Fit]) -> str:
    dates = pd.concat([fit.design.rows["date"] for fit in fits.values()])
    when = f", played from {dates.min():%Y-%m-%d} to {dates.max():%Y-%m-%d}" if dates.notna().any() else ""
    matches = counted(len(dates), "match", "matches")
    leagues = "" if list(fits) == [UNNAMED_LEAGUE] else f" of {listed(list(fits), 30)}"
    text = f"We analysed {answer.outcome.label} in {matches}{leagues}{when}{where_clause(answer)}."
    if answer.set_aside:
        text += f" We left out {listed([f'{count:,} {why}' for why, count in answer.set_aside.items()], 30)}."
    if answer.dates:
        text += f" The calendar was as follows. {'. '.join(dates_lines(answer))}."
    return text


def _model(fit: Fit, leagues: int) -> str:
    family, terms = fit.family, [term for term in fit.model.terms if any(one.labels for one in term.variables())]
    link = "had the mean λ = exp(η)" if family.has_level else "had a predictor η"
    text = (
        f"Each side in a match {link}, where η = {' + '.join(term.symbol for term in terms)}. {family.description} "
        f"{' '.join(term.description() for term in terms)}"
    )
    text += "".join(f" The likelihood's {own.variable} had the prior {own.prior}." for own in family.parameters)
    if fit.model.dispersion != 1:
        text += (
            f" The log likelihood was divided by {fit.model.dispersion:g}, the observed over the modelled variance of "
            "the difference between the sides."
        )
    if leagues == 1:
        return text
    return (
        f"Each league was fitted separately. This is the model of {fit.league}; the likelihood, dispersion and priors' "
        f"scales follow each league's own data, and are stored with its posterior. {text}"
    )


def _second_stages(answer: Answer, fit: Fit) -> str:
    unit, parts = effect_unit(fit.design.rows, fit.family), []
    if answer.estimates.find("home_advantage", league=AVERAGE):
        parts.append(
            "Leagues' estimates were pooled in a normal random-effects model, with a half-normal prior of scale "
            f"{BETWEEN_LEAGUES.spread * unit:.2g} on their sd. A pooled value is the average of these leagues."
        )
    if any(map(answer.estimates.find, ("trend", "event", "change_beyond_trend"))):
        scales = listed([f"{scale * unit:.2g} ({name})" for name, scale in SCALES.items()])
        parts.append(
            "Each league's home effect was then estimated in each season, period and state of an event, with team "
            "strengths left free. These estimates, with their covariances, were modelled as a level, a linear trend, "
            "a random walk, independent season effects and a step for each state or period, each with a part shared "
            f"by all leagues and a part for each league. The level and the shared steps had the priors normal(0, "
            f"{LEVEL_SD * unit:.2g}) and normal(0, {STEP_SD * unit:.2g}), and the shared slope per decade normal(0, "
            f"{SLOPE_SD * unit:.2g}). The sds had half-normal priors of scale {scales}."
        )
        if answer.has_bends:
            parts.append(
                f"Around the date of a split, the curve could also bend, as a logistic curve with a scale of "
                f"{BEND_YEARS:g} years and a height with the prior normal(0, {BEND_SD * unit:.2g})."
            )
    if answer.estimates.find("group"):
        parts.append(
            "Levels of a column were compared by regressing each match's residual difference on them, with team "
            "strengths and the league's home effect in each season and period left free. They were said to differ if "
            f"a score test of zero variance, or the most extreme level with Bonferroni's correction, gave "
            f"p < {FALSE_ALARMS / 2}. Levels that stood out were not shrunk. The sd of all levels had a "
            f"half-normal prior of scale {BETWEEN_LEVELS.spread * unit:.2g}."
        )
    if answer.estimates.find("league_level"):
        parts.append(f"Leagues were said to differ if Cochran's Q gave p < {FALSE_ALARMS}.")
    if set(answer.league_columns) - {"league"}:
        parts.append(
            "Columns with one value in each league were predictors in a random-effects meta-regression, with a "
            f"half-normal prior of scale {SCATTER.spread * unit:.2g} on the sd between leagues; that sd was 0 where "
            "there were no more leagues than coefficients."
        )
    if club := answer.estimates.find("club"):
        parts.append(
            f"The difference of {club.level} from its league came from regressing each match's residual "
            "difference on the club's being at home, with its strength and the league's home effect free in each "
            "season and period."
        )
    if answer.scale == "log":
        parts.append(f"A log ratio T was turned into {answer.outcome.unit} as N tanh(T / 2), at a fixed total N.")
    return " ".join(parts)


def _engine(answer: Answer, fits: Mapping[str, Fit]) -> str:
    runs, parts = {name: fit.run for name, fit in fits.items() if fit.run}, []
    if len(runs) < len(fits):
        parts.append(
            "Posteriors were computed by a nested Laplace approximation, which was checked against the exact density "
            "at the ends of each home effect's interval."
        )
    if runs:
        name, run = next(iter(runs.items()))
        parts.append(
            f"For {listed(list(runs))}, we sampled with CmdStan {fits[name].stan_version}, in {run.chains} chains of "
            f"at least {min(one.draws for one in runs.values()):,} draws, until R-hat was at most {Gate().r_hat} and "
            f"the effective sample size at least {Gate().ess:g}."
        )
    parts += misfits(answer) or [
        "Predictive checks of the sides' difference showed no misfit that bears on the answer."
    ]
    return " ".join([*parts, *check_lines(answer), "Intervals are central 95% posterior intervals."])
