"""What `predict` prints."""

import json
import sys
from dataclasses import asdict, replace
from itertools import islice

import pandas as pd

from soccer_ha.cli.printing import print_table, print_wrapped
from soccer_ha.forecast.fixture import FixturePrediction, Forecast
from soccer_ha.forecast.fixture_lists import LIKELIEST, FixtureList
from soccer_ha.forecast.season_tables import SeasonPrediction
from soccer_ha.matches.odds import CHANCES
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.progress import warn
from soccer_ha.render.table import with_interval
from soccer_ha.summaries import Summary
from soccer_ha.text import counted, csv_bytes, interval, signed

LIKELIEST_SCORES = 5
TODAY = "today"


def print_prediction(
    prediction: FixturePrediction | SeasonPrediction | FixtureList, as_json: bool, as_csv: bool, verbose: bool
) -> None:
    """A season's notes say what its table is, so they stand with it. Others are warnings."""
    if as_json or not isinstance(prediction, SeasonPrediction):
        for note in prediction.notes:
            warn(note)
    if as_json:
        record = asdict(prediction)
        if not isinstance(prediction, SeasonPrediction):
            record["outcome"] = prediction.outcome.name
        print(json.dumps(record, indent=1, default=_records))
    elif isinstance(prediction, FixturePrediction):
        _print_fixture(prediction, verbose)
    elif isinstance(prediction, SeasonPrediction):
        _print_season(prediction, verbose)
    elif as_csv:
        sys.stdout.buffer.write(csv_bytes(_with_days(prediction.table)))
    else:
        _print_list(prediction)


