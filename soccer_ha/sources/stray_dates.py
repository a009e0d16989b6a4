"""Find dates that lie far from the rest of their season, as a mistyped year does."""

import numpy as np
import pandas as pd

from soccer_ha.sources.one_input import INPUT

FAR, LONGEST_PAUSE, LONGEST_SEASON = 300, 150, 450
"""In days."""
OFF_SEASON = 60
MAX_STRAY_SHARE, MAX_STRAY_RUN, MIN_REGULAR = 0.2, 3, 10
MIN_SPARSE_SPELLS = 3
MAX_DISORDER = 0.01
NEIGHBOURS = (3, 19)
"""Few, for a sparse schedule; and many, for a whole round with the wrong year."""


def stray_dates(table: pd.DataFrame) -> pd.Series:
    rows = table.loc[table["date"].notna(), ["league", "season", INPUT]]
    days = pd.Series(table.loc[rows.index, "date"].to_numpy("datetime64[D]").astype(np.int64), rows.index)
    unnamed = rows["season"].isna()
    found = [_outside_named_season(season) for _, season in days.groupby([rows["league"], rows["season"]])]
    found += [_out_of_order(listed) for _, listed in days[unnamed].groupby([rows["league"], rows[INPUT]])]
    for _, league in days.groupby(rows["league"]):
        if unnamed[league.index].any():
            alone = _alone_in_time(league)
            found.append(alone[unnamed[alone]])
    return pd.Series(table.index.isin([label for labels in found for label in labels]), table.index)


def _spells(days: pd.Series) -> pd.Series:
    """Number the stretches of play, which are parted by more than any pause within a season."""
    return (days.sort_values().diff() > LONGEST_PAUSE).cumsum()


def _outside_named_season(days: pd.Series) -> pd.Index:
    if days.max() - days.min() <= 365:
        return days.index[:0]
    spell = _spells(days)
    main = days[spell == spell.mode()[0]]
    outside = days.index[(days < main.max() - 365) | (days > main.min() + 365)].difference(main.index)
    is_one_season = main.max() - main.min() <= LONGEST_SEASON and len(outside) <= MAX_STRAY_SHARE * len(days)
    return outside if is_one_season else days.index[:0]


def _out_of_order(days: pd.Series) -> pd.Index:
    """In an input that is sorted by date, rows far from those on either side, which are close to each other."""
    if np.abs(np.diff(days)).max(initial=0) <= LONGEST_PAUSE:
        return days.index[:0]
    stray = pd.Series(False, days.index)
    for count in NEIGHBOURS:
        before = days.rolling(count, min_periods=1).median().shift()
        after = days[::-1].rolling(count, min_periods=1).median().shift()[::-1]
        far = ((days - before).abs() > FAR) & ((days - after).abs() > FAR)
        stray |= far & ((before - after).abs() <= LONGEST_PAUSE)
    steps = days[~stray].diff().dropna()
    against_order = min((steps < -OFF_SEASON).mean(), (steps > OFF_SEASON).mean())
    return days.index[stray] if against_order <= MAX_DISORDER and stray.mean() <= MAX_STRAY_SHARE else days.index[:0]


def _in_sparse_era(days: pd.Series, spell: pd.Series) -> pd.Series:
    """Whether each of these lone days is one of a series, as the yearly internationals of the 1870s were."""
    era = (days.sort_values().diff() > 2 * 365).cumsum()
    return (spell[era.index].groupby(era).transform("nunique") >= MIN_SPARSE_SPELLS).reindex(
        spell.index, fill_value=False
    )


def _alone_in_time(days: pd.Series) -> pd.Index:
    """A few matches that are further from all the others than this league's seasons are from each other."""
    spell = _spells(days)
    few = (spell.groupby(spell).transform("size") <= MAX_STRAY_RUN).reindex(days.index)
    few &= ~_in_sparse_era(days[few], spell)
    regular = np.sort(days[~few].to_numpy())
    if len(regular) < MIN_REGULAR or few.mean() > MAX_STRAY_SHARE:
        return days.index[:0]
    breaks = [gap for gap in np.diff(np.unique(regular)) if gap > OFF_SEASON]
    limit = max(FAR, 1.25 * float(np.median(breaks or [0])))
    return pd.Index([label for label, day in days[few].items() if np.abs(regular - day).min() > limit], dtype=int)
