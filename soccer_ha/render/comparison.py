"""Each number that a document prints, beside ours."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from soccer_ha.render.table import Table
from soccer_ha.text import signed


@dataclass(frozen=True)
class Compared:
    where: str
    item: str
    quantity: str
    printed: float
    ours: float
    monte_carlo_error: float = math.nan


def comparison_table(numbers: Sequence[Compared], caption: str, name: str = "comparison") -> Table:
    data = pd.DataFrame(numbers).astype({"printed": float, "ours": float})
    data.insert(5, "difference", data["ours"] - data["printed"])
    whole = ((data["printed"] % 1 == 0) & (data["ours"] % 1 == 0)).to_list()

    def formatted(column: str) -> list[str]:
        values = zip(data[column], whole, strict=True)
        return ["" if math.isnan(value) else signed(value, 0 if is_whole else 3) for value, is_whole in values]

    display = pd.DataFrame(
        {
            "Where": data["where"],
            "Item": data["item"],
            "Quantity": data["quantity"].str.replace("_", " "),
            "Printed": formatted("printed"),
            "Ours": formatted("ours"),
            "Difference": formatted("difference"),
            "MC error": ["" if math.isnan(error) else f"{error:.4f}" for error in data["monte_carlo_error"]],
        }
    )
    return Table(name, caption, data, display, label_columns=3)
