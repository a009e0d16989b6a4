"""What an answer says of each league's fit, besides its estimates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from soccer_ha.estimate.likelihood_ranking import Ranked, rank
from soccer_ha.estimate.predictive_checks import Check, predictive_checks
from soccer_ha.inference.fit import Fit
from soccer_ha.matches.team_names import only_club


@dataclass(frozen=True)
class FittedLeague:
    name: str
    matches: int
    span: tuple[str, str]
    """The first and last year or, without dates, season."""
    only_club: str | None
    """The club whose matches these are, if they are not a league's."""
    periods: tuple[str, ...]
    periods_overlap: bool
    """Whether the periods are groups of matches, such as weekdays, and not stretches of time."""
    likelihood: str
    dispersion: float
    method: str
    checks: list[Check]
    comparison: list[Ranked]


def fitted_league(fit: Fit, rivals: Sequence[Fit], periods_overlap: bool) -> FittedLeague:
    """Check the fit, and rank it among its `rivals` if there are any."""
    rows, seasons = fit.design.rows, fit.design.teams.seasons
    years = rows["date"].dropna().dt.year
    return FittedLeague(
        name=fit.league,
        matches=len(rows),
        span=(str(years.min()), str(years.max())) if len(years) else (seasons[0], seasons[-1]),
        only_club=only_club(rows),
        periods=fit.model.periods,
        periods_overlap=periods_overlap,
        likelihood=fit.family.name,
        dispersion=fit.model.dispersion,
        method="stan" if fit.run else "quick",
        checks=predictive_checks(fit),
        comparison=rank(rivals) if rivals else [],
    )


def comparable(leagues: Mapping[str, FittedLeague]) -> list[str]:
    """The leagues to pool. One club's matches say nothing of its league, so they count only where there is no other."""
    return [name for name, league in leagues.items() if not league.only_club] or list(leagues)
