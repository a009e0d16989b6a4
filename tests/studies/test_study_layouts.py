"""Made-up files in other people's layouts. Each gives the right result, or a message that names the cause."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from soccer_ha import api
from soccer_ha.matches.row_filter import RowFilter
from soccer_ha.studies.goal_timing.sample import read_sample
from soccer_ha.studies.readers.shots.shot_files import read_shots

LAYOUTS = Path(__file__).parent / "layouts"


@pytest.fixture
def workspace(tmp_path):
    return api.Workspace(tmp_path)


def goal_sample(workspace, results, goals, options=api.ReadOptions(), rows=RowFilter()):
    return read_sample(LAYOUTS / results, [LAYOUTS / goals], options, rows, False, workspace)


def test_a_planted_effect_of_scoring_first_is_in_the_headline(workspace):
    files = LAYOUTS / "leader-slows-results.csv", LAYOUTS / "leader-slows-goals.csv"
    study = api.goal_timing_study(*files, workspace=workspace)
    findings, page = study.findings, (study.folder / "report.html").read_text("utf-8")
    assert study.answer == findings[:3]
    assert 'alt="Home teams score more slowly after scoring the first goal' in page.split("</section>")[0]
    assert study.summary[0].display.iloc[0, 1] == "−57 (−66 to −45)"
    assert "there is evidence that the first goal changes" in findings[0]
    assert "rather than conceded it, multiplies that rate by 0.43 (95% interval 0.34 to 0.55)" in findings[0]
    assert not any("changes direction" in line for line in findings)


def test_a_season_without_goal_rows_is_left_out_and_a_null_effect_is_not_announced(workspace):
    files = LAYOUTS / "results-four-seasons.csv", LAYOUTS / "goals-three-seasons.csv"
    study = api.goal_timing_study(*files, workspace=workspace)
    assert study.findings[0].startswith("In 168 matches, there is no clear evidence")
    assert len(study.table("records")) == 315
    assert "conceded" not in study.findings[0]
    assert 'alt="There is no clear evidence' in (study.folder / "report.html").read_text("utf-8").split("</section>")[0]
    assert len(study.warnings) == 1 and "56 of 2017-2018" in study.warnings[0]
    assert len(study.table("set_aside")) == 56


def test_seasons_can_be_chosen(workspace):
    rows = RowFilter(since="2018-07-01", until="2020-06-30")
    sample = goal_sample(workspace, "results-four-seasons.csv", "goals-three-seasons.csv", rows=rows)
    assert sample.matches["season"].value_counts().to_dict() == {"2018-2019": 56, "2019-2020": 56}
    assert not sample.remarks.warnings and not sample.remarks.set_aside


@pytest.mark.parametrize(
    "options",
    [
        api.ReadOptions(),
        api.ReadOptions({"goal_match": "match_name"}),
        api.ReadOptions(ignore_columns=["home_team", "away_team"]),
    ],
)
def test_flags_called_home_team_are_not_teams(workspace, options):
    plain = goal_sample(workspace, "results-three-seasons.csv", "goals-three-seasons.csv")
    flagged = goal_sample(workspace, "results-three-seasons.csv", "goals-with-flags.csv", options)
    pd.testing.assert_frame_equal(flagged.goals, plain.goals)


def test_without_odds_the_chances_come_from_earlier_matches_alone(workspace, tmp_path):
    results = pd.read_csv(LAYOUTS / "leader-slows-results.csv")
    plain = results.drop(columns=["home_odds", "draw_odds", "away_odds"])
    plain.to_csv(tmp_path / "plain.csv", index=False)
    study = api.goal_timing_study(tmp_path / "plain.csv", LAYOUTS / "leader-slows-goals.csv", workspace=workspace)
    assert "rather than conceded it, multiplies that rate by 0.4" in study.findings[0]
    assert "soccerha's own model, fitted on earlier matches" in study.answer[2]
    ours = study.table("records").query("goal == 1").astype({"date": "str"}).merge(results, on=["date", "home", "away"])
    assert len(ours) + len(study.table("set_aside")) == len(results) < 1.25 * len(ours)

    last = plain["date"] == plain["date"].max()
    plain[~last].to_csv(tmp_path / "shorter.csv", index=False)
    shorter = goal_sample(workspace, tmp_path / "shorter.csv", "leader-slows-goals.csv").matches
    np.testing.assert_allclose(shorter["prob_win"], ours["prob_win"].head(len(shorter)))


def test_files_named_by_match_are_one_league(workspace):
    study = api.xg_study(LAYOUTS / "per-match-json", workspace=workspace)
    assert study.warnings and str(LAYOUTS) not in (study.folder / "report.html").read_text("utf-8")
    matches = study.table("matches")
    assert matches.groupby(["league", "season"]).size().to_dict() == {("per-match-json", "2021-2022"): 24}


def test_a_season_in_progress_has_its_whole_name(workspace):
    study = api.xg_study(LAYOUTS / "autumn_shots_21-22.csv", focus=api.Focus(season="2021-22"), workspace=workspace)
    assert "2021-2022, week 7" in study.summary[0].caption


def test_a_stale_score_costs_one_match(workspace):
    study = api.xg_study(LAYOUTS / "stale-score.csv", workspace=workspace)
    assert len(study.table("matches")) == 55
    assert study.table("set_aside").to_numpy().tolist() == [
        ["Alder v Hazel on 2021-08-14 (stale-score.csv, line 2)", "its goal rows make 2-2, but the score is 0-2"]
    ]


def test_soccerdatas_words_are_read_and_one_match_is_too_few(workspace):
    with pytest.raises(api.SoccerhaError, match="needs 20 goals and 20 misses, and there are 4 and 20"):
        api.xg_study(LAYOUTS / "soccerdata-words.csv", workspace=workspace)


@pytest.mark.stan
def test_whole_seasons_of_no_attendance_are_unknown(workspace):
    rows = pd.read_csv(LAYOUTS / "zero-crowd-seasons.csv")
    study = api.factors_study(LAYOUTS / "zero-crowd-seasons.csv", workers=1, workspace=workspace)
    slopes = study.table("slopes")
    assert slopes["factor"].tolist() == ["RBIAS", "ATT"]
    assert set(slopes["games"]) == {(rows["Attendance"] > 0).sum()} != {len(rows)}


def test_soccerdatas_blank_body_parts_are_said_to_count_as_headers(tmp_path):
    rows = pd.read_csv(LAYOUTS / "soccerdata-words.csv").rename(columns={"X": "location_x", "shotType": "body_part"})
    rows = rows.assign(game="Alder-Hazel", shot_id=rows.index, body_part=[None] * 3 + ["Left Foot"] * (len(rows) - 3))
    rows.to_csv(tmp_path / "shots.csv", index=False)
    shots = read_shots([tmp_path / "shots.csv"], ())
    assert any("All blanks (3) count as headers" in warning for warning in shots.warnings)
