import json

import numpy as np
import pandas as pd
import pytest
from made_up import SPLIT, results

from soccer_ha import api
from soccer_ha.estimate.estimates import Estimate, Estimates
from soccer_ha.estimate.leagues import pool, pooled_estimates
from soccer_ha.estimate.report.topics import estimate_tables, findings
from soccer_ha.inference.arviz_bridge import arviz
from soccer_ha.matches.outcomes import GOALS
from soccer_ha.summaries import Summary, normal_draws


@pytest.fixture
def ask():
    def run(table, quick=True, compare=False, out=None, **question):
        return api.estimate(table, quick=quick, stan=not quick, compare=compare, out=out, **question)

    return run


def rng():
    return np.random.default_rng(0)


def as_league(table, name):
    """With clubs and days of its own, or it would be taken for a copy."""
    days = pd.Timedelta(days=ord(name) - ord("A"))
    return table.assign(league=name, home=name + table["home"], away=name + table["away"], date=table["date"] + days)


def clubs(league):
    return {level.level: level.home_advantage for level in league.groups["team"].levels}


def near(summary, truth, widest):
    return abs(summary.mean - truth) < 3 * summary.sd and summary.sd < widest


@pytest.mark.parametrize("likelihood", ["bivariate-poisson", "dixon-coles", "negative-binomial"])
@pytest.mark.stan
def test_compare_prefers_the_generating_model_which_recovers_the_effects(ask, likelihood):
    table = results(rng(), 0.5, -0.1, likelihood=likelihood, n_teams=20, seasons=1)
    league = ask(table, quick=False, compare=True, splits=[SPLIT], likelihood=likelihood).answer.leagues[0]
    assert league.comparison[0].likelihood == likelihood and len(league.comparison) == 4
    assert near(league.periods[0].home_advantage, 0.5, 0.15) and near(league.changes[0].estimate, -0.6, 0.2)


@pytest.mark.parametrize(
    ("likelihood", "unit", "outcome"), [("poisson", 1, None), ("gamma", 1, "xg"), ("normal", 20, None)]
)
@pytest.mark.stan
def test_stan_and_quick_agree_on_every_kind_of_term(ask, likelihood, unit, outcome):
    table = results(rng(), 0.5, 0.0, likelihood=likelihood, n_teams=10)
    question = {"splits": [SPLIT], "by": ["season", "team"], "covariates": ["attendance"], "outcome": outcome}
    stan, quick = (ask(table, quick, **question).answer for quick in (False, True))
    assert stan.likelihood == likelihood and near(stan.leagues[0].changes[0].estimate, -0.5 * unit, 0.25 * unit)

    def estimates(league):
        return [
            league.changes[0].estimate,
            league.slopes[0].estimate,
            *league.seasons.values(),
            *clubs(league).values(),
        ]

    for exact, rough in zip(estimates(stan.leagues[0]), estimates(quick.leagues[0]), strict=True):
        assert rough.mean == pytest.approx(exact.mean, abs=0.15 * exact.sd)
        assert rough.sd == pytest.approx(exact.sd, rel=0.1)


def test_a_fall_in_both_rates_is_not_a_change_in_home_advantage(ask):
    answer = ask(results(rng(), drop=0.5, n_teams=40, seasons=1), splits=[SPLIT]).answer
    assert near(answer.leagues[0].changes[0].estimate, 0, 0.08)


def test_strong_teams_with_big_crowds_get_no_extra_home_advantage(ask):
    table = results(rng(), n_teams=14, seasons=12)
    assert near(ask(table, covariates=["Crowd"]).answer.leagues[0].slopes[0].estimate, 0, 0.04)
    teams = clubs(ask(table, by="team").answer.leagues[0])
    assert abs(teams["Club 14"].mean - teams["Club 1"].mean) < 0.1


def test_a_team_that_played_in_one_period_is_not_ranked_by_it(ask):
    table = results(rng(), 0.8, 0.0, seasons=2)
    late = table["season"] == 2019
    table.loc[late, ["home", "away"]] = table.loc[late, ["home", "away"]].replace("Club 8", "Newcomers")
    teams = clubs(ask(table, splits=["2019-08-01"], by="team").answer.leagues[0])
    assert abs(teams["Newcomers"].mean - teams["Club 8"].mean) < 0.1


def test_real_team_season_and_covariate_effects_are_found(ask):
    def league(bonus, **question):
        return ask(results(rng(), seasons=8, home_bonus=bonus), **question).answer.leagues[0]

    teams = clubs(league(lambda t: 0.7 * (t["home"] == 4), by="team"))
    assert max(teams, key=lambda team: teams[team].mean) == "Club 5"
    seasons = league(lambda t: 0.08 * (2019 - t["season"]), by="season").seasons
    assert near(seasons["2012-2013"], 0.86, 0.1) and near(seasons["2019-2020"], 0.3, 0.1)
    slope = league(lambda t: t["attendance"] * 3e-5 - 0.6, covariates=["attendance"]).slopes[0]
    assert slope.per == 10_000 and near(slope.estimate, 0.3, 0.04)


