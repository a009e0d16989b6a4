import numpy as np
import pandas as pd
import pytest

from soccer_ha.matches.odds import CHANCES, market_chances


def test_the_margin_is_removed():
    found = market_chances(pd.DataFrame({"b365h": [1.8], "b365d": [3.6], "b365a": [3.6]}))
    assert found[CHANCES].iloc[0].tolist() == pytest.approx([0.5, 0.25, 0.25])


def test_each_match_takes_its_first_usable_set():
    own = {"home_odds": ["2,0", "3/1", "50", None], "draw_odds": [4, 4, 25, 4], "away_odds": [4, 4, 25, 4]}
    found = market_chances(pd.DataFrame(own | {"whh": [3, 3, 3, np.nan], "whd": 3, "wha": 3}, index=[7, 5, 3, 1]))
    assert found["p_home"].tolist() == pytest.approx([0.5, 1 / 3, 1 / 3, np.nan], nan_ok=True)
    assert found.loc[5, "odds"] == "whh, whd, wha"


def test_a_table_without_odds_has_no_chances():
    assert market_chances(pd.DataFrame({"home": ["A"]})).isna().all(axis=None)
