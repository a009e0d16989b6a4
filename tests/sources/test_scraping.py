"""The scrapers, end to end, against a server on loopback."""

import os
import subprocess
from datetime import date, timedelta
from types import SimpleNamespace

import fbref_site as toy
import numpy as np
import pandas as pd
import pytest
from conftest import COMMAND, serving

from soccer_ha import api
from soccer_ha.paper.simulation.demo_leagues import DEMO_LEAGUES, simulate_league
from soccer_ha.sources.fbref.scraper import FBREF
from soccer_ha.sources.web import Client, Site, site_from_environment

LEAGUE, SEASON = "english-premier-league", "2019-2020"
FIXTURES = [
    (1, "2019-08-10", "Ashford", "2–1", "Brigg", ""),
    (2, "2019-08-17", "Brigg", "0–0", "Corby", ""),
    (3, "2020-06-20", "Corby", "3–0", "Ashford", "Match awarded to Corby"),
    (4, "2020-06-27", "Brigg", "", "Ashford", "Match Cancelled"),
    (5, "2020-07-04", "Ashford", "(4) 1–1 (3)", "Corby", ""),
]
EVENTS = [
    ("a", "12", "goal"),
    ("b", "20", "yellow_card"),
    ("a", "45+3", "own_goal"),
    ("b", "48", "penalty_goal"),
    ("a", "60", "penalty_miss"),
    ("b", "77", "yellow_red_card"),
    ("a", "1", "penalty_shootout_goal"),
]
SCHEDULE = toy.schedule_url(SEASON)


@pytest.fixture
def site(monkeypatch, tmp_path):
    pages = {
        "/robots.txt": "User-agent: *\nDisallow: /private/\n",
        toy.HISTORY: toy.history([SEASON]),
        SCHEDULE: toy.schedule(SEASON, FIXTURES),
        toy.report_url(1): toy.report(FIXTURES[0], EVENTS),
        toy.report_url(2): toy.report(FIXTURES[1], []),
    }
    faults, log = {}, []
    with serving(toy.handler(pages, faults, log)) as url:
        monkeypatch.setenv("SOCCERHA_FBREF_URL", url)
        monkeypatch.setenv("SOCCERHA_FOOTBALL_DATA_URL", url)
        monkeypatch.setenv("SOCCERHA_REQUEST_INTERVAL", "0")
        monkeypatch.setattr("soccer_ha.sources.web.cache_dir", lambda: tmp_path)
        workspace = api.Workspace(tmp_path, "fbref")

        def scrape(seasons=(SEASON,), **options):
            return next(iter(api.scrape(workspace, [LEAGUE], seasons=seasons, **options).tables.values()))

        def asked(path):
            return sum(entry[0] == path for entry in log)

        yield SimpleNamespace(
            pages=pages, faults=faults, log=log, url=url, scrape=scrape, asked=asked, workspace=workspace
        )


@pytest.mark.parametrize("old", [False, True])
def test_schedules_are_joined_with_reports(site, old):
    site.pages |= {toy.HISTORY: toy.history([SEASON], old), SCHEDULE: toy.schedule(SEASON, FIXTURES, old)}
    table = site.scrape(reports=True)
    assert list(table["status"]) == ["played", "played", "awarded", "unplayed", "played"]
    first = table.iloc[0]
    assert (first["home"], first["attendance"], first["away_fouls"]) == ("Ashford", 1234, 12)
    assert (first["home_yellow_cards"], first["away_yellow_cards"], first["away_red_cards"]) == (0, 1, 1)
    assert (first["home_goal_minutes"], first["away_goal_minutes"]) == ("12 45+3", "48")
    assert table["home_yellow_cards"][1:].isna().all()
    assert list(table.loc[4, ["home_goals", "away_goals"]]) == [1, 1]
    assert all(agent.startswith("soccerha/") for *_, agent in site.log)
    assert not (site.workspace.root / "data/raw/archive").exists()


