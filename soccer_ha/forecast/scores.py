"""How good forecasts were. Each score is lower for a better forecast."""

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats, Ints
from soccer_ha.matches.odds import CHANCES
from soccer_ha.matches.schema import VALUES
from soccer_ha.matches.winners import results_of

BASE_RATES = ["base_home", "base_draw", "base_away"]
MARKET = ["market_home", "market_draw", "market_away"]
OURS, BASE, ODDS = "soccerha", "base rates", "the odds"
FORECASTERS = {OURS: CHANCES, BASE: BASE_RATES, ODDS: MARKET}
SMALLEST_CHANCE = 1e-4
"""In the log loss, so that a sport's first tie does not make it infinite."""
BANDS = 10


def result_codes(rows: pd.DataFrame, has_draws: bool = False) -> Ints:
    """0 where the home side has more, 1 where they are level, and 2 where it has fewer.

    A shoot-out settles a level score, unless the league `has_draws`: there a draw's chance is that of any level score.
    """
    return np.asarray(1 - results_of(rows[VALUES] if has_draws else rows), int)


def ranked_probability_scores(chances: Floats, results: Ints) -> Floats:
    errors = np.cumsum(chances - np.eye(3)[results], axis=1)[:, :2]
    return np.asarray(np.mean(errors**2, axis=1))


def log_losses(chances: Floats, results: Ints) -> Floats:
    return np.asarray(-np.log(np.maximum(np.choose(results, chances.T), SMALLEST_CHANCE)))


def score_table(scored: pd.DataFrame) -> pd.DataFrame:
    """A row per forecaster. A gap is its score less soccerha's on the same matches, with the gap's standard error."""
    records = []
    for name, columns in FORECASTERS.items():
        rows = scored.dropna(subset=columns)
        if rows.empty:
            continue
        results, record = result_codes(rows), {"forecaster": name, "matches": len(rows)}
        for measure, score in (("rps", ranked_probability_scores), ("log_loss", log_losses)):
            theirs = score(rows[columns].to_numpy(), results)
            gaps = pd.Series(theirs - score(rows[CHANCES].to_numpy(), results))
            record[measure] = theirs.mean()
            if name != OURS:
                record |= {f"{measure}_gap": gaps.mean(), f"{measure}_gap_se": gaps.sem()}
        bands = calibration(rows, columns)
        error = np.average((bands["forecast"] - bands["happened"]).abs(), weights=bands["chances"])
        records.append(record | {"calibration_error": error})
    measures = [f"{measure}{part}" for measure in ("rps", "log_loss") for part in ("", "_gap", "_gap_se")]
    return pd.DataFrame(records, columns=["forecaster", "matches", *measures, "calibration_error"])


def calibration(scored: pd.DataFrame, columns: list[str] = CHANCES) -> pd.DataFrame:
    """For each result and each tenth of the scale: how many chances fell there, their mean, and how many came true."""
    chances = scored[columns].to_numpy()
    each = pd.DataFrame(
        {
            "result": np.tile(["home", "draw", "away"], len(chances)),
            "band": np.minimum(chances.ravel() * BANDS, BANDS - 1).astype(int),
            "forecast": chances.ravel(),
            "happened": np.eye(3)[result_codes(scored)].ravel(),
        }
    )
    means = {name: (name, "mean") for name in ("forecast", "happened")}
    bands = each.groupby(["result", "band"]).agg(chances=("forecast", "size"), **means)
    # Where nothing is ever level, a draw's chance of 0 is no forecast.
    return bands[(bands["forecast"] > 0.001) | (bands["happened"] > 0)].reset_index().drop(columns="band")
