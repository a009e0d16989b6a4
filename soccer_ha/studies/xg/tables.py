"""The study's tables."""

from collections.abc import Mapping

import pandas as pd

from soccer_ha.render.table import Table
from soccer_ha.studies.xg import teams
from soccer_ha.studies.xg.analysis import Analysis, Shown
from soccer_ha.studies.xg.checks import fixture
from soccer_ha.studies.xg.forecasting import PREDICTORS, RESAMPLES
from soccer_ha.text import signed

HEADINGS = {
    "xg": "xG",
    "xg_for": "xG for",
    "xg_against": "xG against",
    "xg_rank": "xG rank",
    "r2": "R²",
    "se": "SE",
    "sd": "SD",
    "ess": "ESS",
    "p_positive": "P(> 0)",
}
RANKING = {"team": None, "rank": 0, "xg_rank": 0, "gap": 0, "matches": 0, "points": 0}
RATIOS = {"goals_for": 0, "xg_for": 1, "offensive_ratio": 3, "goals_against": 0, "xg_against": 1, "defensive_ratio": 3}


def plain_table(name: str, caption: str, data: pd.DataFrame, digits: Mapping[str, int | None]) -> Table:
    """Of the columns in `digits`, in that order. None marks text."""
    data = data.reindex(columns=list(digits)).reset_index(drop=True)
    data = data.astype({column: "Int64" for column, count in digits.items() if count == 0 and _whole(data[column])})
    display = {
        HEADINGS.get(column, column.replace("_", " ").capitalize()): [_cell(value, count) for value in data[column]]
        for column, count in digits.items()
    }
    labels = next((index for index, count in enumerate(digits.values()) if count is not None), 1)
    return Table(name, caption, data, pd.DataFrame(display), labels)


def _whole(values: pd.Series) -> bool:
    return bool((values.dropna() % 1 == 0).all())


def _cell(value: float, digits: int | None) -> str:
    return "" if pd.isna(value) else str(value) if digits is None else signed(value, digits)


def sample_tables(analysis: Analysis) -> list[Table]:
    shots, model = analysis.sample.shots, analysis.model
    variables = shots.assign(open_play=1 - shots["free_kick"] - shots["penalty"], foot=1 - shots["header"])
    variables = variables[["goal", "distance", "angle", "open_play", "free_kick", "penalty", "foot", "header"]]
    summary = variables.agg(["mean", "std", "min", "max"]).T.rename(columns={"std": "sd"})
    return [
        plain_table(
            "shot-summary",
            f"The {len(shots):,} shots (the paper's Table 2). Distance is in metres, and the angle in degrees.",
            summary.reset_index(names="variable"),
            {"variable": None, "mean": 3, "sd": 3, "min": 2, "max": 2},
        ),
        plain_table(
            "coefficients",
            f"The shot model, in log odds, with robust errors (Table 3). McFadden's R² is {model.pseudo_r2:.3f}.",
            model.coefficients.reset_index(names="term"),
            {"term": None, "coef": 4, "se": 4},
        ),
        plain_table(
            "calibration",
            "Goal rates by band of xG, each season predicted from the others, with 95% intervals.",
            analysis.calibration,
            {"predicted": 3, "observed": 3, "lower": 3, "upper": 3, "shots": 0, "goals": 0},
        ),
    ]


def forecast_tables(analysis: Analysis) -> list[Table]:
    return [
        plain_table(
            "ten-match",
            "Points in the next ten matches, regressed on one measure of the previous ten (Table 5). The robust "
            "errors are the paper's kind, and ignore that windows overlap.",
            analysis.regressions,
            {"predictor": None, "slope": 4, "se": 4, "r2": 4, "windows": 0},
        ),
        plain_table(
            "r2-gaps",
            f"Differences in the ten-match R², with 95% intervals from {RESAMPLES:,} resamples of whole teams.",
            analysis.gaps,
            {"predictor": None, "against": None, "gap": 4, "lower": 4, "upper": 4, "teams": 0},
        ),
        plain_table(
            "r2-surface",
            "R² of each predictor, by the numbers of previous and following matches.",
            analysis.surface,
            {"previous": 0, "following": 0, "windows": 0} | dict.fromkeys(PREDICTORS, 4),
        ),
    ]


def team_tables(analysis: Analysis) -> list[Table]:
    return [
        plain_table(
            "long-term-ratios",
            "Goals over xG, for the teams that played in every season (Table 6).",
            analysis.long_term,
            {"league": None, "team": None, "matches": 0, **RATIOS},
        ),
        plain_table(
            "short-term-ratios",
            "Goals over xG in short runs of matches (Table 7): quartiles, the lowest and highest long-term ratio, "
            "and the shares of runs below and above those.",
            analysis.ratio_spread,
            {"ratio": None, "matches": 0, "runs": 0}
            | dict.fromkeys(("q1", "q2", "q3", "lowest", "highest", "below", "above"), 3),
        ),
        plain_table(
            "five-match-runs",
            "Goals over xG in each run of five matches.",
            teams.short_term_ratios(analysis.team_matches, 5),
            {"league": None, "season": None, "team": None, "first_week": 0, "points": 0, **RATIOS},
        ),
        plain_table(
            "halfway-rankings",
            "Each team's rank in the table and by xG difference, halfway through every season.",
            analysis.halfway,
            {"league": None, "season": None, **RANKING, **RATIOS},
        ),
    ]


def ranking_title(ranking: pd.DataFrame) -> str:
    return "{league} {season}, week {week}".format_map(ranking.iloc[0].to_dict())


def shown_tables(shown: Shown) -> list[Table]:
    match, shots = shown.match, shown.shots
    home, away = (shots.loc[shots["side"] == side, "xg"] for side in ("home", "away"))
    return [
        plain_table(
            "match-shots",
            f"{fixture(match)} ended {match['home_goals']}-{match['away_goals']}, with xG of {home.sum():.2f} to "
            f"{away.sum():.2f} from {len(home)} and {len(away)} shots.",
            shots,
            dict.fromkeys(("team", "player", "situation", "body_part", "result"))
            | {"minute": 0, "distance": 1, "angle": 1, "xg": 2},
        ),
        plain_table(
            "ranking",
            f"{ranking_title(shown.ranking)}. A positive gap means that the table ranks a team below its xG.",
            shown.ranking,
            RANKING | RATIOS,
        ),
    ]
