"""What is decided for each file stays its own when a folder is read, and what a question does not need is not read."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest

from soccer_ha import api
from soccer_ha.estimate.command import read_for
from soccer_ha.estimate.question import Question
from soccer_ha.matches.odds import market_chances
from soccer_ha.parallel import ALONE
from soccer_ha.store.workspace import Workspace


def season(league, date_format, seed, **columns):
    """Six clubs of the league's own, from August 2018 to March 2019."""
    home, away = zip(*permutations([f"{league} {club}" for club in "ABCDEF"], 2), strict=True)
    dates = pd.date_range("2018-08-04", periods=len(home), freq="8D").strftime(date_format)
    goals = np.random.default_rng(seed).poisson([1.6, 1.2], (len(home), 2)).astype(str)
    table = {"League": league, "Date": dates, "Home": home, "Away": away, "HG": goals[:, 0], "AG": goals[:, 1]}
    return pd.DataFrame(table).assign(**columns)


def with_cell(table, row, column, text):
    table.loc[row, column] = text
    return table


FILES = {
    "Alder": season("Alder", "%d/%m/%Y", 0, Takings="1,234"),
    "Beech": season("Beech", "%m/%d/%Y", 1, Takings="1,5"),
    "Cedar": season("Cedar", "%d/%m/%y", 2, Season="2019", HY="2", AY="3"),
    "Damson": season("Damson", "%Y-%m-%d", 3, Season="2018").iloc[:, ::-1],
    "Elm": with_cell(season("Elm", "%d/%m/%Y", 4, Season="18/19"), 7, "HG", "two"),
    "Fir": with_cell(season("Fir", "%m/%d/%y", 5, HY="1", AY="1"), 3, "AY", "many"),
    "Gorse": with_cell(season("Gorse", "%d.%m.%Y", 6, Notes=""), 5, "Notes", "awarded").drop(columns="League"),
}


def test_a_folder_is_read_as_its_files_are_one_by_one(tmp_path):
    for league, table in FILES.items():
        table.to_csv(tmp_path / f"{league}.csv", index=False)
    options = api.ReadOptions(skip_bad_rows=True)
    together = api.import_matches(tmp_path, options=options)
    apart = [api.import_matches(tmp_path / f"{league}.csv", options=options) for league in FILES]

    expected = pd.concat([one.matches for one in apart], ignore_index=True)
    pd.testing.assert_frame_equal(together.matches, expected, check_like=True)
    assert list(together.origins) == [origin for one in apart for origin in one.origins]
    assert together.set_aside == [row for one in apart for row in one.set_aside]
    assert together.warnings == [warning for one in apart for warning in one.warnings]

    matches = together.matches
    assert matches["date"].nunique() == 30
    assert set(matches["season"]) == {"2018-2019"}
    assert matches.groupby("league")["takings"].first().dropna().to_dict() == {"Alder": 1234, "Beech": 1.5}
    assert list(matches.loc[matches["status"] == "awarded", "league"]) == ["Gorse"]
    assert [row.where for row in together.set_aside] == [f"{tmp_path / 'Elm.csv'}, line 9"]
    assert any("Fir.csv, line 5: 'many'" in warning for warning in together.warnings)


def test_one_file_does_not_settle_the_order_of_anothers_dates(tmp_path):
    FILES["Alder"].to_csv(tmp_path / "clear.csv", index=False)
    FILES["Alder"].head(2).assign(League="Other").to_csv(tmp_path / "unclear.csv", index=False)
    with pytest.raises(api.SoccerhaError, match=r"unclear\.csv, line 2: '04/08/2018' is ambiguous"):
        api.import_matches(tmp_path)


@pytest.fixture
def with_odds(tmp_path):
    """A file in football-data.co.uk's layout."""
    odds = {"B365H": 2.1, "B365D": 3.3, "B365A": 3.6, "MaxH": 2.2, "B365>2.5": 1.9, "HHW": 1}
    table = season("Alder", "%d/%m/%Y", 0, **odds).rename(columns={"League": "Div", "HG": "FTHG", "AG": "FTAG"})
    table.to_csv(tmp_path / "results.csv", index=False)
    return tmp_path / "results.csv"


def read(path, **asked):
    return read_for(path, Question(**asked), api.ReadOptions(), Workspace(), ALONE).matches


def test_an_estimate_reads_only_the_odds_that_forecasts_use(with_odds):
    whole = api.import_matches(with_odds).matches
    pd.testing.assert_frame_equal(read(with_odds), whole.drop(columns=["maxh", "b365>2.5"]))
    assert market_chances(read(with_odds))["p_home"].notna().all()


@pytest.mark.parametrize(
    "asked", [{"covariates": ["MaxH"]}, {"by": ["MaxH"]}, {"period_column": "MaxH"}, {"where": {"MaxH": 2.2}}]
)
def test_any_odds_can_be_asked_about(with_odds, asked):
    assert (read(with_odds, **asked)["maxh"] == 2.2).all()


def test_columns_named_like_odds_are_kept_in_another_layout(tmp_path):
    season("Alder", "%d/%m/%Y", 0, MaxH=31).to_csv(tmp_path / "results.csv", index=False)
    assert "maxh" in read(tmp_path / "results.csv")
