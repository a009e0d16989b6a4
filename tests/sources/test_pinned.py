import socket
from http.server import BaseHTTPRequestHandler
from types import SimpleNamespace

import pytest
from conftest import serving
from fbref_site import handler

from soccer_ha.errors import SoccerhaError
from soccer_ha.sources.pinned import PinnedFile, fetch_pinned
from soccer_ha.store.artefacts import digest

CONTENT = b"date,home,away\n2020-01-01,A,B\n"
FILE = PinnedFile("owner/repo/commit/file.csv", digest(CONTENT))


def replying(body, status=200, length=None):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(status if self.path == f"/{FILE.location}" else 404)
            self.send_header("Content-Length", str(length or len(body)))
            self.end_headers()
            self.wfile.write(body)

    return serving(Handler)


def test_a_file_is_downloaded_once_and_mended_if_damaged(tmp_path):
    target = tmp_path / "file.csv"
    target.write_bytes(b"damaged")
    with replying(CONTENT) as url:
        fetch_pinned(FILE, target, url + "/")
    fetch_pinned(FILE, target, url)
    assert target.read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ({"body": CONTENT.replace(b"A", b"C")}, "corrupt"),
        ({"body": CONTENT[:9], "length": len(CONTENT)}, "cut short"),
        ({"body": b"", "status": 500}, "HTTP 500"),
    ],
)
def test_a_bad_download_is_not_kept(tmp_path, reply, message):
    with replying(**reply) as url, pytest.raises(SoccerhaError, match=message):
        fetch_pinned(FILE, tmp_path / "file.csv", url)
    assert not list(tmp_path.iterdir())


def busy(*replies):
    """A server that gives these statuses and headers first, and then the file."""
    return serving(
        handler({f"/{FILE.location}": CONTENT.decode()}, {f"/{FILE.location}": [(*reply, "") for reply in replies]}, [])
    )


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr("soccer_ha.sources.pinned.time", SimpleNamespace(sleep=taken.append))
    return taken


def test_a_download_waits_as_long_as_a_busy_server_asks(tmp_path, pauses):
    past = "Wed, 21 Oct 2015 07:28:00 GMT"
    with busy((429, {"Retry-After": "7"}), (503, {}), (429, {"Retry-After": past})) as url:
        fetch_pinned(FILE, tmp_path / "file.csv", url)
    assert (tmp_path / "file.csv").read_bytes() == CONTENT and pauses == [7, 15, 0]


@pytest.mark.parametrize(
    ("replies", "message", "waits"),
    [([(429, {"Retry-After": "3600"})], "next 60 minutes", 0), ([(429, {})] * 5, "HTTP 429", 4)],
)
def test_waiting_is_bounded(tmp_path, pauses, replies, message, waits):
    with busy(*replies) as url, pytest.raises(SoccerhaError, match=message):
        fetch_pinned(FILE, tmp_path / "file.csv", url)
    assert len(pauses) == waits


def test_no_network_names_the_ways_on(tmp_path):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(SoccerhaError, match=r"--mirror.*make demo"):
            fetch_pinned(FILE, tmp_path / "file.csv", f"http://127.0.0.1:{silent.getsockname()[1]}")


def test_a_folder_serves_as_a_mirror(tmp_path):
    with pytest.raises(SoccerhaError, match="has no file"):
        fetch_pinned(FILE, tmp_path / "file.csv", str(tmp_path))
    (tmp_path / FILE.location).parent.mkdir(parents=True)
    (tmp_path / FILE.location).write_bytes(CONTENT)
    fetch_pinned(FILE, tmp_path / "file.csv", str(tmp_path))
    assert (tmp_path / "file.csv").read_bytes() == CONTENT