def test_a_finished_season_is_fetched_once_and_a_running_one_again(site):
    site.scrape()
    site.log.clear()
    site.scrape()
    assert site.log == []

    today = date.today()
    running = f"{today.year}-{today.year + 1}"
    fixtures = [(7, str(today), "Ashford", "", "Brigg", ""), (8, str(today + timedelta(7)), "Corby", "", "Brigg", "")]
    site.pages |= {toy.HISTORY: toy.history([running]), toy.schedule_url(running): toy.schedule(running, fixtures)}
    site.scrape([running])
    fixtures[0] = (7, str(today), "Ashford", "1–0", "Brigg", "")
    site.pages[toy.schedule_url(running)] = toy.schedule(running, fixtures, suffix=" FC")
    table = site.scrape([running])
    assert list(table["status"][-2:]) == ["played", "unplayed"] and len(table) == 7
    assert set(table["home"]) == {"Ashford FC", "Brigg FC", "Corby FC"}


@pytest.mark.parametrize(
    ("path", "reply", "message"),
    [
        ("/robots.txt", (403, {"cf-mitigated": "challenge"}, toy.CHALLENGE), "challenge.*--pages.*football-data"),
        (SCHEDULE, (200, {}, toy.CHALLENGE), "challenge"),
        (SCHEDULE, (403, {}, ""), "refused"),
        (SCHEDULE, (429, {}, toy.page("", "Rate limited")), "too many requests"),
        (SCHEDULE, (302, {"Location": "http://127.0.0.1:1/"}, ""), "another site"),
        (SCHEDULE, (200, {}, toy.schedule("2020-2021", FIXTURES)), "does not hold the 2019-2020 season"),
        (SCHEDULE, (200, {}, toy.schedule(SEASON, [(1, "2021-08-01", *FIXTURES[0][2:])])), "does not hold"),
        (SCHEDULE, (200, {}, toy.schedule(SEASON, FIXTURES)[:900]), "cut short"),
        ("/robots.txt", (200, {}, "User-agent: *\nDisallow: /en/\n"), "robots.txt does not allow"),
        ("/robots.txt", (200, {}, "User-agent: *\nAllow: /\nDisallow: /*/history/*-Seasons$\n"), "does not allow"),
    ],
    ids=range(10),
)
def test_a_refusal_stops_at_once_and_is_not_cached(site, path, reply, message):
    site.faults[path] = [reply]
    with pytest.raises(api.SoccerhaError, match=message):
        site.scrape()
    assert site.log[-1][0] == path and site.asked(path) == 1
    assert len(site.scrape()) == len(FIXTURES)


def test_retry_after_is_honoured_within_and_across_runs(site):
    site.faults[toy.HISTORY] = [(429, {"Retry-After": "1"}, "")]
    site.faults[SCHEDULE] = [(429, {"Retry-After": "3600"}, "")]
    with pytest.raises(api.SoccerhaError, match="next 60 minutes"):
        site.scrape()
    first, second = (when for path, when, _ in site.log if path == toy.HISTORY)
    assert second - first >= 1
    site.log.clear()
    with pytest.raises(api.SoccerhaError, match="no requests for another"):
        site.scrape()
    assert site.log == []


@pytest.mark.parametrize("fault", [(500, {}, ""), "cut", "stall"])
def test_retries_are_bounded(site, fault):
    client = Client(Site(site.url, 0, "", timeout=0.3))
    site.faults[SCHEDULE] = [fault] * 4
    with pytest.raises(api.SoccerhaError, match="3 times"):
        client.get(SCHEDULE)
    assert site.asked(SCHEDULE) == 3
    assert client.get(SCHEDULE).decode() == site.pages[SCHEDULE]


def test_the_rate_limit_holds_across_runs_and_cannot_be_lifted_for_the_real_site(site, monkeypatch):
    for _ in range(2):
        Client(Site(site.url, 0.2, "")).get(SCHEDULE)
    assert site.log[-1][1] - site.log[0][1] > 0.5
    monkeypatch.delenv("SOCCERHA_FBREF_URL")
    assert site_from_environment("SOCCERHA_FBREF_URL", FBREF).interval >= 6


def test_a_killed_scrape_resumes(site, tmp_path):
    arguments = ["scrape", "--source", "fbref", "--league", LEAGUE, "--season", "2019/20", "--reports"]
    site.faults[toy.report_url(2)] = [lambda: process.kill()]
    environment = os.environ | {"SOCCERHA_CACHE_DIR": str(tmp_path)}
    with subprocess.Popen([*COMMAND, *arguments], cwd=tmp_path, env=environment, stderr=subprocess.PIPE) as process:
        assert b"3 match reports to fetch, about" in process.communicate()[1]
    assert process.returncode < 0
    assert site.scrape(reports=True)["home_fouls"].count() == 2
    assert [site.asked(path) for path in (SCHEDULE, toy.report_url(1), toy.report_url(2))] == [1, 1, 2]


