"""Made-up results in the layouts of public files. `layouts/expected.csv` has each one's totals."""

from pathlib import Path

import pandas as pd
import pytest

from soccer_ha import api

LAYOUTS = Path(__file__).parent.parent / "layouts"
EXPECTED = pd.read_csv(LAYOUTS / "expected.csv", index_col="file")


def read(name, **options):
    return api.import_matches(LAYOUTS / name, options=api.ReadOptions(**options))


def assert_totals(name, imported):
    played = imported.matches.query("status == 'played'")
    outcome = "goals" if "home_goals" in played else "points"
    sums = (played[column].sum() for column in (f"home_{outcome}", f"away_{outcome}", "neutral"))
    assert [len(played), *sums, played["season"].nunique()] == EXPECTED.loc[name].tolist()[1:]
    assert imported.warnings == []


@pytest.mark.parametrize("name", EXPECTED.query("must == 'read'").index)
@pytest.mark.slow
def test_it_is_read_with_no_options(name):
    assert_totals(name, read(name))


def test_a_tournament_without_its_host_asks_for_it():
    name = "tournament_openfootball.json"
    assert 'ReadOptions(hosts="TEAM")' in read(name).warnings[-1]
    imported = read(name, hosts=["Arvonia"])
    assert_totals(name, imported)
    assert set(imported.matches["season"]) == {"2022"}
    with pytest.raises(api.SoccerhaError, match="Did you mean Arvonia"):
        read(name, hosts=["Arvona"])


def test_text_that_is_no_table_is_called_so():
    with pytest.raises(api.SoccerhaError, match=r"is not a table.*Date,Home,Away,Score"):
        read("openfootball_text.txt")


@pytest.mark.parametrize(
    ("name", "league"),
    [
        ("statsbomb_matches.json", "Valley League"),
        ("openligadb.json", "Talliga"),
        ("valley-2023-GMTStandardTime.csv", "valley"),
    ],
)
def test_the_league_is_named(name, league):
    assert set(read(name).matches["league"]) == {league}


def test_a_log_named_as_if_it_were_wide_still_heeds_its_venues():
    name = "team_log_venue.csv"
    assert_totals(name, read(name, columns={"home": "team", "away": "opponent"}))
