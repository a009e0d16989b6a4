"""The one rule for what may be replaced, and how files reach the disk."""

import errno
import os
import stat
import threading
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest

from soccer_ha.errors import SoccerhaError
from soccer_ha.sources.fetched_files import store
from soccer_ha.store.artefacts import Provenance, current_table, remove_file, write_bytes, write_files, write_table
from soccer_ha.store.ledger import LEDGER
from soccer_ha.store.locking import folder_lock
from soccer_ha.store.manifest import MANIFEST, read_manifest

TABLE = pd.DataFrame({"a": [1, 2]})


def visible(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*")}


def edit_keeping_the_stamp(path):
    pq.write_table(pq.read_table(path).slice(1), path)
    return path.read_bytes()


@pytest.mark.parametrize("name", ["result.csv", "a b\nc%20.csv", os.fsdecode(b"r\xe9sultat.csv")])
def test_our_own_file_is_replaced_and_removed_in_silence(tmp_path, capsys, name):
    write_bytes(tmp_path / "here" / name, b"earlier")
    moved = (tmp_path / "here").rename(tmp_path / "there")
    write_bytes(moved / name, b"later")
    assert visible(moved) == {name: b"later"}
    remove_file(moved / name)
    assert visible(moved) == {} and capsys.readouterr().err == ""


def test_every_version_of_the_users_is_kept_and_named(tmp_path, capsys):
    path = tmp_path / "result.csv"
    for version in (b"foreign", b"edited"):
        path.write_bytes(version)
        write_bytes(path, b"ours")
    assert visible(tmp_path) == {"result.csv": b"ours", "result.csv.kept": b"foreign", "result.csv.2.kept": b"edited"}
    assert f"It is kept as {path}.2.kept." in capsys.readouterr().err


def test_an_edited_file_is_not_removed(tmp_path, capsys):
    write_bytes(tmp_path / "result", b"ours")
    (tmp_path / "result").write_bytes(b"edited")
    remove_file(tmp_path / "result")
    assert visible(tmp_path) == {"result": b"edited"} and "left in place" in capsys.readouterr().err


def test_a_table_edited_under_its_stamp_is_neither_current_nor_lost(tmp_path):
    path = tmp_path / "table.parquet"
    write_table(path, TABLE, Provenance())
    edited = edit_keeping_the_stamp(path)
    assert current_table(path, Provenance()) is None
    write_table(path, TABLE, Provenance())
    assert visible(tmp_path)["table.parquet.kept"] == edited


def test_the_mode_and_a_link_stay(tmp_path):
    real, link = tmp_path / "site" / "page.html", tmp_path / "report.html"
    write_bytes(link, b"earlier")
    real.parent.mkdir()
    link.rename(real).chmod(0o640)
    link.symlink_to(real)
    write_bytes(link, b"later")
    assert link.is_symlink() and visible(real.parent) == {"page.html": b"later"}
    real.write_bytes(b"edited")
    write_bytes(link, b"last")
    assert link.is_symlink() and visible(real.parent) == {"page.html": b"last", "page.html.kept": b"edited"}
    assert stat.S_IMODE(real.stat().st_mode) == 0o640


def test_a_folder_or_file_in_the_way_stops_the_write_before_it_starts(tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "file").write_bytes(b"mine")
    for blocked in ("folder", "file/result"):
        with pytest.raises(SoccerhaError, match="Move it away"):
            write_files({tmp_path / "first": b"ours", tmp_path / blocked: b"ours"})
    assert sorted(path.name for path in tmp_path.iterdir()) == ["file", "folder"]


def test_the_ledger_and_the_content_are_on_the_disk_before_the_rename(tmp_path, monkeypatch):
    path, synced = tmp_path / "result", []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append((os.fstat(descriptor), path.exists())))
    write_bytes(path, b"content")
    assert [(status.st_ino, status.st_size, renamed) for status, renamed in synced] == [
        (place.stat().st_ino, place.stat().st_size, place == tmp_path) for place in (tmp_path / LEDGER, path, tmp_path)
    ]


@pytest.mark.parametrize("with_ledger", [True, False])
@pytest.mark.parametrize("step", [(os, "fsync"), (Path, "replace")], ids=["fsync", "rename"])
def test_a_failed_write_leaves_the_earlier_file_and_it_is_still_ours(tmp_path, monkeypatch, step, with_ledger):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "table.parquet"
    write_table(path, TABLE, Provenance())
    if not with_ledger:
        (tmp_path / LEDGER).unlink()
    with monkeypatch.context() as patch, pytest.raises(SoccerhaError, match="No space left"):
        patch.setattr(*step, fail)
        write_bytes(path, b"later")
    assert current_table(path, Provenance()).equals(TABLE)
    write_bytes(path, b"later")
    assert sorted(file.name for file in tmp_path.iterdir()) == [LEDGER, path.name]


def test_a_ledger_cut_short_spoils_no_later_entry(tmp_path):
    (tmp_path / LEDGER).write_bytes(b"\n3f\xff")
    for content in (b"earlier", b"later"):
        write_bytes(tmp_path / "result", content)
    assert visible(tmp_path) == {"result": b"later"}


def test_a_page_fetched_before_the_ledger_is_known_by_its_note(tmp_path):
    for name in ("edited.html", "whole.html"):
        store(tmp_path / name, b"earlier", "url")
    (tmp_path / LEDGER).unlink()
    (tmp_path / "edited.html").write_bytes(b"mine")
    for name in ("edited.html", "whole.html"):
        store(tmp_path / name, b"later", "other url")
    assert {path.name: path.read_bytes() for path in tmp_path.glob("*.kept")} == {"edited.html.kept": b"mine"}


@pytest.mark.parametrize(
    "content",
    [b"", b"\xff\x00", b"[]", b"7", b'{"format_version": 1}', b'{"format_version": 9}', b"[" * 100_000],
    ids=range(7),
)
def test_another_programs_manifest_is_none_of_ours(tmp_path, content):
    (tmp_path / MANIFEST).write_bytes(content)
    assert read_manifest(tmp_path) is None


def test_a_second_run_waits_for_the_folder(tmp_path, monkeypatch):
    order, waiting = [], threading.Event()
    monkeypatch.setattr("soccer_ha.store.locking.say", lambda _: waiting.set())

    def second_run():
        with folder_lock(tmp_path / "alias"):
            order.append("second")
        waiting.set()

    (tmp_path / "alias").symlink_to("out")
    other = threading.Thread(target=second_run)
    with folder_lock(tmp_path / "out"):
        with folder_lock(tmp_path / "out"):
            other.start()
        waiting.wait()
        order.append("first")
    other.join()
    assert order == ["first", "second"]
