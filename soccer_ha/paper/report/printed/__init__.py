"""Tables 2 to 7 as printed in Benz & Lopez (2021). They are for comparison only, and feed no result."""

from importlib.resources import files

import pandas as pd


def printed_table(number: int) -> pd.DataFrame:
    with files(__package__).joinpath(f"table{number}.csv").open("rb") as file:
        return pd.read_csv(file)


def beside_printed(table: pd.DataFrame, number: int, keys: list[str]) -> pd.DataFrame:
    """`table` with a `printed_` column for each printed number."""
    printed = printed_table(number).set_index(keys).select_dtypes("number").drop(columns="tier", errors="ignore")
    return table.join(printed.add_prefix("printed_"), on=keys)
