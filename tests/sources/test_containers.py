"""Packed files, formats that are not read, and small files that would unfold beyond any memory."""

import gzip
import sqlite3
import zipfile
from contextlib import closing
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from made_up import results

from soccer_ha import api, text
from soccer_ha.matches import team_names
from soccer_ha.model.teams import MAX_TEAM_SEASONS

HEADERS = ["Date", "Home", "Away", "Score"]
ROW = ["2023-01-14", "Alder", "Birch", "2-1"]


@pytest.fixture(scope="module")
def league():
    return results(np.random.default_rng(0), n_teams=6, seasons=1).drop(columns="league")


def test_an_archive_is_read_as_its_folder_would_be(league, tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("men/results.csv", league.to_csv(index=False))
        archive.writestr("women/results.csv", league.assign(home_goals=league["home_goals"] + 1).to_csv(index=False))
        archive.writestr("README.txt", "Results, as they were collected.")
        archive.writestr("__MACOSX/men/._results.csv", b"\0\5\x16\7")
    imported = api.import_matches(tmp_path / "all.zip")
    assert imported.matches["league"].value_counts().to_dict() == {"results (men)": 30, "results (women)": 30}
    assert imported.origins[0].endswith("all.zip, men/results.csv, line 2")


def test_a_cut_archive_and_a_database_are_called_so(league, tmp_path):
    (tmp_path / "cut.csv.gz").write_bytes(gzip.compress(league.to_csv().encode())[:200])
    with closing(sqlite3.connect(tmp_path / "results.db")) as database:
        league.to_sql("matches", database)
    for name, cause in (("cut.csv.gz", "is damaged"), ("results.db", "is an SQLite database")):
        with pytest.raises(api.SoccerhaError, match=cause):
            api.import_matches(tmp_path / name)


def test_stata_labels_may_repeat(league, tmp_path):
    table = league.assign(weather=np.arange(30) % 3, home=league["home"].astype("category"))
    table.to_stata(tmp_path / "a.dta", write_index=False, value_labels={"weather": {0: "dry", 1: "wet", 2: "dry"}})
    matches = api.import_matches(tmp_path / "a.dta").matches
    assert set(matches["weather"]) == {"dry", "wet"} and set(matches["home"]) == set(league["home"])


def test_a_workbook_is_read_by_its_filled_cells_and_keeps_their_places(tmp_path):
    book = openpyxl.Workbook()
    for number, row in ((3, HEADERS), (4, ROW)):
        for column, value in enumerate(row, start=3):
            book.active.cell(number, column, value)
    book.active.cell(1_048_576, 16_384).number_format = "0.0"
    book.save(tmp_path / "far.xlsx")
    imported = api.import_matches(tmp_path / "far.xlsx", options=api.ReadOptions(columns={"home": "5", "away": "4"}))
    assert imported.origins[0].endswith("row 4") and imported.matches["home"].tolist() == ["Birch"]


def test_a_text_that_every_row_shares_is_refused_before_it_is_unfolded(league, tmp_path):
    table = pa.Table.from_pandas(league)
    note = pa.DictionaryArray.from_arrays(np.zeros(30, "int32"), ["x" * 2_000_000])
    pq.write_table(table.append_column("note", note), tmp_path / "a.parquet", store_schema=False)
    with pytest.raises(api.SoccerhaError, match="60 MB of text under 'note'"):
        api.import_matches(tmp_path / "a.parquet")
    assert len(api.import_matches(tmp_path / "a.parquet", options=api.ReadOptions(ignore_columns="note")).matches) == 30


def test_many_headers_over_short_rows_are_refused(tmp_path):
    headers = [*HEADERS, *(f"x{number}" for number in range(1900))]
    (tmp_path / "a.csv").write_text("\n".join([",".join(headers), *[",".join(ROW)] * 11_000]))
    with pytest.raises(api.SoccerhaError, match="far more headers than its rows have cells"):
        api.import_matches(tmp_path / "a.csv")


def test_too_large_a_league_is_refused_before_names_are_compared(monkeypatch):
    teams = np.char.add("School ", np.arange(MAX_TEAM_SEASONS + 2).astype(str))
    table = pd.DataFrame(
        {"home": teams, "away": np.roll(teams, 1), "home_goals": 1, "away_goals": np.arange(len(teams)) % 3}
    )
    monkeypatch.setattr(team_names, "_closest", None)
    with pytest.raises(api.SoccerhaError, match="team-seasons"):
        api.estimate(pd.concat([table, table[:-50].rename(columns={"home": "away", "away": "home"})]), quick=True)


def test_a_huge_value_names_no_group(league):
    with pytest.raises(api.SoccerhaError, match="30,000 characters") as caught:
        api.estimate(league.assign(kind=["a", "b" * 30_000] * 15), by="kind", quick=True)
    assert len(str(caught.value)) < 300


def test_control_characters_reach_no_output(league, tmp_path):
    table = league.replace("Club 1", "Club\x1b[31m\x07 1").assign(**{"ki\x01nd": ["a\x02", "b\x9b"] * 15})
    options = api.ReadOptions(league_name="To\x08y")
    result = api.estimate(table, options=options, by="team", quick=True, out=tmp_path)
    assert not text.CONTROL.search(result.imported.matches.drop(columns="league").to_csv() + repr(result))
    written = [path for path in tmp_path.rglob("*") if path.suffix in (".svg", ".tex", ".csv", ".md")]
    assert {".svg", ".tex", ".csv"} <= {path.suffix for path in written}
    for path in written:
        assert not text.CONTROL.search(path.read_text()), path
        if path.suffix == ".svg":
            ElementTree.parse(path)
