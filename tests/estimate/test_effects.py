"""What is reported is what the fit predicts."""

import numpy as np
import pandas as pd
import pytest
from made_up import SPLIT, results

from soccer_ha import api
from soccer_ha.estimate.average_match import SIDE_COLUMNS
from soccer_ha.estimate.report.checks import misfits
from soccer_ha.estimate.report.phrases import describe_change
from soccer_ha.estimate.report.topics import estimate_tables, findings
from soccer_ha.matches.outcomes import GOALS, YELLOW_CARDS
from soccer_ha.summaries import Summary


def rng():
    return np.random.default_rng(0)


def test_each_periods_effect_and_worth_are_predictions_on_its_matches():
    table = results(rng(), seasons=6, n_teams=12, home_bonus=lambda t: 0.12 * (2019 - t["season"]))
    # The covariate, and both sides' goals with it, are higher in the later period.
    late = table["date"] >= "2018-01-01"
    table["buzz"] = rng().normal(10 + 2 * late, 1)
    table[["home_goals", "away_goals"]] += rng().poisson(np.exp(table["buzz"] - 12).to_numpy()[:, None], (792, 2))
    result = api.estimate(table, splits=["2018-01-01"], by="season", covariates=["buzz"])
    fit, league = result.fits["Toy"], result.answer.leagues[0]
    for period in league.periods:
        rows = fit.design.rows.query("period == @period.period").drop(columns="covariate_1")
        swapped = rows.rename(columns={old: new for pair in SIDE_COLUMNS for old, new in (pair, pair[::-1])})
        home, away = np.mean(fit.means(pd.concat([rows, swapped])), (1, 2))
        assert period.home_advantage.mean == pytest.approx(np.log(home / away), abs=0.015)
        assert period.worth.per_match.mean == pytest.approx(home - away, abs=0.03)
        assert period.worth.away_count.mean == pytest.approx(away, rel=0.01)
    assert league.periods[0].home_advantage.mean > league.periods[1].home_advantage.mean + 0.2


def test_a_one_season_shock_is_not_smoothed_away():
    table = results(rng(), 0.5, 0.5, seasons=6, n_teams=20, home_bonus=lambda t: -0.5 * (t["season"] == 2016))
    seasons = api.estimate(table, by="season").answer.leagues[0].seasons
    own = table.loc[table["season"] == 2016, ["home_goals", "away_goals"]].sum()
    assert seasons["2016-2017"].mean == pytest.approx(np.log(own.iloc[0] / own.iloc[1]), abs=0.01)


def test_the_effect_is_on_the_whole_rate_whatever_the_likelihood():
    table = results(rng(), 0.6, 0.6, likelihood="bivariate-poisson")
    whole = np.log(table["home_goals"].sum() / table["away_goals"].sum())
    for likelihood in (None, "bivariate-poisson"):
        period = api.estimate(table, likelihood=likelihood, quick=True).answer.leagues[0].periods[0]
        assert period.home_advantage.mean == pytest.approx(whole, abs=0.02)


def test_a_leagues_answer_does_not_depend_on_the_others():
    table = results(rng(), likelihood="gamma", n_teams=8).assign(home_xg=lambda t: t["home_xg"].mask(t.index < 9, 0))
    other = results(rng(), 0, likelihood="gamma", n_teams=6, league="Other")
    other.loc[0, "home_xg"] = 0.0001
    alone, together = (api.estimate(data, outcome="xg").answer for data in (table, pd.concat([other, table])))
    assert together.leagues[1] == alone.leagues[0]


