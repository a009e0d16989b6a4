"""Rows that cannot be read, and rows that nobody asked about."""

import numpy as np
import pytest
from made_up import results

from soccer_ha import api

SKIP = api.ReadOptions(skip_bad_rows=True)


@pytest.fixture
def league():
    return results(np.random.default_rng(0), n_teams=8, seasons=2).astype(str)


def spoil(table):
    table.loc[[3, 4, 5, 20], "home_goals"] = "-1"
    table.loc[7, "away_goals"] = "two"
    table.loc[9, "date"] = "2018-13-45"
    table.loc[11, "away"] = table.loc[11, "home"]
    table.loc[13, "away_goals"] = ""
    return table


def test_all_bad_rows_of_all_files_are_listed_by_cause(league, tmp_path):
    spoil(league[:56].copy()).to_csv(tmp_path / "a.csv", index=False)
    league[56:].assign(away_goals=["1.5", *league["away_goals"][57:]]).to_csv(tmp_path / "b.csv", index=False)
    with pytest.raises(api.SoccerhaError) as caught:
        api.import_matches(tmp_path)
    message = str(caught.value)
    assert message.startswith("9 rows cannot be read.") and caught.value.options == SKIP
    assert "line 5: '-1' under 'home_goals' is negative. Correct it. Likewise lines 6, 7, 22." in message
    for part in ("a.csv, line 9: 'two'", "line 11: '2018-13-45'", "line 13: 'Club", "line 15: Club", "b.csv, line 2"):
        assert part in message
    imported = api.import_matches(tmp_path, options=SKIP)
    assert len(imported.matches) == len(league) - 9 and len(imported.set_aside) == 9
    assert "a.csv, lines 5 to 7, 22" in repr(imported)


def test_skipping_is_not_proposed_for_a_column_that_is_misread(league):
    with pytest.raises(api.SoccerhaError, match="most of the rows") as caught:
        api.import_matches(league.assign(status=["Final", *["gold"] * (len(league) - 1)]))
    assert not caught.value.amendments


def test_a_column_that_decides_no_result_never_stops_a_file(league):
    table = league.assign(home_xg="1.5", away_xg="0.5", rating="2.5")
    table.loc[2, ["attendance", "home_xg", "rating"]] = "-1", "#DIV/0!", "#DIV/0!"
    table.insert(0, "Referee", "A")
    table.insert(0, "referee", "B")
    imported = api.import_matches(table)
    assert len(imported.matches) == len(league)
    assert imported.matches[["attendance", "home_xg", "rating"]].isna().sum().tolist() == [1, 1, 1]
    assert ["row 2" in warning and "unknown" in warning for warning in imported.warnings] == [True, True]


def test_where_chooses_rows_before_they_are_checked(league):
    table = spoil(league).assign(part=["early"] * 56 + ["late"] * 56)
    imported = api.import_matches(table, where={"part": "late"})
    assert len(imported.matches) == 56 and imported.origins[0] == "DataFrame, row 56"
    assert api.estimate(table, where={"part": "late"}, quick=True).table()["matches"].sum() == 56
    with pytest.raises(api.SoccerhaError, match="8 rows cannot be read"):
        api.import_matches(table, where={"part": "early"})


@pytest.mark.parametrize(
    "asked",
    [{"leagues": ["Other"]}, {"since": "2019-07-01"}, {"where": {"season": "2019-20"}}, {"where": {"league": "Other"}}],
)
def test_no_warning_is_about_rows_that_are_left_out(league, asked):
    league.loc[2, "attendance"] = "many"
    league.loc[4, "home"] = league.loc[4, "home"].replace("Club", "Clubb")
    other = results(np.random.default_rng(1), n_teams=8, league="Other").replace("Club", "Side", regex=True)
    assert len(api.import_matches([league, other]).warnings) == 2
    assert api.estimate([league, other], quick=True, **asked).imported.warnings == []
    assert len(api.estimate([league, other], quick=True, until="2019-07-01").imported.warnings) == 2


def test_import_and_estimate_agree_on_a_run_of_zeros(league):
    league.loc[90:, ["home_goals", "away_goals"]] = "0"
    for keep, played in ((False, 90), (True, 112)):
        assert (api.import_matches(league, keep_outliers=keep).matches["status"] == "played").sum() == played
        assert api.estimate(league, quick=True, keep_outliers=keep).table()["matches"].sum() == played
    blank = league.assign(**{name: league[name][:90] for name in ("home_goals", "away_goals")})
    tables = [api.predict(api.estimate(table, quick=True)).table() for table in (league, blank)]
    assert tables[0].equals(tables[1])
