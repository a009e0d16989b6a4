"""The study on the real data, against the paper and an independent calculation by least squares and a Poisson GLM."""

import shutil

import pandas as pd
import pytest
from page_commands import LAYOUTS, run_commands
from quoted import Results

from soccer_ha.estimate.command import estimate
from soccer_ha.estimate.question import Question
from soccer_ha.store.workspace import Workspace
from soccer_ha.studies.factors.paper_leagues import LEAGUES
from soccer_ha.studies.factors.sample import match_table_path
from soccer_ha.studies.factors.study import NO_NBA_FOULS, factors_study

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
    fouls = shutil.copy(shared / "samples" / "nba_team_fouls.csv", workspace.root / "fouls.csv")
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
    assert not study.failures and NO_NBA_FOULS not in study.warnings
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


def test_the_page_quotes_the_output(study):
    page, compared = Results("factors"), study.table("comparison")
    both = compared.set_index(["where", "item", "quantity"]).sort_index()[["ours", "printed"]]
    chance = 0.03  # three Monte Carlo errors
    page.quotes("error is under 0.01")
    assert compared["monte_carlo_error"].max() < 0.01

    pairs = compared[compared["quantity"] == "p_greater"]
    pairs = pairs[[first < second for first, second in pairs["item"].str.split(" > ")]]
    page.quotes("{} of {} pairs within 0.05", (pairs["difference"].abs() <= 0.05).sum(), len(pairs), error=2)
    for table, pair in (("Table 4", "SLO > NBA"), ("Table 7", "ENG > GER"), ("Table 7", "GER > FRA")):
        page.quotes(f"{pair}: {{}} ({{}})", *both.loc[table, pair, "p_greater"], error=chance)
    page.quotes("Within {}", compared.query("where == 'Table 8'")["difference"].abs().max())
    slopes = compared[compared["quantity"].isin(["p_rbias", "p_att", "p_dist"])]["difference"].abs()
    page.quotes("{} of {} slope probabilities within 0.05", (slopes <= 0.05).sum(), len(slopes), error=2)
    page.quotes("DIST in the NBA: {} ({})", *both.loc["Table 9", "NBA", "p_dist"], error=chance)
    page.quotes("ATT in EL: {} ({})", *both.loc["Table 9", "EL", "p_att"], error=chance)
    page.quotes("EC's intercept: {} ({})", *both.loc["Table 9", "EC", "intercept"], error=chance)

    seasons = study.table("season_means").set_index(["league", "metric", "season"]).sort_index()
    bias = seasons.loc[("GER", "RBIAS", "2020-2021"), ["estimate_mean", "estimate_lower", "estimate_upper"]]
    page.quotes("It is {} ({} to {}) in GER", *bias, error=0.05)
    page.quotes("is {}, {} and {} (over 5)", *seasons.loc["ABA", "HA_GAME"]["estimate_mean"].iloc[1:4], error=0.04)
    page.quotes("in {} of the last {} seasons", *both.loc["Text", "GER, last three seasons"].iloc[0])

    changes = study.table("changes").set_index(["league", "quantity"])
    moves = changes[changes.index.get_level_values("quantity").str.startswith("P(")]["change"].abs()
    page.quotes("{} of the {} slope probabilities move by over 0.05", (moves > 0.05).sum(), len(moves), error=2)
    for league, quantity in moves.nlargest(2).index:
        moved = changes.loc[(league, quantity), ["published", "revised"]]
        page.quotes(f"{quantity[2:].split()[0]} in {league}, from {{}} to {{}}", *moved, error=chance)
    crowd = study.table("revised/slopes").query("factor == 'ATT'")["p_positive"]
    page.quotes("above 0.975 in {} leagues", (crowd > 0.975).sum(), error=1)

    crowds = study.table("crowds").set_index(["league", "period"]).sort_index()
    for league in ("ENG", "SPA", "ITA", "GER", "FRA"):
        means = crowds.loc[league].loc[list(PERIODS[:3]), "home_effect_mean"]
        page.quotes(f"| {league} | {{}} | {{}} | {{}} |", *means, error=0.002)
    pooled = crowds.loc["Pooled"].loc[list(PERIODS[:3]), [f"home_effect_{end}" for end in ("mean", "lower", "upper")]]
    page.quotes("{} ({} to {}) | {} ({} to {}) | {} ({} to {})", *pooled.to_numpy().ravel(), error=0.002)
    football = study.table("table3")["games"].sum()
    page.quotes("The {} matches with a limited crowd", football - crowds["matches"].sum())
    page.assert_all_checked()


def test_the_pages_commands_run(study, workspace, soccerha):
    shutil.copy(LAYOUTS / "zero-crowd-seasons.csv", workspace.root / "mine.csv")
    run_commands("factors", workspace.root, soccerha)
