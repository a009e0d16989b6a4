"""Narrow the shots to the leagues and seasons that the user named."""

from collections.abc import Sequence

from soccer_ha.matches.leagues import League
from soccer_ha.studies.readers.shots import understat
from soccer_ha.studies.readers.shots.shot_table import Shots, find_league_name, find_season


def pinned_seasons(labels: Sequence[str]) -> tuple[str, ...]:
    return tuple(sorted({find_season(label, understat.SEASONS) for label in labels}))


def select(sample: Shots, leagues: Sequence[str], seasons: Sequence[str], registry: Sequence[League]) -> Shots:
    if leagues:
        names = [find_league_name(name, sample.leagues, registry) for name in leagues]
        sample = sample.where(sample.matches["league"].isin(names))
    if seasons:
        sample = sample.where(sample.matches["season"].isin([find_season(label, sample.seasons) for label in seasons]))
    return sample
