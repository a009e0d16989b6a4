"""Forecast each week, Tuesday to Monday, from earlier weeks only."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.errors import SoccerhaError
from soccer_ha.forecast.columns import forecast_columns
from soccer_ha.forecast.model import FITTED_SEASONS, TUNING_SEASONS, last_seasons, mean_chances, tune
from soccer_ha.forecast.scores import BASE_RATES, MARKET, result_codes
from soccer_ha.inference import outliers
from soccer_ha.inference.fit import Fit
from soccer_ha.inference.likelihood_choice import as_dispersed_as_the_data, plainest_family
from soccer_ha.inference.settings import derived_seed
from soccer_ha.matches.leagues import League
from soccer_ha.matches.odds import CHANCES, market_chances
from soccer_ha.matches.outcomes import WINS, Outcome
from soccer_ha.matches.periods import WHOLE, parse_day
from soccer_ha.matches.row_filter import RowFilter
from soccer_ha.matches.schema import LEADING_COLUMNS, PLAYED, UNPLAYED, VALUES
from soccer_ha.matches.winners import MIN_MATCHES, SHOOTOUT_WINNER, as_wins, results_of
from soccer_ha.model.defaults import PLAIN, default_model
from soccer_ha.model.families import family_named
from soccer_ha.model.families.base import COUNTS, Family
from soccer_ha.model.teams import MAX_TEAM_SEASONS, Teams
from soccer_ha.model.terms.base import seasons_in_order
from soccer_ha.sources.chosen_rows import chosen_rows
from soccer_ha.sources.outcome_choice import choose_outcome, decider_column
from soccer_ha.text import counted

MIN_RESULTS = 20
ENOUGH = f"{MIN_RESULTS} earlier results ({MIN_MATCHES} if none was a draw)"
GROWTH = 1.5
"""The model is tuned when a season starts, and again whenever the results have grown by this factor."""
DRAWS = 400
DISPERSION_SEASONS = 3


@dataclass(frozen=True, eq=False)
class Stretch:
    """The weeks of one league that share a tuning, as a unit of work. It carries all that it needs."""

    league: str
    outcome: Outcome
    family: Family | None
    """None to choose it from the earlier results."""
    results: pd.DataFrame
    tuned_on: pd.Timestamp
    """Only results from before this day are tuned on."""
    matches: pd.DataFrame
    """To forecast, without their results."""
    seed: int


@dataclass(frozen=True, eq=False)
class BacktestPlan:
    outcome: Outcome
    stretches: list[Stretch]
    matches: pd.DataFrame
    """Those from the first day on, with the market's chances and their columns. An unusable result is null."""
    notes: list[str]


def plan_backtest(
    table: pd.DataFrame,
    chosen: RowFilter,
    seed: int,
    outcome_name: str | None = None,
    better: str | None = None,
    likelihood: str | None = None,
    *,
    unit: str | None = None,
    registry: Sequence[League] = (),
    score_words: Collection[str] = ("goals", "points"),
) -> BacktestPlan:
    """Divide the weeks to forecast into units of work. `chosen.since` is the first day to forecast.

    The outcome and its unit are chosen as for an estimate. `score_words` are the units that the data's headers named.
    """
    since = pd.Timestamp(parse_day(chosen.since or "", "--since"))
    if table["date"].isna().all():
        raise SoccerhaError("The data has no dates, so it cannot be forecast week by week.")
    wants_scores = bool(likelihood or outcome_name)
    asked = choose_outcome(
        table, outcome_name, better, unit=unit, wants_scores=wants_scores, registry=registry, header_words=score_words
    )
    outcome = asked.outcome
    if outcome == WINS and likelihood:
        raise SoccerhaError("--outcome wins has a likelihood of its own. Leave out --likelihood.")
    table = chosen_rows(RowFilter(None, chosen.until, chosen.where), asked.table)
    table = table[(table["status"] != UNPLAYED) & table["date"].notna()]
    if not (table["date"] >= since).any():
        last = f"The last is on {table['date'].max():%Y-%m-%d}." if len(table) else "Check --until and --where."
        raise SoccerhaError(f"There is no result from {since:%Y-%m-%d} on to forecast. {last}")
    values = {name: table[column].astype("float64") for name, column in zip(VALUES, outcome.columns, strict=True)}
    deciders = decider_column(table, outcome)
    rows = table[list(LEADING_COLUMNS)].assign(**values, **deciders, **forecast_columns(table, outcome))
    family = family_named(likelihood) if likelihood else None
    work = [
        stretch
        for league, own in rows.groupby("league")
        for stretch in _stretches(league, own.drop(columns="league"), outcome, family, since, seed)
    ]
    _check_size(work)

    matches = rows.loc[rows["date"] >= since, ["league", "season", "date", "home", "away", *VALUES, *deciders]]
    unrecorded = _unrecorded(rows).intersection(matches.index)
    matches.loc[unrecorded, VALUES] = None
    if outcome == WINS:
        matches = as_wins(matches)
    # The odds are on the result, and say nothing of who has more cards.
    odds = market_chances(table.loc[matches.index] if outcome.is_result else matches)
    matches[MARKET] = odds[CHANCES].to_numpy()
    matches["odds"] = odds["odds"]
    notes = list(asked.notes)
    if early := len(matches) - sum(len(stretch.matches) for stretch in work):
        notes.append(f"Not forecast, for lack of {ENOUGH}: {counted(early, 'match', 'matches')}.")
    if len(unrecorded):
        notes.append(f"Not scored, as too many in a row to be real: {counted(len(unrecorded), 'result')} of 0–0.")
    return BacktestPlan(outcome, work, matches, notes)


