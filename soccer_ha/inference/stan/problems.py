"""Which Stan program fits a model: a tuned one for the paper's terms, and otherwise the general one."""

from soccer_ha.inference.settings import USUAL_RUN, Run
from soccer_ha.inference.stan import general
from soccer_ha.inference.stan.retries import StanProblem
from soccer_ha.inference.stan.tuned import poisson_totals, shared_rate
from soccer_ha.inference.stan.tuned.league import league_of
from soccer_ha.model.design import Design
from soccer_ha.model.model import Model
from soccer_ha.model.terms.home import LIKE_AWAY, HomeAdvantage

TUNED = {"poisson_totals": poisson_totals, "shared_rate": shared_rate}


def program_name(model: Model) -> str:
    tuned = model.family.tuned_program
    if tuned is None or model.dispersion != 1 or model.term(HomeAdvantage).neutral_share != LIKE_AWAY:
        return general.PROGRAM
    return tuned if TUNED[tuned].covers(model) else general.PROGRAM


def usual_run(model: Model) -> Run:
    name = program_name(model)
    return TUNED[name].first_run(model) if name in TUNED else USUAL_RUN


def stan_problem(design: Design) -> StanProblem:
    name = program_name(design.model)
    return (
        StanProblem(name, TUNED[name].stan_data(league_of(design)))
        if name in TUNED
        else general.general_problem(design)
    )
