import numpy as np
import pandas as pd
import pytest
from made_up import results

from soccer_ha.estimate.plan.records import record_columns


def test_a_record_holds_the_teams_results_on_earlier_days_of_the_season():
    """With undated matches, missing results, and teams that play twice on one day."""
    rng = np.random.default_rng(0)
    table = results(rng, n_teams=8).sample(frac=1, random_state=0)
    rows = table.assign(
        date=table["date"].dt.floor("14D").mask(rng.random(len(table)) < 0.05),
        home_value=table["home_goals"].mask(rng.random(len(table)) < 0.05),
        away_value=table["away_goals"],
        neutral=False,
    )
    found = record_columns(rows)

    played = rows.dropna(subset=["date", "home_value"])
    assert found.drop(played.index).filter(like="_record_").isna().all(axis=None)
    for match in played.itertuples():
        for side in ("home", "away"):
            team = getattr(match, side)
            earlier = played[(played["season"] == match.season) & (played["date"] < match.date)]
            earlier = earlier[(earlier["home"] == team) | (earlier["away"] == team)]
            margins = (earlier["home_value"] - earlier["away_value"]) * np.where(earlier["home"] == team, 1, -1)
            wins = pd.Series(np.sign(margins)).groupby(earlier["date"]).sum()
            expected = [wins.sum() / (len(earlier) + 3), margins.sum(), wins.tail(5).sum(), wins.tail(1).sum()]
            names = [f"{side}_record_{measure}" for measure in ("table", "margin", "form", "last")]
            assert found.loc[match.Index, names].tolist() == pytest.approx(expected)
