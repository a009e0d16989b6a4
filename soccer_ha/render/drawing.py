"""Turn a chart into a figure and its files. Matplotlib is slow to load, so import this only when about to draw."""

import io
import re
import textwrap
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from soccer_ha.progress import warn
from soccer_ha.render.style import FAINT, GREY, INK, Chart
from soccer_ha.text import without_controls

NOTEBOOK_DPI = 110
MARGIN, TITLE_LINE, NOTE_LINE, USUAL_HEADING = 0.07, 0.2, 0.155, 0.5
"""In inches."""
TITLE_LETTERS_PER_INCH, NOTE_LETTERS_PER_INCH = 9.8, 14.2
WIDER_FONTS = {"Arial Unicode MS", "Noto Sans CJK JP", "Noto Sans Thai", "WenQuanYi Zen Hei"}
"""For names in other scripts, where installed."""
MISSING_GLYPH = r"Glyph \d+ .* missing from"
UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}

STYLE: Any = {
    "font.family": ["DejaVu Sans", *sorted(WIDER_FONTS.intersection(font_manager.get_font_names()))],
    "font.size": 9.5,
    "text.color": INK,
    "text.parse_math": False,
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 9.5,
    "axes.axisbelow": True,
    "grid.color": FAINT,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "pdf.fonttype": 42,
    "svg.hashsalt": "soccerha",
    "savefig.dpi": 160,
}


_settings_lock = threading.RLock()


@contextmanager
def _styled() -> Iterator[None]:
    """Matplotlib's settings belong to the whole process, so one thread at a time changes and restores them."""
    with _settings_lock, matplotlib.rc_context(STYLE):
        yield


class ShownFigure(Figure):
    """A figure that a notebook shows even where pyplot has not been used."""

    def _repr_png_(self) -> bytes:
        buffer = io.BytesIO()
        with _styled():
            self.savefig(buffer, format="png", dpi=NOTEBOOK_DPI)
        return buffer.getvalue()


def chart_files(chart: Chart) -> dict[str, bytes]:
    with _settings_lock, warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", MISSING_GLYPH)
        files = _rendered(chart)
    boxes = f"Some letters in the figure {chart.name} show as boxes, for lack of a font such as Noto Sans CJK."
    for message in {boxes if re.match(MISSING_GLYPH, str(item.message)) else str(item.message) for item in caught}:
        warn(message)
    return files


def chart_figure(chart: Chart) -> Figure:
    """The title and the note are wrapped to the width, above the drawing."""
    title = _wrapped(chart.title, chart.width * TITLE_LETTERS_PER_INCH)
    note = _wrapped(chart.note, chart.width * NOTE_LETTERS_PER_INCH)
    title_height = MARGIN + TITLE_LINE * len(title)
    heading_height = title_height + NOTE_LINE * len(note) + MARGIN
    height = chart.height - USUAL_HEADING + heading_height
    with _styled():
        layout = ConstrainedLayoutEngine(rect=(0, 0, 1, 1 - heading_height / height))
        figure = ShownFigure(figsize=(chart.width, height), layout=layout)
        chart.draw(figure)
        figure.suptitle(
            "\n".join(title), x=0.01, y=1 - MARGIN / height, ha="left", fontsize=11.5, weight="bold", in_layout=False
        )
        figure.text(0.01, 1 - title_height / height, "\n".join(note), color=GREY, fontsize=9, va="top")
    return figure


def _wrapped(text: str, letters: float) -> list[str]:
    return [line for part in text.splitlines() for line in textwrap.wrap(part, int(letters), break_on_hyphens=False)]


def _rendered(chart: Chart) -> dict[str, bytes]:
    figure = chart_figure(chart)
    with _styled():
        # Left to itself, savefig would go through the whole figure twice for each format.
        figure.set_dpi(STYLE["savefig.dpi"])
        FigureCanvasAgg(figure)
        layout = figure.get_layout_engine()
        if layout and figure.axes:
            layout.execute(figure)
        figure.set_layout_engine(None)
        files = {}
        for suffix in ("png", chart.vector_format):
            buffer = io.BytesIO()
            figure.savefig(buffer, format=suffix, metadata=UNDATED.get(suffix))
            files[f"{chart.name}.{suffix}"] = buffer.getvalue()
        if chart.vector_format == "svg":  # it holds each text as a comment
            files[f"{chart.name}.svg"] = without_controls(files[f"{chart.name}.svg"].decode()).encode()
        return files
