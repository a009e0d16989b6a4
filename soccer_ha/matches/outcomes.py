"""The things that are counted per side in a match."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Outcome:
    name: str
    more_is_better: bool

    @property
    def label(self) -> str:
        return self.name.replace("-", " ")

    @property
    def columns(self) -> tuple[str, str]:
        stem = self.name.replace("-", "_")
        return f"home_{stem}", f"away_{stem}"


GOALS = Outcome("goals", more_is_better=True)
YELLOW_CARDS = Outcome("yellow-cards", more_is_better=False)
PAPER_OUTCOMES = {outcome.name: outcome for outcome in (GOALS, YELLOW_CARDS)}
