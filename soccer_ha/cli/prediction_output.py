"""What `predict` prints."""

import json
from dataclasses import asdict
from itertools import islice

from soccer_ha.analysis.forecasts import FixturePrediction
from soccer_ha.analysis.season_tables import SeasonPrediction
from soccer_ha.cli.printing import print_table, print_wrapped
from soccer_ha.render.table import with_interval
from soccer_ha.text import counted, interval

LIKELIEST_SCORES = 5


def print_prediction(prediction: FixturePrediction | SeasonPrediction, as_json: bool) -> None:
    if as_json:
        record = asdict(prediction)
        if isinstance(prediction, FixturePrediction):
            record["outcome"] = prediction.outcome.name
        print(json.dumps(record, indent=1, default=lambda table: table.to_dict("records")))
    elif isinstance(prediction, FixturePrediction):
        _print_fixture(prediction)
    else:
        _print_season(prediction)


def _print_fixture(fixture: FixturePrediction) -> None:
    label = fixture.outcome.label
    print_wrapped(f"{fixture.home} v {fixture.away}, with their strengths of {fixture.season} and 95% intervals.\n")
    if fixture.forecasts[0].home_mean:
        means = [
            (f.scenario, *(with_interval(m, 2) for m in (f.home_mean, f.away_mean) if m)) for f in fixture.forecasts
        ]
        print_table(("Expected " + label, fixture.home, fixture.away), means)
    else:
        print_table(
            ("Expected " + label, "Margin"), [(f.scenario, with_interval(f.margin, 1)) for f in fixture.forecasts]
        )
    print()
    decisive = fixture.outcome.decides_results
    results = ("Home win", "Draw", "Away win") if decisive else ("Home has more", "Level", "Away has more")
    shown = (0, 1, 2) if fixture.forecasts[0].home_mean else (0, 2)  # a continuous margin is never level
    chances = [
        (f.scenario, *(with_interval((f.home_more, f.level, f.away_more)[i], 0, 100) for i in shown))
        for f in fixture.forecasts
    ]
    print_table(("Chance, %", *(results[i] for i in shown)), chances)
    if scores := list(islice(fixture.forecasts[0].scores, LIKELIEST_SCORES)):
        print()
        rows = [(f.scenario, *(f"{100 * f.scores.get(score, 0):.1f}" for score in scores)) for f in fixture.forecasts]
        print_table(("Likeliest scores, %", *scores), rows)


def _print_season(season: SeasonPrediction) -> None:
    real = f", added to {counted(season.counted_matches, 'real result')}" if season.counted_matches else ""
    print_wrapped(
        f"{season.league} {season.season}: {counted(season.simulated_matches, 'listed match', 'listed matches')} "
        f"simulated{real}. "
        f"Expected {season.unit}, with 95% ranges; [those won at home]; and the chance of finishing first.\n"
    )
    cells = {
        (
            row.team,
            row.scenario,
        ): f"{row.mean:.1f} ({interval(row.lower, row.upper, 0)}) [{row.at_home:4.1f}] {row.p_first:4.0%}"
        for row in season.table.itertuples()
    }
    teams, scenarios = season.table["team"].unique(), season.table["scenario"].unique()
    print_table(("Team", *scenarios), [(team, *(cells[team, name] for name in scenarios)) for team in teams])
    if season.teams_left_out:
        print_wrapped(
            f"\nLeft out with their matches, for lack of a usable result: {', '.join(season.teams_left_out)}."
        )
