from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from soccer_ha.matches.seasons import infer_seasons, standard_labels
from soccer_ha.sources.files.dates import parse_date, parse_dates
from soccer_ha.sources.files.sheet import Sheet
from soccer_ha.sources.files.values import Score, parse_score

goals = st.integers(0, 150)
days = st.dates(date(1960, 1, 1), date(2025, 12, 31))
SCORE_FORMS = ["{}-{}", " {} – {} ", "{}:{}", "(5) {}–{} (4)", "{}-{} (1-0)", "{}-{} aet (4-3 pens)", "{}-{}, 4-3 pens"]
DATE_FORMS = ["%Y-%m-%d", "%Y%m%d", "%d/%m/%Y", "%d.%m.%y", "%m/%d/%Y", "%m-%d-%Y 15:00", "%a %b %d %Y", "%d-%b-%y"]


@given(goals, goals, st.sampled_from(SCORE_FORMS))
def test_scores_round_trip_without_shoot_out_kicks(home, away, form):
    assert parse_score(form.format(home, away)) == Score(home, away)


@given(st.text("0123456789-–:/.() apemt", max_size=12))
def test_any_cell_is_read_or_explained(cell):
    for parser in (parse_score, parse_date):
        try:
            parser(cell)
        except ValueError as error:
            assert str(error).startswith(("is ", "looks ", "reads "))


@given(days, st.sampled_from(DATE_FORMS))
def test_a_season_of_dates_round_trips(first, form):
    dates = [first + timedelta(7 * week) for week in range(8)]
    cells = pd.DataFrame({0: [day.strftime(form) for day in dates]})
    assert list(parse_dates(Sheet("file", ["Date"], cells), cells[0], None).dt.date) == dates


@given(st.integers(1990, 2024), st.sampled_from(["{0}", "{1}", "{0}/{1}", "{0}-{3:02}", "{2:02}{3:02}"]))
def test_every_spelling_of_a_winter_season_agrees(year, form):
    label = form.format(year, year + 1, year % 100, (year + 1) % 100)
    spans = pd.DataFrame({"min": [pd.Timestamp(year, 8, 10)], "max": [pd.Timestamp(year + 1, 5, 20)]}, [label])
    assert standard_labels(spans) == {label: f"{year}-{year + 1}"}


@pytest.mark.parametrize("promoted", [0, 2])
@given(seed=st.integers(0, 999), calendar=st.booleans(), pause=st.integers(60, 105))
def test_seasons_are_found_across_a_pause_longer_than_the_summer_break(promoted, seed, calendar, pause):
    rng, rows = np.random.default_rng(seed), []
    for number, year in enumerate(range(2017, 2022)):
        teams = np.arange(12) + promoted * number
        fixtures = rng.permutation([(home, away) for home in teams for away in teams if home != away])
        opening = pd.Timestamp(year, 3, 20) if calendar else pd.Timestamp(year, *((9, 19) if year == 2020 else (8, 20)))
        offsets = np.arange(len(fixtures)) * 245 // len(fixtures)
        if not calendar and year == 2019:
            offsets[offsets > 200] += pause
        label = str(year) if calendar else f"{year}-{year + 1}"
        rows += [(opening + timedelta(int(days)), *pair, label) for days, pair in zip(offsets, fixtures, strict=True)]
    table = pd.DataFrame(rows, columns=["date", "home", "away", "season"])
    assert list(infer_seasons(table)) == list(table["season"])
