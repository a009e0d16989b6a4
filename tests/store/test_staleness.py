"""A change that can alter a result invalidates it, and nothing else does."""

import shutil
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest
from made_up import results

from soccer_ha import api
from soccer_ha.inference.netcdf import load_fit
from soccer_ha.inference.stan import programs
from soccer_ha.matches.outcomes import GOALS
from soccer_ha.model.record import model_from_record, model_record
from soccer_ha.model.terms.levels import SeasonLevel
from soccer_ha.paper.specifications import STATED
from soccer_ha.store import staleness

FORMAT_1 = Path(__file__).parents[1] / "format1"
RECORD = {
    "kind": "Model",
    "family": {"likelihood": "poisson", "priors": {}},
    "terms": [
        {"kind": "TeamEffects", "whose": "attack-defence", "sigma": {"kind": "InverseGamma", "shape": 1, "scale": 1}},
        {
            "kind": "HomeAdvantage",
            "periods": ["pre", "post"],
            "prior": {"kind": "Normal", "mean": 0, "sd": 5},
            "neutral_share": 0,
        },
        {"kind": "SeasonLevel", "prior": {"kind": "Normal", "mean": 0, "sd": 5}},
    ],
}


def test_a_new_field_changes_no_record():
    model = STATED.model(GOALS, False)
    assert model_record(model) == RECORD and model_from_record(RECORD) == model

    @dataclass(frozen=True)
    class Later(SeasonLevel):
        smoothing: float = 0.0

    def record(**fields):
        return model_record(replace(model, terms=(*model.terms[:2], Later(model.terms[2].prior, **fields))))["terms"][2]

    assert record() == RECORD["terms"][2] | {"kind": "Later"} != record(smoothing=0.1)


@pytest.mark.parametrize(("edit", "is_stale"), [("\n// A remark.\n", False), ("\ngenerated quantities {}", True)])
def test_report_judges_fits_and_the_simulation_by_their_program(tmp_path, monkeypatch, edit, is_stale):
    workspace = api.Workspace(shutil.copytree(FORMAT_1, tmp_path / "copy"), "demo")
    source = programs.program_source
    monkeypatch.setattr(programs, "program_source", lambda name: source(name) + edit)
    if is_stale:
        with pytest.raises(api.SoccerhaError, match="no up-to-date fit"):
            api.report(workspace, workers=1)
    else:
        assert not [line for line in api.report(workspace, workers=1).missing if line.startswith(("Out of", "Table 2"))]


def test_an_approximation_is_redone_when_its_code_changes_and_not_for_a_comment(tmp_path, monkeypatch):
    package = shutil.copytree(staleness.PACKAGE, tmp_path / "package", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(staleness, "PACKAGE", package)
    table, module = results(np.random.default_rng(0), n_teams=4), package / "inference" / "laplace" / "draws.py"

    def written_after(edit):
        module.write_text(module.read_text() + edit)
        staleness.source_digest.cache_clear()
        return api.estimate(table, out=tmp_path / "out").posteriors["Toy"].stat().st_mtime_ns

    try:
        assert written_after("") == written_after('\n# A remark.\n"""And another."""\n') != written_after("Z_95 = 2\n")
    finally:
        staleness.source_digest.cache_clear()


def test_damage_inside_a_posterior_is_noticed_and_mended(tmp_path):
    table = results(np.random.default_rng(0), n_teams=4)
    first = api.estimate(table, out=tmp_path / "out")
    path = first.posteriors["Toy"]
    content = bytearray(path.read_bytes())
    content[content.index(first.fits["Toy"].draws["home_advantage"][0, :4].tobytes()) + 6] ^= 1
    path.write_bytes(content)
    with pytest.raises(api.SoccerhaError, match="is damaged"):
        load_fit(path)
    assert api.estimate(table, out=tmp_path / "out").answer == first.answer
    assert np.array_equal(load_fit(path).draws["home_advantage"], first.fits["Toy"].draws["home_advantage"])
