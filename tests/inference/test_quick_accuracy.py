"""The approximation against Stan, on real leagues and for every kind of default model. Run with `make check`."""

import pandas as pd
import pytest
from conftest import PROJECT

from soccer_ha import api

pytestmark = pytest.mark.reproduction
SPLIT = {"splits": "2020-03-12"}


def premier_league(shared):
    table = api.import_matches([shared / "samples" / "long_run" / season / "E0.csv" for season in ("1819", "1920")])
    return table.matches.loc[:, :"venue"]


def with_crowds(shared):
    return pd.read_parquet(PROJECT / "data" / "clean" / "german-bundesliga.parquet").query("date > '2018-07-01'")


def with_neutral_grounds(shared):
    table = api.import_matches(shared / "samples" / "other_formats" / "martj42_results_from2018.csv").matches
    return table[table["tournament"].str.contains("African Cup") & (table["date"] < "2022")]


def trap(name):
    return lambda shared: api.import_matches(shared / "samples" / "traps" / name).matches


CASES = {
    "goals": (premier_league, SPLIT),
    "dispersed cards, by referee": (premier_league, {"outcome": "yellow-cards", "by": "referee", **SPLIT}),
    "overdispersed shots": (premier_league, {"outcome": "shots", **SPLIT}),
    "by season and team": (premier_league, {"by": ["season", "team"]}),
    "a covariate": (with_crowds, {"covariates": "attendance", "until": "2020-03-10"}),
    "xG": (with_crowds, {"outcome": "xg", **SPLIT}),
    "neutral grounds": (with_neutral_grounds, {}),
    "a margin": (premier_league, {"likelihood": "normal", **SPLIT}),
    "a cup": (trap("pokal"), {"random_hosts": True}),
}


@pytest.mark.parametrize("case", CASES)
def test_the_engines_agree(shared, case):
    read, asked = CASES[case]
    table = read(shared)

    def estimates(**engine):
        (league,) = api.estimate(table, workers=1, **asked, **engine).answer.leagues
        found = [period.home_advantage for period in league.periods] + [change.estimate for change in league.changes]
        return pd.DataFrame([*found, *(slope.estimate for slope in league.slopes), *league.seasons.values()])

    stan, quick = estimates(sampling=api.Sampling(draws=2000)), estimates(quick=True)
    means, sds = ((quick["mean"] - stan["mean"]) / stan["sd"]).abs().max(), (quick["sd"] / stan["sd"] - 1).abs().max()
    print({case: {"means, in sds": round(means, 3), "sds": round(sds, 3)}})
    assert means <= 0.1 and sds <= 0.05
