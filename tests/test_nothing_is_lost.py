"""Each command, run over a user's files. `test_rough_use.py` does the same for the paper's slower stages."""

import os
import shutil
from pathlib import Path

import fbref_site as toy
import numpy as np
import pytest
from conftest import serving
from filelock import FileLock
from made_up import SPLIT, results
from planting import assert_nothing_is_lost

from soccer_ha import api
from soccer_ha.store.ledger import real_path
from soccer_ha.store.locking import LOCK

FORMAT_1 = Path(__file__).parent / "format1"


@pytest.fixture
def data(tmp_path):
    results(np.random.default_rng(0), n_teams=6).to_csv(tmp_path / "results.csv", index=False)
    return tmp_path / "results.csv"


@pytest.fixture
def check(tmp_path):
    def first_and_again(run, run_again=None):
        run(tmp_path / "first")
        assert_nothing_is_lost(tmp_path / "first", tmp_path, run_again or run)

    return first_and_again


@pytest.mark.parametrize("overwrite", [False, True])
@pytest.mark.parametrize("name", ["matches.csv", "matches.parquet"])
def test_import(check, data, name, overwrite):
    check(lambda root: api.import_matches(data, root / name, overwrite=overwrite))


def test_estimate(check, data):
    check(
        lambda root: api.estimate(data, api.Question(splits=[SPLIT]), quick=True, out=root),
        lambda root: api.estimate(data, quick=True, out=root),
    )


def test_backtest(check, data):
    check(
        lambda root: api.backtest(data, "2020-05-01", out=root),
        lambda root: api.backtest(data, "2020-04-20", out=root),
    )


@pytest.mark.parametrize("source", ["fbref", "football-data"])
def test_scrape(check, monkeypatch, tmp_path, source):
    season, fixture = "2019-2020", (1, "2019-08-10", "Ashford", "2–1", "Brigg", "")
    pages = {
        toy.HISTORY: toy.history([season]),
        toy.schedule_url(season): toy.schedule(season, [fixture]),
        "/mmz4281/1920/E0.csv": "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG\nE0,20/08/2019,Ashford,Brigg,2,1",
    }
    monkeypatch.setenv("SOCCERHA_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("SOCCERHA_REQUEST_INTERVAL", "0")
    with serving(toy.handler(pages, {}, [])) as url:
        monkeypatch.setenv("SOCCERHA_FBREF_URL", url)
        monkeypatch.setenv("SOCCERHA_FOOTBALL_DATA_URL", url)
        check(lambda root: api.scrape(api.Workspace(root, source), ["english-premier-league"], seasons=[season]))


def test_an_estimate_of_release_0_1_is_replaced_but_for_its_edited_files(data, tmp_path):
    folder = shutil.copytree(FORMAT_1 / "estimate", tmp_path / "out")
    (folder / "periods.md").write_text("Mine")
    api.estimate(data, quick=True, out=folder)
    assert {path.name: path.read_text() for path in folder.glob("*.kept")} == {"periods.md.kept": "Mine"}


def test_an_estimate_stopped_before_its_manifest_is_resumed(data, tmp_path):
    folder = api.estimate(data, quick=True, out=tmp_path / "out").folder
    (folder / "manifest.json").unlink()
    api.estimate(data, api.Question(splits=[SPLIT]), quick=True, out=folder)
    assert not list(folder.glob("*.kept"))


def test_an_estimate_holds_its_folder_while_it_fits(data, tmp_path, monkeypatch):
    """So that a second run cannot swap a posterior before this one has used it."""
    held = []

    def note_the_lock(path):
        held.append(FileLock(tmp_path / "out" / LOCK, is_singleton=True).is_locked)
        return real_path(path)

    monkeypatch.setattr("soccer_ha.store.writing.real_path", note_the_lock)
    api.estimate(data, quick=True, out=tmp_path / "out")
    assert held and all(held)


def test_file_names_need_not_be_utf_8(tmp_path):
    folder = tmp_path / os.fsdecode(b"donn\xe9es")
    folder.mkdir()
    table = results(np.random.default_rng(0), n_teams=6).drop(columns="league")
    (folder / os.fsdecode(b"f\xe9minine.csv")).write_text(table.to_csv(index=False))
    imported = api.import_matches(folder, folder / "all.parquet")
    assert set(imported.matches["league"]) == {r"f\xe9minine"}
    api.estimate(folder / "all.parquet", quick=True, out=folder / "out")
    assert (folder / "out" / "report.html").is_file()
