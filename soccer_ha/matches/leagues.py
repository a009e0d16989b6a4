"""The league registry."""

import difflib
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from importlib.resources import files

from soccer_ha.errors import SoccerhaError


@dataclass(frozen=True)
class League:
    slug: str
    name: str
    country: str
    tier: int
    restart: date
    published_restart: date | None = None

    def restart_date(self, as_published: bool) -> date:
        return self.published_restart if as_published and self.published_restart else self.restart


@cache
def paper_leagues() -> tuple[League, ...]:
    entries = tomllib.loads(files(__package__).joinpath("leagues.toml").read_text("utf-8"))
    return tuple(League(slug, **entry) for slug, entry in entries.items())


def find_league(name: str, leagues: Sequence[League]) -> League:
    """By slug or printed name, in any letter case."""
    known = {label.casefold(): league for league in leagues for label in (league.slug, league.name)}
    wanted = " ".join(name.casefold().split())
    if wanted in known:
        return known[wanted]
    near = [label for label in known if wanted in label] or difflib.get_close_matches(wanted, known, n=1)
    slugs = list(dict.fromkeys(known[label].slug for label in near))[:3]
    suggestion = f"Did you mean {' or '.join(slugs)}? " if slugs else ""
    raise SoccerhaError(f"Unknown league {name!r}. {suggestion}`soccerha leagues` lists them.")


def choose_leagues(names: Iterable[str], leagues: Sequence[League]) -> tuple[League, ...]:
    """The named leagues, once each and in registry order; all of them if none is named."""
    chosen = {find_league(name, leagues) for name in names}
    return tuple(league for league in leagues if league in chosen or not chosen)