def test_neutral_matches_do_not_dilute(ask):
    table = pd.concat([results(rng(), 0.6, 0.6, n_teams=20), results(rng(), 0, 0, n_teams=20).assign(neutral=True)])
    table["date"] += pd.to_timedelta(table["neutral"].notna() * 1, "D")
    period = ask(table).answer.leagues[0].periods[0]
    assert near(period.home_advantage, 0.6, 0.04)
    assert period.worth.per_match.mean == pytest.approx(
        table.loc[table["neutral"].isna(), "away_goals"].mean() * np.expm1(period.home_advantage.mean), rel=0.1
    )


@pytest.mark.slow
def test_strong_teams_that_host_more_do_not_inflate_home_advantage(ask):
    random = rng()
    strength, count = random.normal(0, 0.5, 200), 8000
    first, second = (random.integers(200, size=count) for _ in range(2))
    stronger_hosts = (strength[first] < strength[second]) & (random.random(count) < 0.5)
    home, away = np.where(stronger_hosts, [second, first], [first, second])
    edge, year = strength[home] - strength[away], 2012 + np.arange(count) // 1000
    dates = pd.to_datetime(year.astype(str), format="%Y") + pd.to_timedelta(np.arange(count) % 1000 * 365 // 1000, "D")
    goals = {"home_goals": random.poisson(np.exp(0.25 + edge)), "away_goals": random.poisson(np.exp(-edge))}
    table = pd.DataFrame({"date": dates, "season": year, "home": home, "away": away, **goals}).query("home != away")
    answer = ask(table).answer
    assert near(answer.leagues[0].periods[0].home_advantage, 0.25, 0.02)


def test_cards_know_their_direction(ask):
    table = results(rng(), -0.5, 0.2).rename(columns=lambda name: name.replace("goals", "yellow_cards"))
    change = ask(table, outcome="Yellow cards", splits=[SPLIT]).answer.leagues[0].changes[0]
    assert change.estimate.mean > 0 and change.p_decline > 0.99


def test_periods_from_a_column_are_in_date_order(ask):
    table = results(rng()).assign(crowd=lambda t: np.where(t["date"] < SPLIT, "with fans", "empty"))
    table = table.rename(columns={"crowd": "Fans"})
    by_column, by_date = ask(table, period_column="fans"), ask(table, splits=[SPLIT])
    assert [period.period for period in by_column.answer.leagues[0].periods] == ["with fans", "empty"]
    assert by_column.answer.leagues[0].changes[0].estimate == by_date.answer.leagues[0].changes[0].estimate


def test_groups_that_overlap_in_time_neither_rise_nor_fall(ask):
    table = results(rng(), home_bonus=lambda t: 0.6 * (t["away"] % 2))
    table["kit"] = np.where(table["away"].str[-1].astype(int) % 2, "plain", "striped")
    answer = ask(table, period_column="kit").answer
    assert "later" not in estimate_tables(answer)["changes"].caption
    (sentence,) = findings(answer)
    assert "is higher for “striped” than for “plain”" in sentence or "is lower for “plain” than" in sentence


def test_the_pooled_change_per_match_is_that_of_leagues_that_agree(ask):
    table = results(rng(), 0.6, 0.1, n_teams=20)
    answer = ask(pd.concat([as_league(table, name) for name in "ABC"]), splits=[SPLIT]).answer
    pooled, own = answer.pooled[-1].per_match, answer.leagues[0].changes[0].per_match
    assert pooled.mean == pytest.approx(own.mean, abs=0.02)
    assert f"fell from 2020-01-01, by {-pooled.mean:.2f} goals a match" in findings(answer)[0]


def test_pooling_matches_a_direct_integration():
    value, sd = np.array([-0.3, -0.1, 0.05, -0.2]), np.array([0.1, 0.05, 0.12, 0.2])
    mean, spread = np.meshgrid(np.linspace(-1.5, 1.5, 900), np.linspace(0.0005, 1, 900))
    variance = sd**2 + spread[..., None] ** 2
    log_mass = -0.5 * ((value - mean[..., None]) ** 2 / variance + np.log(variance)).sum(2)
    weights = np.exp(log_mass - 0.5 * mean**2 - 0.5 * (spread / 0.1) ** 2)
    pooled = pool([Summary(v, s, 0, 0) for v, s in zip(value, sd, strict=True)])
    first = (value[0] * spread**2 + mean * sd[0] ** 2) / variance[..., 0]
    for draws, exact in ((pooled.mean, mean), (pooled.spread, spread), (pooled.values[:, 0], first)):
        assert draws.mean() == pytest.approx(np.average(exact, weights=weights), abs=0.002)
    rows = [
        Estimate("home_advantage", GOALS, v + s * normal_draws(4000), league=str(v))
        for v, s in zip(value, sd, strict=True)
    ]
    found = {row.quantity: row.effect for row in pooled_estimates(Estimates(rows), [row.league for row in rows])}
    assert found["home_advantage_new_league"].var() == pytest.approx(
        pooled.mean.var() + np.mean(pooled.spread**2), rel=0.03
    )


@pytest.mark.parametrize("quick", [True, pytest.param(False, marks=pytest.mark.stan)])
def test_small_data_gets_wide_intervals(ask, quick):
    table = results(rng(), n_teams=3, seasons=1).assign(home_goals=[1, 0, 2, 0, 0, 0], away_goals=[0, 1, 0, 0, 0, 0])
    change = ask(table, quick, splits=[SPLIT]).answer.leagues[0].changes[0].estimate
    assert change.lower < -1 and change.upper > 0.5


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ({"splits": ["2024-01-01"]}, "outside the data, whose matches run from 2018-08-19"),
        ({"splits": ["2019-06-20", "2019-07-20"]}, "'2019-06-20 to 2019-07-19' has no usable match"),
        ({"splits": ["12/03/2020"]}, "dates such as 2020-03-12"),
        ({"splits": ["restart"]}, "No restart date is known for Toy"),
        ({"outcome": "corners"}, "Choose `outcome` from: goals, tackles"),
        ({"outcome": "tackles"}, '`better="more"` or `better="fewer"`'),
        ({"covariates": ["atendance"]}, "Did you mean attendance"),
        ({"covariates": ["home"]}, "must be numbers"),
        ({"outcome": "tackles", "better": "more", "likelihood": "gamma"}, "50% are 0"),
        ({"leagues": ["Tyo"]}, "The data has: Toy"),
    ],
)
def test_a_question_that_cannot_be_answered_names_the_cause(ask, question, message):
    with pytest.raises(api.SoccerhaError, match=message):
        ask(results(rng(), n_teams=6).assign(home_tackles=0, away_tackles=4), **question)