def joined(plan: BacktestPlan, forecasts: pd.DataFrame) -> pd.DataFrame:
    """The matches that were forecast, with every forecaster's chances of the same results.

    Where the earlier results had no draw, a shoot-out gives the result, and the odds on a draw are shared out.
    """
    matches = plan.matches.join(forecasts, how="inner")
    has_draws = matches["base_draw"] > 0
    if SHOOTOUT_WINNER in matches:
        matches[SHOOTOUT_WINNER] = matches[SHOOTOUT_WINNER].mask(has_draws)
    decided = matches.loc[~has_draws, MARKET] * [1, 0, 1]
    matches.loc[~has_draws, MARKET] = decided.div(decided.sum(axis=1), axis=0)
    return matches


def _check_size(work: list[Stretch]) -> None:
    if not work:
        raise SoccerhaError(f"No week has the {ENOUGH} in its league that a forecast needs. Add earlier matches.")
    for stretch in work:
        if (count := len(Teams.of(stretch.results))) > MAX_TEAM_SEASONS:
            raise SoccerhaError(
                f"{stretch.league} has {count:,} team-seasons, and the limit is {MAX_TEAM_SEASONS:,}. Split the data."
            )


def _unrecorded(rows: pd.DataFrame) -> pd.Index:
    known = rows.dropna(subset=VALUES)
    return known.index[:0].append([own.index[outliers.unrecorded(own)] for _, own in known.groupby("league")])


def _stretches(
    league: str, rows: pd.DataFrame, outcome: Outcome, family: Family | None, since: pd.Timestamp, seed: int
) -> Iterator[Stretch]:
    """Divide a league's weeks from `since` on by when the model is tuned.

    Those days do not depend on `since`, so nor does any match's forecast.
    """
    rows = rows[rows["status"] != UNPLAYED].sort_values("date", kind="stable")
    rows = rows.assign(week=rows["date"].dt.to_period("W-MON").dt.start_time, period=WHOLE)
    results = rows[(rows["status"] == PLAYED) & rows[VALUES].notna().all(axis=1)]
    seasons = seasons_in_order(rows)
    for index, season in enumerate(seasons):
        own = rows[rows["season"] == season]
        if own["date"].max() < since:
            continue
        known = results[results["season"].isin(seasons[max(index - TUNING_SEASONS, 0) : index + 1])]
        tuned_on = own["week"].map(_tuning_days(own["week"], known, outcome))
        wanted = own.loc[own["date"] >= since, ["season", "week", "home", "away", "neutral"]]
        for day, matches in wanted.groupby(tuned_on):
            yield Stretch(league, outcome, family, known[known["date"] < matches["week"].max()], day, matches, seed)


