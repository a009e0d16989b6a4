"""Run the commands and the Python in the manual, and compare the output that it shows. Run with `make check`."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler
from pathlib import Path

import pytest
from conftest import PROJECT, serving

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").rglob("*.md"))]
WITH_STAN = [PROJECT / "README.md", PROJECT / "docs/guide/paper.md"]
"""Stan's draws for a seed differ between machines."""
NUMBER = re.compile(r"−?\d+\.\d+|\d+(?=%)")


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.M | re.S)


# Each study's own tests run its page, with files that stand for the reader's.
WITH_COMMANDS = [page for page in PAGES if blocks(page) and page.parent.name != "studies"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_make_targets_exist(page):
    text = page.read_text()
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        linked = page.parent / target if target else page
        headings = re.findall(r"^#+ (.*)", linked.read_text(), re.M) if anchor else []
        assert linked.exists(), target
        assert not anchor or anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings], anchor
    for target in re.findall(r"(?:`|^)make ([a-z]+)", text, re.M):
        assert f"\n{target}:" in (PROJECT / "Makefile").read_text()


def test_the_reference_has_the_options_of_the_code():
    script = runpy.run_path(str(PROJECT / "docs/list_options.py"))
    assert script["REFERENCE"].read_text("utf-8") == script["current_reference"](), "Run docs/list_options.py."


def test_the_pages_that_the_code_points_to_exist():
    folders = [PROJECT / name for name in ("soccer_ha", "stan", "benchmarks")]
    files = [file for folder in folders for file in folder.rglob("*") if file.suffix in (".py", ".stan", ".toml")]
    named = {page for file in files for page in re.findall(r"docs/[\w/-]+\.md", file.read_text("utf-8"))}
    assert named and not [page for page in named if not (PROJECT / page).exists()]


@pytest.fixture(scope="module")
def after_make_all(shared, tmp_path_factory):
    """A copy of the project's results, and a stand-in for football-data.co.uk that serves the sample files."""
    folder, site = tmp_path_factory.mktemp("docs"), tmp_path_factory.mktemp("site")
    for name in ("data", "outputs", "docs/guide"):
        shutil.copytree(PROJECT / name, folder / name)
    (nba,) = (shared / "mirror/timurkulenovic").glob("basketball-dataset/*/data/nba/games/parquet/main_info.parquet")
    shutil.copyfile(nba, folder / "nba.parquet")
    for samples in ("football_data", "long_run"):
        shutil.copytree(
            shared / "samples" / samples, site / "mmz4281", dirs_exist_ok=True, copy_function=shutil.copyfile
        )

    class Site(SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            super().__init__(*arguments, directory=site)

    with serving(Site) as url:
        yield (
            folder,
            {
                "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
                "SOCCERHA_MIRROR": str(shared / "mirror"),
                "SOCCERHA_FOOTBALL_DATA_URL": url,
                "SOCCERHA_FBREF_URL": url,
                "SOCCERHA_REQUEST_INTERVAL": "0",
            },
        )


def assert_shown(shown, printed):
    """Each line shown must be printed, to the digit."""
    lines = [line.split() for line in printed.splitlines()]
    for line in (line for line in shown.splitlines() if line.strip() not in ("", "...")):
        assert line.split() in lines, f"{line}\nis not in:\n{printed}"


def assert_shown_but_for_sampling(shown, printed):
    """Each line shown must be printed, with its numbers equal but for Monte Carlo error."""

    def shape(line):
        return " ".join(NUMBER.sub("#", re.sub(r"[<>]|over |under ", "", line)).split())

    def numbers(line):
        return [float(number.replace("−", "-")) / (1 if "." in number else 100) for number in NUMBER.findall(line)]

    for line in (line for line in shown.splitlines() if line.strip() not in ("", "...")):
        alike = [numbers(other) for other in printed.splitlines() if shape(other) == shape(line)]
        assert pytest.approx(numbers(line), rel=0.1, abs=0.03) in alike, line


@pytest.mark.reproduction
@pytest.mark.parametrize("page", WITH_COMMANDS, ids=lambda page: page.name)
def test_commands_run_and_print_what_is_shown(page, after_make_all, tmp_path):
    folder, environment = after_make_all
    if page == PAGES[0]:  # the README starts from nothing
        folder = tmp_path
    run = partial(subprocess.run, cwd=folder, env=os.environ | environment, capture_output=True, text=True)
    printed = logged = ""
    for language, text in blocks(page):
        if language == "python":
            result = run([sys.executable, "-c", text])
            assert result.returncode == 0, result.stderr
            printed = result.stdout
        elif language == "console" and page in WITH_STAN:
            assert_shown_but_for_sampling(text, printed)
        elif language == "console":
            assert_shown(text, printed)
        elif language == "log":
            assert_shown(text, logged)
        elif language == "sh":
            printed = logged = ""
            for line in (line for line in text.replace("\\\n", " ").splitlines() if line.startswith("soccerha ")):
                result = run(["bash", "-c", line])
                printed += result.stdout
                logged += result.stderr
                assert result.returncode == 0, f"{line}\n{result.stderr}"
