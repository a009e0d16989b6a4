"""Tables of the shot model, the predictions of points, goals against xG, and the rankings."""

import pandas as pd

from soccer_ha.render.number_table import Format, number_table
from soccer_ha.render.table import Table
from soccer_ha.studies.readers.faults import match_title
from soccer_ha.studies.shot_model import ShotModel
from soccer_ha.studies.xg import team_totals
from soccer_ha.studies.xg.analysis import Analysis
from soccer_ha.studies.xg.later_points import PREDICTORS, RESAMPLES
from soccer_ha.studies.xg.shown_match import Shown

Formats = dict[str, Format]

SEASON: Formats = {"league": "text", "season": "text"}
RANKING: Formats = {"team": "text", **dict.fromkeys(("rank", "xg_rank", "gap", "matches", "points"), "count")}
RATIOS: Formats = {"goals_for": "count", "xg_for": 1, "offensive_ratio": 3}
RATIOS |= {"goals_against": "count", "xg_against": 1, "defensive_ratio": 3}


def shot_summary(shots: pd.DataFrame) -> Table:
    variables = shots.assign(open_play=1 - shots["free_kick"] - shots["penalty"], foot=1 - shots["header"])
    variables = variables[["goal", "distance", "angle", "open_play", "free_kick", "penalty", "foot", "header"]]
    rows = variables.agg(["mean", "std", "min", "max"]).T.rename(columns={"std": "sd"}).reset_index(names="variable")
    caption = f"The {len(shots):,} shots (the paper's Table 2). Distance is in metres, and the angle in degrees."
    return number_table("shot-summary", caption, rows, {"variable": "text", "mean": 3, "sd": 3, "min": 2, "max": 2})


def coefficients(model: ShotModel) -> Table:
    caption = (
        "The shot model, in log odds of scoring, with robust errors (the paper's Table 3). "
        f"McFadden's R² is {model.pseudo_r2:.3f}."
    )
    rows = model.coefficients.reset_index(names="term")
    return number_table("coefficients", caption, rows, {"term": "text", "coef": 4, "se": 4})


def calibration(bands: pd.DataFrame) -> Table:
    caption = "Goal rates by band of xG, each season predicted from the others, with 95% intervals."
    formats: Formats = {"predicted": 3, "observed": 3, "lower": 3, "upper": 3, "shots": "count", "goals": "count"}
    return number_table("calibration", caption, bands, formats)


def other_models(rows: pd.DataFrame) -> Table:
    caption = (
        "The checks of the paper's footnotes 10, 11 and 20: each model's new term, its fit, the ten-match R² of its "
        "xG difference, and the range of the long-term offensive ratios. The lead is in goals, before that minute."
    )
    formats: Formats = {"model": "text", "term": "text", "coef": 4, "se": 4, "pseudo_r2": 4, "ten_match_r2": 4}
    formats |= {"lowest_ratio": 3, "highest_ratio": 3}
    headings = {"pseudo_r2": "McFadden's R²", "ten_match_r2": "Ten-match R²"}
    return number_table("other-models", caption, rows, formats, headings)


def ten_match(regressions: pd.DataFrame) -> Table:
    caption = (
        "Points in the next ten matches, regressed on one measure of the previous ten (the paper's Table 5). "
        "As in the paper, the robust errors ignore that one team's runs of matches overlap."
    )
    formats: Formats = {"predictor": "text", "slope": 4, "se": 4, "r2": 4, "windows": "count"}
    return number_table("ten-match", caption, regressions, formats)


def r2_gaps(gaps: pd.DataFrame) -> Table:
    caption = f"Differences in the ten-match R², with 95% intervals from {RESAMPLES:,} resamples of whole teams."
    formats: Formats = {"predictor": "text", "against": "text", "gap": 4, "lower": 4, "upper": 4, "teams": "count"}
    return number_table("r2-gaps", caption, gaps, formats)


def long_term_ratios(teams: pd.DataFrame) -> Table:
    caption = "Goals over xG, for the teams that played in every season (the paper's Table 6)."
    formats: Formats = {"league": "text", "team": "text", "matches": "count", **RATIOS}
    return number_table("long-term-ratios", caption, teams, formats)


def short_term_ratios(spread: pd.DataFrame) -> Table:
    caption = (
        "Goals over xG in short runs of matches (the paper's Table 7): quartiles, the lowest and highest "
        "long-term ratio, and the shares of runs below and above those."
    )
    formats: Formats = {"ratio": "text", "matches": "count", "runs": "count"}
    formats |= dict.fromkeys(("q1", "q2", "q3", "lowest", "highest", "below", "above"), 3)
    return number_table("short-term-ratios", caption, spread, formats)


def long_tables(analysis: Analysis) -> list[Table]:
    return [
        number_table(
            "r2-surface",
            "R² of each predictor, by the numbers of previous and following matches.",
            analysis.surface,
            {"previous": "count", "following": "count", "windows": "count", **dict.fromkeys(PREDICTORS, 4)},
        ),
        number_table(
            "five-match-runs",
            "Goals over xG in each run of five matches.",
            team_totals.short_term_ratios(analysis.team_matches, 5),
            {**SEASON, "team": "text", "first_week": "count", "points": "count", **RATIOS},
        ),
        number_table(
            "halfway-rankings",
            "Each team's rank in the table and by xG difference, halfway through every season.",
            analysis.halfway,
            SEASON | RANKING | RATIOS,
        ),
    ]


def ranking_title(teams: pd.DataFrame) -> str:
    return "{league} {season}, week {week}".format_map(teams.iloc[0].to_dict())


def ranking(teams: pd.DataFrame) -> Table:
    caption = f"{ranking_title(teams)}. A positive gap means that the table ranks a team below its xG."
    return number_table("ranking", caption, teams, RANKING | RATIOS)


def match_summary(shown: Shown) -> str:
    match, shots = shown.match, shown.shots
    home, away = (shots.loc[shots["side"] == side, "xg"] for side in ("home", "away"))
    return (
        f"{match_title(match)} ended {match['home_goals']}-{match['away_goals']}, with xG of {home.sum():.2f} to "
        f"{away.sum():.2f} from {len(home)} and {len(away)} shots."
    )


def match_shots(shown: Shown) -> Table:
    formats: Formats = dict.fromkeys(("team", "player", "situation", "body_part", "result"), "text")
    formats |= {"minute": "count", "distance": 1, "angle": 1, "xg": 2}
    return number_table("match-shots", match_summary(shown), shown.shots, formats)
