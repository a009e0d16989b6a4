"""What is said of the fits themselves: their likelihoods, and how well these describe the data."""

from dataclasses import asdict

from soccer_ha.estimate.answer import Answer
from soccer_ha.estimate.predictive_checks import width_needed
from soccer_ha.estimate.report.exhibits import table_of, yes_or_no
from soccer_ha.render.table import Table

METHODS = {"quick": "the Laplace approximation", "stan": "Stan"}


def method_line(answer: Answer) -> str:
    leagues = answer.fitted.values()
    likelihoods = " or ".join(dict.fromkeys(league.likelihood for league in leagues))
    if any(league.dispersion != 1 for league in leagues):
        likelihoods += ", adjusted to how widely the results scatter"
    methods = " or ".join(dict.fromkeys(METHODS[league.method] for league in leagues))
    return f"Likelihood: {likelihoods}, fitted with {methods}."


def misfits(answer: Answer) -> list[str]:
    """A sentence for each misfit that bears on the answer. The rest are in the table of checks."""
    sentences = []
    for league in answer.fitted.values():
        if (ratio := width_needed(league.checks)) is not None:
            is_chosen = league.dispersion == 1
            advice = "Leave out --likelihood to allow for that." if is_chosen else "Try --likelihood normal."
            sentences.append(
                f"{league.name}: the margin between the sides scatters {ratio:.2f} times as widely as the "
                f"{league.likelihood} model says, so the intervals are too {'narrow' if ratio > 1 else 'wide'}. "
                f"{advice}"
            )
    return sentences


def tables(answer: Answer) -> list[Table]:
    parameters = (
        {
            "league": row.league,
            "likelihood": answer.fitted[row.league].likelihood,
            "parameter": row.level,
            "estimate": row.summary,
        }
        for row in answer.estimates.select("parameter")
    )
    ranking = (
        {
            "league": league.name,
            "likelihood": entry.likelihood,
            "elpd": entry.elpd,
            "elpd_difference": entry.difference,
            "elpd_difference_se": entry.difference_se,
            "unreliable_matches": entry.unreliable,
        }
        for league in answer.fitted.values()
        for entry in league.comparison
    )
    checks = (
        {"league": league.name, **asdict(check), "fits": yes_or_no(check.fits)}
        for league in answer.fitted.values()
        for check in league.checks
    )
    return [
        table_of("parameters", "The likelihood's own parameters, with 95% intervals.", parameters),
        table_of(
            "comparison",
            "How well each likelihood predicts a left-out match (PSIS-LOO), best first. A gap of under two standard "
            "errors may be chance.",
            ranking,
        ),
        table_of("checks", "Predictive check: each statistic beside the 95% range of simulated data sets.", checks),
    ]
