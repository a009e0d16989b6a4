"""Who wins: the paired-comparison model, when it is the default, and units."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from made_up import results
from statsmodels.miscmodels.ordinal_model import OrderedModel

from soccer_ha import api


def won_and_lost(draw_band=0.0, seasons=1, repeats=12, seed=1):
    """Scores of 1 and 0, from the ordered logit, in many round-robins of each season."""
    rng = np.random.default_rng(seed)
    table = pd.concat([results(rng, n_teams=10, seasons=seasons)] * repeats, ignore_index=True)
    table["date"] = table["date"].min() + pd.to_timedelta(table.index, "D")
    home, away = (table[side].str.removeprefix("Club ").astype(int) for side in ("home", "away"))
    lead = 0.4 + 0.15 * (home - away) + rng.logistic(size=len(table))
    return table.assign(home_goals=1 * (lead > draw_band), away_goals=1 * (lead < -draw_band))


def strength_columns(table):
    return (1.0 * pd.get_dummies(table["home"]) - pd.get_dummies(table["away"])).iloc[:, 1:]


def test_without_draws_it_agrees_with_a_logistic_regression():
    table = won_and_lost()
    (league,) = api.estimate(table).answer.leagues
    plain = sm.Logit(table["home_goals"], sm.add_constant(strength_columns(table))).fit(disp=0)
    effect = league.periods[0].home_advantage
    assert league.likelihood == "bradley-terry"
    assert effect.mean == pytest.approx(plain.params["const"], abs=0.15 * effect.sd)
    assert effect.sd == pytest.approx(plain.bse["const"], rel=0.05)


def test_with_draws_it_agrees_with_an_ordered_logit():
    table = won_and_lost(0.6)
    (league,) = api.estimate(table, outcome="wins").answer.leagues
    model = OrderedModel(table["home_goals"] - table["away_goals"], strength_columns(table), distr="logit")
    lower, upper = model.transform_threshold_params(model.fit(method="bfgs", disp=0).params)[1:3]
    effect = league.periods[0].home_advantage
    assert effect.mean == pytest.approx(-(lower + upper) / 2, abs=0.15 * effect.sd)
    assert league.parameters["draw_band"].mean == pytest.approx((upper - lower) / 2, abs=0.015)


@pytest.mark.stan
@pytest.mark.parametrize("draw_band", [0, 0.6])
def test_the_engines_agree(draw_band):
    table = won_and_lost(draw_band, repeats=4)
    quick, sampled = (
        api.estimate(table, outcome="wins", **{engine: True}).answer.leagues[0].periods[0].home_advantage
        for engine in ("quick", "stan")
    )
    assert quick.mean == pytest.approx(sampled.mean, abs=0.1 * sampled.sd)
    assert quick.sd == pytest.approx(sampled.sd, rel=0.08)


def test_the_answer_is_in_points_of_win_chance():
    table = won_and_lost()
    result = api.estimate(table)
    (row,) = result.tidy().query("quantity == 'home_advantage'").to_dict("records")
    assert "percentage points" in row["unit"]
    assert 0 < 50 + row["mean"] - 100 * table["home_goals"].mean() < 2  # unequal teams bring the plain share nearer 50
    assert any("only the winner" in note for note in result.notes)


@pytest.mark.parametrize(
    "written",
    [
        lambda table, won: {"toss_winner": table["home"], "Winner": table["home"].where(won, table["away"])},
        lambda table, won: {"FTR": np.where(won, "H", "A")},
        lambda table, won: {"home_win": ~won, "result": np.where(won, "home", "away")},
    ],
)
def test_a_column_of_winners_is_as_good_as_their_scores(written):
    table = won_and_lost(repeats=1)
    winners = table.assign(**written(table, table["home_goals"] == 1)).drop(columns=["home_goals", "away_goals"])
    assert api.estimate(winners).findings == api.estimate(table).findings


def test_blank_winners_might_be_draws():
    table = won_and_lost(0.6, repeats=1)
    winner = table["home"].where(table.pop("home_goals") == 1, table["away"].where(table.pop("away_goals") == 1))
    with pytest.raises(api.SoccerhaError, match="Write “draw”"):
        api.estimate(table.assign(winner=winner))
    assert api.estimate(table.assign(winner=winner.fillna("Draw"))).answer.leagues[0].periods[0].record.draws > 10


def test_a_league_that_never_ends_level_gets_no_draws():
    table = results(np.random.default_rng(1), seasons=3)
    is_level, host_scores = table["home_goals"] == table["away_goals"], table.index % 2 == 0
    table["home_goals"] += is_level & host_scores  # in overtime
    table["away_goals"] += is_level & ~host_scores
    period = api.estimate(table, outcome="goals").answer.leagues[0].periods[0]
    assert period.worth.home_win.mean == pytest.approx((table["home_goals"] > table["away_goals"]).mean(), abs=0.03)


def test_scores_on_two_scales_are_answered_on_wins():
    rng = np.random.default_rng(1)
    table = pd.concat([results(rng), results(rng, likelihood="normal", league="Hoops")], ignore_index=True)
    assert api.estimate(table).answer.outcome.name == "wins"
    with pytest.raises(api.SoccerhaError, match='outcome="wins"'):
        api.estimate(table, outcome="goals")


def test_a_unit_is_never_guessed():
    table = results(np.random.default_rng(1), likelihood="normal")
    table = table.assign(home_score=table.pop("home_points") // 3, away_score=table.pop("away_points") // 3)
    table = table.assign(away_score=np.random.default_rng(2).poisson(26, len(table)))
    assert api.estimate(table, unit="goals").answer.outcome.unit == "goals a match"
    table[["home_score", "away_score"]] //= 4
    assert api.estimate(table).answer.outcome.unit == "scoring units a match"


@pytest.mark.reproduction
def test_four_real_sports(shared):
    table = api.import_matches(shared / "samples" / "traps" / "four_sports.parquet").matches
    together = api.estimate(table).answer
    assert together.outcome.name == "wins" and len(together.leagues) == 4
    for league in together.leagues:
        record = league.periods[0].record
        alone = api.estimate(table, leagues=league.league).answer.leagues[0]
        for period in (league.periods[0], alone.periods[0]):
            assert -0.01 < period.worth.home_win.mean - record.home_wins / record.matches < 0.03
