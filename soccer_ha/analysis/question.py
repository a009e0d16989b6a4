"""What a user can ask."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True)
class Question:
    outcome: str | None = None
    """Goals by default, or points if the data has no goals."""
    splits: Sequence[str | date] = ()
    """The first day of each later period, or `restart` for each league's own."""
    period_column: str | None = None
    period_names: Sequence[str] = ()
    by_season: bool = False
    by_team: bool = False
    covariates: Sequence[str] = ()
    likelihood: str | None = None
    better: str | None = None
    """`more` or `fewer`: which favours a side, for an outcome that soccerha does not know."""
    leagues: Sequence[str] = ()
