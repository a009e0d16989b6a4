"""Reading files of shots."""

import pandas as pd
import pytest
from made_up_shots import made_up_shots

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.leagues import paper_leagues
from soccer_ha.matches.row_filter import RowFilter
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.studies.readers.shots.oddities import oddities
from soccer_ha.studies.readers.shots.shot_files import NO_SCORES, read_shots
from soccer_ha.studies.shot_model import match_table

SMALL = """\
date,home,away,home_goals,away_goals,side,x,y,result,situation,body_part
2021-08-14,Alder,Birch,2,0,home,0.9,0.5,goal,open play,foot
2021-08-14,Alder,Birch,2,0,home,0.8,0.4,saved,free kick,foot
2021-08-14,Alder,Birch,2,0,away,0.02,0.5,own goal,corner,head
2021-08-21,Birch,Alder,0,0,away,0.95,0.6,missed,corner,head
"""


def read(tmp_path, *texts, keep_incomplete=False, **options):
    paths = [tmp_path / f"wood-{2021 + index}.csv" for index in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text, "utf-8")
    return read_shots(paths, paper_leagues(), ReadOptions(**options), keep_incomplete)


def test_own_goals_count_in_the_score_but_are_not_shots(tmp_path):
    sample = read(tmp_path, SMALL)
    table = match_table(sample.matches, sample.shots.assign(xg=[0.5, 0.25, 0.1]))
    columns = ["league", "season", "home_goals", "home_shots", "away_shots", "home_xg", "away_xg"]
    assert table[columns].to_numpy().tolist() == [
        ["wood", "2021-2022", 2, 2, 0, 0.75, 0],
        ["wood", "2021-2022", 0, 0, 1, 0, 0.1],
    ]
    assert oddities(sample)[0].startswith("2 matches in which a side has no shot")


def test_spreadsheet_habits_are_read_alike(tmp_path):
    text = SMALL.replace(",", ";").replace("0.", "0,").replace("side", "Who").replace("Alder;0", " ALDER ;0")
    text = "\ufeffMy shots\n\n" + text.replace("2021-08-14", "14/08/2021").replace("2021-08-21", "21/08/2021")
    plain, odd = read(tmp_path, SMALL), read(tmp_path, text, columns={"side": "who"})
    pd.testing.assert_frame_equal(plain.shots, odd.shots)
    pd.testing.assert_frame_equal(plain.matches, odd.matches)


@pytest.mark.parametrize(
    ("old", "new", "line", "reason"),
    [
        ("0.8,0.4", "80,0.4", 3, "'80' under 'x' is off the pitch"),
        ("0.8,0.4", "0.8,-0.4", 3, "'-0.4' under 'y' is off the pitch"),
        ("0.8,0.4", "0.8,", 3, "'y' is empty"),
        ("saved", "parried", 3, "'parried' under 'result' is not one of"),
        ("saved", "goal", 2, "its goal rows make 3-0, but the score is 2-0"),
        ("own goal", "missed", 2, "its goal rows make 1-0, but the score is 2-0"),
        ("2,0,home,0.8", "3,0,home,0.8", 3, "its rows give different scores"),
        ("2,0,home,0.9", "2,,home,0.9", 2, "'away_goals' is empty"),
        ("Birch,2,0,home,0.8", "Brich,2,0,home,0.8", 2, "Alder also plays in Alder v Brich on 2021-08-14"),
        ("Alder,Birch", "Alder,Alder", 2, "a team plays itself"),
        ("0,home,0.8", "0,Cedar,0.8", 3, "the side 'Cedar' is neither 'Alder' nor 'Birch'"),
    ],
)
def test_a_faulty_match_is_set_aside_with_its_place(tmp_path, old, new, line, reason):
    sample = read(tmp_path, SMALL.replace(old, new))
    assert (sample.matches["home"].tolist(), len(sample.shots)) == (["Birch"], 1)
    assert f"wood-2021.csv, line {line}" in sample.set_aside[0].where
    assert sample.set_aside[0].reason.startswith(reason)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("free kick,foot", "free kick,foot,1", "line 3: there are more cells than headers"),
        ("2021-08-21", "", "line 5: this row has no date"),
        ("situation,body_part", "kind,limb", "has no column for situation, body_part"),
        ("x,y,result", "location,id,shot_outcome", "is a table of StatsBomb's events"),
    ],
)
def test_a_file_that_cannot_be_understood_is_refused(tmp_path, old, new, message):
    with pytest.raises(SoccerhaError, match=f"wood-2021.csv,? {message}"):
        read(tmp_path, SMALL.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("0,away,", "0,ALDER,"),
        ("0.02,0.5,own goal,corner,head", ",,own goal,,"),
        ("2021-08-21", f"{SMALL.splitlines()[0]}\n2021-08-21"),
    ],
    ids=["a team for its side", "an own goal without details", "files pasted together"],
)
def test_other_ways_to_write_the_same_shots(tmp_path, old, new):
    head, tail = SMALL.rsplit(old, 1)
    pd.testing.assert_frame_equal(read(tmp_path, head + new + tail).shots, read(tmp_path, SMALL).shots)


