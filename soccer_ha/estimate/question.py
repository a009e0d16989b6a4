"""What a user can ask."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from datetime import date
from pathlib import Path

LISTS = ("splits", "period_names", "covariates", "leagues", "events", "by")
SEASON, TEAM = "season", "team"


@dataclass(frozen=True)
class Question:
    """What `estimate` and `power` are asked. Where a list is wanted, a single value will do.

    Args:
        outcome: The scores by default, or `wins` where they would misstate who wins.
        splits: The first day of each later period, or `restart` for each league's own.
        period_column: A column whose values are the periods.
        period_names: Names for the periods that `splits` makes, in order.
        baseline: The period that the others are compared with; the first by default.
        covariates: Columns of numbers, or of yes and no, to set home advantage against.
        unit: What the score counts, such as `runs` or `sets`, where the data does not say.
        likelihood: By default it is chosen from each league's data, and allows for the data's dispersion.
        better: `more` or `fewer`: which favours a side, for an outcome that soccerha does not know.
        leagues: Only these, by name or slug.
        since: The first day to use.
        until: The last day to use.
        where: Only the rows in which each column has this value, or one of a list.
        strength: The NAME of a pair `home_NAME`, `away_NAME` that predicts strength, such as a rating or a tier.
        random_hosts: Hosts were drawn by lot.
        keep_outliers: Fit scores that look mistyped.
        priors: Normal priors to replace, as in `{"home_advantage": (0.25, 0.1)}`, each a mean and an sd.
        trend: Give the long-run trend, shared and in each league.
        events: Dated events whose effects beyond the trend are wanted: `covid`, `var`, or a file of `league,first`.
        by: Columns, such as `referee`, whose values get partially pooled home advantages; or `season` or `team`.
        team: A club to set against its league.
    """

    outcome: str | None = None
    splits: Sequence[str | date] = ()
    period_column: str | None = None
    period_names: Sequence[str] = ()
    _: KW_ONLY
    baseline: str | None = None
    covariates: Sequence[str] = ()
    unit: str | None = None
    likelihood: str | None = None
    better: str | None = None
    leagues: Sequence[str] = ()
    since: str | date | None = None
    until: str | date | None = None
    where: Mapping[str, object] = field(default_factory=dict)
    strength: str | None = None
    random_hosts: bool = False
    keep_outliers: bool = False
    priors: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    trend: bool = False
    events: Sequence[str | Path] = ()
    by: Sequence[str] = ()
    team: str | None = None

    def __post_init__(self) -> None:
        for name in LISTS:
            value = () if getattr(self, name) is None else getattr(self, name)
            is_list = isinstance(value, Iterable) and not isinstance(value, str)
            object.__setattr__(self, name, tuple(value) if is_list else (value,))
        if all(isinstance(name, str) for name in self.by):  # anything else is refused when the question is asked
            object.__setattr__(self, "by", tuple(dict.fromkeys(name.strip().lower() for name in self.by)))
