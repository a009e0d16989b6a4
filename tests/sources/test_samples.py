"""Real pages and files, against the values listed with them."""

import json
import re

import pandas as pd
import pytest

from soccer_ha import api
from soccer_ha.matches.leagues import League
from soccer_ha.matches.seasons import infer_seasons
from soccer_ha.sources.fbref.pages import read_page


def pair(table, outcome):
    return (
        f"{table[f'home_{outcome}'].sum()}-{table[f'away_{outcome}'].sum()}" if f"home_{outcome}" in table else "none"
    )


@pytest.fixture(scope="module")
def pages(shared):
    folder = shared / "samples" / "fbref_pages"
    return {folder / name: values for name, values in json.loads((folder / "expected.json").read_text()).items()}


def named(pages, *prefixes):
    found = [(path, values) for path, values in pages.items() if path.name.startswith(prefixes)]
    assert found
    return found


@pytest.mark.slow
def test_schedules(pages):
    for path, expected in named(pages, "schedule"):
        table, first = api.import_matches(path).matches, next(iter(expected["tables"].values()))
        assert (len(table), table["home_goals"].count()) == (first["fixtures"], first["played"])
        assert pair(table, "goals") == f"{first['home_goals']}-{first['away_goals']}"
        assert table["home"].nunique() == first["teams"]
        assert table.reindex(columns=["notes"])["notes"].value_counts().to_dict() == first["notes"]
        assert (table["status"] == "awarded").sum() == ("awarded" in path.name)


def test_reports(pages):
    for path, expected in named(pages, "match"):
        match = read_page(path).match
        assert match["status"] == (
            "unplayed" if "cancelled" in path.name else "awarded" if "awarded" in path.name else "played"
        )
        for index, side in enumerate(("home", "away")):
            listed, timeline = expected[side], expected[side]["timeline"]
            if match["status"] == "unplayed":
                assert {match.get(f"{side}_{name}") for name in ("goals", "yellow_cards", "fouls", "shots")} == {None}
                continue
            assert match[f"{side}_goals"] == int(expected["score"][index].strip("*"))
            assert match[f"{side}_xg"] == (float(expected["xg"][index]) if expected["xg"] else None)
            assert match[f"{side}_yellow_cards"] == timeline["yellow_card"]
            assert match[f"{side}_red_cards"] == timeline["yellow_red_card"] + timeline["red_card"]
            assert match[f"{side}_fouls"] == listed["fouls"]
            shots = f"{match[f'{side}_shots_on_target']} of {match[f'{side}_shots']}"
            assert shots == listed["team_stats_on_target_of_shots"]
            assert match[f"{side}_goal_minutes"].split() == [goal.split()[0] for goal in listed["goals"]]


def test_histories_and_pages_without_matches(shared):
    folder = shared / "samples" / "fbref_pages"
    old, new = (read_page(path).schedules for path in sorted(folder.glob("history*")))
    assert (len(old), len(new)) == (29, 38)
    assert old["2019-2020"] == "/en/comps/9/3232/schedule/2019-2020-Premier-League-Scores-and-Fixtures"
    refused = [path for path in folder.glob("*.html") if not path.name.startswith(("match", "schedule"))]
    assert len(refused) == 5
    for path in refused:
        with pytest.raises(api.SoccerhaError, match=r"challenge|lists seasons|not an English FBref page of one league"):
            api.import_matches(path)


def test_the_registry_has_fbrefs_ids_and_slugs(shared, tmp_path):
    index = (shared / "samples/fbref_pages/comps_index_saved2025.html").read_text("utf-8")
    leagues = [league for league in api.leagues_of(api.Workspace(tmp_path, "fbref")) if league.fbref]
    assert len({league.fbref for league in leagues}) == len(leagues) == 35
    assert [one.slug for one in leagues if f"/comps/{one.fbref}/history/{one.fbref_name}-Seasons" not in index] == []


def test_sources_agree_on_a_season(shared, pages):
    archived = next((shared / "mirror").glob("lbenz730/*/*/fbref_data/english_premier_league/2019-2020.csv"))
    others = [path for path, _ in named(pages, "schedule_eng1_2019-20")] + [
        shared / "samples/football_data/1920/E0.csv"
    ]
    for other in others:
        imported = api.import_matches([archived, other], options=api.ReadOptions(league_name="EPL"))
        assert (imported.totals.rows, len(imported.matches), imported.warnings) == (760, 380, [])


def test_football_data_files(shared):
    folder = shared / "samples" / "football_data"
    rows = re.findall(r"^\| (\S+\.csv) \| (\d+) \| (\S+) \| (\S+) \| (\S+) ", (folder / "SOURCES.md").read_text(), re.M)
    assert len(rows) == len(list(folder.rglob("*.csv")))
    for name, *expected in rows:
        table = api.import_matches(folder / name).matches
        assert [str(len(table)), *(pair(table, o) for o in ("goals", "yellow_cards", "red_cards"))] == expected, name


def test_other_formats(shared):
    folder = shared / "samples" / "other_formats"
    pattern = r"^## (\S+).*?(\d+) matches, (\d+) with a score, goals (\d+)-(\d+)"
    rows = re.findall(pattern, (folder / "SOURCES.md").read_text(), re.M | re.S)
    assert len(rows) == len(list(folder.iterdir())) - 1
    for name, *expected in rows:
        assert list(vars(api.import_matches(folder / name).totals).values()) == list(map(int, expected)), name


def test_five_leagues_get_the_right_seasons(shared):
    folders = [shared / "samples" / "football_data" / f"{year}{year + 1}" for year in range(18, 23)]
    table = api.import_matches(folders).matches
    assert table["league"].nunique() == 5
    for folder, (season, rows) in zip(folders, table.groupby("season"), strict=True):
        source = pd.concat(pd.read_csv(path, usecols=["Date"], encoding="latin-1") for path in folder.iterdir())
        assert season == f"20{folder.name[:2]}-20{folder.name[2:]}"
        assert sorted(rows["date"]) == sorted(pd.to_datetime(source["Date"], dayfirst=True))


def test_seasons_of_partial_data(shared):
    table = api.import_matches([shared / f"samples/football_data/{y}{y + 1}/E0.csv" for y in range(18, 23)]).matches
    parts = (
        table[table["date"].between("2021-07-01", "2022-08-22")],
        table[table["date"].between("2020-06-01", "2021-07-01")],
        table[(table["home"] == "Arsenal") | (table["away"] == "Arsenal")],
    )
    for part in parts:
        assert infer_seasons(part, League("winter", "Winter")).sort_index().equals(part["season"])
