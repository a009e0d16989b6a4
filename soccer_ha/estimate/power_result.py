"""What `power` returns and prints."""

from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from soccer_ha.estimate.power import LeaguePower, TrendPower
from soccer_ha.estimate.report.phrases import percent
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.render.number_table import ColumnFormat, number_table
from soccer_ha.render.result import Result, by_name
from soccer_ha.render.table import Table
from soccer_ha.render.terminal import Shown
from soccer_ha.sources.imported import Imported
from soccer_ha.summaries import Z_95
from soccer_ha.text import signed

KEY = (
    "Power is the chance of finding such a change clear, in the right direction. “Detectable” is the size of "
    "change that would be found 80% of the time. Each ± gives a 95% interval."
)
PLACEBO_KEY = (
    "A placebo is a made-up split within the earlier period. Placebos overlap, so their counts are only a guide."
)
HEADINGS = {
    "what": "Beyond the trend",
    "matches_before": "Matches",
    "detectable_change": "Detectable",
    "observed_change": "Observed",
    "placebos_as_large": "Placebos ≥ change",
    "placebos_as_large_as_observed": "Placebos ≥ observed",
}


@dataclass(frozen=True, eq=False, repr=False)
class PowerResults(Result):
    """The result of `power`."""

    command = "power"

    outcome: Outcome
    scale: str
    change: float
    leagues: list[LeaguePower]
    failures: dict[str, str]
    imported: Imported
    set_aside: dict[str, int]
    notes: list[str]
    beyond_trend: list[TrendPower]
    """For each state of an event; or for a split with a long period, which `estimate` sets against the trend."""

    @property
    def findings(self) -> list[str]:
        plain = ", not allowing for the trend" if self.beyond_trend else ""
        powers = [(f"{one.what}, beyond the trend", one.power) for one in self.beyond_trend]
        powers += [(f"{one.league}{plain}", one.power) for one in self.leagues]
        chances = [f"{what}: the chance of detecting it is {percent(power)}." for what, power in powers]
        return [self._the_change(), *chances]

    def tables(self) -> dict[str, Table]:
        return by_name(self._trend_table(), self._leagues_table())

    def shown(self, verbose: bool = False) -> list[Shown]:
        parts = [*self.imported.account(self.set_aside, self.notes), self._the_change(), ""]
        for table in self.tables().values():
            parts += [table, ""]
        return [*parts, f"{KEY} {PLACEBO_KEY}" if self.leagues else KEY]

    def as_json(self) -> dict[str, Any]:
        return {
            "outcome": self.outcome.name,
            "scale": self.scale,
            "change": self.change,
            "leagues": list(map(asdict, self.leagues)),
            "beyond_trend": list(map(asdict, self.beyond_trend)),
            "failures": self.failures,
        }

    def _the_change(self) -> str:
        scale = "on the log scale" if self.scale == "log" else self.outcome.unit
        direction = "less" if (self.change < 0) == self.outcome.more_is_better else "more"
        return (
            f"A change of {signed(self.change, 2)} {scale} in the home effect on {self.outcome.label}, "
            f"which is {direction} home advantage."
        )

    def _trend_table(self) -> Table:
        formats: dict[str, ColumnFormat] = {
            "what": "text",
            "leagues": "count",
            "power": lambda row: percent(row.power),
            "detectable_change": 2,
            "observed_change": _observed,
            "observed_sd": "hidden",
        }
        return number_table("beyond_trend", KEY, pd.DataFrame(map(asdict, self.beyond_trend)), formats, HEADINGS)

    def _leagues_table(self) -> Table:
        rows = pd.DataFrame([asdict(one) | {"placebos": len(one.placebos)} for one in self.leagues])
        formats: dict[str, ColumnFormat] = {
            "league": "text",
            "matches_before": lambda row: f"{row.matches_before:,} + {row.matches_after:,}",
            "matches_after": "hidden",
            "power": _simulated_power,
            "power_se": "hidden",
            "detectable_change": 2,
            "placebos": "hidden",
            "placebos_as_large": lambda row: f"{row.placebos_as_large} of {row.placebos}",
            "observed_change": _observed,
            "observed_sd": "hidden",
            "placebos_as_large_as_observed": lambda row: f"{row.placebos_as_large_as_observed} of {row.placebos}",
        }
        headings = HEADINGS | {"league": "Plain contrast" if self.beyond_trend else "League"}
        return number_table("leagues", f"{KEY} {PLACEBO_KEY}", rows, formats, headings)


def _simulated_power(row: Any) -> str:
    if not 0.01 <= row.power <= 0.99:
        return percent(row.power)
    return f"{percent(row.power)} ± {100 * Z_95 * row.power_se:.0f}"


def _observed(row: Any) -> str:
    return f"{signed(row.observed_change, 2)} ± {Z_95 * row.observed_sd:.2f}"
