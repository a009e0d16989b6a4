"""Every printed number beside ours: those of the paper's tables, and those of its text."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from soccer_ha.matches.outcomes import GOALS
from soccer_ha.paper.report.results import Results
from soccer_ha.paper.report.simulation_table import TABLE2_KEYS
from soccer_ha.paper.report.text_numbers import text_numbers
from soccer_ha.paper.specifications import PUBLISHED
from soccer_ha.render.comparison import Compared, comparison_table
from soccer_ha.render.page import Block, Bullets, Folded
from soccer_ha.render.table import Table

CAPTION = (
    "Printed numbers beside those of the published specification. The Monte Carlo (MC) error is ours alone; the "
    "printed numbers carry their own. Tables 6 and 7 describe the sampler, and are not expected to match."
)
SECTION_7 = (
    "Section 7 gives no formula for its goals per match, so they need not match ours, which is exp(μ)(exp(T) − 1) at "
    "the leagues' mean μ and T. Its “median” decline of 0.07 is nearer the mean of its own Table 4."
)


@dataclass(frozen=True)
class Reproduction:
    summary: Sequence[Block] = ()
    appendix: Sequence[Block] = ()
    """The tables' numbers, which fill many printed pages."""
    files: Sequence[Table] = ()


def table_numbers(table: Table) -> Iterator[Compared]:
    """From a table that has `printed_` columns."""
    quantities = [name.removeprefix("printed_") for name in table.data if name.startswith("printed_")]
    for row in table.data.to_dict("records"):
        item = row.get("league") or "{}, T* {}, ρ {}: {}".format(*(row[key] for key in TABLE2_KEYS))
        for name in quantities:
            error = row.get(f"{name}_mcse", math.nan)
            if name == "pct_change":
                error = (
                    100 * math.hypot(row["change_mcse"], row["pre_mcse"] * row["change"] / row["pre"]) / abs(row["pre"])
                )
            yield Compared(table.name.replace("table", "Table "), item, name, row[f"printed_{name}"], row[name], error)


def reproduction(results: Results, tables: Sequence[Table]) -> Reproduction:
    """From the published specification's `tables`."""
    published = results.specs[PUBLISHED.name]
    in_text = list(text_numbers(results, published))
    in_tables = [number for table in tables for number in table_numbers(table)]
    notes = [SECTION_7] if any(number.where == "Section 7" for number in in_text) else []
    if len(published.variants[GOALS, True]) < len(results.leagues):
        notes.append("Section 6.1.2's sensitivity results need goals with λ3 > 0, which `make sensitivity` fits.")
    blocks: list[Block] = [Bullets([*_tables_summary(in_tables), *_text_summary(in_text), *notes])]
    if in_text:
        blocks.append(Folded("The numbers in the text", [comparison_table(in_text, "Printed numbers beside ours.")]))
    return Reproduction(
        [*blocks, "The appendix sets every number of the paper's tables beside ours."],
        [Folded("Every number in the paper's tables", [comparison_table(in_tables, CAPTION)])],
        [comparison_table([*in_tables, *in_text], " ".join([CAPTION, *notes, *results.cautions]))],
    )


def _text_summary(numbers: Sequence[Compared]) -> Iterator[str]:
    if counts := [number for number in numbers if number.printed % 1 == 0 and number.ours % 1 == 0]:
        others = [
            f" {number.where}, {number.item}, {number.quantity}: {number.ours} (printed {number.printed})."
            for number in counts
            if number.ours != number.printed
        ]
        yield f"The text: {len(counts) - len(others)} of {len(counts)} counts are exact." + "".join(others)


def _tables_summary(numbers: Sequence[Compared]) -> Iterator[str]:
    table = pd.DataFrame(numbers)
    for where, rows in table.groupby("where") if numbers else ():
        gaps = (rows["ours"] - rows["printed"]).abs()
        if where == "Table 2":
            absolute = rows[rows["quantity"] == "mean_abs_bias"]
            means = absolute.groupby(absolute["item"].str.rpartition(": ")[2])[["ours", "printed"]].mean()
            pairs = ", ".join(f"{name} {row.ours:.3f} (printed {row.printed:.3f})" for name, row in means.iterrows())
            yield f"Table 2: mean absolute bias over its cells is {pairs}."
        elif where == "Table 3":
            yield f"Table 3: {(gaps == 0).sum()} of {len(gaps)} counts are exact."
