"""Every LaTeX table compiles in an article, and fits its page."""

import re
import shutil
import subprocess

import numpy as np
import pytest
from conftest import PROJECT, skip_or_fail
from made_up import SPLIT, results

from soccer_ha import api
from soccer_ha.render.table import LATEX_PACKAGES


def assert_they_compile(folder, scratch):
    if not shutil.which("pdflatex"):
        skip_or_fail("needs pdflatex")
    tables = [path.read_text() for path in sorted(folder.rglob("*.tex"))]
    body = "\\clearpage\n".join(tables)
    (scratch / "all.tex").write_text(
        rf"\documentclass{{article}}{LATEX_PACKAGES}\begin{{document}}{body}\end{{document}}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "all.tex"]
    result = subprocess.run(command, cwd=scratch, capture_output=True, text=True, errors="replace")
    assert len(tables) > 5 and result.returncode == 0, result.stdout[-1500:]
    assert re.findall(r"^.*(?:Overfull|too large).*", result.stdout, re.M) == []
    numbers = dict(re.findall(r"\\newlabel\{(.*?)\}\{\{(\d*)\}", (scratch / "all.aux").read_text()))
    assert len(numbers) == len(tables), "each table has a label of its own"
    return numbers


def test_an_estimates_tables(tmp_path):
    table = results(np.random.default_rng(0), n_teams=20, seasons=6, league=r"50% of A&B_{1} \input Ünïon")
    api.estimate(table, splits=[SPLIT], trend=True, by="team", covariates="attendance", out=tmp_path / "out")
    assert_they_compile(tmp_path / "out", tmp_path)


def test_labels_differ_between_estimates_and_last_over_a_rerun(tmp_path):
    def label(out, seed):
        api.estimate(results(np.random.default_rng(seed), n_teams=4), out=tmp_path / out)
        return re.findall(r"\\label\{(.*?)\}", (tmp_path / out / "overview.tex").read_text())[0]

    labels = [label(out, seed=0) for out in ("a/out", "b/out", "outputs/é", "outputs/è")]
    assert len(set(labels)) == 4 and label("a/out", seed=1) == labels[0]


def test_the_papers_tables_keep_their_numbers_under_each_specification(finished_demo, tmp_path):
    numbers = assert_they_compile(finished_demo[0] / "outputs", tmp_path)
    assert numbers["tab:demo:published:table4"] == numbers["tab:demo:revised:table4"] == "4"


@pytest.mark.reproduction
def test_the_papers_tables(tmp_path):
    assert_they_compile(PROJECT / "outputs", tmp_path)
