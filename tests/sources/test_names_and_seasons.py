"""Ids, season labels, rounds and cups, and what outside sources really hold."""

import json

import numpy as np
import pandas as pd
import pytest
from made_up import results

from soccer_ha import api
from soccer_ha.matches.leagues import all_leagues, league_by_alias
from soccer_ha.matches.wanted_seasons import wanted_seasons


@pytest.fixture
def league():
    return results(np.random.default_rng(0), n_teams=8, seasons=2).drop(columns="attendance")


@pytest.fixture
def registry(tmp_path):
    return all_leagues(tmp_path / "none.toml")


def with_ids(table):
    return table.assign(**{f"{side}_id": table[side].str[5:].astype(int) for side in ("home", "away")})


def teams(imported):
    return set(imported.matches["home"]) | set(imported.matches["away"])


def test_a_sponsor_does_not_split_a_club_that_has_an_id(league):
    first, second = (part for _, part in with_ids(league).groupby("season"))
    imported = api.import_matches([first, second.replace("Club 1", "Acme Rovers")])
    assert len(teams(imported)) == 8 and "Club 1 = Acme Rovers" in repr(imported)


def test_ids_that_are_given_afresh_each_season_are_not_believed(league):
    table = with_ids(league)
    table.loc[table["season"] == 2019, ["home_id", "away_id"]] = 9 - table[["home_id", "away_id"]]
    imported = api.import_matches(table)
    assert imported.matches["home"].value_counts().to_dict() == league["home"].value_counts().to_dict()
    assert imported.renamed_teams == {}


def test_teams_that_share_a_name_are_told_apart_by_their_ids(league):
    table = with_ids(league).replace(["Club 1", "Club 2"], "Tigers")
    assert {"Tigers (1)", "Tigers (2)", "Club 3"} < teams(api.import_matches(table))


def test_a_club_keeps_its_name_when_a_source_adds_fc(league):
    first, second = (part for _, part in league.groupby("season"))
    renamed = second.replace({"Club 1": "Club 1 FC", "Club 2": "AFC Club 2"})
    assert teams(api.import_matches([first, renamed])) ^ set(league["home"]) == {"Club 1", "Club 1 FC", "AFC Club 2"}


