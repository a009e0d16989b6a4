"""Inputs that are easily misread when their rows are put together."""

from pathlib import Path

import pytest

from soccer_ha import api

LAYOUTS = Path(__file__).parent.parent / "layouts"


@pytest.fixture(scope="module")
def traps(shared):
    return shared / "samples" / "traps"


def totals(table):
    return len(table), table["home_goals"].sum(), table["away_goals"].sum(), table["season"].nunique()


def test_doubleheaders_are_read_whole():
    imported = api.import_matches(LAYOUTS / "doubleheaders.csv")
    assert totals(imported.matches) == (34, 185, 141, 1) and not imported.set_aside
    options = api.ReadOptions(ignore_columns=["game_id", "time", "game_number"])
    unmarked = api.import_matches(LAYOUTS / "doubleheaders.csv", options=options)
    assert len(unmarked.matches) == 33 and [item.reason for item in unmarked.set_aside] == ["a second copy of a match"]


def test_dates_outside_a_named_season_are_named():
    imported = api.import_matches(LAYOUTS / "date_outside_season.csv")
    assert totals(imported.matches) == (30, 44, 33, 1)
    for line, notice in zip((2, 3, 4), imported.warnings, strict=True):
        assert f"line {line}:" in notice and "2012-09-02, far outside its season" in notice


def test_one_result_on_two_dates_is_named():
    (notice,) = api.import_matches(LAYOUTS / "rescheduled_twice.csv").warnings
    assert "Ashford 0–1 Dunmere is listed on" in notice and notice.count(", line ") == 2 and "line 32" in notice


def test_a_club_with_a_home_name_and_an_away_name_is_named_with_advice_that_works():
    path = LAYOUTS / "name_differs_by_side.csv"
    (notice,) = api.import_matches(path).warnings
    assert "line 2: 'Ashford United' is at home in all" in notice
    assert 'renames={"Ash Utd": "Ashford United"}' in notice
    mended = api.import_matches(path, options=api.ReadOptions(renames={"Ash Utd": "Ashford United"}))
    assert not mended.warnings and set(mended.matches["home"]) == set(mended.matches["away"])


@pytest.mark.parametrize(
    ("names", "sizes"),
    [
        (["same"], [306, 306]),
        (["boys_girls.xlsx"], [306, 306]),
        (["adopt"], [6000, 162]),
        (["series"], [4]),
        (["tz_local.csv", "tz_utc.csv"], [612]),
    ],
)
def test_leagues_and_their_matches(traps, names, sizes):
    assert list(api.import_matches([traps / name for name in names]).matches.groupby("league").size()) == sizes


def test_a_mistyped_year_makes_no_season(traps):
    imported = api.import_matches(traps / "date2009.csv")
    assert list(imported.matches.groupby("season").size()) == [306, 306]
    assert len(imported.warnings) == 1 and "line 402:" in imported.warnings[0]


def test_a_cups_files_are_its_seasons(traps):
    assert list(api.import_matches(traps / "pokal").matches.groupby(["league", "season"]).size()) == [63] * 3


def test_none_is_a_value_among_words(traps):
    fans = api.import_matches(traps / "period_none.csv").matches["fans"]
    assert fans.nunique() == 3 and fans.notna().all()
