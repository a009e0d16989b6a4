"""Each number that a document prints, beside ours."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from soccer_ha.render.number_table import shown
from soccer_ha.render.table import Table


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
    whole = (data["printed"] % 1 == 0) & (data["ours"] % 1 == 0)
    display = data[["where", "item"]].rename(columns=str.capitalize)
    display["Quantity"] = data["quantity"].str.replace("_", " ")
    for column in ("printed", "ours", "difference"):
        values = zip(data[column], whole, strict=True)
        display[column.capitalize()] = [shown(value, 0 if is_whole else 3) for value, is_whole in values]
    if data["monte_carlo_error"].notna().any():
        display["MC error"] = [shown(error, 4) for error in data["monte_carlo_error"]]
    return Table(name, caption, data, display, label_columns=3)
