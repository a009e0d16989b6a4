"""Each side's chance of winning where there are no odds, from a model of earlier matches."""

from collections.abc import Iterator

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.engines import Engine, FitTask, infer
from soccer_ha.matches.odds import CHANCES, OWN_COLUMNS
from soccer_ha.matches.outcomes import KNOWN_OUTCOMES
from soccer_ha.matches.schema import PLAYED
from soccer_ha.model.defaults import Wanted, default_model
from soccer_ha.model.families.poisson import POISSON
from soccer_ha.parallel import attempted
from soccer_ha.progress import progress

MIN_EARLIER, MAX_EARLIER = 50, 1200
REFIT_AFTER = pd.Timedelta(weeks=4)
PERIOD, DRAWS = "all", 2000


def from_earlier_matches(results: pd.DataFrame, wanted: pd.DataFrame) -> pd.DataFrame:
    """As `market_chances`, for those of the `wanted` matches that have enough earlier `results` in their league."""
    played = results[results["status"] == PLAYED].dropna(subset=["date", "home_goals", "away_goals"])
    stretches = list(_stretches(played, wanted))
    if not stretches:
        raise SoccerhaError(
            f"Without odds, a chance of winning needs {MIN_EARLIER} earlier matches of the league, and no match has "
            f"them. Add earlier results, which need no goal minutes, or odds as {', '.join(OWN_COLUMNS)}."
        )
    parts = []
    with progress("Estimating chances of winning", len(stretches)) as advance:
        for earlier, coming in stretches:
            parts.append(_forecast(earlier, coming))
            advance()
    return pd.concat(parts).sort_index().assign(odds=None)


def _stretches(played: pd.DataFrame, wanted: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    """A few weeks of one league's matches, after the results that they are forecast from."""
    for league, pending in wanted.groupby("league"):
        history = played[played["league"] == league].sort_values("date", kind="stable")
        if len(history) <= MIN_EARLIER:
            continue
        pending = pending[pending["date"] > history["date"].iloc[MIN_EARLIER - 1]]
        while len(pending):
            first_day = pending["date"].min()
            coming = pending[pending["date"] < first_day + REFIT_AFTER]
            yield history[history["date"] < first_day].tail(MAX_EARLIER), coming
            pending = pending.drop(coming.index)


def _forecast(earlier: pd.DataFrame, coming: pd.DataFrame) -> pd.DataFrame:
    rows = earlier[["season", "date", "home", "away", "neutral"]].assign(
        home_value=earlier["home_goals"].astype(float), away_value=earlier["away_goals"].astype(float), period=PERIOD
    )
    model = default_model(rows, POISSON, Wanted((PERIOD,), hosting_is_ignorable=True))
    league = earlier["league"].iloc[0]
    fit = attempted(infer)(FitTask(league, KNOWN_OUTCOMES["goals"], rows, model, Engine.QUICK))
    if isinstance(fit, SoccerhaError):
        raise SoccerhaError(
            f"The model of {league} does not settle on the matches before {coming['date'].min():%Y-%m-%d}. "
            "Give odds, or start later with --since."
        )
    chances = fit.thinned(DRAWS).result_chances(coming.assign(period=PERIOD)).mean(axis=1)
    return pd.DataFrame(chances.T, coming.index, CHANCES)
