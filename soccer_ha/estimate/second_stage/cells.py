"""The first stage: one league's unsmoothed home effect in each *cell*, a part of a season in which nothing changed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.estimate.average_match import average_matches, hosted_rows
from soccer_ha.estimate.plan.events import Event
from soccer_ha.estimate.second_stage.information import surprises
from soccer_ha.inference.fit import Fit
from soccer_ha.model.defaults import effect_unit
from soccer_ha.model.terms.base import NONE, indicators
from soccer_ha.summaries import Summary, normal_summary

VAGUE = 10
"""In units: the sd of a cell about which the schedule says nothing, such as a first round."""


@dataclass(frozen=True, eq=False)
class Cells:
    league: str
    table: pd.DataFrame
    """A row per cell, with its `effect`, when it was played, and `count`: the home side's mean, null for a margin."""
    states: pd.DataFrame
    """Each cell's state in each event."""
    begun: pd.DataFrame
    """Whether each event had begun."""
    covariance: Floats
    """Of the effects."""
    unit: float

    def only(self, kept: pd.Series) -> Self:
        parts = (frame[kept].reset_index(drop=True) for frame in (self.table, self.states, self.begun))
        table, states, begun = parts
        return type(self)(self.league, table, states, begun, self.covariance[np.ix_(kept, kept)], self.unit)

    def seasons(self) -> dict[str, Summary]:
        """Each season's own estimate, where it has one."""
        estimates = {}
        for season in self.table.sort_values("time")["season"].unique():
            weights = self.weights(self.table["season"] == season)
            sd = float(np.sqrt(weights @ self.covariance @ weights))
            if sd < self.unit:
                estimates[season] = normal_summary(float(weights @ self.table["effect"]), sd)
        return estimates

    def weights(self, chosen: pd.Series) -> Floats:
        """Those of an average over the chosen cells' matches."""
        matches = np.where(chosen, self.table["matches"], 0)
        return np.asarray(matches / matches.sum())


def season_years(rows: pd.DataFrame) -> pd.Series:
    """The year in which each row's season ends, by its name or else by its dates. It is null if neither tells."""
    by_date = (rows["date"].groupby(rows["season"]).median() + pd.DateOffset(months=3)).dt.year
    names = {season: re.fullmatch(r"(?:\d{4}-)?((?:18|19|20)\d\d)", season) for season in by_date.index}
    years = {season: int(found[1]) if found else by_date[season] for season, found in names.items()}
    return rows["season"].map(years).astype("float64")


def league_cells(fit: Fit, events: Sequence[Event]) -> Cells:
    rows = hosted_rows(fit)
    year = season_years(rows)
    # Without a date, a match counts as played in the middle of its season.
    middle = np.where(rows["season"].str.contains("-"), 1, 7)
    date = rows["date"].fillna(pd.to_datetime(pd.DataFrame({"year": year, "month": middle, "day": 1})))
    states = pd.DataFrame({event.name: event.states(fit.league, date) for event in events}, rows.index)
    begun = pd.DataFrame({event.name: event.has_begun(fit.league, date) for event in events}, rows.index)
    keys = [rows["season"], rows["period"], *(frame[name] for frame in (states, begun) for name in frame)]
    cell = rows.groupby(keys).ngroup()
    count, first = cell.max() + 1, cell.drop_duplicates().sort_values().index

    members = indicators(cell.reindex(fit.design.rows.index, fill_value=NONE).to_numpy(), count)
    information, unit = surprises(fit).about(members), effect_unit(fit.design.rows, fit.family)
    covariance = np.linalg.inv(information.precision + np.eye(count) / (VAGUE * unit) ** 2)
    fitted = average_matches(fit.at_mean, rows, cell, range(count))
    table = rows.loc[first, ["season", "period"]].assign(
        year=year.astype(int),
        time=(date.dt.year + date.dt.day_of_year / 365).groupby(cell).median().to_numpy(),
        first_year=date.dt.year.groupby(cell).min().to_numpy(),
        last_year=date.dt.year.groupby(cell).max().to_numpy(),
        matches=np.bincount(cell),
        effect=fitted.effect[0] + covariance @ information.score,
        count=rows["home_value"].groupby(cell).mean().to_numpy() if fit.family.has_level else np.nan,
    )
    frames = (frame.reset_index(drop=True) for frame in (table, states.loc[first], begun.loc[first]))
    table, states, begun = frames
    return Cells(fit.league, table, states, begun, covariance, unit)
