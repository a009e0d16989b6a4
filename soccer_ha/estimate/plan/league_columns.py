"""The columns of `--by` and `--covariate` that have one value in each league, and so compare leagues."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.estimate.plan.groups import added_columns, group_labels
from soccer_ha.estimate.question import Question
from soccer_ha.matches.leagues import League
from soccer_ha.sources.named_columns import covariate_values

LEAGUE = "league"
IN_THE_REGISTRY = ("country", "sport", "tier")


@dataclass(frozen=True)
class LeagueColumn:
    name: str
    values: Mapping[str, str] | Mapping[str, float]
    """By league: labels for `--by`, and numbers for `--covariate`. A league whose value is unknown has none."""
    is_covariate: bool = False


def split_off_league_columns(
    table: pd.DataFrame, question: Question, registry: Sequence[League]
) -> tuple[Question, list[LeagueColumn]]:
    """What is left to ask within each league, and the columns to compare the leagues by. `table` is what is asked."""
    leagues = list(table["league"].unique())
    if len(leagues) == 1:
        if LEAGUE in question.by:
            raise SoccerhaError(f"--by league needs two leagues or more, and these matches are all of {leagues[0]}.")
        return question, []
    columns = []
    for name in added_columns(question):
        is_registered = name in IN_THE_REGISTRY and name not in table
        labels = _from_registry(table, name, registry) if is_registered else group_labels(table, name)
        if values := _one_for_each_league(labels, table["league"]):
            columns.append(LeagueColumn(name, values))
    for name in dict.fromkeys(question.covariates):
        if values := _one_for_each_league(covariate_values(table, name), table["league"]):
            columns.append(LeagueColumn(name, values, is_covariate=True))
    for column in columns:
        if column.is_covariate and column.name.lower() in question.by:
            raise SoccerhaError(f"Compare the leagues with --by {column.name} or with --covariate, not both.")
        if len(set(column.values.values())) < 2:
            raise SoccerhaError(
                f"{column.name} is the same in every match that has it, so there is nothing to compare."
            )
    names = {column.name for column in columns}
    by, covariates = ([name for name in asked if name not in names] for asked in (question.by, question.covariates))
    return replace(question, by=by, covariates=covariates), columns


def _one_for_each_league(values: pd.Series, leagues: pd.Series) -> dict[str, str]:
    """Empty if the values vary within any league."""
    by_league = values.groupby(leagues)
    return dict(by_league.first().dropna()) if by_league.nunique().max() == 1 else {}


def _from_registry(table: pd.DataFrame, name: str, registry: Sequence[League]) -> pd.Series:
    """A league of the user's own has a tier only by default, so it needs a country too."""
    known = {league.name: str(value) for league in registry if league.country and (value := getattr(league, name))}
    labels = table["league"].map(known)
    return labels if labels.notna().any() else group_labels(table, name)