def _tuning_days(weeks: pd.Series, results: pd.DataFrame, outcome: Outcome) -> pd.Series:
    """For each week, the day of the tuning that it uses; null while there are too few results.

    They are too few, also, while they do not show whether the league has draws. Its first draw calls for a new tuning.
    """
    days = pd.Series(pd.NaT, weeks.unique(), weeks.dtype)
    latest, needed, had_draws = pd.NaT, float(MIN_RESULTS), True
    is_draw = results_of(results) == 0
    for week in days.index:
        earlier = results["date"] < week
        has_draws = not outcome.is_result or bool(is_draw[earlier].any())
        is_due = earlier.sum() >= needed or (has_draws and not had_draws)
        if is_due and (has_draws or earlier.sum() >= MIN_MATCHES) and not results["neutral"][earlier].all():
            latest, needed, had_draws = week, GROWTH * earlier.sum(), has_draws
        days[week] = latest
    return days


def try_to_forecast(stretch: Stretch) -> pd.DataFrame | SoccerhaError:
    """Each match's chances, base rates and evidence, under its own label; or why there are none."""
    try:
        return pd.concat(_weekly_forecasts(stretch))
    except SoccerhaError as error:
        return error


def _weekly_forecasts(stretch: Stretch) -> Iterator[pd.DataFrame]:
    earlier = _believable(stretch.results[stretch.results["date"] < stretch.tuned_on], stretch.outcome)
    learned_from = _as_modelled(earlier, stretch.outcome)
    forecaster = tune(stretch.league, stretch.outcome, learned_from, _family(stretch, learned_from))
    highest = earlier[VALUES].to_numpy().max()
    since_tuning = stretch.results[stretch.results["date"] >= stretch.tuned_on]
    recent = pd.concat([last_seasons(earlier, FITTED_SEASONS), since_tuning])
    for week, matches in stretch.matches.groupby("week"):
        results = recent[recent["date"] < week]
        if results[VALUES].to_numpy().max() > highest or outliers.unrecorded(results).any():
            results = _believable(results, stretch.outcome)
        seed = derived_seed(stretch.seed, stretch.league, str(week.date()))
        fit, evidence = forecaster.fitted(_as_modelled(results, stretch.outcome), matches, DRAWS, seed)
        chances = np.hstack([mean_chances(fit, matches), np.tile(_base_rates(fit), (len(matches), 1))])
        yield pd.DataFrame(chances, matches.index, CHANCES + BASE_RATES).assign(evidence=[evidence] * len(matches))


def _as_modelled(results: pd.DataFrame, outcome: Outcome) -> pd.DataFrame:
    return as_wins(results) if outcome == WINS else results


def _believable(results: pd.DataFrame, outcome: Outcome) -> pd.DataFrame:
    """The results without the scores that `estimate` would set aside, judged from these results alone."""
    results = results[~outliers.unrecorded(results)]
    if not results[VALUES].to_numpy().any():
        raise SoccerhaError(f"Its earlier {outcome.label} are all 0, which usually means that they were not recorded.")
    if outcome == WINS:
        return results
    family = plainest_family(outcome, results[VALUES].to_numpy())
    return results[~outliers.impossible(results.assign(period=WHOLE), family, PLAIN)[0]]


def _family(stretch: Stretch, earlier: pd.DataFrame) -> Family:
    values = earlier[VALUES].to_numpy()
    family = stretch.family or plainest_family(stretch.outcome, values)
    if problem := family.unsuitable(values, stretch.outcome.label):
        raise SoccerhaError(problem)
    if family.has_level and family.observes != COUNTS:
        raise SoccerhaError(
            f"A backtest needs counts or margins. For the margin in {stretch.outcome.label}, add --likelihood normal."
        )
    if stretch.family:
        return family
    rows = last_seasons(earlier, DISPERSION_SEASONS)
    trial = default_model(rows, family, PLAIN)
    try:
        return as_dispersed_as_the_data(rows, trial)[0].family
    except SoccerhaError:
        return family


def _base_rates(fit: Fit) -> Floats:
    counts = np.bincount(result_codes(fit.matches, fit.has_draws), minlength=3) + 0.5
    if not fit.has_draws:
        counts[1] = 0
    return np.asarray(counts / counts.sum())
