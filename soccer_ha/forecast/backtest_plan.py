"""From a match table to a backtest's units of work, and from their forecasts to what is scored."""

from dataclasses import dataclass

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.forecast.columns import forecast_columns
from soccer_ha.forecast.scores import MARKET
from soccer_ha.forecast.walk_forward import MIN_RESULTS, Stretch, stretches
from soccer_ha.inference import outliers
from soccer_ha.inference.outliers import VALUES
from soccer_ha.matches.odds import CHANCES, market_chances
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.matches.periods import parse_day
from soccer_ha.matches.row_filter import RowFilter
from soccer_ha.matches.schema import LEADING_COLUMNS, UNPLAYED
from soccer_ha.model.families import family_named
from soccer_ha.model.teams import MAX_TEAM_SEASONS, Teams
from soccer_ha.sources.chosen_rows import chosen_rows
from soccer_ha.sources.named_columns import choose_outcome
from soccer_ha.text import counted


@dataclass(frozen=True, eq=False)
class BacktestPlan:
    outcome: Outcome
    stretches: list[Stretch]
    matches: pd.DataFrame
    """Those from the first day on, with the market's chances. A result that cannot be scored is null."""
    notes: list[str]


def plan_backtest(
    table: pd.DataFrame,
    chosen: RowFilter,
    seed: int,
    outcome_name: str | None = None,
    better: str | None = None,
    likelihood: str | None = None,
) -> BacktestPlan:
    """Divide the weeks to forecast into units of work. `chosen.since` is the first day to forecast."""
    since = pd.Timestamp(parse_day(chosen.since or "", "--since"))
    if table["date"].isna().all():
        raise SoccerhaError("The data has no dates, so it cannot be forecast week by week.")
    outcome = choose_outcome(table, outcome_name, better)
    table = chosen_rows(RowFilter(None, chosen.until, chosen.where), table)
    table = table[(table["status"] != UNPLAYED) & table["date"].notna()]
    if not (table["date"] >= since).any():
        last = f"The last is on {table['date'].max():%Y-%m-%d}." if len(table) else "Check --until and --where."
        raise SoccerhaError(f"There is no result from {since:%Y-%m-%d} on to forecast. {last}")
    values = {name: table[column].astype("float64") for name, column in zip(VALUES, outcome.columns, strict=True)}
    rows = table[list(LEADING_COLUMNS)].assign(**values, **forecast_columns(table, outcome))
    family = family_named(likelihood) if likelihood else None
    work = [
        stretch
        for league, own in rows.groupby("league")
        for stretch in stretches(league, own.drop(columns="league"), outcome, family, since, seed)
    ]
    _check_size(work)

    matches = rows.loc[rows["date"] >= since, ["league", "season", "date", "home", "away", *VALUES]]
    unrecorded = _unrecorded(rows).intersection(matches.index)
    matches.loc[unrecorded, VALUES] = None
    # The odds are on the result, and say nothing of who has more cards.
    odds = market_chances(table.loc[matches.index] if outcome.name in ("goals", "points") else matches)
    matches[MARKET] = odds[CHANCES].to_numpy()
    notes = []
    if early := len(matches) - sum(len(stretch.matches) for stretch in work):
        notes.append(f"Not forecast, for lack of {MIN_RESULTS} earlier results: {counted(early, 'match', 'matches')}.")
    if len(unrecorded):
        notes.append(f"Not scored, as too many in a row to be real: {counted(len(unrecorded), 'result')} of 0–0.")
    return BacktestPlan(outcome, work, matches, notes)


def _check_size(work: list[Stretch]) -> None:
    if not work:
        raise SoccerhaError(
            f"No week has the {MIN_RESULTS} earlier results in its league that a forecast needs. Add earlier matches."
        )
    for stretch in work:
        if (count := len(Teams.of(stretch.results))) > MAX_TEAM_SEASONS:
            raise SoccerhaError(
                f"{stretch.league} has {count:,} team-seasons, and the limit is {MAX_TEAM_SEASONS:,}. Split the data."
            )


def _unrecorded(rows: pd.DataFrame) -> pd.Index:
    known = rows.dropna(subset=VALUES)
    return known.index[:0].append([own.index[outliers.unrecorded(own)] for _, own in known.groupby("league")])
