"""What `estimate` prints besides its sentences: a small table for each question, and a few closing lines."""

from soccer_ha.estimate.answer import Answer
from soccer_ha.estimate.report.checks import misfits
from soccer_ha.estimate.report.events import check_lines, controls_lines
from soccer_ha.estimate.report.overview import compares_periods, has_many_groups, overview_table
from soccer_ha.estimate.report.trend import short_table
from soccer_ha.render.table import Table

MAX_WIDTH = 120


def small_tables(answer: Answer, tables: dict[str, Table]) -> list[Table]:
    """One for each kind of question that was asked, with the numbers of its sentences."""
    found = [tables[name] for name in ("club", "verdicts", "covariates") if name in tables]
    over_time = short_table(answer)
    is_plain = not (found or len(over_time.display) or has_many_groups(answer))
    if is_plain or (compares_periods(answer) and "club" not in tables):
        wide = tables["overview"]
        width = sum(max(map(len, column)) + 2 for column in zip(*wide.text_rows, strict=True))
        found.append(wide if width <= MAX_WIDTH else overview_table(answer, with_periods=False))
    if len(over_time.display):
        found.append(over_time)
    if "seasons" in tables:
        found.append(tables["seasons"])
    return found


def closing_lines(answer: Answer) -> list[str]:
    """The checks that bear on the answer."""
    return [*check_lines(answer), *controls_lines(answer), *misfits(answer)]