@pytest.mark.parametrize(
    ("label", "first_day", "days", "season"),
    [
        ("20102011", "2010-10-01", 200, "2010-2011"),
        ("2011-2011", "2011-03-01", 200, "2011"),
        ("2011", "2012-06-08", 23, "2012"),
        ("2011", "2012-01-08", 120, "2011-2012"),
    ],
)
def test_season_labels(league, label, first_day, days, season):
    dates = pd.Timestamp(first_day) + pd.to_timedelta(np.arange(56) * days // 56, "D")
    assert set(api.import_matches(league[:56].assign(season=label, date=dates)).matches["season"]) == {season}


def test_a_super_cup_shares_the_leagues_season_and_stays_out_of_their_average(league):
    tie = pd.DataFrame({"date": pd.to_datetime(["2018-08-05", "2018-08-12"]), "home": ["Club 1", "Club 2"]})
    tie = tie.assign(away=["Club 2", "Club 1"], league="Super Cup", season=2018, home_goals=5, away_goals=[0, 1])
    assert set(api.import_matches([league, tie]).matches["season"]) == {"2018-2019", "2019-2020"}
    assert api.import_matches([league, tie[:1]]).warnings == []
    result = api.estimate([league, tie], quick=True)
    assert list(result.fits) == ["Toy"] and not result.failures and "a season: Super Cup" in repr(result)


def test_a_host_leaves_other_competitions_alone(league):
    cup = league[:20].assign(league="Cup", date=league["date"][:20] + pd.Timedelta(days=1), venue="Arena")
    table = pd.concat([league.assign(venue=league["home"] + " Park"), cup])
    matches = api.import_matches(table, options=api.ReadOptions(hosts=["Club 1", "Club 2"])).matches
    assert matches.groupby("league")["neutral"].any().to_dict() == {"Cup": True, "Toy": False}


def by_rounds(league):
    """Fourteen rounds, a fortnight apart, in each of which all eight teams play."""
    pairs = []
    for turn in range(7):
        circle = [8, *np.roll(range(1, 8), turn)]
        pairs += [(f"Club {circle[seat]}", f"Club {circle[7 - seat]}") for seat in range(4)]
    home, away = zip(*pairs, *(pair[::-1] for pair in pairs), strict=True)
    rounds = league.index[:56] // 4 + 1
    dates = pd.Timestamp("2019-08-10") + pd.to_timedelta(14 * rounds, "D")
    return league[:56].assign(home=home, away=away, round=rounds, date=dates)


def test_dates_with_the_wrong_year_are_named_and_count_in_no_period(league, tmp_path):
    table = by_rounds(league)
    table["date"] = table["date"].mask(table["round"] > 12, table["date"] - pd.DateOffset(years=1))
    matches = [
        {"round": f"Matchday {row.round}", "date": f"{row.date:%Y-%m-%d}", "team1": row.home, "team2": row.away}
        | {"score": {"ft": [row.home_goals, row.away_goals]}}
        for row in table.itertuples()
    ]
    matches.append(matches[0] | {"round": "Final", "date": "2019-03-01", "score": {"ft": [7, 0]}})
    (tmp_path / "es.json").write_text(json.dumps({"name": "Spain Primera División 2019/20", "matches": matches}))
    imported = api.import_matches(tmp_path / "es.json", out=tmp_path / "out.csv")
    assert set(imported.matches["league"] + " " + imported.matches["season"]) == {"Spanish La Liga 2019-2020"}
    assert ["record 49" in text and "records 50 to 57" in text for text in imported.warnings] == [True]
    assert imported.matches["date"].isna().sum() == 9
    assert api.import_matches(tmp_path / "out.csv").matches["date"].isna().sum() == 9


def test_a_postponed_round_is_no_slip(league):
    table = by_rounds(league)
    imported = api.import_matches(
        table.assign(date=table["date"].mask(table["round"] == 2, table["date"] + pd.Timedelta(days=235)))
    )
    assert imported.warnings == [] and imported.matches["date"].notna().all()


def test_openfootballs_real_files(shared):
    imported = api.import_matches(shared / "samples/traps/openfootball")
    assert imported.matches.groupby(["league", "season"]).size().to_dict() == {
        ("English Premier League", "2019-2020"): 380,
        ("English Premier League", "2020-2021"): 380,
        ("Japanese J1 League", "2020"): 306,
        ("Spanish La Liga", "2023-2024"): 380,
        ("Spanish La Liga", "2024-2025"): 380,
    }
    assert imported.matches["date"].isna().sum() == 66 and len(imported.warnings) == 1
    assert imported.matches.query("league == 'English Premier League'")["home"].nunique() == 23


def test_a_chance_repeat_outside_a_round_robin_is_no_slip():
    rng = np.random.default_rng(0)
    seasons = []
    for year in range(2000, 2020):
        pairs = rng.permutation(np.argwhere(1 - np.eye(20)))[:100]
        home, away = np.concatenate([pairs, pairs[:4]]).T
        dates = pd.Timestamp(year, 9, 1) + pd.to_timedelta(np.arange(104), "D")
        seasons.append(pd.DataFrame({"season": year, "date": dates, "home": home, "away": away}))
    table = pd.concat(seasons, ignore_index=True)
    table[["home_points", "away_points"]] = rng.integers(10, 30, (len(table), 2))
    table.loc[100, ["home_points", "away_points"]] = table.loc[0, ["home_points", "away_points"]]
    assert not [warning for warning in api.import_matches(table).warnings if "is listed on" in warning]


def test_the_sparse_dates_of_an_early_era_are_no_slips(league):
    early = league[:5].assign(date=pd.to_datetime([f"{year}-03-07" for year in range(2012, 2017)]))
    assert api.import_matches(pd.concat([early, league]).drop(columns="season")).warnings == []


@pytest.mark.parametrize(
    ("name", "country", "slug"),
    [
        ("Primera División de España", "", "spanish-la-liga"),
        ("Spain Primera División", "", "spanish-la-liga"),
        ("Segunda División de España", "", "spanish-la-liga-2"),
        ("Spain Segunda División", "", "spanish-la-liga-2"),
        ("Netherlands Eredivisie", "", "dutch-eredivisie"),
        ("Portuguese Primeira Liga", "", "portuguese-liga"),
        ("Belgium First Division A", "", "belgian-pro-league"),
        ("Russia Premier League", "", "russian-premier-liga"),
        ("Japan | J1 League", "", "japanese-j1-league"),
        ("Serie A Betano", "Brazil", "brazilian-serie-a"),
    ],
)
def test_the_sources_own_names_for_leagues(name, country, slug, registry):
    assert league_by_alias(name, registry, country).slug == slug


def test_japans_seasons_span_two_years_from_2026(league, registry):
    japan = league_by_alias("J1 League", registry)
    assert wanted_seasons(["2024-25..2027-28"], japan) == ["2025", "2026", "2026-2027", "2027-2028"]
    assert wanted_seasons(["2026/2027", "2026"], japan) == ["2026-2027", "2026"]
    autumn = league[:28].assign(league="J1 League", date=league["date"][:28] + pd.DateOffset(years=8))
    assert set(api.import_matches(autumn[:20].drop(columns="season")).matches["season"]) == {"2026-2027"}


def test_goals_that_include_a_shoot_out_are_set_aside(league):
    table = league.rename(columns={"home_goals": "gh", "away_goals": "ga"}).assign(full_time="F")
    table.loc[3, ["gh", "ga", "full_time"]] = 6, 5, "P"
    imported = api.import_matches(table)
    assert imported.totals.home_goals == table["gh"].sum() - 6
    assert [item.where for item in imported.set_aside] == ["DataFrame, row 3"]
