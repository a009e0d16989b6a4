"""Reading goals beside their results."""

import pytest

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.row_filter import RowFilter
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.store.workspace import Workspace
from soccer_ha.studies.goal_timing.sample import read_sample
from soccer_ha.studies.goal_timing.waits import goal_records

RESULTS = """Date,Home,Away,Score,home_odds,draw_odds,away_odds
2023-08-12,Ashford,Brigg,2-1,2,4,4
2023-08-19,Brigg,Colne,0-0,3,3,2
2023-08-26,Colne,Ashford,0-1,4,3,2
"""
GOALS = """date,home,away,minute,team
2023-08-12,Ashford,Brigg,45+3,Ashford
2023-08-12,Ashford,Brigg,45+1,Brigg
2023-08-12,Ashford,Brigg,70,home
2023-08-26,Colne,Ashford,90+2,away
"""


def read(folder, results=RESULTS, goals=GOALS, options=ReadOptions(), skip_faulty=False, rows=RowFilter()):
    (folder / "results.csv").write_text(results, "utf-8")
    (folder / "goals.csv").write_text(goals, "utf-8")
    return read_sample([folder / "results.csv"], [folder / "goals.csv"], options, rows, skip_faulty, Workspace(folder))


def waits(sample):
    return goal_records(sample.matches, sample.goals)[["start", "stop", "event"]].to_numpy().tolist()


def test_records_are_censored_truncated_and_moved_out_of_a_shared_minute(tmp_path):
    sample = read(tmp_path)
    assert waits(sample) == [[0, 45, False], [45, 46, True], [0, 90, False], [0, 90, False]]
    assert sample.matches["prob_win"].to_list() == pytest.approx([1 / 2, 2 / 7, 3 / 13])


def test_goal_files_may_be_laid_out_otherwise(tmp_path):
    goals = """Our goals

Day;Game;When;Side
13.08.2023;ASHFORD v Brigg Town;45+3';H
13.08.2023;ASHFORD v Brigg Town;45+1';Brigg Town
Day;Game;When;Side
13.08.2023;ASHFORD v Brigg Town;70';H
26.08.2023;COLNE VS. ASHFORD 0:1;92;A
01.01.2020;Colne v Brigg;5;A
"""
    options = ReadOptions({"goal_date": "Day", "goal_minute": "When"}, renames={"Brigg Town": "Brigg"})
    sample = read(tmp_path, goals=goals, options=options)
    assert [item.reason for item in sample.remarks.set_aside] == ["goals outside the results' seasons"]
    assert waits(sample) == waits(read(tmp_path))


@pytest.mark.parametrize(
    ("old", "new", "place", "reason"),
    [
        ("70,home", "70,away", "goals.csv, line 3", "goals make 1-2, but the score is 2-1"),
        ("0-0", "1-0", "results.csv, line 3", "goals make 0-0, but the score is 1-0"),
        ("3,3,2", "3,,2", "results.csv, line 3", "odds are missing"),
        ("4,3,2", "3/1,3,2", "results.csv, line 4", "not decimal odds"),
        ("4,3,2", "25,33,50", "results.csv, line 4", "inverses add up to about 1"),
        ("4,3,2", "4,3,210", "results.csv, line 4", "inverses add up to about 1"),
        ("70,home", "61+1,home", "goals.csv, line 4", "ends no half"),
        ("70,home", "late,home", "goals.csv, line 4", "is not a minute"),
        ("70,home", ",home", "goals.csv, line 4", "gives no minute"),
        ("70,home", "70,Colne", "goals.csv, line 4", "the scoring team 'Colne' is neither"),
        ("Ashford,Brigg,70", "Ashfield,Brigg,70", "goals.csv, line 4", "no team 'Ashfield'"),
        ("26,Colne,Ashford,90", "22,Colne,Ashford,90", "goals.csv, line 5", "the results have no Colne v Ashford"),
    ],
)
def test_a_faulty_match_is_set_aside_with_its_place_and_cause(tmp_path, old, new, place, reason):
    sample = read(tmp_path, RESULTS.replace(old, new), GOALS.replace(old, new))
    assert 1 <= len(sample.matches) < 3
    assert any(place in item.where and reason in item.reason for item in sample.remarks.set_aside)


