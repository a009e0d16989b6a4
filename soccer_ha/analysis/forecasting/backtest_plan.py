"""From a match table to a backtest's units of work, and from their forecasts to what is scored."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from soccer_ha.analysis import outliers
from soccer_ha.analysis.chosen_rows import chosen_rows
from soccer_ha.analysis.forecasting.columns import forecast_columns
from soccer_ha.analysis.forecasting.scores import MARKET
from soccer_ha.analysis.forecasting.walk_forward import MIN_RESULTS, Stretch, stretches
from soccer_ha.analysis.league_plan import MAX_TEAM_SEASONS
from soccer_ha.analysis.named_columns import choose_outcome
from soccer_ha.analysis.outliers import VALUES
from soccer_ha.analysis.planning import chosen_leagues
from soccer_ha.analysis.question import Question
from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.leagues import League
from soccer_ha.matches.odds import CHANCES, market_chances
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.matches.periods import parse_day
from soccer_ha.matches.row_filter import RowFilter
from soccer_ha.matches.schema import LEADING_COLUMNS, UNPLAYED
from soccer_ha.model.families import family_named
from soccer_ha.model.teams import Teams
from soccer_ha.text import counted


@dataclass(frozen=True, eq=False)
class BacktestPlan:
    outcome: Outcome
    stretches: list[Stretch]
    matches: pd.DataFrame
    """Those from the first day on, with the market's chances. A result that cannot be scored is null."""
    notes: list[str]


def plan_backtest(table: pd.DataFrame, question: Question, registry: Sequence[League], seed: int) -> BacktestPlan:
    """`question.since` is the first day to forecast. Of the rest, only the outcome and the choice of rows are read."""
    since = pd.Timestamp(parse_day(question.since or "", "--since"))
    table = chosen_leagues(table, question.leagues, registry)
    if table["date"].isna().all():
        raise SoccerhaError("The data has no dates, so it cannot be forecast week by week.")
    outcome = choose_outcome(table, question.outcome, question.better)
    table = chosen_rows(RowFilter(None, question.until, question.where), table)
    table = table[(table["status"] != UNPLAYED) & table["date"].notna()]
    if not (table["date"] >= since).any():
        last = f"The last is on {table['date'].max():%Y-%m-%d}." if len(table) else "Check --until and --where."
        raise SoccerhaError(f"There is no result from {since:%Y-%m-%d} on to forecast. {last}")
    values = {name: table[column].astype("float64") for name, column in zip(VALUES, outcome.columns, strict=True)}
    rows = table[list(LEADING_COLUMNS)].assign(**values, **forecast_columns(table, outcome))
    family = family_named(question.likelihood) if question.likelihood else None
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
