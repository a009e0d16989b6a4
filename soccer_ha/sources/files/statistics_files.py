"""The data files of R and Stata, as sheets of text."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.sources.files.data_frames import frame_sheet
from soccer_ha.sources.files.remedies import NotResults
from soccer_ha.sources.files.sheet import Sheet

STATISTICS_SUFFIXES = (".rda", ".rdata", ".rds", ".dta")


def statistics_sheets(where: str, path: Path) -> list[Sheet]:
    """One for each data frame in the file. Of several, each is named after itself."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about classes, such as a tibble's, that add nothing here
            objects = _objects(path)
    except Exception as error:  # the libraries raise whatever a damaged file leads them to
        program = "Stata" if path.suffix.lower() == ".dta" else "R"
        raise SoccerhaError(
            f"{where} is damaged, or is not a {path.suffix} file that can be read. Export it from {program} as CSV."
        ) from error
    frames = {
        str(name): frame.set_axis(range(1, len(frame) + 1))
        for name, frame in objects.items()
        if isinstance(frame, pd.DataFrame)
    }
    if not frames:
        raise NotResults(f"{where} holds no data frame. Save the results as one.")
    if len(frames) == 1:
        return [frame_sheet(where, *frames.values())]
    return [replace(frame_sheet(f"{where}, data frame {name!r}", frame), title=name) for name, frame in frames.items()]


def _objects(path: Path) -> dict[str, Any]:
    if path.suffix.lower() == ".dta":
        return {path.stem: _stata_frame(path)}
    import rdata

    classes = {**rdata.conversion.DEFAULT_CLASS_MAP, "Date": _r_dates, "POSIXct": _r_times}
    if path.suffix.lower() == ".rds":
        return {path.stem: rdata.read_rds(path, constructor_dict=classes, default_encoding="utf-8")}
    return rdata.read_rda(path, constructor_dict=classes, default_encoding="utf-8")


def _stata_frame(path: Path) -> pd.DataFrame:
    try:
        return pd.read_stata(path)
    except ValueError:  # pandas refuses a column in which two codes have one label
        with pd.read_stata(path, convert_categoricals=False, iterator=True) as reader:
            codes, labels = reader.read(), reader.value_labels()
    for name in codes:
        try:
            codes[name] = pd.read_stata(path, columns=[name])[name]
        except ValueError:
            codes[name] = codes[name].astype(object).replace(labels.get(name, {}))
    return codes


def _numbers(values: Any) -> np.ndarray[Any, Any]:
    return np.ma.filled(np.ma.asarray(values, float), np.nan)


def _r_dates(days: Any, attributes: Mapping[str, Any]) -> Any:
    return pd.to_datetime(_numbers(days), unit="D").array


def _r_times(seconds: Any, attributes: Mapping[str, Any]) -> Any:
    """In the zone that the column names, so that an evening match keeps its day."""
    zone = str(next(iter(attributes.get("tzone", ())), "")) or "UTC"
    return pd.to_datetime(_numbers(seconds), unit="s", utc=True).tz_convert(zone).array
