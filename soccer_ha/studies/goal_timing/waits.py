"""Turn matches into survival records: one for the wait for the first goal, and one for the wait for the second.

A home goal is the event. An away goal or full time censors the wait.
"""

import numpy as np
import pandas as pd

from soccer_ha.studies.readers.goals.goal_rows import FULL_TIME


def goal_records(matches: pd.DataFrame, goals: pd.DataFrame) -> pd.DataFrame:
    """One row per wait, at risk in (`start`, `stop`] on the match clock. `goals` is in order.

    A second goal in the first one's minute is `moved` to the next. A first goal at full time leaves no second wait.
    """
    number = goals.groupby("match").cumcount()
    first, second = (goals[number == n].set_index("match").reindex(matches.index) for n in (0, 1))
    first_stop, second_stop = (goal["minute"].fillna(FULL_TIME).astype(int) for goal in (first, second))
    first_event, second_event = (goal["by_home"].eq(True) for goal in (first, second))
    waits = [
        matches.assign(
            goal=1,
            start=0,
            stop=first_stop,
            event=first_event,
            scored=first["minute"].notna(),
            home_scored_first=False,
            moved=False,
        ),
        matches.assign(
            goal=2,
            start=first_stop,
            stop=np.maximum(second_stop, first_stop + 1),
            event=second_event,
            scored=second["minute"].notna(),
            home_scored_first=first_event,
            moved=second_stop == first_stop,
        )[first_stop < FULL_TIME],
    ]
    return pd.concat(waits).rename_axis("match").reset_index().sort_values(["match", "goal"], ignore_index=True)


def split_at_events(records: pd.DataFrame) -> pd.DataFrame:
    """One row per `record` and `minute` at risk, for the minutes in which some record has an event."""
    minutes = np.unique(records.loc[records["event"], "stop"])
    start, stop = (records[name].to_numpy()[:, None] for name in ("start", "stop"))
    record, column = np.nonzero((start < minutes) & (minutes <= stop))
    rows = records[["match", "goal", "start", "stop", "event", "home_scored_first", "season", "prob_win"]].iloc[record]
    rows = rows.reset_index(drop=True).assign(record=record, minute=minutes[column])
    return rows.assign(event=rows["event"] & (rows["minute"] == rows["stop"]))