def test_unlinked_teams_are_named(ask):
    first, second = results(rng(), n_teams=4), results(rng(), n_teams=4)
    second[["home", "away"]] += " B"
    assert "no chain of matches links Club 1 with Club 1 B" in ask(pd.concat([first, second])).answer.notes[0]


def test_out_replaces_an_earlier_estimate_and_nothing_else(ask, tmp_path):
    table = results(rng(), n_teams=6)
    ask(table, out=tmp_path / "mine", by="team")
    (tmp_path / "mine" / "teams.md").write_text("My notes")
    ask(table.assign(league="Other"), out=tmp_path / "mine")
    assert [path.name for path in (tmp_path / "mine").glob("team*")] == ["teams.md"]
    assert (tmp_path / "mine" / "other.nc").exists()
    with pytest.raises(api.SoccerhaError, match="holds other files"):
        ask(table, out=tmp_path)


@pytest.mark.slow
def test_the_command(soccerha, tmp_path):
    name = "<script>../$x$ =1"
    leagues = [results(rng(), 0.6, 0, league=name), as_league(results(rng(), 0.6, 0), "B")]
    pd.concat([*leagues, results(rng(), league="Old").iloc[:50]]).to_csv(tmp_path / "all.csv", index=False)
    result = soccerha("estimate", "all.csv", "--split", SPLIT, "--quick", "--json", "--out", "out", CMDSTAN="/none")
    assert result.returncode == 1 and "Error: Old: The period 'from 2020-01-01' has no usable match" in result.stderr
    assert "CMDSTAN" not in result.stderr
    answer = json.loads(result.stdout)
    league = answer["leagues"][0]
    assert (league["league"], [period["matches"] for period in league["periods"]]) == (name, [360, 120])
    before, after = (period["home_advantage"]["mean"] for period in league["periods"])
    assert league["changes"][0]["mean"] == pytest.approx(after - before) and league["changes"][0]["p_decline"] > 0.99
    assert answer["pooled"]["changes"][0]["upper"] < 0
    assert "<script>../" not in (tmp_path / "out/report.html").read_text()
    posterior = arviz.from_netcdf(tmp_path / "out/script-x-1.nc").posterior
    assert float(posterior["home_advantage"][..., 0].mean()) == pytest.approx(before)
    printed = soccerha("estimate", "all.csv", "--split", SPLIT, "--quick", "--league", "b").stdout
    fall = -answer["leagues"][1]["changes"][0]["per_match"]["mean"]
    assert f"B: home advantage in goals fell from 2020-01-01, by {fall:.2f} goals a match (95%" in printed


def test_a_margins_sentence_quotes_its_table(ask):
    (league,) = ask(results(rng(), likelihood="normal", n_teams=6), splits=[SPLIT]).answer.leagues
    assert league.changes[0].per_match == league.changes[0].estimate
    assert league.periods[0].worth.per_match == league.periods[0].home_advantage


def test_a_pooled_sentence_names_the_covariate_that_is_held(ask):
    table = results(rng(), n_teams=6)
    answer = ask(pd.concat([as_league(table, name) for name in "AB"]), covariates=["attendance"]).answer
    assert findings(answer)[1].endswith("with attendance held at the league's mean.")