def test_saved_pages_are_recognised_by_content(site, tmp_path):
    (saved := tmp_path / "saved").mkdir()
    for name, content in (("a", site.pages[SCHEDULE]), ("b", site.pages[toy.report_url(1)]), ("c", toy.CHALLENGE)):
        (saved / f"{name}.html").write_text(content)
    scraped = api.scrape(site.workspace, seasons=["2018-19", SEASON], pages=saved, reports=True)
    assert [table["home_fouls"].count() for table in scraped.tables.values()] == [1]
    assert [url.split("/")[-2] for url in scraped.missing_urls] == ["schedule", "00000002", "00000005"]
    assert site.log == []


def test_a_year_alone_does_not_name_a_winter_season(site):
    with pytest.raises(api.SoccerhaError, match="Write it as 2019-2020"):
        site.scrape(["2021"])


@pytest.mark.stan
def test_a_users_league_goes_from_football_data_to_a_report(site, tmp_path):
    league, truth = next(iter(DEMO_LEAGUES.items()))
    matches = simulate_league(league, truth, np.random.default_rng(0), n_teams=8, n_seasons=2)
    columns = {"date": "Date", "home": "HomeTeam", "away": "AwayTeam", "home_goals": "FTHG", "away_goals": "FTAG"}
    for season, rows in matches.groupby("season"):
        text = rows[list(columns)].rename(columns=columns).assign(Div="X1").to_csv(index=False, date_format="%d/%m/%y")
        site.pages[f"/mmz4281/{season[2:4]}{season[-2:]}/X1.csv"] = text
    site.pages["/new/SWE.csv"] = (
        "Country,League,Season,Date,Home,Away,HG,AG,Res\nSweden,Allsvenskan,2020,01/07/2020,A,B,1,0,H"
    )
    (tmp_path / "leagues.toml").write_text(
        '[toy]\nname = "Toy $League_"\nrestart = 2020-06-01\nclosed_until = 2020-08-15\nfootball_data = "X1"\n'
    )
    workspace = api.Workspace(tmp_path, "football-data")
    for _ in range(2):
        api.scrape(workspace, ["toy", "swedish-allsvenskan"], seasons=["2018-19", "2019-20"])
    assert site.asked("/new/SWE.csv") == site.asked("/mmz4281/1920/X1.csv") == 1

    later = (matches["date"] > "2020-08-15").sum()
    cleaned = api.clean(workspace, ["toy"])
    assert (
        (cleaned.set_aside.query("outcome == 'goals'")["reason"] == "after the closed-door period").sum() == later > 0
    )
    assert [(fit.key.spec.name, fit.key.outcome.name) for fit in api.fit(workspace).fits] == [("revised", "goals")]
    assert "football-data.co.uk" in api.report(workspace).page.read_text()
    sample = pd.read_csv(tmp_path / "outputs/football-data/revised/table3.csv")
    assert sample.loc[0, "pre_games"] + sample.loc[0, "post_games"] == len(matches) - later


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ('["../x"]\nname = "X"', "slug"),
        ('[x]\nrestart = "soon"', "must be a date"),
        ("[x]\nrestart = 2020-06-01", "both restart and closed_until"),
        ("[x]\nrestrat = 1", "unknown key"),
        ("[x", "not valid TOML"),
    ],
)
def test_a_faulty_league_file_is_explained(tmp_path, toml, message):
    (tmp_path / "leagues.toml").write_text(toml)
    with pytest.raises(api.SoccerhaError, match=message):
        api.leagues_of(api.Workspace(tmp_path, "fbref"))


def test_a_request_clock_left_empty_is_set_again(site, tmp_path):
    client = Client(site_from_environment("SOCCERHA_FBREF_URL", FBREF))
    page = client.get(SCHEDULE)
    (clock,) = tmp_path.glob("requests-*.json")
    clock.write_bytes(b"")
    assert client.get(SCHEDULE) == page and float(clock.read_bytes()) > 0
