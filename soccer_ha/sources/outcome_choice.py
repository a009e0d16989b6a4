"""Choose what a question measures where the user has not said: the scores or who won, and the scores' unit."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.leagues import BASEBALL, SPORT_UNITS, League
from soccer_ha.matches.outcomes import HIGH_SCORING, KNOWN_OUTCOMES, SCORES, UNKNOWN_UNIT, WINS, Outcome
from soccer_ha.matches.schema import PLAYED, SIDES, VALUES, known_outcomes
from soccer_ha.matches.winners import MIN_MATCHES, SHOOTOUT_WINNER, has_only_winners, scores_misstate_wins
from soccer_ha.sources.files.headers import simplified
from soccer_ha.text import listed

DIRECTIONS = {"more": True, "fewer": False}
FOOTBALL_MOST, FOOTBALL_DRAWS = 4, 0.1
"""Low scores that often end level are goals, whatever the file calls them."""


@dataclass(frozen=True, eq=False)
class Chosen:
    table: pd.DataFrame
    """For wins, `outcome.columns` hold each match's scores, from which `as_wins` takes the winner."""
    outcome: Outcome
    notes: list[str] = field(default_factory=list)


def choose_outcome(
    table: pd.DataFrame,
    name: str | None,
    better: str | None = None,
    *,
    unit: str | None = None,
    wants_scores: bool = False,
    registry: Sequence[League] = (),
    header_words: Collection[str] = (),
) -> Chosen:
    """The outcome called `name`; or by default the scores, unless wins are the only fair way to read them.

    `wants_scores` rules that default out, and `header_words` are the units that the files' own headers name.
    """
    if better is not None and better not in DIRECTIONS:
        raise SoccerhaError(f"--better takes more or fewer, not {better!r}.")
    if name and simplified(name) == WINS.name:
        return Chosen(_with_scores_for_wins(table), WINS)
    outcome = _named_outcome(table, name, better)
    if outcome.name not in SCORES:
        return Chosen(table, replace(outcome, noun=unit or ""))

    played = _with_scores_for_wins(table)
    played = played[played["status"] == PLAYED].rename(columns={"home_wins": "home_value", "away_wins": "away_value"})
    leagues = dict(list(played.dropna(subset=VALUES).groupby("league")))
    sports = {league.name: league.sport for league in registry if league.sport}
    units = {name: unit or _unit(rows, sports.get(name), header_words) for name, rows in leagues.items()}
    known_units = list(dict.fromkeys(own for own in units.values() if own != UNKNOWN_UNIT))
    kinds = {sports[name] for name in leagues if name in sports}
    scales = {rows[VALUES].stack().median() > HIGH_SCORING for rows in leagues.values()}
    are_unlike = len(known_units) > 1 or (len(kinds) > 1 and not unit) or (len(scales) > 1 and not wants_scores)

    if name is None and not wants_scores and (reason := _why_wins(leagues, sports, are_unlike, outcome.name)):
        return Chosen(_with_scores_for_wins(table), WINS, [reason])
    if are_unlike:
        raise SoccerhaError(
            f"The scores of {listed(list(leagues))} are not on one scale. To answer for them together, use --outcome "
            "wins; or ask about one --league at a time."
        )
    noun = known_units[0] if known_units and UNKNOWN_UNIT not in units.values() else UNKNOWN_UNIT
    notes = ["The data does not say what its scores count. Name that with --unit."] if noun == UNKNOWN_UNIT else []
    return Chosen(table, replace(outcome, noun=noun), notes if leagues else [])


def _named_outcome(table: pd.DataFrame, name: str | None, better: str | None) -> Outcome:
    present = {simplified(outcome): outcome for outcome in known_outcomes(table)}
    wanted = name or ("points" if "points" in present and "goals" not in present else "goals")
    if simplified(wanted) not in present:
        offered = [*present.values(), WINS.name] if present.keys() & SCORES else list(present.values())
        raise SoccerhaError(f"The data has no {wanted}. Choose --outcome from: {', '.join(offered) or 'none'}.")
    found = present[simplified(wanted)]
    if better is None and found not in KNOWN_OUTCOMES:
        raise SoccerhaError(f"Are more {found} good for a side, or fewer? Add --better more or --better fewer.")
    return KNOWN_OUTCOMES[found] if better is None else Outcome(found, DIRECTIONS[better])


def _with_scores_for_wins(table: pd.DataFrame) -> pd.DataFrame:
    """Each match's goals or, where it has none, its points."""
    if not known_outcomes(table).keys() & SCORES:
        raise SoccerhaError("--outcome wins needs each match's score or its winner, and the data has neither.")
    kept = {}
    for side, column in zip(SIDES, WINS.columns, strict=True):
        scores = table.reindex(columns=[f"{side}_{score}" for score in SCORES]).astype("float64")
        kept[column] = scores[f"{side}_goals"].fillna(scores[f"{side}_points"])
    return pd.concat([table.drop(columns=list(kept), errors="ignore"), pd.DataFrame(kept)], axis=1)


def _unit(rows: pd.DataFrame, sport: str | None, header_words: Collection[str]) -> str:
    """What one league's scores count: by its sport, by its headers, or by their look. It is never a guess."""
    if sport:
        return SPORT_UNITS[sport]
    home, away = rows["home_value"], rows["away_value"]
    is_goals_column = "home_goals" in rows and rows["home_goals"].notna().any()
    named = [word for word in (("goals", "sets") if is_goals_column else ("runs", "points")) if word in header_words]
    if named:
        return named[0]
    if not is_goals_column:
        return "points" if home.median() > HIGH_SCORING else UNKNOWN_UNIT
    may_end_level = len(rows) < MIN_MATCHES or (home == away).mean() > FOOTBALL_DRAWS
    return "goals" if may_end_level and max(home.mean(), away.mean()) < FOOTBALL_MOST else UNKNOWN_UNIT


def _why_wins(leagues: dict[str, pd.DataFrame], sports: dict[str, str], are_unlike: bool, scores: str) -> str | None:
    """A note that says why the answer is about wins and how to ask about the `scores`; or None if they will do."""
    so = "so the answer is about who won"
    advice = f"To ask about the scores, add --outcome {scores}"
    if leagues and all(map(has_only_winners, leagues.values())):
        return f"The data records only the winner of each match, {so}."
    if are_unlike:
        return f"These leagues' scores are not on one scale, {so}. {advice} and one --league."
    for name, rows in leagues.items():
        if sports.get(name) == BASEBALL:
            return f"{name}: runs understate home advantage, as a host that leads stops batting; {so}. {advice}."
        if scores_misstate_wins(rows[~rows["neutral"]]):
            return f"{name}: the side that wins more often wins by smaller margins, {so}. {advice}."
    return None


def decider_column(table: pd.DataFrame, outcome: Outcome) -> dict[str, pd.Series]:
    """The winners of shoot-outs, for the rows of an outcome that says who won."""
    return (
        {SHOOTOUT_WINNER: table[SHOOTOUT_WINNER]}
        if SHOOTOUT_WINNER in table and outcome.name in (*SCORES, WINS.name)
        else {}
    )
