"""The real archive, through `scrape` and `clean`."""

import pandas as pd
import pytest

from soccer_ha import api
from soccer_ha.matches.outcomes import GOALS, YELLOW_CARDS
from soccer_ha.matches.seasons import infer_seasons
from soccer_ha.paper.rows import select_matches


@pytest.fixture(scope="module")
def tables(shared, tmp_path_factory):
    workspace = api.Workspace(tmp_path_factory.mktemp("archive"))
    api.scrape(workspace, mirror=str(shared / "mirror"))
    assert len(list(workspace.raw.glob("*/*.csv"))) == 85
    return api.clean(workspace).tables


@pytest.mark.parametrize(
    ("outcome", "as_published", "expected"),
    [(GOALS, True, 26_857), (YELLOW_CARDS, True, 26_761), (GOALS, False, 26_799), (YELLOW_CARDS, False, 26_753)],
)
def test_rows_used(tables, outcome, as_published, expected):
    assert sum(len(select_matches(table, outcome, as_published)) for table in tables.values()) == expected


def test_faults_are_marked_and_no_row_is_lost(tables):
    matches = pd.concat(tables.values())
    assert len(matches) == 27_018
    assert matches["duplicate"].sum() == 27
    assert (matches["status"] == "awarded").sum() == 2 * 26 + 5
    assert (matches["period"] != matches["period_published"]).sum() == 4


def test_unknown_is_null_not_zero(tables):
    matches = pd.concat(tables.values())
    assert not (matches.loc[matches["period"] == "pre", "attendance"] == 0).any()
    assert (matches.groupby(["league", "season"])["home_fouls"].max().dropna() > 0).all()
    assert (matches["home_red_cards"] == 0).any()


def test_seasons_can_be_found_from_the_dates_alone(tables):
    for league, table in tables.items():
        assert infer_seasons(table).sort_index().equals(table["season"]), league.name