def _with_days(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(date=table["date"].dt.strftime("%Y-%m-%d")) if "date" in table else table


def _records(table: pd.DataFrame) -> object:
    return _with_days(table).astype(object).where(table.notna(), None).to_dict("records")


def _percent(chance: float) -> str:
    return ">99" if chance >= 0.995 else "<1" if chance < 0.005 else f"{100 * chance:.0f}"


def _results(outcome: Outcome) -> tuple[str, str, str]:
    return ("Home win", "Draw", "Away win") if outcome.decides_results else ("Home has more", "Level", "Away has more")


def _print_fixture(fixture: FixturePrediction, verbose: bool) -> None:
    *periods, neutral = fixture.forecasts
    if fixture.today is None:
        print_wrapped(f"{fixture.home} v {fixture.away}, with their strengths of {fixture.season} and 95% intervals.\n")
        _print_forecasts(fixture, fixture.forecasts)
        return
    print_wrapped(
        f"{fixture.home} v {fixture.away} in {fixture.today_season}, forecast with today's strengths and home "
        "advantage, and with 95% intervals.\n"
    )
    today = replace(fixture.today, scenario=TODAY)
    _print_forecasts(fixture, [today] if len(periods) > 1 else [today, neutral])
    if len(periods) > 1:
        print_wrapped(f"\nIn each of the estimate's periods, by its own model and its strengths of {fixture.season}:\n")
        if verbose:
            _print_forecasts(fixture, fixture.forecasts)
        else:
            _print_chances(fixture, fixture.forecasts)


def _print_forecasts(fixture: FixturePrediction, forecasts: list[Forecast]) -> None:
    _print_chances(fixture, forecasts)
    print()
    heading = f"Expected {fixture.outcome.label}"
    if forecasts[0].home_mean:
        means = [(f.scenario, *(with_interval(m, 2) for m in (f.home_mean, f.away_mean) if m)) for f in forecasts]
        print_table((heading, fixture.home, fixture.away), means)
    else:
        print_table((heading, "Margin"), [(f.scenario, with_interval(f.margin, 1)) for f in forecasts])
    if scores := list(islice(forecasts[0].scores, LIKELIEST_SCORES)):
        print()
        rows = [(f.scenario, *(f"{100 * f.scores.get(score, 0):.1f}" for score in scores)) for f in forecasts]
        print_table(("Likeliest scores, %", *scores), rows)


def _print_chances(fixture: FixturePrediction, forecasts: list[Forecast]) -> None:
    def cell(chance: Summary) -> str:
        return f"{_percent(chance.mean)} ({_percent(chance.lower)} to {_percent(chance.upper)})"

    shown = (0, 1, 2) if forecasts[0].home_mean else (0, 2)  # a continuous margin is never level
    rows = [(f.scenario, *(cell((f.home_more, f.level, f.away_more)[i]) for i in shown)) for f in forecasts]
    print_table(("Chance, %", *(_results(fixture.outcome)[i] for i in shown)), rows)


def _print_list(fixtures: FixtureList) -> None:
    for number, (league, table) in enumerate(_with_days(fixtures.table).groupby("league", sort=False)):
        print_wrapped(
            "\n" * bool(number) + f"{league}: {counted(len(table), 'fixture')}, with today's strengths and home "
            "advantage. Chances are in %.\n"
        )
        labels = {"Date": table["date"].fillna("")} if table["date"].notna().any() else {}
        labels |= {"Home": table["home"].mask(table["neutral"], table["home"] + " (neutral)"), "Away": table["away"]}
        numbers = {
            heading: table[name].map(_percent)
            for heading, name in zip(_results(fixtures.outcome), CHANCES, strict=True)
            if table[name].any()
        }
        if "expected_home" in table:
            means = table[["expected_home", "expected_away"]].to_numpy()
            numbers[f"Expected {fixtures.outcome.label}"] = [f"{home:.1f}-{away:.1f}" for home, away in means]
        else:
            numbers["Expected margin"] = [signed(margin, 1) for margin in table["expected_margin"]]
        if "score_1" in table and table["score_1"].notna().all():
            scores = [
                table[f"score_{n}"] + " (" + table[f"p_score_{n}"].map(_percent) + ")" for n in range(1, LIKELIEST)
            ]
            numbers["Likeliest scores"] = [", ".join(row) for row in zip(*scores, strict=True)]
        columns = labels | numbers
        print_table(columns, zip(*columns.values(), strict=True), label_columns=len(labels))


def _print_season(season: SeasonPrediction, verbose: bool) -> None:
    simulated = counted(season.simulated_matches, "match", "matches")
    real = f", added to {counted(season.counted_matches, 'real result')}" if season.counted_matches else ""
    if season.is_partial:
        what = f"not a final table, but only the listed matches. {simulated} simulated{real}"
    elif season.today is not None or season.counted_matches:
        what = f"the final table, from {simulated} simulated{real}"
    else:
        what = f"a replay of its {simulated}"
    print_wrapped(f"{season.league} {season.season}: {what}.\n")
    if season.today is not None:
        rows = [
            (row.team, f"{row.mean:.1f}", interval(row.lower, row.upper, 0), _percent(row.p_first))
            for row in season.today.itertuples()
        ]
        print_table(("Team", f"Expected {season.unit}", "95% range", "First, %"), rows)
    if season.today is None or verbose:
        print_wrapped(
            "\n" * (season.today is not None)
            + f"Expected {season.unit}, with 95% ranges; [those won at home]; and the chance of finishing first.\n"
        )
        _print_scenarios(season.table)
    left_out = f"Left out with their matches, for lack of a usable result: {', '.join(season.teams_left_out)}."
    for note in [*season.notes, left_out] if season.teams_left_out else season.notes:
        print_wrapped(f"\n{note}")


def _print_scenarios(table: pd.DataFrame) -> None:
    cells = {}
    for row in table.itertuples():
        points = f"{row.mean:.1f} ({interval(row.lower, row.upper, 0)})"
        cells[row.team, row.scenario] = f"{points} [{row.at_home:4.1f}] {_percent(row.p_first):>3}%"
    teams, scenarios = table["team"].unique(), table["scenario"].unique()
    print_table(("Team", *scenarios), [(team, *(cells[team, name] for name in scenarios)) for team in teams])
