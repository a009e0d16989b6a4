"""The study on the real data, against the paper and an independent calculation by least squares and a Poisson GLM."""

import pandas as pd
import pytest

from soccer_ha.analysis.question import Question
from soccer_ha.store.workspace import Workspace
from soccer_ha.studies.factors.leagues import LEAGUES
from soccer_ha.studies.factors.study import NO_NBA_FOULS, factors_study, match_table_path
from soccer_ha.workflows.estimate import estimate

pytestmark = pytest.mark.reproduction

# Games, HA_SEASON, HA_GAME and RBIAS; then the regression's games, and P(slope > 0) for RBIAS, ATT and DIST
REFERENCE = {
    "SLO": ((2714, 0.6098, 3.3687, 0.2036), 2497, (0.601, 0.002, 0.788)),
    "ABA": ((2853, 0.6742, 4.4292, 0.5365), 2851, (0.000, 0.970, 0.595)),
    "EC": ((3326, 0.6524, 3.8306, 0.4489), 3324, (0.023, 0.964, 0.756)),
    "EL": ((3917, 0.6600, 3.9063, 0.6655), 3917, (0.009, 0.786, 0.919)),
    "NBA": ((20459, 0.5905, 2.7009, 0.6329), 20459, (0.993, 1.000, 0.201)),
    "ENG": ((5320, 0.5899, 0.3464, 0.4355), 5246, (0.011, 1.000, 0.936)),
    "SPA": ((5320, 0.6137, 0.4288, -0.1806), 4803, (0.000, 0.969, 0.274)),
    "ITA": ((5319, 0.5855, 0.3107, 0.2859), 4071, (0.008, 0.893, 0.997)),
    "GER": ((4284, 0.5829, 0.3550, 0.8112), 4284, (0.139, 0.976, 0.343)),
    "FRA": ((5218, 0.5935, 0.3410, 0.4769), 4005, (0.048, 1.000, 0.120)),
}
PERIODS = ("before", "closed", "return", "closed − before", "return − closed", "return − before")
# The estimate and its standard error in each. The reference pools by inverse variance.
POOLED = (0.287, 0.009, 0.102, 0.026, 0.228, 0.020, -0.183, 0.028, 0.130, 0.033, -0.057, 0.022)
CROWDS = {
    "ENG": (0.280, 0.019, 0.051, 0.058, 0.221, 0.043, -0.229, 0.061, 0.170, 0.073, -0.059, 0.047),
    "SPA": (0.344, 0.019, 0.163, 0.058, 0.296, 0.046, -0.181, 0.061, 0.133, 0.074, -0.048, 0.050),
    "ITA": (0.256, 0.019, 0.146, 0.051, 0.149, 0.044, -0.111, 0.054, 0.003, 0.067, -0.108, 0.048),
    "GER": (0.240, 0.021, 0.126, 0.061, 0.303, 0.046, -0.114, 0.065, 0.177, 0.077, 0.062, 0.050),
    "FRA": (0.308, 0.020, -0.020, 0.068, 0.188, 0.043, -0.327, 0.070, 0.208, 0.080, -0.120, 0.048),
    "Pooled, common effect": POOLED,
    "Pooled": POOLED,
}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return Workspace(tmp_path_factory.mktemp("factors"))


@pytest.fixture(scope="module")
def study(shared, workspace):
    fouls = shared / "samples" / "nba_team_fouls.csv"
    return factors_study(nba_fouls=fouls, mirror=str(shared / "mirror"), workspace=workspace)


def read(study, name):
    return pd.read_csv(study.folder / f"{name}.csv")


def test_tables_2_and_3_are_exact(study):
    seasons, totals = read(study, "table2"), read(study, "table3")
    assert (len(seasons), len(totals)) == (85, 5)
    assert seasons["games"].equals(seasons["printed_games"])
    assert totals["games"].equals(totals["printed_games"])
    assert totals["games_per_season"].equals(totals["printed_games_per_season"])


@pytest.mark.parametrize("league", REFERENCE)
def test_plain_means_and_slopes(study, league):
    means, games, chances = REFERENCE[league]
    leagues, slopes = read(study, "leagues"), read(study, "slopes").set_index("league").loc[league]
    assert list(leagues) == ["league", "games", "ha_season", "ha_game", "rbias"]
    assert leagues.set_index("league").loc[league].tolist() == pytest.approx(means, abs=0.001)
    assert slopes["p_positive"].tolist() == pytest.approx(chances, abs=0.03)
    assert (slopes["games"] == games).all() and (slopes["ess"] >= 4000).all()


@pytest.mark.parametrize("league", CROWDS)
def test_before_closed_and_return(study, league):
    ours = read(study, "crowds").set_index(["league", "period"])["home_effect_mean"]
    for period, value, error in zip(PERIODS, CROWDS[league][::2], CROWDS[league][1::2], strict=True):
        assert ours[league, period] == pytest.approx(value, abs=error / 4), period


def test_every_exhibit_is_there_and_every_correction_applies(study):
    names = [f"table{number}.csv" for number in range(2, 11)] + [f"figure{number}.png" for number in range(1, 17)]
    assert all((study.folder / name).is_file() for name in names)
    assert not study.failures and NO_NBA_FOULS not in study.findings
    corrections = read(study, "corrections")
    assert corrections["matches"].min() > 0
    assert corrections.loc[corrections["league"] == "NBA", "matches"].tolist() == [171]


def test_the_texts_comparison_of_two_groups_of_leagues(study):
    row = read(study, "comparison").set_index("item").loc["ABA, EC, EL > NBA, SLO"]
    pairs = read(study, "table4").query("league in ['ABA', 'EC', 'EL'] and other in ['NBA', 'SLO']")
    assert row["ours"] == pytest.approx(pairs["p_greater"].mean())
    assert row["printed"] == pytest.approx(pairs["printed_p_greater"].mean(), abs=0.0005)


def test_estimate_reads_a_match_table_with_the_three_factors(study, workspace):
    path = match_table_path(next(league for league in LEAGUES if league.code == "ABA"), workspace)
    question = Question(covariates=["RBIAS", "ATT", "DIST"])
    (league,) = estimate(path, question, quick=True, workspace=workspace).answer.leagues
    assert league.periods[0].matches == read(study, "revised/slopes").set_index("league").loc["ABA", "games"].iloc[0]
    assert league.slopes[0].estimate.upper < 0
