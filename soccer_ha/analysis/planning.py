"""From a match table and a question to one design and model per league."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from soccer_ha.analysis.named_columns import choose_outcome, covariate_values, find_column
from soccer_ha.analysis.question import Question
from soccer_ha.errors import SoccerhaError
from soccer_ha.matches import periods as cuts
from soccer_ha.matches.leagues import League, choose_leagues, league_by_alias
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.matches.schema import AWARDED, UNPLAYED
from soccer_ha.matches.seasons import strength_blocks
from soccer_ha.model.defaults import check_likelihood, default_likelihood, model_for, unsuitable, without_zeros
from soccer_ha.model.design import Design, build_design, covariate_column, unlinked_groups
from soccer_ha.model.model import Likelihood, Model
from soccer_ha.text import counted, slug

MAX_TEAM_SEASONS = 5000
KEPT_COLUMNS = ["season", "date", "home", "away", "status", "neutral"]


@dataclass(frozen=True, eq=False)
class Prepared:
    name: str
    matches: pd.DataFrame
    """Every row of the league, fixtures too. `used` marks those in the design."""
    design: Design
    model: Model
    notes: list[str]


@dataclass(frozen=True, eq=False)
class Plan:
    outcome: Outcome
    leagues: list[Prepared]
    failures: dict[str, str]
    """Why some leagues cannot answer the question."""
    set_aside: dict[str, int]

    @property
    def notes(self) -> list[str]:
        return [note for league in self.leagues for note in league.notes]

    @property
    def periods_overlap(self) -> bool:
        return any(cuts.overlap(league.matches["date"], league.matches["period"]) for league in self.leagues)


def prepare(table: pd.DataFrame, question: Question, registry: Sequence[League], quick: bool) -> Plan:
    table = _chosen_leagues(table, question.leagues, registry)
    outcome = choose_outcome(table, question.outcome, question.better)
    home, away = outcome.columns
    covariates = {name: covariate_values(table, name) for name in question.covariates}
    matches = table[["league", *KEPT_COLUMNS]].assign(
        home_value=table[home].astype("float64"),
        away_value=table[away].astype("float64"),
        **{covariate_column(index): values for index, values in enumerate(covariates.values())},
    )
    order: list[str] = []
    if question.period_column:
        if question.splits:
            raise SoccerhaError("Periods come from --split or from --period-column, not both.")
        matches["period"], order = cuts.column_periods(table, find_column(table, question.period_column))
    reason = _reasons(matches, outcome, covariates, question.period_column)
    matches["used"] = reason.isna()
    if not matches["used"].any():
        raise SoccerhaError(f"No match can be used: {_counts(Counter(reason))}.")
    _check_splits(question, matches.loc[matches["used"], "date"])
    likelihood, notes = _likelihood(matches, question, outcome, quick)

    leagues, failures = [], {}
    for name, rows in matches.groupby("league"):
        try:
            rows, periods = _with_periods(rows.drop(columns="league"), question, order, name, registry)
            leagues.append(
                _prepared(name, rows, periods, replace(question, covariates=list(covariates)), outcome, likelihood)
            )
        except SoccerhaError as error:
            failures[name] = str(error)
    if not leagues:
        name, message = next(iter(failures.items()))
        raise SoccerhaError(f"{name}: {message}")
    leagues[0].notes[:0] = notes
    return Plan(outcome, leagues, failures, dict(Counter(reason.dropna())))


def _counts(reasons: Counter[str]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in reasons.items())


def _chosen_leagues(table: pd.DataFrame, names: Sequence[str], registry: Sequence[League]) -> pd.DataFrame:
    present = [League(slug(name), name) for name in table["league"].unique()]
    aliases = {name: known.name for name in names if (known := league_by_alias(name, registry))}
    wanted = [aliases[name] if aliases.get(name) in set(table["league"].unique()) else name for name in names]
    hint = f"The data has: {', '.join(league.name for league in present[:20])}."
    return table[table["league"].isin([league.name for league in choose_leagues(wanted, present, hint)])]


def _reasons(
    matches: pd.DataFrame, outcome: Outcome, covariates: dict[str, pd.Series], column: str | None
) -> pd.Series:
    faults = {
        "not played": matches["status"] == UNPLAYED,
        "awarded": matches["status"] == AWARDED,
        f"with {outcome.label} unknown": matches[["home_value", "away_value"]].isna().any(axis=1),
        **{f"with {name} unknown": values.isna() for name, values in covariates.items()},
        **({f"with {column} unknown": matches["period"].isna()} if column else {}),
    }
    return pd.Series(np.select(list(faults.values()), list(faults), None), matches.index, "str")  # type: ignore[call-overload]


def _check_splits(question: Question, dates: pd.Series) -> None:
    if _by_restart(question):
        return
    first, last = dates.min().date(), dates.max().date()
    splits = cuts.split_dates(question.splits)
    for split in splits:
        if not first < split <= last:
            raise SoccerhaError(f"--split {split} is outside the data, whose matches run from {first} to {last}.")
    if len(splits) >= cuts.MAX_PERIODS:
        raise SoccerhaError(f"{cuts.MAX_PERIODS} periods is the limit. For a trend, use --by season.")


def _by_restart(question: Question) -> bool:
    return [str(split).strip().lower() for split in question.splits] == [cuts.RESTART]


def _likelihood(
    matches: pd.DataFrame, question: Question, outcome: Outcome, quick: bool
) -> tuple[Likelihood, list[str]]:
    """One for all leagues, so that they can be pooled. The gamma's rule for zeros is applied to `matches`."""
    pair = ["home_value", "away_value"]
    values = matches.loc[matches["used"], pair].to_numpy()
    likelihood = (
        check_likelihood(question.likelihood) if question.likelihood else default_likelihood(outcome, values, quick)
    )
    if problem := unsuitable(likelihood, outcome, values):
        raise SoccerhaError(problem)
    if likelihood != "gamma" or values.all():
        return likelihood, []
    matches.loc[matches["used"], pair] = without_zeros(values)
    zeros = counted(int((values == 0).sum()), "value")
    return likelihood, [f"{zeros} of 0 became {without_zeros(values).min():.3g}, half the smallest positive one."]


