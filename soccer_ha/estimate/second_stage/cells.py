"""One league's unsmoothed home effect in each *cell*: a part of a season in which no period or event changed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any, Self

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.estimate.average_match import average_matches, hosted_rows
from soccer_ha.estimate.plan.events import Event
from soccer_ha.estimate.plan.periods import season_years
from soccer_ha.estimate.second_stage.exchangeable import Exchangeable, shrink_to_convergence
from soccer_ha.estimate.second_stage.information import Regression, fitted_matches
from soccer_ha.estimate.worth import Record, Scoring, combined, mean_scoring, records_by
from soccer_ha.inference.fit import Fit
from soccer_ha.matches.calendars import COVID, USUAL_CLOSURE
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.model.terms.base import NONE, indicators
from soccer_ha.summaries import Summary, normal_summary

VAGUE = 10
"""In units: the sd of a cell about which the schedule says nothing, such as a first round."""
AROUND_THE_FIT = Exchangeable(mean_sd=1, spread=0.15)
"""It only chooses where the likelihood is linearised. The cells' estimates are not shrunk."""


@dataclass(frozen=True, eq=False)
class Cells:
    league: str
    outcome: Outcome
    table: pd.DataFrame
    """A row per cell, with its `effect`, when it was played, its plain `record`, and its `scoring`."""
    states: pd.DataFrame
    """Each cell's state in each event."""
    begun: pd.DataFrame
    """Whether each event had begun."""
    covariance: Floats
    """Of the effects."""
    unit: float
    may_hide_closure: bool = False
    """Whether it played on days when most leagues had no crowds, and its own dates are not known."""

    def only(self, kept: pd.Series) -> Self:
        """The same, with only some of the cells."""
        table, states, begun = (frame[kept].reset_index(drop=True) for frame in (self.table, self.states, self.begun))
        return replace(self, table=table, states=states, begun=begun, covariance=self.covariance[np.ix_(kept, kept)])

    def seasons(self) -> dict[str, Summary]:
        """Each season's own estimate, where it has one."""
        estimates = {}
        for season in self.table.sort_values("time")["season"].unique():
            weights = self.weights(self.table["season"] == season)
            sd = float(np.sqrt(weights @ self.covariance @ weights))
            if sd < self.unit:
                estimates[season] = normal_summary(float(weights @ self.table["effect"].to_numpy()), sd)
        return estimates

    def of(self, chosen: pd.Series, column: str) -> list[Any]:
        """The chosen cells' values in a column of `table`."""
        return list(self.table[column].to_numpy()[chosen.to_numpy()].tolist())

    def weights(self, chosen: pd.Series) -> Floats:
        """Those of an average over the chosen cells' matches."""
        matches = np.where(chosen.to_numpy(), self.table["matches"].to_numpy(), 0)
        return np.asarray(matches / matches.sum())


def cells_scoring(leagues: Sequence[Cells], chosen: Sequence[pd.Series]) -> Scoring | None:
    """That of the chosen cells' matches, averaged over leagues."""
    pairs = zip(leagues, chosen, strict=True)
    return mean_scoring([mean_scoring(cells.of(own, "scoring"), cells.of(own, "matches")) for cells, own in pairs])


def cells_effect(leagues: Sequence[Cells], chosen: Sequence[pd.Series]) -> float:
    """The home effect that was seen in the chosen cells, averaged over leagues."""
    return fmean(cells.weights(own) @ cells.table["effect"] for cells, own in zip(leagues, chosen, strict=True))


def cells_record(leagues: Sequence[Cells], chosen: Sequence[pd.Series]) -> Record | None:
    return combined(record for cells, own in zip(leagues, chosen, strict=True) for record in cells.of(own, "record"))


def league_cells(fit: Fit, events: Sequence[Event]) -> Cells:
    """Cut the league's matches into cells, and estimate each one's home effect with team strengths left free."""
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
    regression = Regression(fitted_matches(fit), members)
    information, unit = shrink_to_convergence([regression], AROUND_THE_FIT).information, regression.fitted.unit
    covariance = np.linalg.inv(information.precision + np.eye(count) / (VAGUE * unit) ** 2)
    fitted = average_matches(fit.at_mean, rows, cell, range(count))
    table = rows.loc[first, ["season", "period"]].assign(
        year=year.astype(int),
        time=(date.dt.year + date.dt.day_of_year / 365).groupby(cell).median().to_numpy(),
        first_year=date.dt.year.groupby(cell).min().to_numpy(),
        last_year=date.dt.year.groupby(cell).max().to_numpy(),
        matches=np.bincount(cell),
        effect=fitted.effect[0] + covariance @ information.score,
        record=list(records_by(rows, cell).values()),
        scoring=[fitted.scoring(index) for index in range(count)],
    )
    (pandemic,) = (event for event in events if event.name == COVID)
    is_unknown = pandemic.spells[fit.league] is None and not pandemic.is_asked  # if asked, such days are left out
    may_hide_closure = is_unknown and bool(date.between(*map(pd.Timestamp, USUAL_CLOSURE)).any())
    table, states, begun = (frame.reset_index(drop=True) for frame in (table, states.loc[first], begun.loc[first]))
    return Cells(fit.league, fit.outcome, table, states, begun, covariance, unit, may_hide_closure)
