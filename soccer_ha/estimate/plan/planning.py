"""From a match table and a question to each league's rows and model. No league's plan depends on another's."""

import operator
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.estimate.plan.club import CLUB_COLUMN, with_club
from soccer_ha.estimate.plan.events import EVENT_STATE, MIN_SEASONS, Event, event_states, find_events
from soccer_ha.estimate.plan.groups import added_columns, group_labels
from soccer_ha.estimate.plan.league import LeaguePlan, Origins, plan_league
from soccer_ha.estimate.plan.league_columns import LeagueColumn, split_off_league_columns
from soccer_ha.estimate.plan.periods import (
    by_events,
    by_restart,
    check_splits,
    find_baseline,
    listed_reasons,
    season_years,
)
from soccer_ha.estimate.question import Question
from soccer_ha.forecast.columns import forecast_columns
from soccer_ha.matches import periods as cuts
from soccer_ha.matches.leagues import League
from soccer_ha.matches.outcomes import WINS, Outcome
from soccer_ha.matches.row_filter import RowFilter
from soccer_ha.matches.schema import UNPLAYED
from soccer_ha.matches.selection import reasons_set_aside
from soccer_ha.model.design import used_rows
from soccer_ha.model.families.base import MARGINS, RESULTS
from soccer_ha.model.terms.covariates import covariate_column
from soccer_ha.model.terms.rating import RATING_COLUMNS
from soccer_ha.parallel import ALONE, Pool, attempted
from soccer_ha.sources.chosen_rows import chosen_leagues, chosen_rows
from soccer_ha.sources.named_columns import (
    as_labels,
    asks_for_odds,
    covariate_values,
    find_column,
    strength_values,
    with_win_chances,
)
from soccer_ha.sources.outcome_choice import choose_outcome, decider_column

KEPT_COLUMNS = ["league", "season", "date", "home", "away", "status", "neutral", "venue"]


@dataclass(frozen=True, eq=False)
class Plan:
    outcome: Outcome
    leagues: list[LeaguePlan]
    failures: dict[str, str]
    """Why some leagues cannot answer the question."""
    question: Question = Question()
    events: Sequence[Event] = ()
    on_outcome: Sequence[str] = ()
    """Notes on how the outcome and its unit were chosen."""
    league_columns: Sequence[LeagueColumn] = ()
    """What the leagues are to be compared by. `question` holds only what is asked within each league."""

    @property
    def scale(self) -> str:
        return {MARGINS: "margin", RESULTS: "logit"}.get(self.leagues[0].model.family.observes, "log")

    @property
    def set_aside(self) -> dict[str, int]:
        return dict(sum((league.set_aside for league in self.leagues), Counter()))

    @property
    def notes(self) -> list[str]:
        return [*self.on_outcome, *(f"{league.name}: {note}" for league in self.leagues for note in league.notes)]

    @property
    def sets_changes_against_trend(self) -> bool:
        """Whether the leagues' average does. Each league's own answer goes by its own plan."""
        return not self.periods_overlap and any(league.sets_changes_against_trend for league in self.leagues)

    @property
    def events_allow_for_periods(self) -> bool:
        """Where the periods are the user's own stretches of time, and not a calendar's."""
        question = self.question
        return bool(question.events) and not (by_events(question) or by_restart(question) or self.periods_overlap)

    @property
    def periods_overlap(self) -> bool:
        return any(league.periods_overlap for league in self.leagues)


def make_plan(
    table: pd.DataFrame,
    question: Question,
    registry: Sequence[League],
    origins: Origins | None = None,
    pool: Pool = ALONE,
    score_words: Collection[str] = ("goals", "points"),
) -> Plan:
    """`origins` says where each row of the table came from, and `score_words` are the units that its headers named."""
    events = find_events(question.events, list(table["league"].unique()), registry)
    table = chosen_leagues(table, question.leagues, registry)
    if question.team:
        table = with_club(table, question.team)
    if asks_for_odds(question.outcome):
        table = with_win_chances(table)
    chosen = choose_outcome(
        table,
        question.outcome,
        question.better,
        unit=question.unit,
        wants_scores=bool(question.likelihood),
        registry=registry,
        header_words=score_words,
    )
    table, outcome = chosen.table, chosen.outcome
    if outcome == WINS and question.likelihood:
        raise SoccerhaError("--outcome wins has a likelihood of its own. Leave out --likelihood.")
    asked = chosen_rows(RowFilter(question.since, question.until, question.where), table)
    question, league_columns = split_off_league_columns(asked, question, registry)
    matches = _rows_asked_about(table, asked.index, question, outcome)

    tasks, known = [], {league.name: league for league in registry}
    for name, rows in matches.groupby("league"):
        if question.events:
            rows = rows.assign(**{EVENT_STATE: event_states(events, name, rows["date"])})
        tasks.append(
            partial(plan_league, name, rows.drop(columns="league"), question, outcome, known.get(name), origins)
        )
    leagues, failures = [], {}
    for task, result in zip(tasks, pool.map(attempted(operator.call), tasks, "Checking"), strict=True):
        if isinstance(result, LeaguePlan):
            leagues.append(result)
        else:
            failures[task.args[0]] = str(result)
    if not leagues:
        name, message = next(iter(failures.items()))
        raise SoccerhaError(f"{name}: {message}")
    plan = _on_one_scale(outcome, leagues, failures)
    plan = replace(plan, question=question, events=events, on_outcome=chosen.notes, league_columns=league_columns)
    _check_enough(plan)
    periods = list(dict.fromkeys(period for league in plan.leagues for period in league.model.periods))
    return replace(plan, question=replace(question, baseline=find_baseline(question, periods)))


