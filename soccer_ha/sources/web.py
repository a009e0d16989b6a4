"""A polite HTTP client. It says who it is, obeys robots.txt and a rate limit, and never works around a refusal."""

import json
import os
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cached_property
from importlib.metadata import version
from urllib.parse import urljoin, urlsplit

import requests
from filelock import FileLock
from protego import Protego

from soccer_ha.errors import SoccerhaError
from soccer_ha.progress import say
from soccer_ha.store.artefacts import digest
from soccer_ha.store.disk import write_to_cache
from soccer_ha.user_cache import cache_dir

MAX_PAGE_BYTES = 20 * 10**6
MAX_ATTEMPTS = 3
MAX_REDIRECTS = 3
MAX_RETRY_AFTER = 120
MAX_BLOCK = 24 * 3600


class NotFound(SoccerhaError):
    pass


@dataclass(frozen=True)
class Site:
    base_url: str
    interval: float
    """Seconds between requests, across all of this user's runs."""
    alternatives: str
    """What to do when the site refuses."""
    timeout: float = 30


def site_from_environment(variable: str, usual: Site) -> Site:
    """`variable` can name a stand-in server. Only one on this machine may be asked faster than the real site."""
    base_url = os.environ.get(variable, usual.base_url).rstrip("/")
    local = urlsplit(base_url).hostname in ("127.0.0.1", "localhost", "::1")
    interval = float(os.environ.get("SOCCERHA_REQUEST_INTERVAL", usual.interval)) if local else usual.interval
    return Site(base_url, interval, usual.alternatives)


def looks_like_challenge(content: bytes) -> bool:
    return bool(re.search(rb"<title>\s*(Just a moment|Attention Required)", content[:100_000]))


@dataclass(frozen=True)
class _Reply:
    status: int
    headers: dict[str, str]
    content: bytes


class Client:
    def __init__(self, site: Site) -> None:
        self.site = site
        self._interval = site.interval
        self._clock = cache_dir() / f"requests-{digest(site.base_url)[:12]}.json"

    def get(self, path: str) -> bytes:
        """The body of a successful reply. Anything else raises, so that no refusal can be cached."""
        return self._follow(self.site.base_url + path, self._robots)

    @cached_property
    def _robots(self) -> Protego:
        try:
            robots = Protego.parse(self._follow(f"{self.site.base_url}/robots.txt").decode("utf-8-sig", "replace"))
        except NotFound:
            robots = Protego.parse("")
        self._interval = max(self._interval, float(robots.crawl_delay("soccerha") or 0))
        return robots

    def _follow(self, url: str, robots: Protego | None = None) -> bytes:
        for _ in range(MAX_REDIRECTS + 1):
            if robots and not robots.can_fetch(url, "soccerha"):
                raise SoccerhaError(f"The site's robots.txt does not allow fetching {url}. {self.site.alternatives}")
            reply = self._request_with_retries(url)
            if reply.status == 200:
                return reply.content
            if reply.status in (300, 404, 410):
                raise NotFound(f"{url} does not exist (HTTP {reply.status}). Check the league and season.")
            if "location" not in reply.headers:
                raise SoccerhaError(f"{url} answered with HTTP {reply.status}. {self.site.alternatives}")
            url = urljoin(url, reply.headers["location"])
            if urlsplit(url).netloc.removeprefix("www.") != urlsplit(self.site.base_url).netloc.removeprefix("www."):
                break
        raise SoccerhaError(f"The site redirects in a loop or to another site ({url}). {self.site.alternatives}")

    def _request_with_retries(self, url: str) -> _Reply:
        for attempt in range(1, MAX_ATTEMPTS + 1):
            self._wait_for_turn()
            try:
                reply = self._request(url)
            except requests.RequestException as error:
                problem = "timed out" if "timed out" in str(error) else "could not be reached, or cut the connection"
            else:
                self._stop_if_refused(url, reply)
                if reply.status < 500 and reply.status != 429:
                    return reply
                problem = f"answered with HTTP {reply.status}"
            if attempt < MAX_ATTEMPTS:
                say(f"{url} {problem}; trying again.")
                time.sleep(self._interval * attempt)
        raise SoccerhaError(f"{url} {problem}, {MAX_ATTEMPTS} times. Run the command again later to resume.")

    def _request(self, url: str) -> _Reply:
        agent = {"User-Agent": f"soccerha/{version('soccerha')} (research on home advantage; python-requests)"}
        with requests.get(url, headers=agent, timeout=self.site.timeout, stream=True, allow_redirects=False) as reply:
            content, deadline = bytearray(), time.monotonic() + 10 * self.site.timeout
            for chunk in reply.iter_content(2**14):
                content += chunk
                if len(content) > MAX_PAGE_BYTES:
                    raise SoccerhaError(f"{url} is larger than {MAX_PAGE_BYTES // 10**6} MB, the limit for a page.")
                if time.monotonic() > deadline:
                    raise requests.Timeout("timed out")
            return _Reply(reply.status_code, {k.lower(): v for k, v in reply.headers.items()}, bytes(content))

    def _stop_if_refused(self, url: str, reply: _Reply) -> None:
        """A short Retry-After is waited out. Any other refusal ends the run."""
        if reply.headers.get("cf-mitigated") == "challenge" or looks_like_challenge(reply.content):
            refusal = "answered with a Cloudflare challenge, which soccerha does not try to pass"
        elif reply.status in (401, 403):
            refusal = f"was refused (HTTP {reply.status})"
        elif reply.status >= 429 and (delay := retry_after(reply.headers)) is not None:
            write_to_cache(self._clock, json.dumps(time.time() + min(max(delay, self._interval), MAX_BLOCK)).encode())
            if delay <= MAX_RETRY_AFTER:
                return
            refusal = f"was refused (HTTP {reply.status}) for the next {delay / 60:.0f} minutes"
        elif reply.status == 429:
            refusal = "was refused for too many requests (HTTP 429), a block that can last a day"
        else:
            return
        raise SoccerhaError(f"{url} {refusal}. {self.site.alternatives}")

    def _wait_for_turn(self) -> None:
        """The clock file holds the earliest time for the next request."""
        with FileLock(self._clock.with_suffix(".lock")):
            try:
                delay = float(self._clock.read_bytes()) - time.time()
            except (FileNotFoundError, ValueError):  # a first request, or a clock that a power cut left empty
                delay = 0
            if delay > max(MAX_RETRY_AFTER, self._interval):
                raise SoccerhaError(
                    f"{self.site.base_url} asked for no requests for another {delay / 60:.0f} minutes. "
                    + self.site.alternatives
                )
            time.sleep(max(delay, 0))
            write_to_cache(self._clock, json.dumps(time.time() + self._interval).encode())


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds for which a server asks to be left alone."""
    value = headers.get("retry-after", "").strip()
    with suppress(ValueError, TypeError):
        return int(value) if value.isdigit() else (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds()
    return None