def test_a_league_in_two_letter_cases_and_a_season_with_a_decimal_comma(tmp_path):
    extra = ["league,season", *['Wood,"2021,0"'] * 3, "WOOD,2021"]
    sample = read(tmp_path, "\n".join(map(",".join, zip(SMALL.splitlines(), extra, strict=True))))
    assert (len(sample.leagues), sample.seasons) == (1, ["2021"])


def test_leagues_that_share_teams_within_a_month_are_reported(tmp_path):
    extra = ["league", *["first"] * 3, "second"]
    apart = read(tmp_path, "\n".join(map(",".join, zip(SMALL.splitlines(), extra, strict=True))))
    assert "'first' and 'second' within a month" in oddities(apart)[-1]


def test_a_repeated_row_is_reported(tmp_path):
    sample = read(tmp_path, SMALL + SMALL.splitlines()[-1])
    assert oddities(sample)[-1].endswith("too high (kept): Birch v Alder on 2021-08-21.")


def test_wrong_axes_cost_one_match_and_are_refused_in_many(tmp_path):
    shots = made_up_shots((2018,))
    turned = shots["x"].mask(shots["date"] == shots["date"].max(), 1 - shots["x"])
    sample = read(tmp_path, shots.assign(x=turned).to_csv(index=False))
    assert len(sample.matches) == 55 and "shots from its own half" in sample.set_aside[0].reason
    with pytest.raises(SoccerhaError, match=r"of 56 matches are faulty.*csv, line \d+.* own half. Make x run"):
        read(tmp_path, shots.assign(x=shots["y"], y=shots["x"]).to_csv(index=False))


def test_a_match_in_two_files_counts_once(tmp_path):
    twice = read(tmp_path, SMALL, SMALL)
    pd.testing.assert_frame_equal(twice.shots, read(tmp_path, SMALL).shots)
    assert len(twice.set_aside) == 2 and "wood-2022.csv" in twice.set_aside[0].where


def test_an_incomplete_match_is_kept_on_request_and_named(tmp_path):
    sample = read(tmp_path, SMALL.replace("own goal", "missed"), keep_incomplete=True)
    assert sample.matches["missing_goals"].tolist() == [1, 0]
    assert "Alder v Birch on 2021-08-14" in oddities(sample)[0]


def test_a_name_that_changes_between_files_is_reported_and_can_be_joined(tmp_path):
    texts = SMALL, SMALL.replace("2021", "2022").replace("Birch", "Birch City")
    apart = read(tmp_path, *texts, season_start="07-01")
    assert "In 2022-2023, 'Birch City' may be 'Birch'" in oddities(apart)[-1]
    assert set(read(tmp_path, *texts, renames={"birch city": "Birch"}).matches["home"]) == {"Alder", "Birch"}


def test_soccerdatas_layout_with_its_blank_headers_and_penalties(tmp_path):
    text = """\
league,season,game,team,player,date,shot_id,xg,location_x,location_y,minute,body_part,situation,result
ENG-Premier League,2122,2021-08-14 Saint-Ives-Ash-Vale,Saint-Ives,A,2021-08-14 15:00:00,1,0.7,0.885,0.5,9,Left Foot,,Goal
ENG-Premier League,2122,2021-08-14 Saint-Ives-Ash-Vale,Ash-Vale,B,2021-08-14 15:00:00,2,0.1,0.9,0.4,50,,From Corner,Missed Shot
ENG-Premier League,2122,2021-08-14 Saint-Ives-Ash-Vale,Ash-Vale,C,2021-08-14 15:00:00,3,0,0.1,0.5,70,,Open Play,Own Goal
"""  # noqa: E501
    sample = read(tmp_path, text)
    assert sample.matches[["league", "season", "home", "away", "home_goals", "away_goals"]].to_numpy().tolist() == [
        ["English Premier League", "2021-2022", "Saint-Ives", "Ash-Vale", 2, 0]
    ]
    assert sample.shots[["side", "situation", "body_part"]].to_numpy().tolist() == [
        ["home", "penalty", "foot"],
        ["away", "open play", "header"],
    ]
    assert NO_SCORES in sample.warnings


def test_the_lead_counts_own_goals_and_only_earlier_minutes(tmp_path):
    minutes = ["minute", "30'", "45+2", "10", ""]
    sample = read(tmp_path, "\n".join(map(",".join, zip(SMALL.splitlines(), minutes, strict=True))))
    assert sample.shots["lead"].fillna(-9).tolist() == [1, 2, -9]


def test_understats_name_for_the_russian_league(tmp_path):
    (path := tmp_path / "shots_rfpl_21-22.csv").write_text(SMALL)
    assert read_shots([path], paper_leagues()).leagues == ["Russian Premier Liga"]


def test_rows_are_chosen_by_date_and_by_any_column_of_the_match(tmp_path):
    shots = made_up_shots((2018,))
    shots.assign(surface=shots["home"].eq("Elm").map({True: "turf", False: "grass"})).to_csv(tmp_path / "a.csv")
    chosen = RowFilter(since="2018-10-01", where={"surface": "turf"})
    sample = read_shots([tmp_path / "a.csv"], paper_leagues(), choose=chosen.apply)
    assert len(sample.shots) == len(shots.query("home == 'Elm' and date >= '2018-10-01'")) > 0