def _rows_asked_about(table: pd.DataFrame, chosen: pd.Index, question: Question, outcome: Outcome) -> pd.DataFrame:
    """Those asked about, each with the `reason` why it cannot be used, if there is one."""
    matches = _question_columns(table, question, outcome)
    # Who is a visitor in a play-off is judged from whole seasons.
    reason = pd.concat(
        _reasons(rows, matches.loc[rows.index], question, outcome) for _, rows in table.groupby("league")
    )
    matches = matches.assign(reason=reason).loc[chosen]
    if question.events and matches["date"].isna().all():
        raise SoccerhaError("The data has no dates, so it cannot be set against an --event. Try --trend alone.")
    if matches["reason"].notna().all():
        raise SoccerhaError(f"No match can be used: {listed_reasons(matches['reason'])}.")
    if question.period_column:
        matches["period"] = cuts.in_order_of_time(matches["period"], matches["date"], question.period_column)
    check_splits(question, matches.loc[matches["status"] != UNPLAYED, "date"])
    return matches


def _check_enough(plan: Plan) -> None:
    """What a question needs of all the leagues together."""
    used = [used_rows(league.matches) for league in plan.leagues]
    if plan.question.trend and (count := pd.concat(map(season_years, used)).nunique()) < MIN_SEASONS:
        raise SoccerhaError(
            f"--trend needs seasons of {MIN_SEASONS} years or more, and the data has {count}. Add earlier seasons, or "
            "compare these with --by season."
        )
    if plan.question.team and not any(rows.loc[~rows["neutral"], CLUB_COLUMN].notna().any() for rows in used):
        why = "".join(f" {name}: {reason}" for name, reason in plan.failures.items())
        raise SoccerhaError(f"None of the matches that can be used is {plan.question.team}'s.{why}")


def _question_columns(table: pd.DataFrame, question: Question, outcome: Outcome) -> pd.DataFrame:
    """The table as the rows that terms read."""
    home, away = outcome.columns
    columns = {"home_value": table[home].astype("float64"), "away_value": table[away].astype("float64")}
    for index, name in enumerate(dict.fromkeys(question.covariates)):
        columns[covariate_column(index)] = covariate_values(table, name)
    if question.strength:
        columns |= zip(RATING_COLUMNS, strength_values(table, question.strength, outcome), strict=True)
    if question.period_column:
        columns["period"] = as_labels(table[find_column(table, question.period_column)])
    if question.team:
        columns[CLUB_COLUMN] = table[CLUB_COLUMN]
    columns |= {column: group_labels(table, name) for name, column in added_columns(question).items()}
    return table[KEPT_COLUMNS].assign(**columns, **decider_column(table, outcome), **forecast_columns(table, outcome))


def _reasons(table: pd.DataFrame, rows: pd.DataFrame, question: Question, outcome: Outcome) -> pd.Series:
    needed = {name: [covariate_column(index)] for index, name in enumerate(dict.fromkeys(question.covariates))}
    if question.strength:
        needed[question.strength] = list(RATING_COLUMNS)
    if question.period_column:
        needed[question.period_column] = ["period"]
    if question.events or (question.splits and rows["date"].notna().any()):
        needed["date"] = ["date"]
    reason = reasons_set_aside(table, outcome, {})
    reason = reason.replace(f"{outcome.label} unknown", f"with {outcome.label} unknown")
    for name, columns in needed.items():
        reason = reason.mask(reason.isna() & rows[columns].isna().any(axis=1), f"with {name} unknown")
    return reason


def _on_one_scale(outcome: Outcome, leagues: list[LeaguePlan], failures: dict[str, str]) -> Plan:
    """An answer holds margins or ratios, not both."""
    has_level = Counter(league.model.family.has_level for league in leagues).most_common(1)[0][0]
    for league in (league for league in leagues if league.model.family.has_level != has_level):
        failures[league.name] = (
            f"Its scores are too {'high' if has_level else 'low'} to share a scale with the other leagues'. "
            "Ask about it alone with --league, or about all together with --outcome wins."
        )
    leagues = [league for league in leagues if league.name not in failures]
    is_points = all(league.outcome.name == "points" for league in leagues)
    return Plan(leagues[0].outcome if is_points else outcome, leagues, failures)
