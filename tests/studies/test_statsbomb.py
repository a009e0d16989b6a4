"""Made-up matches in the layout of StatsBomb's open data."""

import json

import pytest

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.leagues import paper_leagues
from soccer_ha.studies.readers.event_lists import input_files
from soccer_ha.studies.readers.shots.shot_files import read_shots
from soccer_ha.studies.shot_model import with_features

TEAMS = {1: "Alder", 2: "Birch"}


def listed(number, day, home, away, score):
    return {
        "match_id": number,
        "match_date": day,
        "competition": {"competition_id": 9, "country_name": "Arvonia", "competition_name": "Arvonia Cup"},
        "season": {"season_id": 3, "season_name": "2023/2024"},
        "home_team": {"home_team_id": home, "home_team_name": TEAMS[home], "home_team_gender": "male"},
        "away_team": {"away_team_id": away, "away_team_name": TEAMS[away]},
        "home_score": score[0],
        "away_score": score[1],
    }


def event(kind, team, period=1, **rest):
    named = {"id": team, "name": f"{TEAMS[team]} FC"}
    return {"period": period, "minute": 20, "type": {"name": kind}, "possession_team": named, "team": named, **rest}


def shot(team, location, outcome, kind="Open Play", part="Left Foot", period=1):
    details = {"outcome": {"name": outcome}, "type": {"name": kind}, "body_part": {"name": part}}
    return event("Shot", team, period, location=location, shot=details, player={"name": "P"})


@pytest.fixture
def data(tmp_path):
    files = {
        "competitions.json": [{"competition_id": 9, "season_name": "2023/2024"}],
        "lineups/11.json": [{"team_id": 1, "team_name": "Alder", "lineup": []}],
        "matches/9/3.json": [
            listed(11, "2023-09-02", 1, 2, (1, 1)),
            listed(12, "2023-09-09", 2, 1, (0, 0)),
            listed(13, "2023-09-16", 1, 2, (0, 0)),
        ],
        "events/11.json": [
            event("Starting XI", 1),
            shot(1, [108, 40], "Goal", "Penalty"),
            shot(2, [114, 36, 1.2], "Off T", part="Head"),
            event("Own Goal Against", 1),
            event("Own Goal For", 2),
            shot(2, [108, 40], "Goal", "Penalty", period=5),
        ],
        "events/12.json": [shot(1, [95, 79], "Saved to Post", "Free Kick")],
        "events/99.json": [shot(1, [95, 50], "Goal")],
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(json.dumps(content, indent=2))
    return tmp_path


def test_events_are_read_with_their_match_list(data):
    sample = read_shots(input_files(data), paper_leagues())
    assert sample.matches[["league", "season", "home", "home_goals", "own_goals"]].to_numpy().tolist() == [
        ["Arvonia Cup", "2023-2024", "Alder", 1, 1],
        ["Arvonia Cup", "2023-2024", "Birch", 0, 0],
    ]
    assert sample.shots[["side", "situation", "body_part", "result"]].to_numpy().tolist() == [
        ["home", "penalty", "foot", "goal"],
        ["away", "open play", "header", "no goal"],
        ["away", "free kick", "foot", "no goal"],
    ]
    assert [item.reason for item in sample.set_aside] == [
        "events of a match that is in no list",
        "a listed match with no file of events",
    ]


def test_yards_become_metres(data):
    shots = with_features(read_shots(input_files(data), paper_leagues()).shots)
    assert shots["distance"].iloc[0] == pytest.approx(12 * 0.9144)
    # Six yards in front of one post, the other is eight yards across.
    assert shots["angle"].iloc[1] == pytest.approx(53.13, abs=0.05)


@pytest.mark.parametrize(
    ("names", "message"),
    [(["events"], "Name the list of its matches too"), (["events/99.json", "matches"], "is not in the list")],
)
def test_events_without_their_matches_say_what_to_add(data, names, message):
    with pytest.raises(SoccerhaError, match=message):
        read_shots(input_files([data / name for name in names]), paper_leagues())


def read_one(folder, match, events):
    (folder / "list.json").write_text(json.dumps([match]))
    (folder / "11.json").write_text(json.dumps(events))
    return read_shots(input_files([folder]), paper_leagues())


def test_added_time_comes_before_the_next_half(tmp_path):
    events = [shot(1, [108, 40], "Goal") | {"minute": 48}, shot(2, [108, 40], "Goal", period=2) | {"minute": 46}]
    shots = read_one(tmp_path, listed(11, "2023-09-02", 1, 2, (1, 1)), events).shots
    assert shots[["minute", "lead"]].to_numpy().tolist() == [[48, 0], [46, -1]]


def test_the_stadiums_country_is_the_host(tmp_path):
    match = listed(11, "2023-09-02", 1, 2, (1, 0)) | {"stadium": {"name": "Arena", "country": {"name": "Birch"}}}
    matches = read_one(tmp_path, match, [shot(1, [108, 40], "Goal"), shot(2, [100, 40], "Saved")]).matches
    assert matches[["home", "home_goals", "neutral"]].to_numpy().tolist() == [["Birch", 0, False]]
