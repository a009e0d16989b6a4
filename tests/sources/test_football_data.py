"""Choosing seasons at football-data.co.uk, against a server on loopback."""

import pytest
from conftest import serving
from fbref_site import handler

from soccer_ha import api

ONE_FILE = "Country,League,Season,Date,Home,Away,HG,AG,Res\n"


def one_file(*seasons):
    rows = (
        f"X,Y,{season},{day},{sides},1,0,H\n"
        for season, days in seasons
        for day, sides in zip(days.split(), ("A,B", "B,A"), strict=True)
    )
    return ONE_FILE + "".join(rows)


PAGES = {
    **{
        f"/mmz4281/{years}/I2.csv": f"Div,Date,HomeTeam,AwayTeam,FTHG,FTAG\nI2,20/09/{years[:2]},A,B,1,0"
        for years in ("9899", "9900", "0001")
    },
    "/new/JPN.csv": one_file(*((year, f"20/03/{year} 20/11/{year}") for year in range(2018, 2022))),
    "/new/ARG.csv": one_file(
        ("2015", "20/02/2015 20/11/2015"),
        ("2019/2020", "20/08/2019 01/03/2020"),
        ("2020", "30/10/2020 17/01/2021"),
        ("2021", "20/02/2021 20/11/2021"),
    ),
}


@pytest.fixture
def seasons(monkeypatch, tmp_path):
    """Scrape a league, and return the seasons in its table."""

    def scrape(league, *labels):
        (table,) = api.scrape(api.Workspace(tmp_path, "football-data"), [league], seasons=labels).tables.values()
        return list(table["season"].unique())

    with serving(handler(PAGES, {}, [])) as url:
        monkeypatch.setenv("SOCCERHA_FOOTBALL_DATA_URL", url)
        monkeypatch.setenv("SOCCERHA_REQUEST_INTERVAL", "0")
        monkeypatch.setattr("soccer_ha.sources.web.cache_dir", lambda: tmp_path)
        yield scrape


def test_a_range_passes_over_the_seasons_that_the_site_lacks(seasons, capsys):
    assert seasons("italy-serie-b", "1996-97..2000-01") == ["1998-1999", "1999-2000", "2000-2001"]
    assert "has no 1996-1997, 1997-1998 for Italy Serie B" in capsys.readouterr().err


def test_a_league_in_one_file_holds_the_seasons_asked_for_so_far(seasons):
    assert seasons("japanese-j1-league", "2020") == ["2020"]
    assert seasons("japanese-j1-league", "2017-18..2019") == ["2018", "2019", "2020"]


def test_seasons_of_both_kinds(seasons, capsys):
    assert seasons("argentine-liga-profesional", "2020") == ["2020"]
    assert seasons("argentine-liga-profesional", "2019-20..2021") == ["2019-2020", "2020", "2021"]
    assert "has no" not in capsys.readouterr().err


def test_the_terms_are_stated_at_the_first_fetch(seasons, capsys):
    for season, stated in (("1998-99", True), ("1999-00", False)):
        seasons("italy-serie-b", season)
        assert ("private individuals" in capsys.readouterr().err) == stated


@pytest.mark.parametrize(
    ("league", "label", "message"),
    [
        ("italy-serie-b", "2000-01..1998-99", r"backwards. Write it as 1998-1999\.\.2000-2001"),
        ("italy-serie-b", "1998-99..", "does not name one season"),
        ("italy-serie-b", "1998..2000", "does not name one season"),
        ("italy-serie-b", "1980-81", "none of those seasons"),
        ("japanese-j1-league", "2001", "none of those seasons"),
    ],
)
def test_seasons_that_cannot_be_had(seasons, league, label, message):
    with pytest.raises(api.SoccerhaError, match=message):
        seasons(league, label)