def test_slopes_are_numbers_in_one_unit():
    table = results(rng(), n_teams=6)
    other = results(rng(), 0, league="Small", n_teams=8).assign(attendance=lambda t: t["attendance"] // 100)
    slopes = api.estimate(pd.concat([table, other]), covariates="attendance").table("covariates")
    assert slopes["per"].nunique() == 1 and slopes["per"].dtype == slopes["its_mean"].dtype == float


def test_no_pooled_contrast_is_dropped_where_leagues_have_different_periods():
    leagues = []
    for number, periods in enumerate(["ABC", "ABC", "BCD", "BCD", "AC"]):
        table = results(np.random.default_rng(number), n_teams=6, league=f"L{number}")
        leagues.append(table.assign(phase=np.array(list(periods))[np.arange(60) * len(periods) // 60]))
    answer = api.estimate(pd.concat(leagues), period_column="phase").answer
    pooled = answer.as_json()["pooled"]
    listed = {(change["from"], change["to"]) for change in (*pooled["changes"], pooled["first_to_last"])}
    assert listed == {(value.earlier, value.period) for value in answer.pooled if value.earlier} >= {("B", "D")}
    assert (pooled["first_to_last"]["from"], pooled["first_to_last"]["to"]) == ("A", "C")


def test_two_leagues_that_agree_are_more_precise_than_one_and_sentences_quote_the_tables():
    leagues = [results(np.random.default_rng(n), 0.5, 0.1, league=name) for n, name in enumerate("AB")]
    answer = api.estimate(pd.concat(leagues), splits=[SPLIT]).answer
    assert answer.pooled[-1].mean.sd < 0.75 * min(league.changes[0].estimate.sd for league in answer.leagues)
    tables, (pooled, first, _) = estimate_tables(answer), findings(answer)
    assert pooled.startswith("On average in these 2 leagues")
    assert f"by {tables['pooled'].display['Per match'].iloc[-1][1:5]} goals" in pooled
    assert f"by {tables['changes'].display['Per match'][0][1:5]} goals" in first


@pytest.mark.parametrize(
    ("outcome", "p_decline", "words"),
    [
        (GOALS, 0.94, "showed no clear change now: 0.20 x (95% interval 0.00 to 0.40)."),
        (GOALS, 0.04, "probably rose now, by 0.20 x (95% interval 0.00 to 0.40); the probability of a rise is 96%."),
        (YELLOW_CARDS, 0.98, "fell now, by 0.20 x (95% interval 0.00 to 0.40); the probability of a decline is 98%."),
    ],
)
def test_a_direction_is_named_from_95_percent_with_its_own_probability(outcome, p_decline, words):
    gain = Summary(0.2, 0.1, 0, 0.4).times(1 if outcome.more_is_better else -1)
    sentence = describe_change(gain, p_decline, outcome, "x", "now")
    assert sentence == f"home advantage in {outcome.label} {words}"


def test_a_misfit_is_raised_only_where_the_intervals_are_wrong():
    table = results(rng(), likelihood="negative-binomial")
    assert not misfits(api.estimate(table).answer)
    assert not misfits(api.estimate(results(rng(), likelihood="dixon-coles"), likelihood="poisson").answer)
    (warning,) = misfits(api.estimate(table, likelihood="poisson").answer)
    assert "too narrow. Leave out --likelihood" in warning


def test_periods_with_like_names_keep_their_own_columns():
    table = results(rng(), n_teams=8).assign(phase=lambda t: np.where(t["date"] < SPLIT, -1, 1))
    result = api.estimate(table, period_column="phase")
    before, after = (period.worth.per_match.mean for period in result.answer.leagues[0].periods)
    assert result.table("overview").loc[0, ["worth_minus_1_mean", "worth_1_mean"]].tolist() == [before, after]


def test_periods_called_pre_and_post_are_not_a_restart():
    result = api.estimate(results(rng(), n_teams=6), splits="2019-07-01", period_names=["pre", "post"])
    assert "between “pre” and “post”" in repr(result) and "restart" not in repr(result)


def test_period_names_are_not_silently_ignored():
    with pytest.raises(api.SoccerhaError, match="are named by its values"):
        api.estimate(results(rng(), n_teams=6), period_column="season", period_names=["one", "two"])
