"""Put a user's file at every path that a command writes, and look for it afterwards."""

import shutil

from soccer_ha.errors import SoccerhaError
from soccer_ha.store.ledger import LEDGER
from soccer_ha.store.locking import LOCK
from soccer_ha.store.manifest import MANIFEST


def written_files(root):
    return [path for path in root.rglob("*") if path.is_file() and path.name not in (LEDGER, LOCK)]


def assert_nothing_is_lost(finished, scratch, run_again):
    """`finished` holds what a command wrote and nothing else. `run_again(root)` runs it on a copy.

    Edited files must not stop the command. Foreign ones may, and are tried with and without our manifest beside them.
    """
    for trial in ("edited", "foreign beside our manifest", "foreign"):
        root = shutil.copytree(finished, scratch / trial)
        paths = written_files(root)
        if trial != "edited":
            for ledger in list(root.rglob(LEDGER)):
                ledger.unlink()
        if trial == "foreign beside our manifest":
            if not any(path.name == MANIFEST for path in paths):
                continue
            paths = [path for path in paths if path.name != MANIFEST]
        planted = {}
        for path in paths:
            start = path.read_bytes() if trial == "edited" else b""
            planted[path] = start + f"\nMy note on {path.relative_to(root)}".encode()
            path.write_bytes(planted[path])
        try:
            run_again(root)
        except SoccerhaError as refusal:
            assert trial == "foreign" and "`out`" in str(refusal), refusal
        else:
            assert list(root.rglob("*.kept")), "the command replaced nothing, so nothing was tried"
        found = {path.read_bytes() for path in written_files(root)}
        assert planted and [path for path, content in planted.items() if content not in found] == [], trial
