"""A pandas DataFrame as a sheet of text, so that it is read exactly as a file is."""

import pandas as pd

from soccer_ha.sources.files.sheet import Sheet, cell_text, check_size


def frame_sheet(where: str, frame: pd.DataFrame) -> Sheet:
    """Rows go by their labels if those are distinct whole numbers, and otherwise by position."""
    check_size(where, rows=len(frame), columns=frame.shape[1])
    named = [(_header(label), column) for label, column in frame.items()]
    for level in map(frame.index.get_level_values, range(frame.index.nlevels)):
        holds_dates = level.inferred_type in ("date", "datetime", "datetime64")
        header = "datetime" if level.name is None and holds_dates else level.name
        if header is not None and header not in frame.columns:
            named.append((_header(header), level.to_series()))
    numbered = pd.api.types.is_integer_dtype(frame.index) and frame.index.is_unique and not frame.index.hasnans
    cells = pd.DataFrame(
        {position: _text(column).array for position, (_, column) in enumerate(named)},
        index=frame.index.to_numpy("int64") if numbered else range(len(frame)),
    )
    return Sheet(where, [header for header, _ in named], cells, "row" if numbered else "position")


def _header(label: object) -> str:
    return " ".join(map(str, label)).strip() if isinstance(label, tuple) else str(label)


def _text(column: pd.Series) -> pd.Series:
    """A time with a zone keeps its local day. Whole numbers lose the `.0` that a gap in their column gave them."""
    if column.dtype == object:
        return column.map(cell_text, na_action="ignore").astype("str").fillna("")
    text = column.astype("str").mask(column.isna(), "")
    return text.str.removesuffix(".0") if pd.api.types.is_float_dtype(column) else text
