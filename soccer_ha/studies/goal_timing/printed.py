"""The numbers that Nevo & Ritov print, beside ours. They enter no calculation."""

import math
from collections.abc import Iterator

from soccer_ha.render.comparison import Compared
from soccer_ha.studies.goal_timing.analysis import Analysis, coefficients, describe
from soccer_ha.studies.goal_timing.cox_models import (
    EARLY_MODEL,
    FIRST_TEAM,
    FIRST_TIME,
    GOAL,
    LOG_SINCE,
    PROB_WIN,
    SEASON,
    SINCE,
)
from soccer_ha.studies.goal_timing.findings import LEVEL

SAMPLE = {
    "matches": 760,
    "records": 1433,
    "second-goal records": 673,
    "goalless matches": 74,
    "first goals in minute 90": 13,
    "censored records": 711,
    "censored first-goal records": 352,
    "censored second-goal records": 359,
    "home first goals before minute 90": 402,
    "second-goal records that end by minute 15": 29,
    "mean of ProbWin": 0.448,
    "sd of ProbWin": 0.187,
    "mean of TimeOfFirstGoal": 30.8,
    "sd of TimeOfFirstGoal": 22.13,
}
QUANTITIES = ("coef", "hazard_ratio", "se", "z", "p")
# ProbWin's p is printed only as a bound.
TABLES: dict[tuple[int, str], dict[str, tuple[float, ...]]] = {
    (2, "II"): {
        PROB_WIN: (1.932, 6.900, 0.209, 9.222),
        SEASON: (0.150, 1.162, 0.074, 2.012, 0.044),
        GOAL: (-0.329, 0.720, 0.200, -1.649, 0.099),
        FIRST_TIME: (0.012, 1.012, 0.004, 2.995, 0.003),
        FIRST_TEAM: (-0.054, 0.948, 0.118, -0.455, 0.649),
        SINCE: (0.008, 1.008, 0.004, 2.005, 0.045),
    },
    (3, "IV"): {
        PROB_WIN: (1.901, 6.693, 0.204, 9.332),
        SEASON: (0.150, 1.162, 0.074, 2.028, 0.043),
        FIRST_TIME: (0.006, 1.006, 0.002, 2.479, 0.013),
    },
    (4, "V"): {
        PROB_WIN: (1.909, 6.749, 0.204, 9.362),
        SEASON: (0.150, 1.162, 0.074, 2.017, 0.044),
        GOAL: (-0.363, 0.695, 0.184, -1.974, 0.048),
        FIRST_TIME: (0.012, 1.012, 0.004, 2.992, 0.003),
        SINCE: (0.008, 1.008, 0.004, 2.019, 0.043),
    },
    (5, "VI"): {
        PROB_WIN: (1.915, 6.788, 0.204, 9.384),
        SEASON: (0.151, 1.163, 0.074, 2.030, 0.042),
        GOAL: (-0.594, 0.552, 0.257, -2.313, 0.021),
        FIRST_TIME: (0.011, 1.011, 0.004, 3.117, 0.002),
        LOG_SINCE: (0.160, 1.173, 0.070, 2.280, 0.023),
    },
}
TESTS = {
    ("II", "I"): {"chi2": 0.0003, "p": 0.986},
    ("IV", "III"): {"p": 0.014},
    ("V", "III"): {"p": 0.014},
    ("V", "IV"): {"chi2": 4.58, "p": 0.101},
    ("VI", "IV"): {"chi2": 5.93, "p": 0.052},
}


def printed_numbers(analysis: Analysis) -> list[Compared]:
    numbers = list(_numbers(analysis))
    early = analysis.test(EARLY_MODEL, "VI").p
    p_values = [number for number in numbers if number.quantity == "p"]
    agreed = sum((number.printed < LEVEL) == (number.ours < LEVEL) for number in p_values)
    return [
        *numbers,
        Compared("Section 3", "The first 15 minutes", "significant at 5% (1 = yes)", 0, float(early < LEVEL)),
        Compared("Section 3", "The first 15 minutes", "p, which is not printed", math.nan, early),
        Compared("All of the above", "Printed p-values", "on the printed side of 5%", len(p_values), agreed),
    ]


def _numbers(analysis: Analysis) -> Iterator[Compared]:
    sample = describe(analysis.records)
    yield from (Compared("Section 2", "Sample", name, printed, sample[name]) for name, printed in SAMPLE.items())
    ours = coefficients(analysis.fits).set_index(["model", "term"])
    for (number, model), terms in TABLES.items():
        for term, values in terms.items():
            for name, printed in zip(QUANTITIES, values, strict=False):
                yield Compared(f"Table {number}", f"{model}: {term}", name, printed, ours.at[(model, term), name])
    for pair, numbers in TESTS.items():
        for name, printed in numbers.items():
            yield Compared("Section 3", " against ".join(pair), name, printed, analysis.test(*pair)[name])
    coef = analysis.fits["VI"].coef
    for quantity, printed, value in (
        ("hazard ratio for 0.1 of ProbWin", 1.21, math.exp(0.1 * coef[PROB_WIN])),
        ("minute of no immediate effect", 52, analysis.neutral_minute),
        ("hazard ratio 5 minutes after a goal", 1.293, 5 ** coef[LOG_SINCE]),
        ("hazard ratio 30 minutes after a goal", 1.72, 30 ** coef[LOG_SINCE]),
    ):
        yield Compared("Section 4", "VI", quantity, printed, value)
