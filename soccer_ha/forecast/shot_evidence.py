"""Shots, shots on target and xG as further evidence of the goals that a side deserved. Only forecasts use them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.matches.outcomes import KNOWN_OUTCOMES
from soccer_ha.model.teams import Teams
from soccer_ha.model.terms.exposure import EXPOSURE

STATISTICS = ("shots", "shots_on_target", "xg")
MIN_MATCHES = 250
MEMORY = 25
"""The weights are the best for judging a team from about so many matches."""
PRIOR_MATCHES = 50
"""A season's mean is shrunk towards that of all the seasons, as if so many more matches had shown that."""
MAX_RELATIVE = 5
"""A statistic counts as at most so many times its mean, which bounds the harm of a typing error."""
MAX_EXPOSURE = 4


@dataclass(frozen=True, eq=False)
class Blend:
    statistics: tuple[str, ...]
    weights: Floats
    """Of goals and then each statistic, all relative to their means."""
    exposure: float
    """How many matches' goals a blended match is worth."""

    @property
    def evidence(self) -> list[str]:
        """The statistics that have any weight, in words."""
        used = (name for name, weight in zip(self.statistics, self.weights[1:], strict=True) if weight)
        return [KNOWN_OUTCOMES[name.replace("_", "-")].label for name in used]

    def applied(self, rows: pd.DataFrame) -> pd.DataFrame:
        """With the blend in place of the goals, in the matches that have every statistic."""
        values = _values(rows, self.statistics)
        known = ~np.isnan(values).any(axis=(0, 1))
        if not known.any():
            return rows
        relative, season_goals = _relative(values[:, :, known], rows["season"][known])
        usual = relative.mean(axis=2, keepdims=True)
        # Each side keeps its mean goals, so the size of home advantage is that of goals.
        deserved = season_goals * (usual[0] + np.tensordot(self.weights, relative - usual, 1))
        goals = values[0]
        goals[:, known] = self.exposure * np.maximum(deserved, 0)
        return rows.assign(home_value=goals[0], away_value=goals[1], **{EXPOSURE: np.where(known, self.exposure, 1)})


def learn_blend(rows: pd.DataFrame) -> Blend | None:
    """The mix that best predicts a team's goal difference in its other matches. None where goals must do alone."""
    from scipy.optimize import nnls

    counts = {name: np.isfinite(_values(rows, [name])[1]).all(axis=0).sum() for name in STATISTICS}
    statistics = tuple(name for name, count in counts.items() if count >= max(MIN_MATCHES, max(counts.values()) / 2))
    values = _values(rows, statistics)
    known = ~np.isnan(values).any(axis=(0, 1))
    if not statistics or known.sum() < MIN_MATCHES:
        return None
    relative = _relative(values[:, :, known], rows["season"][known])[0]
    between, within = _covariances(relative[:, 0] - relative[:, 1], rows[known])
    try:
        root = np.linalg.cholesky(between + within / MEMORY)
    except np.linalg.LinAlgError:
        return None
    weights = nnls(root.T, np.linalg.solve(root, between[0]))[0]
    if not weights[1:].any() or weights @ between @ weights <= 0:
        return None
    # A team that is truly one unit better in the blend is then one unit better in goals.
    weights *= (weights @ between[0]) / (weights @ between @ weights)
    exposure = within[0, 0] / (weights @ within @ weights)
    return Blend(statistics, weights, min(float(exposure), MAX_EXPOSURE)) if exposure > 1 else None


def _values(rows: pd.DataFrame, statistics: Sequence[str]) -> Floats:
    """With the axes measure, side and match; goals come first. A statistic of 0 for both sides was not recorded."""
    columns = [f"{side}_{name}" for name in ("value", *statistics) for side in ("home", "away")]
    values = np.array(rows.reindex(columns=columns).to_numpy(float).T).reshape(-1, 2, len(rows))
    is_usable = (values[1:] >= 0).all(axis=1, keepdims=True) & values[1:].any(axis=1, keepdims=True)
    values[1:] = np.where(is_usable, values[1:], np.nan)
    return values


def _relative(values: Floats, seasons: pd.Series) -> tuple[Floats, Floats]:
    """Values over their season's mean, since providers change how they count; and each match's mean of goals."""
    season = pd.factorize(seasons)[0]
    totals = np.array([np.bincount(season, measure) for measure in values.mean(axis=1)])
    overall = values.mean(axis=(1, 2))[:, None]
    means = ((totals + PRIOR_MATCHES * overall) / (np.bincount(season) + PRIOR_MATCHES))[:, season]
    return np.minimum(values / means[:, None], MAX_RELATIVE), means[0]


def _covariances(margins: Floats, rows: pd.DataFrame) -> tuple[Floats, Floats]:
    """Of the measures' margins: between teams' true levels, and of one match's noise."""
    margins = margins - margins.mean(axis=1, keepdims=True)
    schedule = Teams.of(rows).schedule(rows)
    sums, played = schedule.T @ margins.T, abs(schedule).sum(axis=0)
    squares = margins @ margins.T
    # Two different matches of one team share its level and nothing else.
    between = (sums.T @ sums - 2 * squares) / max(played @ (played - 1), 1)
    return between, squares / len(rows) - 2 * between