def _with_periods(
    rows: pd.DataFrame, question: Question, order: list[str], name: str, registry: Sequence[League]
) -> tuple[pd.DataFrame, list[str]]:
    if not rows["used"].any():
        raise SoccerhaError("None of its matches can be used.")
    if question.period_column:
        present = set(rows.loc[rows["used"], "period"])
        return rows, [period for period in order if period in present]
    if _by_restart(question):
        league = next((league for league in registry if league.name == name), None)
        dates = cuts.restart_cuts(name, league, rows.loc[rows["used"], "date"].max().date())
        names = list(question.period_names or cuts.RESTART_PERIODS)[: len(dates) + 1]
    else:
        dates = cuts.split_dates(question.splits)
        names = list(question.period_names or cuts.span_names(dates))
    if len(set(names)) != len(dates) + 1:
        raise SoccerhaError(f"There are {counted(len(dates) + 1, 'period')}, so give as many different --period-name.")
    return rows.assign(period=cuts.cut(rows["date"], dates, names)), names


def _with_strength_blocks(name: str, rows: pd.DataFrame, question: Question) -> tuple[pd.DataFrame, list[str]]:
    blocks = strength_blocks(rows[rows["used"]])
    if not blocks:
        return rows, []
    cause = f"{name}: some teams host far more often than they visit, in short seasons"
    if question.by_season:
        raise SoccerhaError(
            "Some teams host far more often than they visit, and a season is too short to tell their strength from "
            "home advantage. Use --split instead of --by season."
        )
    note = f"{cause}, so each team has one strength for {' and for '.join(dict.fromkeys(blocks.values()))}."
    return rows.assign(season=rows["season"].replace(blocks)), [note]


def _prepared(
    name: str, rows: pd.DataFrame, periods: list[str], question: Question, outcome: Outcome, likelihood: Likelihood
) -> Prepared:
    rows, block_notes = _with_strength_blocks(name, rows, question)
    used = rows[rows["used"]]
    for index, covariate in enumerate(question.covariates):
        if used.loc[~used["neutral"], covariate_column(index)].nunique() < 2:
            raise SoccerhaError(f"The covariate {covariate!r} has the same value in every match at a home ground.")
    design = build_design(used, periods, question.covariates)
    if design.n_teams > MAX_TEAM_SEASONS:
        raise SoccerhaError(
            f"It has {design.n_teams:,} team-seasons, and the limit is {MAX_TEAM_SEASONS:,}. Split the data."
        )
    if question.by_season and len(design.seasons) < 2:
        raise SoccerhaError(f"--by season needs two seasons or more, and there is only {design.seasons[0]}.")
    if not design.home_value.any() and not design.away_value.any():
        raise SoccerhaError(
            f"Its {outcome.label} are 0 in every match, which usually means that they were not recorded."
        )
    notes = [
        f"{name}: no chain of matches links {first} with {second} in {season}"
        + (f", nor all the teams in {counted(len(groups) - 1, 'other season')}" if len(groups) > 1 else "")
        + ". The groups share one home advantage, but their strengths cannot be compared; are they separate leagues?"
        for groups in [unlinked_groups(design)]
        for season, first, second in groups[:1]
    ]
    model = model_for(design, outcome, likelihood, question.by_season, question.by_team)
    return Prepared(name, rows.reset_index(drop=True), design, model, block_notes + notes)
