"""The things that are measured per side in a match."""

from dataclasses import dataclass

ODDS = "odds"
"""The outcome whose values are the market's chances that each side wins, in percent."""


@dataclass(frozen=True)
class Outcome:
    name: str
    more_is_better: bool

    @property
    def label(self) -> str:
        return {"xg": "xG", ODDS: "the odds"}.get(self.name) or self.name.replace("-", " ")

    @property
    def unit(self) -> str:
        """Of a difference between the sides."""
        return "points of win chance" if self.name == ODDS else f"{self.label} a match"

    @property
    def columns(self) -> tuple[str, str]:
        stem = self.name.replace("-", "_")
        return f"home_{stem}", f"away_{stem}"

    @property
    def decides_results(self) -> bool:
        return self.name in ("goals", "points", "xg")


GOALS = Outcome("goals", more_is_better=True)
YELLOW_CARDS = Outcome("yellow-cards", more_is_better=False)
PAPER_OUTCOMES = {outcome.name: outcome for outcome in (GOALS, YELLOW_CARDS)}
KNOWN_OUTCOMES = (
    PAPER_OUTCOMES
    | {name: Outcome(name, more_is_better=False) for name in ("red-cards", "fouls")}
    | {name: Outcome(name, more_is_better=True) for name in ("shots", "shots-on-target", "corners", "xg", "points")}
    | {ODDS: Outcome(ODDS, more_is_better=True)}
)
