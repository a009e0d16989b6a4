"""A change that can alter a result invalidates it, and nothing else does."""

import shutil
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from made_up import results

from soccer_ha import api
from soccer_ha.inference.netcdf import load_fit, read_provenance
from soccer_ha.inference.stan import programs
from soccer_ha.matches.outcomes import GOALS
from soccer_ha.model.record import model_from_record, model_record
from soccer_ha.model.terms.levels import SeasonLevel
from soccer_ha.paper.report.loading import load_results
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
def test_report_judges_fits_by_their_program(demo_workspace, monkeypatch, edit, is_stale):
    source = programs.program_source
    monkeypatch.setattr(programs, "program_source", lambda name: source(name) + edit)
    assert bool(load_results(demo_workspace).specs["revised"].fits(GOALS)) != is_stale


@pytest.mark.stan
def test_another_releases_fit_is_reported_only_with_its_own_data_and_is_fitted_again(tmp_path):
    workspace = api.Workspace(shutil.copytree(FORMAT_1, tmp_path / "copy"), "demo")
    (fit,) = load_results(workspace).specs["revised"].fits(GOALS).values()
    assert fit.provenance.tools["soccerha"] == "0.1.0"

    edited = api.Workspace(shutil.copytree(FORMAT_1, tmp_path / "edited"), "demo")
    pd.read_parquet(path := edited.matches("simulated-north")).iloc[1:].to_parquet(path)
    assert not load_results(edited).specs["revised"].fits(GOALS)

    (again,) = api.fit(workspace, outcomes=["goals"], specs=["revised"]).fits
    assert read_provenance(again.path).tools["soccerha"] != "0.1.0"


@pytest.fixture
def edit_package(tmp_path, monkeypatch):
    """Add text to a file in a copy of the package, which is then the one that is hashed."""
    package = shutil.copytree(staleness.PACKAGE, tmp_path / "package", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(staleness, "PACKAGE", package)

    def forget_hashes():
        staleness.code_digest.cache_clear()
        staleness._source.cache_clear()

    def edit(name, text):
        (package / name).write_text((package / name).read_text() + text)
        forget_hashes()

    yield edit
    forget_hashes()


@pytest.mark.parametrize(
    "module", ["inference/laplace/draws.py", "inference/engines.py", "inference/stan/general.py", "model/priors.py"]
)
def test_an_estimate_is_redone_when_its_code_changes_and_not_for_a_comment(tmp_path, edit_package, module):
    table = results(np.random.default_rng(0), n_teams=4)

    def written_after(name, text):
        edit_package(name, text)
        return api.estimate(table, out=tmp_path / "out").posteriors["Toy"].stat().st_mtime_ns

    first = written_after(module, '\n# A remark.\n"""And another."""\n')
    assert written_after("render/style.py", "EDITED = 1\n") == first
    assert written_after(module, "# One more.\n") == first
    assert written_after(module, "EDITED = 1\n") != first


@pytest.mark.parametrize(
    ("module", "stale"),
    [
        ("inference/stan/sampler.py", {"fit", "simulation"}),  # it is imported inside a function
        ("paper/sampling.py", {"fit"}),
        ("paper/simulation/study.py", {"simulation"}),
        ("paper/report/ridges.py", set()),
    ],
)
def test_the_papers_results_follow_their_own_code(demo_workspace, edit_package, module, stale):
    edit_package(module, "EDITED = 1\n")
    stored = load_results(demo_workspace)
    kept = {"fit": bool(stored.specs["revised"].fits(GOALS)), "simulation": stored.simulation is not None}
    assert {name for name, is_kept in kept.items() if not is_kept} == stale


@pytest.mark.parametrize("name", ["render/templates/page.html", "paper/report/printed/table4.csv"])
def test_a_report_follows_its_template_and_data(edit_package, name):
    before = staleness.code_digest("soccer_ha.paper.stages.report")
    edit_package(name, "edited")
    assert staleness.code_digest("soccer_ha.paper.stages.report") != before


def test_damage_inside_a_posterior_is_noticed_and_mended(tmp_path):
    table = results(np.random.default_rng(0), n_teams=4)
    first = api.estimate(table, out=tmp_path / "out")
    path = first.posteriors["Toy"]
    content = bytearray(path.read_bytes())
    content[content.index(first.fits["Toy"].draws["home_advantage"][0, :4].tobytes()) + 6] ^= 1
    path.write_bytes(content)
    with pytest.raises(api.SoccerhaError, match="is damaged"):
        load_fit(path)
    assert api.estimate(table, out=tmp_path / "out").answer.as_json() == first.answer.as_json()
    assert np.array_equal(load_fit(path).draws["home_advantage"], first.fits["Toy"].draws["home_advantage"])
