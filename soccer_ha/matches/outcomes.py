"""The things that are measured per side in a match."""

from dataclasses import dataclass, field

ODDS = "odds"
"""The outcome whose values are the market's chances that each side wins, in percent."""
SCORES = ("goals", "points")
"""The outcomes that say who won."""
UNKNOWN_UNIT = "scores"
HIGH_SCORING = 15
"""With a median above this, a league's scores are modelled as a margin, and not as two counts."""


@dataclass(frozen=True)
class Outcome:
    name: str
    more_is_better: bool
    noun: str = field(default="", compare=False)
    """What it counts, where that is not its name: runs or sets, say."""

    @property
    def label(self) -> str:
        return self.noun or {"xg": "xG", ODDS: "the odds"}.get(self.name) or self.name.replace("-", " ")

    @property
    def unit(self) -> str:
        """Of a difference between the sides."""
        if self.name == ODDS:
            return "points of win chance"
        if self.name == "wins":
            return "percentage points of win chance"
        return "scoring units a match" if self.noun == UNKNOWN_UNIT else f"{self.label} a match"

    @property
    def margin_scale(self) -> float:
        """What turns the mean difference of the sides' values into that unit. Winning every match is 50 above even."""
        return 50 if self.name == "wins" else 1

    @property
    def columns(self) -> tuple[str, str]:
        stem = self.name.replace("-", "_")
        return f"home_{stem}", f"away_{stem}"

    @property
    def is_result(self) -> bool:
        """Whether the side with more is the match's winner."""
        return self.name in (*SCORES, "wins")

    @property
    def decides_results(self) -> bool:
        return self.is_result or self.name == "xg"


GOALS = Outcome("goals", more_is_better=True)
WINS = Outcome("wins", more_is_better=True)
YELLOW_CARDS = Outcome("yellow-cards", more_is_better=False)
PAPER_OUTCOMES = {outcome.name: outcome for outcome in (GOALS, YELLOW_CARDS)}
KNOWN_OUTCOMES = (
    PAPER_OUTCOMES
    | {name: Outcome(name, more_is_better=False) for name in ("red-cards", "fouls")}
    | {name: Outcome(name, more_is_better=True) for name in ("shots", "shots-on-target", "corners", "xg", "points")}
    | {ODDS: Outcome(ODDS, more_is_better=True)}
)
