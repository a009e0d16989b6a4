"""Tables of the first goal's effects, the Cox models' coefficients and tests, and the sample."""

from dataclasses import replace

import pandas as pd

from soccer_ha.render.number_table import Format, number_table, shown
from soccer_ha.render.table import Table
from soccer_ha.studies.goal_timing.analysis import Analysis, coefficients, describe
from soccer_ha.studies.goal_timing.cox_models import EARLY, OPENING_MINUTES
from soccer_ha.studies.goal_timing.findings import main_effects
from soccer_ha.summaries import in_percent

COEFFICIENTS: dict[str, Format] = {"model": "text", "term": "text", "coef": 4, "se": 4, "hazard_ratio": 3, "z": 2}
COEFFICIENTS |= {"p": "probability"}


def effects(analysis: Analysis) -> Table:
    rows = pd.DataFrame({"effect": name, "change": in_percent(value)} for name, value in main_effects(analysis).items())
    caption = (
        "How the first goal changes the home team's scoring rate, in percent, with 95% intervals. The first row is "
        "from model I, and the others from model VI."
    )
    return number_table("effects", caption, rows, {"effect": "text", "change": 0}, {"change": "Change (%)"})


def all_coefficients(analysis: Analysis) -> Table:
    caption = (
        "Cox models of the home team's scoring rate. II is I with a gamma frailty per match, and VII is III with a "
        f"baseline hazard per goal. {EARLY} marks a wait for the second goal in the first {OPENING_MINUTES} minutes."
    )
    return number_table("coefficients", caption, coefficients(analysis.fits), COEFFICIENTS)


def second_goal_coefficients(analysis: Analysis) -> Table:
    rows = coefficients(analysis.second_goal_fits)
    return number_table("second_goal_coefficients", "Fits to the waits for a second goal alone.", rows, COEFFICIENTS)


def tests(analysis: Analysis) -> Table:
    caption = (
        "Likelihood-ratio tests. The frailty tests use one degree of freedom, as the paper does; that is "
        "conservative, since a variance cannot be negative."
    )
    formats: dict[str, Format] = {"model": "text", "against": "text", "log_likelihood": 2, "chi2": 2, "df": "count"}
    return number_table("tests", caption, analysis.tests, formats | {"p": "probability", "frailty_variance": 3})


def summary(records: pd.DataFrame) -> Table:
    rows = pd.Series(describe(records), dtype=float).rename_axis("quantity").reset_index(name="value")
    caption = "The sample. A record is one wait for a goal, and is censored unless a home goal ends it."
    table = number_table("summary", caption, rows, {"quantity": "text", "value": 3})
    values = [shown(value, "count" if value.is_integer() else 3) for value in rows["value"]]
    return replace(table, display=table.display.assign(Value=values))
