"""The library as it is used in a notebook."""

import base64
import time
from concurrent.futures import ThreadPoolExecutor

import matplotlib
import nbformat
import numpy as np
import pandas as pd
import polars
import pyarrow
import pytest
from conftest import PROJECT
from made_up import SPLIT, results
from nbclient import NotebookClient

from soccer_ha import api
from soccer_ha.render.drawing import chart_figure
from soccer_ha.render.style import Chart

CELLS = {
    "import": f"import sys; sys.path[:0] = {[str(PROJECT), str(PROJECT / 'tests')]}\n"
    "sys.modules['ipywidgets'] = None\nfrom soccer_ha import api",
    # However busy the machine is, these calls count as quick.
    "estimate": "import numpy, made_up, soccer_ha.parallel\nsoccer_ha.parallel.QUIET_SECONDS = 600\n"
    "frame = made_up.results(numpy.random.default_rng(0), n_teams=8)\nresult = api.estimate(frame, quick=True)",
    "plot": "result.plot()",
    "power": f"api.power(frame, change=-0.5, splits={SPLIT!r}, simulations=10, workers=1)",
    "progress": "import threading, soccer_ha.progress\nsoccer_ha.progress.QUIET_SECONDS = 0\n"
    "with soccer_ha.progress.progress('Working', 20) as advance:\n"
    "    [thread.join() for thread in threading.enumerate() if isinstance(thread, threading.Timer)]\n"
    "    for step in range(20): advance()",
}


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    """Of each cell, run in a fresh kernel."""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in CELLS.values()])
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path_factory.mktemp("notebook")}}).execute()
    return {name: cell.outputs for name, cell in zip(CELLS, notebook.cells, strict=True)}


@pytest.mark.slow
def test_a_kernel_shows_figures_and_answers_and_nothing_else(outputs):
    assert outputs["import"] == outputs["estimate"] == []
    (figure,), (power,) = outputs["plot"], outputs["power"]
    assert base64.b64decode(figure.data["image/png"]).startswith(b"\x89PNG")
    assert "<table" in power.data["text/html"] and "Power(" not in power.data["text/plain"]
    assert [output.data for output in outputs["progress"]] == [{"text/plain": ""}]


@pytest.fixture(scope="module")
def frame():
    return results(np.random.default_rng(0), n_teams=6)


@pytest.fixture(scope="module")
def estimate(frame):
    return api.estimate(frame, quick=True)


@pytest.mark.parametrize("convert", [polars.from_pandas, pyarrow.table, lambda frame: [polars.from_pandas(frame)]])
def test_polars_and_arrow_frames_are_read_as_pandas_ones(frame, estimate, convert):
    found = api.estimate(convert(frame), quick=True)
    pd.testing.assert_frame_equal(found.tidy(), estimate.tidy())
    assert found.folder is None


def test_so_are_their_fixtures(estimate):
    fixtures = {"home": ["Club 1"], "away": ["Club 2"]}
    pd.testing.assert_frame_equal(
        estimate.predict(polars.DataFrame(fixtures)), estimate.predict(pd.DataFrame(fixtures))
    )


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ({"where": None, "priors": None, "options": None, "question": api.Question(where=None)}, {}),
        ({"splits": np.datetime64(SPLIT)}, {"splits": SPLIT}),
        ({"splits": pd.to_datetime([SPLIT]).to_numpy()}, {"splits": SPLIT}),
        ({"where": {"season": np.array(["2019-2020"])}}, {"where": {"season": "2019-2020"}}),
    ],
)
def test_none_and_numpys_values_mean_what_they_seem_to(frame, given, meant):
    found, expected = (api.estimate(frame, quick=True, **own).tidy() for own in (given, meant))
    pd.testing.assert_frame_equal(found, expected)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda frame, _: api.estimate(frame, where="neutral=False"), "`where` takes a dictionary"),
        (
            lambda frame, _: api.estimate(frame, splits=2019),
            "`splits` takes text or a date, or a list of such, not 2019",
        ),
        (lambda frame, _: api.estimate(frame, team=65), "`team` takes text, not 65"),
        (lambda frame, _: api.estimate(frame, by=3), "`by` takes text, or a list"),
        (lambda frame, _: api.estimate(frame, workspace="."), "`workspace` takes a Workspace"),
        (lambda frame, _: api.estimate(frame, "goals"), "`question` takes a Question, not 'goals'"),
        (lambda frame, _: api.estimate(frame, api.Question(team=65)), "`Question.team` takes text"),
        (lambda frame, _: api.estimate(frame, api.Question(by=3)), "`Question.by` takes text"),
        (lambda frame, _: api.estimate(frame, api.Question(splits=2020)), "`Question.splits` takes text"),
        (lambda frame, _: api.estimate(frame, events=frame), "`events` takes .* not a DataFrame"),
        (lambda frame, _: api.estimate(frame.to_dict("list")), "`paths` takes text or a path or a DataFrame"),
        (lambda frame, _: api.backtest(frame), "missing a required argument: 'since'"),
        (lambda _, result: api.predict(result, season=2019), "`season` takes text, not 2019"),
        (lambda _, result: result.predict("file.csv"), "`fixtures` takes a DataFrame"),
    ],
)
def test_a_wrong_argument_is_named(frame, estimate, call, message):
    with pytest.raises(api.SoccerhaError, match=message):
        call(frame, estimate)


def test_figures_in_threads_leave_matplotlibs_settings_alone():
    """The second begins while the first is being drawn, and would end after it."""

    def draw(seconds):
        time.sleep(seconds / 4)
        chart_figure(Chart("name", "Title", "", lambda _: time.sleep(seconds), 2))

    before = matplotlib.rcParams["font.size"]
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(draw, [0.2, 0.4]))
    assert matplotlib.rcParams["font.size"] == before
