from dataclasses import replace

import pandas as pd
import pytest

from soccer_ha.errors import SoccerhaError
from soccer_ha.render.table import Table, as_latex, as_markdown
from soccer_ha.store.artefacts import FORMAT_VERSION, Provenance, current_table, read_table, write_table
from soccer_ha.text import csv_bytes

TABLE = pd.DataFrame({"a": [1, 2]})
PROVENANCE = Provenance({"input": "hash"}, {"seed": 1})


def test_a_table_is_current_only_if_intact_and_made_the_same_way(tmp_path):
    path = tmp_path / "table.parquet"
    write_table(path, TABLE, PROVENANCE)
    assert current_table(path, PROVENANCE).equals(TABLE)
    assert read_table(path)[1].tools["pandas"] == pd.__version__
    assert current_table(path, replace(PROVENANCE, settings={"seed": 2})) is None
    path.write_bytes(path.read_bytes()[:-20])
    assert current_table(path, PROVENANCE) is None
    with pytest.raises(SoccerhaError, match="damaged"):
        read_table(path)


def test_a_newer_format_is_refused_not_overwritten(tmp_path):
    write_table(tmp_path / "table.parquet", TABLE, replace(PROVENANCE, format_version=FORMAT_VERSION + 1))
    with pytest.raises(SoccerhaError, match="Upgrade soccerha"):
        current_table(tmp_path / "table.parquet", PROVENANCE)


def test_names_stay_text_in_every_format():
    frame = pd.DataFrame({"team": ["=1+1", r"A|B_& \input{x} <b>"], "value": [-1, 2]})
    assert csv_bytes(frame).decode().splitlines()[1] == "'=1+1,-1"
    table = Table("table", "Caption", frame, frame)
    assert r"| A\|B\_\& \\input{x} \<b\> | 2 |" in as_markdown(table)
    assert r"A\textbar{}B\_\& \textbackslash{}input\{x\}" in as_latex(table, "tab:any")
