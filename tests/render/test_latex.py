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


def test_an_estimates_tables(tmp_path):
    table = results(np.random.default_rng(0), n_teams=20, seasons=6, league=r"50% of A&B_{1} \input Ünïon")
    api.estimate(table, splits=[SPLIT], trend=True, by="team", covariates="attendance", out=tmp_path / "out")
    assert r"\label{tab:overview}" in (tmp_path / "out" / "overview.tex").read_text()
    assert_they_compile(tmp_path / "out", tmp_path)


@pytest.mark.reproduction
def test_the_papers_tables(tmp_path):
    assert_they_compile(PROJECT / "outputs", tmp_path)
