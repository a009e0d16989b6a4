"""What `power` prints."""

import json
from dataclasses import asdict

from soccer_ha.cli.import_output import say_how_it_was_read, say_what_was_left_out
from soccer_ha.cli.printing import exit_if_failed, print_table, print_wrapped
from soccer_ha.estimate.power_command import PowerResults
from soccer_ha.estimate.report.phrases import percent
from soccer_ha.summaries import Z_95
from soccer_ha.text import signed


def print_power(results: PowerResults, as_json: bool) -> None:
    say_how_it_was_read(results.imported)
    say_what_was_left_out(results.set_aside, results.notes)
    if as_json:
        record = {
            "outcome": results.outcome.name,
            "scale": results.scale,
            "change": results.change,
            "leagues": list(map(asdict, results.leagues)),
            "beyond_trend": list(map(asdict, results.beyond_trend)),
            "failures": results.failures,
        }
        print(json.dumps(record, indent=1))
    else:
        _print_tables(results)
    exit_if_failed(results.failures)


def _print_tables(results: PowerResults) -> None:
    scale = "on the log scale" if results.scale == "log" else results.outcome.unit
    direction = "less" if (results.change < 0) == results.outcome.more_is_better else "more"
    print_wrapped(
        f"A change of {signed(results.change, 2)} {scale} in the home effect on {results.outcome.label}, "
        f"which is {direction} home advantage.\n"
    )
    if results.beyond_trend:
        rows = [
            (
                one.what,
                one.leagues,
                percent(one.power),
                f"{one.detectable_change:.2f}",
                _observed(one.observed_change, one.observed_sd),
            )
            for one in results.beyond_trend
        ]
        print_table(("Beyond the trend", "Leagues", "Power", "Detectable", "Observed"), rows)
        print()
    if results.leagues:
        _print_leagues(results)
    print_wrapped(
        "Power is the chance that the 95% interval would exclude 0, on the right side. A detectable change, either "
        "way, has 80% power. Each ± gives a 95% interval."
        + (" A placebo is a split within the earlier period; neighbouring ones overlap." if results.leagues else "")
    )


def _print_leagues(results: PowerResults) -> None:
    rows = [
        (
            league.league,
            f"{league.matches_before:,} + {league.matches_after:,}",
            percent(league.power) + (f" ± {100 * Z_95 * league.power_se:.0f}" if 0.01 <= league.power <= 0.99 else ""),
            f"{league.detectable_change:.2f}",
            f"{league.placebos_as_large} of {len(league.placebos)}",
            _observed(league.observed_change, league.observed_sd),
            f"{league.placebos_as_large_as_observed} of {len(league.placebos)}",
        )
        for league in results.leagues
    ]
    first = "Plain contrast" if results.beyond_trend else "League"
    print_table((first, "Matches", "Power", "Detectable", "Placebos ≥ change", "Observed", "Placebos ≥ observed"), rows)
    print()


def _observed(change: float, sd: float) -> str:
    return f"{signed(change, 2)} ± {Z_95 * sd:.2f}"
