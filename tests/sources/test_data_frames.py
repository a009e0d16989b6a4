import numpy as np
import pandas as pd
import pytest

from soccer_ha import api

PLAIN = pd.DataFrame(
    {
        "Date": ["2021-08-21", "2021-08-14", "2021-08-28", "2021-09-04"],
        "Home": ["Ash", "Birch", "Cedar", "Ash"],
        "Away": ["Birch", "Cedar", "Ash", "Cedar"],
        "Home goals": [2, 0, 1, np.nan],
        "Away goals": [1, 0, 3, np.nan],
        "Neutral": [False, True, False, False],
    }
)
DAYS = pd.to_datetime(PLAIN["Date"])
EVENINGS = (DAYS + pd.Timedelta(hours=22)).dt.tz_localize("America/Los_Angeles")
FRAMES = {
    "plain": PLAIN,
    "datetimes": PLAIN.assign(Date=DAYS),
    "date objects": PLAIN.assign(Date=DAYS.dt.date),
    "time zone": PLAIN.assign(Date=EVENINGS),
    "categories": PLAIN.astype("category"),
    "nullable": PLAIN.convert_dtypes(),
    "arrow": PLAIN.assign(Date=EVENINGS).convert_dtypes(dtype_backend="pyarrow"),
    "objects": PLAIN.assign(Date=EVENINGS).convert_dtypes().astype(object),
    "date in the index": PLAIN.assign(Date=DAYS).set_index("Date"),
    "unnamed dates in the index": PLAIN.drop(columns="Date").set_axis(DAYS.to_numpy()),
    "teams in the index": PLAIN.set_index(["Home", "Away"]),
    "index that is also a column": PLAIN.set_index("Home", drop=False),
    "repeated labels": PLAIN.set_axis([0, 1, 0, 1]),
}


@pytest.mark.parametrize("frame", FRAMES.values(), ids=FRAMES)
@pytest.mark.slow
def test_a_frame_reads_as_its_file_does(frame, tmp_path):
    PLAIN.to_csv(tmp_path / "Matches.csv", index=False)
    before = frame.copy()
    pd.testing.assert_frame_equal(api.import_matches(frame).matches, api.import_matches(tmp_path).matches)
    pd.testing.assert_frame_equal(frame, before)


def test_a_frames_digest_follows_its_content():
    first, same, other = (api.import_matches(frame).input_digests for frame in (PLAIN, PLAIN.copy(), PLAIN[:3]))
    assert first == same != other


def test_origins_name_the_line_or_the_row_label(tmp_path):
    path = tmp_path / "results.csv"
    PLAIN.to_csv(path, index=False)
    assert list(api.import_matches(path).origins) == [f"{path}, line {line}" for line in (3, 2, 4, 5)]
    for labels in ([40, 30, 20, 10], list("wxyz")):
        origins = api.import_matches(PLAIN.set_axis(labels)).origins
        assert list(origins) == [f"DataFrame, row {labels[position]}" for position in (1, 0, 2, 3)]


def test_a_bad_cell_is_named_by_its_row():
    with pytest.raises(api.SoccerhaError, match="DataFrame, row 2: '-3'"):
        api.import_matches(PLAIN.assign(**{"Away goals": [1, 0, -3, 0]}))
