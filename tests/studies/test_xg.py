import json

import numpy as np
import pandas as pd
import pytest
from made_up_shots import TEAMS, TRUTH, made_up_shots

from soccer_ha import api
from soccer_ha.errors import SoccerhaError
from soccer_ha.studies.readers.shots.shot_table import Shots
from soccer_ha.studies.shot_model import fit_shot_model, with_features
from soccer_ha.studies.xg import later_points, team_totals
from soccer_ha.studies.xg.other_models import other_models
from soccer_ha.studies.xg.shown_match import Focus, focus_match
from soccer_ha.studies.xg.study import xg_study

FOCUS = Focus(season="2018-19", week=5, home="alder", away="Birch")


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    root = tmp_path_factory.mktemp("xg")
    made_up_shots().to_csv(root / "wood.csv", index=False)
    return root, xg_study(root / "wood.csv", focus=FOCUS, workspace=api.Workspace(root))


@pytest.fixture
def matches(own):
    return own[1].table("matches")


def test_own_files_are_published_apart_from_the_pinned_results(own):
    root, study = own
    assert not api.Workspace(root).study("xg").exists()
    assert list(pd.read_csv(study.folder / "coefficients.csv")) == ["term", "coef", "se"]
    details = json.loads((study.folder / "manifest.json").read_text())["details"]
    assert (study.folder / details["figure"]).is_file()
    assert "comparison.csv" not in details["files"]
    assert "<Co>" not in (study.folder / "report.html").read_text("utf-8")
    assert "'=Oak" in (study.folder / "ranking.csv").read_text("utf-8")


def test_the_answer_starts_with_the_match_that_was_asked_for(own):
    assert len(own[1].answer) == 3 and own[1].answer[0].startswith("Alder v Birch")


def test_current_results_are_reused_and_other_folders_are_safe(own):
    root, study = own
    again = xg_study(root / "wood.csv", focus=FOCUS, workspace=api.Workspace(root))
    assert (study.reused, again.reused, again.findings) == (False, True, study.findings)
    for out, message in ((api.Workspace(root).study("xg"), "kept for"), (root, "holds other files")):
        with pytest.raises(SoccerhaError, match=message):
            xg_study(root / "wood.csv", out=out, workspace=api.Workspace(root))


def test_the_match_table_holds_the_shots_sums_and_can_be_imported(own, matches):
    shots = own[1].table("match-shots")
    match = matches.query("season == '2018-2019' and home == 'Alder' and away == 'Birch'").iloc[0]
    assert match["home_xg"] == pytest.approx(shots.loc[shots["team"] == "Alder", "xg"].sum())
    # A logit with an intercept expects as many goals as were scored.
    assert (matches["home_xg"] + matches["away_xg"]).sum() == pytest.approx(
        (matches["home_goals"] + matches["away_goals"]).sum()
    )
    imported = api.import_matches(own[1].folder / "matches.csv").matches
    assert set(imported["home"]) == set(TEAMS)
    assert imported["away_xg"].sum() == pytest.approx(matches["away_xg"].sum())


def test_the_ranking_counts_each_teams_first_matches(own, matches):
    ranking = own[1].table("ranking")
    for row in ranking.itertuples():
        first = matches[(matches["home"] == row.team) | (matches["away"] == row.team)].head(5)
        margin = (first["home_goals"] - first["away_goals"]) * np.where(first["home"] == row.team, 1, -1)
        assert row.points == 3 * (margin > 0).sum() + (margin == 0).sum()
    assert ranking["points"].is_monotonic_decreasing
    assert ranking.sort_values("xg_rank").eval("xg_for - xg_against").is_monotonic_decreasing


def test_windows_cross_seasons_but_not_a_season_away(matches):
    later = matches[matches["season"] == "2018-2019"].assign(
        season="2020-2021", date=lambda rows: rows["date"] + pd.DateOffset(years=2)
    )
    without_elm = matches[(matches["season"] == "2018-2019") | ~matches[["home", "away"]].eq("Elm").any(axis=1)]
    rows = team_totals.team_matches(pd.concat([without_elm, later]))
    literal = [
        (team["xg_difference"].iloc[start - 10 : start].sum(), team["points"].iloc[start : start + 10].sum())
        for name, team in rows.groupby("team")
        for start in range(10, len(team) - 9)
        if name != "Elm"
    ]
    past, future, _ = later_points.history(rows).windows(10, 10)
    np.testing.assert_allclose(np.column_stack([past[2], future]), literal, atol=1e-9)
    assert set(team_totals.long_term_ratios(rows)["team"]) == set(TEAMS) - {"Elm"}


