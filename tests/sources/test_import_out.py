"""What `import --out` may replace."""

import numpy as np
import pytest
from made_up import results

from soccer_ha import api
from soccer_ha.store.ledger import LEDGER


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    results(np.random.default_rng(0), n_teams=4).to_csv(tmp_path / "in" / "results.csv", index=False)
    return tmp_path / "in"


def another_season(folder):
    results(np.random.default_rng(1), n_teams=4, league="Other").to_csv(folder / "more.csv", index=False)


@pytest.mark.parametrize("name", ["all.csv", "all.parquet"])
def test_an_earlier_import_among_the_inputs_is_skipped_and_replaced(folder, name):
    api.import_matches(folder, folder / name)
    another_season(folder)
    assert len(api.import_matches(folder, folder / name).input_digests) == 2
    assert len(api.import_matches(folder / name).matches) == 48 and not list(folder.glob("*.kept"))


@pytest.mark.parametrize("began_as_import", [True, False])
def test_a_users_match_table_among_the_inputs_is_refused(folder, began_as_import):
    master = folder / "master.csv"
    api.import_matches(folder, master)
    master.write_bytes(mine := master.read_bytes().replace(b"Club 1", b"Ashford"))
    if not began_as_import:
        (folder / LEDGER).unlink()
    with pytest.raises(api.SoccerhaError, match="is one of the inputs"):
        api.import_matches(folder, master)
    assert master.read_bytes() == mine


def test_a_csv_of_release_0_1_gives_way_and_is_kept(folder, tmp_path):
    api.import_matches(folder, tmp_path / "all.csv")
    (tmp_path / LEDGER).unlink()
    earlier = (tmp_path / "all.csv").read_bytes()
    another_season(folder)
    api.import_matches(folder, tmp_path / "all.csv")
    assert (tmp_path / "all.csv.kept").read_bytes() == earlier != (tmp_path / "all.csv").read_bytes()


def test_another_file_gives_way_only_when_asked_and_is_kept(folder, tmp_path):
    (tmp_path / "budget.csv").write_bytes(b"mine")
    with pytest.raises(api.SoccerhaError, match="add `overwrite=True`"):
        api.import_matches(folder, tmp_path / "budget.csv")
    api.import_matches(folder, tmp_path / "budget.csv", overwrite=True)
    assert (tmp_path / "budget.csv.kept").read_bytes() == b"mine"
