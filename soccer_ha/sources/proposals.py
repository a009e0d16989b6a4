"""Turn a refusal into a command that works. Every command is tried before it is proposed."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields

from soccer_ha.errors import SoccerhaError
from soccer_ha.sources.files.options import Purpose, ReadOptions
from soccer_ha.sources.files.remedies import Mendable, Remedy
from soccer_ha.sources.imported import Imported
from soccer_ha.sources.sides import MIN_DECIDED, wins_of_each_side

FURTHER_REMEDIES = 2
"""One remedy may uncover the need for another, as named columns can show bad rows."""
CLEAR_LEAD = 2.5
"""In standard deviations of the difference in wins between two even sides."""

COUNTS = {2: "two", 3: "three", 4: "four"}

Read = Callable[[ReadOptions, Purpose], Imported]


@dataclass(frozen=True)
class Choice:
    """One way to read the files, which was seen to work."""

    effect: str
    remedy: Remedy
    options: ReadOptions
    where: dict[str, object]

    def in_python(self) -> str:
        usual = ReadOptions()
        given = {one.name: getattr(self.options, one.name) for one in fields(usual)}
        changed = ", ".join(
            f"{name}={value!r}" for name, value in given.items() if value and value != getattr(usual, name)
        )
        arguments = [f"options=ReadOptions({changed})"] if changed else []
        return ", ".join([*arguments, f"where={self.where!r}"] if self.remedy.where else arguments)


class Proposal(SoccerhaError):
    """A refusal with the options that overcome it. The command line prints each choice as a whole command."""

    def __init__(self, message: str, choices: Sequence[Choice] = ()) -> None:
        super().__init__(message)
        self.choices = choices
        self.amendments = [(choice.effect, choice.remedy.arguments()) for choice in choices]

    @property
    def options(self) -> ReadOptions:
        """Those of the first choice, which is the likeliest."""
        return self.choices[0].options

    def __str__(self) -> str:
        return "\n".join([super().__str__(), *(f"{one.effect}\n{one.in_python()}" for one in self.choices)])


def with_proposal(refusal: Mendable, read: Read, options: ReadOptions, purpose: Purpose) -> SoccerhaError:
    """The refusal with its remedies that work, or as it was if none does."""
    tried = [found for remedy in refusal.remedies if (found := _tried(remedy, read, options, purpose))]
    n_working = len(tried)
    if len(refusal.remedies) > 1:
        tried = _believable(tried)
    if not tried:
        return refusal
    choices = []
    for remedy, imported in tried:
        new_options, new_purpose = remedy.applied(options, purpose)
        choices.append(Choice(_effect(remedy, imported), remedy, new_options, dict(new_purpose.where)))
    message = refusal.cause
    if len(choices) > 1:
        assumed = "If the hosts are the side that wins more often, it" if len(choices) < n_working else "It"
        message += (
            f" {assumed} can be read in {COUNTS[len(choices)]} ways, and does not show which is right. Choose the "
            "one whose example has the true hosts and score."
        )
    elif n_working > 1:
        message += " It can be read as follows, if the hosts are the side that wins more often."
    return Proposal(message, choices)


def _tried(remedy: Remedy, read: Read, options: ReadOptions, purpose: Purpose) -> tuple[Remedy, Imported] | None:
    for _ in range(1 + FURTHER_REMEDIES):
        try:
            return remedy, read(*remedy.applied(options, purpose))
        except Mendable as refusal:
            if len(refusal.remedies) != 1 or (remedy | refusal.remedies[0]) == remedy:
                return None
            remedy |= refusal.remedies[0]
        except SoccerhaError:
            return None
    return None


def _believable(readings: list[tuple[Remedy, Imported]]) -> list[tuple[Remedy, Imported]]:
    """Of rival readings, those in which the hosts do not clearly lose. Those in which they win more come first."""
    leads = []
    for _, imported in readings:
        home, away = wins_of_each_side(imported.matches)
        if min(home, away) == 0 and home + away >= MIN_DECIDED:
            return []  # the columns hold the winner and the loser
        leads.append((home - away) / math.sqrt(max(home + away, 1)))
    ranked = sorted(zip(leads, readings, strict=True), key=lambda pair: pair[0] < 0)
    return [reading for lead, reading in ranked if lead > -CLEAR_LEAD]


def _effect(remedy: Remedy, imported: Imported) -> str:
    if remedy == Remedy(skip_bad_rows=True):
        return "To set such rows aside and read the rest:"
    skipped = " Some rows cannot be read, and are then listed and set aside." if remedy.skip_bad_rows else ""
    return f"{imported.example or imported.findings[0]}{skipped} To read it so:"