def test_the_surface_and_the_gaps_agree_with_the_regressions(own):
    r2 = own[1].table("ten-match").set_index("predictor")["r2"]
    cell = own[1].table("r2-surface").set_index(["previous", "following"]).loc[10, 10]
    np.testing.assert_allclose(cell[r2.index].astype(float), r2)
    for gap in own[1].table("r2-gaps").itertuples():
        assert gap.gap == pytest.approx(r2[gap.predictor] - r2[gap.against])


def test_repeating_a_teams_windows_does_not_narrow_the_interval():
    rng = np.random.default_rng(0)
    future, team = rng.normal(size=60), np.arange(60) // 2
    past = future + rng.normal(size=(3, 60))
    once = later_points.r2_gaps(past, future, team, seed=1)
    pd.testing.assert_frame_equal(once, later_points.r2_gaps(np.tile(past, 9), np.tile(future, 9), np.tile(team, 9), 1))
    assert ((once["lower"] < once["gap"]) & (once["gap"] < once["upper"])).all()


def test_short_runs_are_whole_and_within_a_season(matches):
    rows = team_totals.team_matches(matches)
    runs = team_totals.short_term_ratios(rows, 5).query("team == 'Fir'")
    assert runs["first_week"].tolist() == [1, 6, 1, 6]
    second = rows[rows["team"] == "Fir"].iloc[5:10]
    assert runs["defensive_ratio"].iloc[1] == pytest.approx(second["goals_against"].sum() / second["xg_against"].sum())


def test_the_findings_say_how_often_short_runs_leave_the_long_term_range(own):
    long_term, runs = (own[1].table(name)["offensive_ratio"] for name in ("long-term-ratios", "five-match-runs"))
    outside = (~runs.between(long_term.min(), long_term.max())).mean()
    assert any("scored from" in line and f"five matches, {outside:.0%} lie" in line for line in own[1].findings)


@pytest.mark.parametrize(
    ("focus", "message"),
    [
        (Focus(home="Aldr", away="Elm"), "Did you mean Alder"),
        (Focus(season="2030-31"), "Choose from: 2018-2019, 2019-2020"),
        (Focus(league="stone"), "The shots cover wood"),
        (Focus(home="Fir", away="Elm", date="2001-01-01"), "Choose --date from: 20"),
    ],
)
def test_an_unknown_focus_is_explained(matches, focus, message):
    with pytest.raises(SoccerhaError, match=message):
        focus_match(matches, focus)


def test_a_short_sample_says_what_it_cannot_give(tmp_path):
    shots = made_up_shots((2018,))
    shots[shots["date"] < "2018-11-01"].query("situation == 'open play'").to_csv(tmp_path / "few.csv", index=False)
    study = xg_study(tmp_path / "few.csv", keep_incomplete=True, workspace=api.Workspace(tmp_path))
    for lack in ("not checked on seasons", "points are not predicted", "No shot is a penalty"):
        assert any(lack in note for note in study.notes)
    assert not (study.folder / "ten-match.csv").exists()


def test_one_clubs_matches_give_no_league_table_and_no_interval(tmp_path):
    shots = made_up_shots(range(2016, 2020)).query("home == 'Elm' or away == 'Elm'")
    shots.to_csv(tmp_path / "elm.csv", index=False)
    study = xg_study(tmp_path / "elm.csv", workspace=api.Workspace(tmp_path))
    assert not [line for line in study.findings if "rank" in line or "interval" in line]
    assert any("too unequal numbers of matches" in note for note in study.notes)


def test_the_checks_of_the_footnotes_find_what_was_planted():
    shots = made_up_shots(range(2014, 2020))
    rng = np.random.default_rng(0)
    scored_header = (shots["body_part"] == "header") & (shots["result"] == "goal")
    other = (shots["body_part"] == "header") & (rng.random(len(shots)) < np.where(scored_header, 0.75, 0.5))
    shots = shots.assign(body_part=shots["body_part"].mask(other, "other"), lead=rng.integers(-2, 3, len(shots)))
    shots["match"] = shots.groupby("date").ngroup()
    matches = shots.groupby("match")[["season", "date", "home", "away", "home_goals", "away_goals"]].first()
    matches = matches.assign(league="wood", status="played", neutral=False, own_goals=0)
    shots = with_features(shots)
    table, notes = other_models(Shots(shots, matches), fit_shot_model(shots))
    terms = table.set_index("term")
    # Of the headers, the odds of a goal are 0.75 / 0.5 times as high among those that were relabelled.
    for term, truth in (("other_body_part", TRUTH["header"] + np.log(1.5)), ("lead", 0)):
        assert abs(terms.at[term, "coef"] - truth) < 3 * terms.at[term, "se"]
    assert terms.at["angle", "coef"] < 0 and not notes
