"""Small made-up pages in FBref's two markups, and a server for them."""

import time
from http.server import BaseHTTPRequestHandler

HISTORY = "/en/comps/9/history/Premier-League-Seasons"
CHALLENGE = "<!DOCTYPE html><html><head><title>Just a moment...</title></head></html>"
TEAMS = {"Ashford": "aaaa0001", "Brigg": "aaaa0002", "Corby": "aaaa0003"}


def page(url, body):
    return f'<!DOCTYPE html><html><head><meta charset="utf-8"><link rel="canonical" href="https://fbref.com{url}"></head><body>{body}</body></html>'


def schedule_url(season):
    return f"/en/comps/9/{season}/schedule/{season}-Toy-League-Scores-and-Fixtures"


def report_url(match_id):
    return f"/en/matches/{match_id:08x}/A-Match"


def history(seasons, old=False):
    cell = "season" if old else "year_id"
    rows = "".join(
        f'<tr><th data-stat="{cell}"><a href="/en/comps/9/{s}/{s}-Toy-League-Stats">{s}</a></th></tr>' for s in seasons
    )
    return page(HISTORY, f'<h1>Toy League Seasons</h1><table id="seasons"><tbody>{rows}</tbody></table>')


def schedule(season, fixtures, old=False, suffix=""):
    """A fixture is (id, date, home, score, away, notes)."""
    names = ("squad_a", "squad_b") if old else ("home_team", "away_team")
    rows = ['<tr class="spacer"><td data-stat="date"></td></tr>']
    for match_id, day, home, score, away, notes in fixtures:
        cells = {
            "date": day,
            names[0]: f'<a href="/en/squads/{TEAMS[home]}/x">{home}{suffix}</a>',
            "score": score,
            names[1]: f'<a href="/en/squads/{TEAMS[away]}/x">{away}{suffix}</a>',
            "attendance": "1,234" if score else "",
            "match_report": f'<a href="{report_url(match_id)}">Match Report</a>',
            "notes": notes,
        }
        rows.append("<tr>" + "".join(f'<td data-stat="{k}">{v}</td>' for k, v in cells.items()) + "</tr>")
    tables = "".join(f'<table id="sched_{name}"><tbody>{"".join(rows)}</tbody></table>' for name in ("all", "9_1"))
    return page(schedule_url(season), f"<h1>{season} Toy League Scores &amp; Fixtures</h1>{tables}")


def report(fixture, events):
    """An event is (side, minute, kind)."""
    match_id, day, home, score, away, _ = fixture
    boxes = "".join(
        f'<div><a href="/en/squads/{TEAMS[team]}/x">{team} Town</a><div class="score">{goals}</div></div>'
        for team, goals in zip((home, away), score.split("–"), strict=True)
    )
    meta = f'<div><a href="/en/matches/{day}">day</a></div><div><a href="/en/comps/9/Stats">Toy League</a></div>'
    timeline = "".join(
        f'<div class="event {side}"><div>{minute}&rsquo;</div><div class="event_icon {kind}"></div></div>'
        for side, minute, kind in events
    )
    fouls = '<div id="team_stats_extra"><div><div>7</div><div>Fouls</div><div>12</div></div></div>'
    body = f'<div class="scorebox">{boxes}<div class="scorebox_meta">{meta}</div></div>'
    return page(report_url(match_id), f'{body}<div id="events_wrap">{timeline}</div>{fouls}')


def handler(pages, faults, log):
    """`faults` maps a path to what its next replies are: "cut", "stall", a function, or (status, headers, body)."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            log.append((self.path, time.time(), self.headers["User-Agent"]))
            fault = faults[self.path].pop(0) if faults.get(self.path) else None
            if fault == "stall" or callable(fault):
                return fault() if callable(fault) else time.sleep(1)
            usual = (200, {}, pages[self.path]) if self.path in pages else (404, {}, "")
            status, headers, body = fault if isinstance(fault, tuple) else usual
            content = body.encode()
            self.send_response(status)
            for name, value in {"Content-Length": len(content), **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            return self.wfile.write(content[:20] if fault == "cut" else content)

    return Handler