def test_a_missing_column_is_named_with_its_option(tmp_path):
    with pytest.raises(SoccerhaError, match=r"goals.csv has no column for minute.* --column goal_minute=HEADER"):
        read(tmp_path, goals=GOALS.replace("minute", "when"))


@pytest.mark.parametrize(
    ("minute", "wait"),
    [("0", [0, 1, False]), ("69' (penalty.)", [0, 69, False]), ("12 og", [0, 12, False]), ("94", [0, 90, False])],
)
def test_other_ways_to_write_a_minute(tmp_path, minute, wait):
    assert waits(read(tmp_path, goals=GOALS.replace("90+2", minute)))[3] == wait


@pytest.mark.parametrize("score", ["0-1", "0-0"], ids=["after extra time", "at full time"])
def test_a_goal_in_extra_time_is_not_one_in_minute_90(tmp_path, score):
    sample = read(tmp_path, RESULTS.replace("0-1", score), GOALS.replace("90+2", "120'+1'"))
    assert len(sample.matches) == 3 and sample.goals["minute"].tolist() == [45, 45, 70]
    assert "The study ends at full time, so it leaves out 1 goal in extra time." in sample.remarks.notes


def test_at_a_neutral_ground_the_order_of_the_names_does_not_matter(tmp_path):
    results = RESULTS.replace("\n", ",yes\n").replace("away_odds,yes", "away_odds,neutral")
    turned = results.replace("Colne,Ashford,0-1,4,3,2", "Ashford,Colne,1-0,2,3,4")
    for text in (results, turned):
        sample = read(tmp_path, text)
        assert waits(sample)[-1] == [0, 90, True]
        assert sample.matches["prob_win"].iloc[-1] == pytest.approx(6 / 13)


def test_a_running_score_orders_and_checks_the_goals(tmp_path):
    rows = zip(
        GOALS.replace("45+3", "45").replace("45+1", "45").split(), ["GH,GA", "1,1", "0,1", "2,1", "0,1"], strict=True
    )
    goals = "".join(f"{row},{score}\n" for row, score in rows)
    assert waits(read(tmp_path, goals=goals))[:2] == [[0, 45, False], [45, 46, True]]
    faulty = read(tmp_path, goals=goals.replace("Brigg,0,1", "Brigg,1,0")).remarks.set_aside[0]
    assert "line 3" in faulty.where and "running score" in faulty.reason


def test_weeks_that_the_goal_files_do_not_reach_lose_their_goalless_matches_too(tmp_path):
    sample = read(tmp_path, goals=GOALS.rsplit("2023", 1)[0])
    assert sample.matches["home"].to_list() == ["Ashford"]
    assert "goalless or not: 2 of" in sample.remarks.warnings[-1]


def test_losing_matches_with_goals_is_said_to_favour_goalless_ones(tmp_path):
    sample = read(tmp_path, goals=GOALS.replace("70,home", "70,away"))
    assert "goalless ones from 33.3% to 50.0%" in sample.remarks.warnings[-1]


def test_many_faulty_matches_are_refused_unless_skipped(tmp_path):
    results = RESULTS + "".join(f"2023-08-{day},Derry{day},Ely{day},1-0,2,4,4\n" for day in range(20, 24))
    with pytest.raises(SoccerhaError, match=r"4 of 7 matches are faulty.*line 5.* make 0-0.*--skip-faulty"):
        read(tmp_path, results)
    assert len(read(tmp_path, results, skip_faulty=True).matches) == 3
    assert len(read(tmp_path, results, rows=RowFilter(until="2023-08-19")).matches) == 2


def test_minutes_that_restart_at_half_time_are_noticed(tmp_path):
    goals = GOALS.splitlines()[0] + "".join(f"\n2023-08-12,Ashford,Brigg,{minute},home" for minute in range(1, 46))
    sample = read(tmp_path, RESULTS.replace("2-1", "45-0").replace("0-1", "0-0"), goals)
    assert "No goal comes after minute 45" in sample.remarks.warnings[-1]
