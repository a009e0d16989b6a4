"""Fetch a league's FBref pages into a folder, or take them from pages that a browser saved."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.leagues import League
from soccer_ha.matches.schema import PLAYED, UNPLAYED
from soccer_ha.matches.wanted_seasons import absent_seasons
from soccer_ha.progress import progress, say, warn
from soccer_ha.sources.fbref.pages import History, Page, Report, Schedule, parse_page
from soccer_ha.sources.fetched_files import season_was_over, store, stored
from soccer_ha.sources.web import Client, NotFound, Site
from soccer_ha.text import counted, path_text

# FBref allows ten requests a minute.
FBREF = Site(
    "https://fbref.com",
    interval=6.1,
    alternatives="These routes work: the archive (`soccerha scrape`), pages saved from your browser "
    "(`soccerha scrape --source fbref --pages DIR`), and `soccerha scrape --source football-data`.",
)


@dataclass(frozen=True)
class LeaguePages:
    """One league's stored pages. A schedule is filed by its season, since the running season's URL names none."""

    league: League
    folder: Path

    @property
    def history_url(self) -> str:
        return f"/en/comps/{self.league.fbref}/history/{self._url_name}-Seasons"

    @property
    def _url_name(self) -> str:
        return re.sub(r"\W+", "-", self.league.fbref_name or self.league.name)

    def path(self, page: Page) -> Path:
        if isinstance(page, Report):
            return self.report_path(page.match["match_id"])
        return self.folder / ("history.html" if isinstance(page, History) else f"schedule-{page.season}.html")

    def report_path(self, match_id: str) -> Path:
        return self.folder / f"match-{match_id}.html"

    def load(self, path: Path) -> Page | None:
        found = stored(path)
        return parse_page(found.content, path_text(path)) if found else None

    def schedule(self, season: str) -> Schedule | None:
        page = self.load(self.folder / f"schedule-{season}.html")
        return page if isinstance(page, Schedule) else None

    def is_final(self, season: str) -> bool:
        schedule, found = self.schedule(season), stored(self.folder / f"schedule-{season}.html")
        if not schedule or not found or not (dates := [match["date"] for match in schedule.matches if match["date"]]):
            return False
        pending = any(m["status"] == UNPLAYED and "Cancelled" not in (m["notes"] or "") for m in schedule.matches)
        return season_was_over(found.fetched, max(dates), pending)

    def missing_reports(self, seasons: Sequence[str]) -> list[str]:
        schedules = filter(None, map(self.schedule, seasons))
        played = (m for schedule in schedules for m in schedule.matches if m["status"] == PLAYED and m["report"])
        return [match["report"] for match in played if not stored(self.report_path(match["match_id"]))]

    def missing_urls(self, seasons: Sequence[str], reports: bool) -> Iterator[str]:
        history = self.load(self.folder / "history.html")
        known = history.schedules if isinstance(history, History) else {}
        for season in seasons:
            if not self.schedule(season):
                usual = f"/en/comps/{self.league.fbref}/{season}/schedule/{season}-{self._url_name}-Scores-and-Fixtures"
                yield FBREF.base_url + (known[season] if season in known.get(season, "") else usual)
        yield from (FBREF.base_url + url for url in (self.missing_reports(seasons) if reports else ()))

    def keep_saved(self, page: Page, source: Path) -> None:
        """An earlier save of a season never replaces a later one."""
        earlier = self.schedule(page.season) if isinstance(page, Schedule) else None
        if not (isinstance(page, Schedule) and earlier and _results(earlier) > _results(page)):
            store(
                self.path(page), source.read_bytes(), source.name, datetime.fromtimestamp(source.stat().st_mtime, UTC)
            )


def _results(schedule: Schedule) -> int:
    return sum(match["status"] != UNPLAYED for match in schedule.matches)


def fetch_schedules(client: Client, pages: LeaguePages, seasons: Sequence[str]) -> None:
    """Slugs and URL forms change, so the history page's links are followed."""
    needed = [season for season in seasons if not pages.is_final(season)]
    if not needed:
        return
    say(f"{pages.league.name}: {counted(len(needed), 'schedule')} to fetch, {_duration(len(needed) + 1, client)}.")
    content = client.get(pages.history_url)
    history = parse_page(content, client.site.base_url + pages.history_url)
    if not isinstance(history, History) or history.competition.id != pages.league.fbref:
        raise SoccerhaError(f"{history.where} is not the list of seasons of {pages.league.name}.")
    store(pages.path(history), content, history.where)
    if unknown := [season for season in absent_seasons(seasons, history.schedules, pages.league) if season in needed]:
        raise SoccerhaError(
            f"FBref has no season {unknown[0]} of {pages.league.name}. Choose with --season, from "
            f"{min(history.schedules, default='none')} to {max(history.schedules, default='none')}."
        )
    for season in (season for season in needed if season in history.schedules):
        content = client.get(history.schedules[season])
        page = parse_page(content, client.site.base_url + history.schedules[season])
        if not _is_season(page, pages.league, season):
            raise SoccerhaError(f"{page.where} does not hold the {season} season, so it was not kept. Try again later.")
        store(pages.path(page), content, page.where)


def _is_season(page: Page, league: League, season: str) -> bool:
    if not isinstance(page, Schedule) or (page.competition.id, page.season) != (league.fbref, season):
        return False
    first = min((match["date"].year for match in page.matches if match["date"]), default=int(season[:4]))
    return int(season[:4]) <= first <= int(season[-4:])


def fetch_reports(client: Client, wanted: Sequence[tuple[LeaguePages, str]]) -> None:
    if wanted:
        say(
            f"{counted(len(wanted), 'match report')} to fetch, {_duration(len(wanted), client)}. "
            "If you stop, those fetched so far are kept."
        )
    with progress("Fetching match reports", len(wanted)) as advance:
        for pages, url in wanted:
            try:
                content = client.get(url)
            except NotFound:
                warn(f"{client.site.base_url}{url} does not exist, so that match's cards stay unknown.")
            else:
                page = parse_page(content, client.site.base_url + url)
                if not isinstance(page, Report) or f"/{page.match['match_id']}/" not in url:
                    raise SoccerhaError(f"{page.where} is not that match's report, so it was not kept.")
                store(pages.path(page), content, page.where)
            advance()


def _duration(requests: int, client: Client) -> str:
    minutes = requests * client.site.interval / 60
    return f"about {minutes / 60:.1f} hours" if minutes > 120 else f"about {counted(max(1, round(minutes)), 'minute')}"
