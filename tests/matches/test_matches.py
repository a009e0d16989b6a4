from datetime import date

import pandas as pd
import pytest

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.leagues import League, all_leagues, choose_leagues, find_league, paper_leagues
from soccer_ha.matches.outcomes import GOALS, YELLOW_CARDS
from soccer_ha.matches.schema import conform
from soccer_ha.paper.cleaning import clean_matches
from soccer_ha.paper.rows import reasons_left_out

LEAGUE = League("toy", "Toy", "Nowhere", 1, date(2020, 6, 1), date(2020, 7, 31), published_restart=date(2020, 6, 3))


def table(*rows):
    base = {"league": "Toy", "season": "2020", "home": "A", "away": "B", "status": "played", "neutral": False}
    counts = {"home_goals": 1, "away_goals": 0, "home_yellow_cards": 2, "away_yellow_cards": 3}
    return conform(pd.DataFrame([base | counts | row for row in rows]))


def test_post_starts_on_the_restart_date():
    cleaned = clean_matches(table({"date": "2020-05-31"}, {"date": "2020-06-01"}, {"date": "2020-06-03"}), LEAGUE)
    assert list(cleaned["period"]) == ["pre", "post", "post"]
    assert list(cleaned["period_published"]) == ["pre", "pre", "post"]


def test_each_specification_accounts_for_what_it_leaves_out():
    regular = [{"date": f"2020-01-0{day}"} for day in range(1, 6)]
    cleaned = clean_matches(
        table(
            *regular,
            {"date": "2020-01-05"},
            {"date": "2020-02-01", "status": "awarded"},
            {"date": "2020-02-02", "status": "unplayed", "home_goals": None, "away_goals": None},
            {"date": "2020-02-03", "away_yellow_cards": None},
            {"date": "2020-02-04", "away": "Visitor"},
            *({"date": f"2020-03-{day:02}"} for day in range(1, 21)),
        ),
        LEAGUE,
    )
    assert reasons_left_out(cleaned, GOALS, True).dropna().to_dict() == {
        7: "not played",
        9: "with a team of 3 matches or fewer",
    }
    assert reasons_left_out(cleaned, YELLOW_CARDS, False).dropna().to_dict() == {
        5: "listed twice",
        6: "awarded",
        7: "not played",
        8: "yellow cards unknown",
        9: "with a team of 3 matches or fewer",
    }


@pytest.mark.parametrize(("fault", "message"), [({"away": "A"}, "playing itself"), ({"home_goals": -1}, "negative")])
def test_impossible_matches_are_refused(fault, message):
    with pytest.raises(SoccerhaError, match=f"2020-01-01 .*{message}"):
        clean_matches(table({"date": "2020-01-01", **fault}), LEAGUE)


@pytest.mark.parametrize("name", ["german-2-bundesliga", "GERMAN 2. Bundesliga", " German  2. bundesliga"])
def test_a_league_is_found_by_slug_or_name(name):
    assert find_league(name, paper_leagues()).slug == "german-2-bundesliga"


def test_a_near_miss_gets_a_suggestion():
    with pytest.raises(SoccerhaError, match="Did you mean italy-serie-a"):
        choose_leagues(["italy-seria-a"], paper_leagues())


@pytest.mark.parametrize("name", ["Premier League", "epl", "E0", "english-premier-league", "English Premier League"])
def test_a_name_means_one_league_whichever_are_on_offer(name, tmp_path):
    """The stages offer the registry's leagues, and the other commands those that are named in some data."""
    in_data = [League("a", "Russian Premier Liga"), League("b", "English Premier League")]
    for offered in (paper_leagues(), all_leagues(tmp_path / "none.toml"), in_data):
        assert find_league(name, offered).name == "English Premier League"
    with pytest.raises(SoccerhaError, match="English Premier League is not among these"):
        find_league(name, in_data[:1])
