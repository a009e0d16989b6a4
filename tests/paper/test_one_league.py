"""`scrape`, `fit --league` and `report` as typed in an empty folder, against a mirror of made-up leagues."""

import html
import os
import re
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler

import numpy as np
import pandas as pd
import pytest
from conftest import serving

from soccer_ha.matches.leagues import paper_leagues
from soccer_ha.paper import archive
from soccer_ha.paper.exhibits import SUBJECTS
from soccer_ha.paper.simulation.demo_leagues import Truth, simulate_league
from soccer_ha.store.artefacts import digest

pytestmark = pytest.mark.stan

# Far from every league of the paper, and different enough between leagues to make a prior from.
GOALS, CARDS = (-0.5, 0.6), (0.4, -0.6)
# The command line, with the made-up files pinned in place of the real ones.
LAUNCHER = """
import os
from soccer_ha.cli import main
from soccer_ha.paper import archive
parse = archive.parse_checksums
archive.parse_checksums = lambda _, base: parse(os.environ["MADE_UP_CHECKSUMS"], base)
main()
"""


def archive_file(league, rng):
    """Two seasons in the archive's layout, with the last quarter of the matches on the day of the restart."""
    truth = Truth(*(tuple(rng.normal(means, 0.1)) for means in (GOALS, CARDS)))
    table = simulate_league(league, truth, rng, n_teams=12)
    is_after = np.arange(len(table)) >= 0.75 * len(table)
    columns = {"date": table["date"].mask(is_after, pd.Timestamp(league.restart_date(True))), "attendance": 1000}
    for side in ("home", "away"):
        columns |= {side: table[side], f"{side}_score": table[f"{side}_goals"]}
        columns |= {f"{side}_yellow_cards": table[f"{side}_yellow_cards"]}
        columns |= {f"{side}_shots": 10, f"{side}_fouls_committed": 10}
    return pd.DataFrame(columns).assign(season=table["season"]).to_csv(index=False).encode()


@pytest.fixture(scope="module")
def mirror(tmp_path_factory):
    """The environment in which `LAUNCHER` fetches from it."""
    folder, rng, checksums = tmp_path_factory.mktemp("mirror"), np.random.default_rng(0), []
    for league in paper_leagues():
        name, content = next(iter(archive.league_files(league))), archive_file(league, rng)
        (folder / archive.BASE / name).parent.mkdir(parents=True)
        (folder / archive.BASE / name).write_bytes(content)
        checksums.append(f"{digest(content)}  {name}")

    class Mirror(SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            super().__init__(*arguments, directory=folder)

    with serving(Mirror) as url:
        yield {"SOCCERHA_MIRROR": url, "MADE_UP_CHECKSUMS": "\n".join(checksums)}


@pytest.mark.parametrize("scraped", ["", "--league german-bundesliga"], ids=["every league", "one league"])
def test_one_league_from_an_empty_folder(mirror, tmp_path, scraped):
    run = partial(subprocess.run, cwd=tmp_path, env=os.environ | mirror, capture_output=True, text=True)
    commands = (f"scrape {scraped}", "fit --league german-bundesliga", "report")
    results = _, fitted, reported = [run([sys.executable, "-c", LAUNCHER, *line.split()]) for line in commands]
    assert [result.returncode for result in results] == [0, 0, 0], [result.stderr for result in results]
    is_progress = re.compile(r"[\w ]+: \d+/\d+$|Compiling|Installing|Downloading").match
    warnings = [line for result in results for line in result.stderr.splitlines() if not is_progress(line)]
    assert len(warnings) == (2 if scraped else 1) and all(line.startswith("Warning: Not fitted") for line in warnings)

    # `fit` sets the paper's numbers beside ours, and then gives the revised ones.
    ours = pd.read_csv(tmp_path / "outputs/published/table4.csv").iloc[0]
    row = next(line for line in fitted.stdout.splitlines() if line.startswith("German Bundesliga"))
    shown = [float(number.replace("−", "-")) for number in re.findall(r"−?\d\.\d+", row)]
    assert shown == pytest.approx([0.239, ours["pre"], -0.024, ours["post"], 0.995, ours["p_decline"]], abs=0.0011)
    assert ours["pre"] == pytest.approx(GOALS[0], abs=0.4)
    assert fitted.stdout.index("Table 4") < fitted.stdout.index("goals, λ3 = 0, revised")

    # `report` ends with each table and figure, and the page opens with the same.
    listed = dict(re.findall(r"^(\w+ \d) .*?(outputs/\S+)", "\n".join(reported.stdout.splitlines()[-10:]), re.M))
    assert list(listed) == list(SUBJECTS) and all((tmp_path / file).stat().st_size for file in listed.values())
    assert listed["Table 5"] == f"outputs/{'revised' if scraped else 'published'}/table5.md"
    page = html.unescape((tmp_path / "outputs/report.html").read_text())
    opening = page[page.index("<main>") : page.index("</section>")]
    assert all(file.removeprefix("outputs/") in opening for file in listed.values())
    differing = "Table 4 differs" if scraped else "Tables 4 and 5 differ"
    verdict = f"Did the paper reproduce? No. {differing} from the paper's. Table 2 agrees with the paper's."
    assert verdict in " ".join(reported.stdout.split()) and verdict in opening
    assert "of 1 league" not in page
    assert (tmp_path / "outputs/fits/published/german-bundesliga/yellow-cards.nc").exists() != bool(scraped)
