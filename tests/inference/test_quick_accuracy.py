"""`--quick` against the truth and against Stan. Run with `make check`."""

import numpy as np
import pandas as pd
import pytest
from conftest import PROJECT
from made_up import SPLIT, results

from soccer_ha import api
from soccer_ha.parallel import available_cores, local_executor

pytestmark = pytest.mark.reproduction


def change_after_a_drop(seed):
    table = results(np.random.default_rng(seed), drop=0.25)
    return api.estimate(table, splits=[SPLIT], sampling=api.Sampling(seed)).answer.leagues[0].changes[0].estimate


def test_a_drop_in_both_rates_gives_no_bias_and_honest_intervals(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(PROJECT / "tests"))
    with local_executor(available_cores()) as executor:
        changes = pd.DataFrame(list(executor.map(change_after_a_drop, range(1000), chunksize=25)))
    coverage = ((changes["lower"] < 0) & (changes["upper"] > 0)).mean()
    print({"mean change": round(changes["mean"].mean(), 4), "coverage": coverage})
    assert abs(changes["mean"].mean()) <= 0.015
    assert 0.925 <= coverage <= 0.975


def test_quick_matches_20000_stan_draws_in_every_league(tmp_path):
    def estimates(quick):
        arguments = {"quick": quick, "sampling": api.Sampling(draws=5000), "out": tmp_path / str(quick)}
        answer = api.estimate(PROJECT / "data" / "clean", api.Question(splits=["restart"]), **arguments).answer
        assert len(answer.leagues) == 17
        return pd.DataFrame(
            summary
            for league in answer.leagues
            for summary in (*(period.home_advantage for period in league.periods), league.changes[0].estimate)
        )

    stan, quick = estimates(False), estimates(True)
    means, sds = (quick["mean"] - stan["mean"]).abs().max(), (quick["sd"] / stan["sd"] - 1).abs().max()
    print({"means": round(means, 4), "sds": round(sds, 4)})
    assert means <= 0.01 and sds <= 0.05
