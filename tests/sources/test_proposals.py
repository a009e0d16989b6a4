"""A stranger's file is read rightly, or a printed command reads it. `layouts/more/expected.csv` has the totals."""

import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from made_up import results

from soccer_ha import api, cli
from soccer_ha.api import ReadOptions

LAYOUTS = Path(__file__).parent.parent / "layouts"
EXPECTED = pd.concat(
    pd.read_csv(LAYOUTS / folder / "expected.csv").assign(file=lambda rows, folder=folder: folder + rows["file"])
    for folder in ("./", "more/")
).set_index("file")
EXPECTED.loc["more/winner_only.csv", ["home_score_sum", "away_score_sum"]] = 20, 10  # its wins
REFUSED = {
    "./openfootball_text.txt": "is not a table",
    "more/cross_table.tsv": "is a grid",
}
NOTICES = {
    "./tournament_openfootball.json": "Name the hosts with --host",
    "./date_outside_season.csv": "far outside its season",
    "./rescheduled_twice.csv": "is listed on",
    "./name_differs_by_side.csv": "is at home in all",
    "more/future_games_zero_zero.csv": "12 results of 0–0",
    "more/sides_swapped.csv": "Check the sides",
    "more/day_month_swapped.csv": "day and month are swapped",
    "more/league_with_cups.csv": "In CUP",
    "more/score_with_remarks.csv": "lines 5, 9: a remark follows the score",
}
WRONG_UNTIL_MENDED = ("./tournament_openfootball.json", "./rescheduled_twice.csv")


@pytest.fixture
def shell(tmp_path, monkeypatch, capsys):
    """Run a command line as a shell splits it, in this process. It returns the error, if any, and the warnings."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        monkeypatch.setattr(sys, "argv", shlex.split(line))
        try:
            cli.app(sys.argv[1:], standalone_mode=False)
        except api.SoccerhaError as error:
            return cli._error_text(error), ""
        return "", capsys.readouterr().err

    return run


def commands(error):
    return [line for line in error.splitlines() if line.startswith("soccerha ")]


def totals(path):
    played = pd.read_parquet(path).query("status == 'played'")
    outcome = "goals" if "home_goals" in played else "points"
    sums = (played[column].sum() for column in (f"home_{outcome}", f"away_{outcome}", "neutral"))
    return [len(played), *sums, played["season"].nunique()]


@pytest.mark.parametrize("name", EXPECTED.index)
def test_each_layout_is_read_unaided_or_by_its_printed_command(name, shell):
    expected = EXPECTED.loc[name]
    error, warnings = shell(shlex.join(["soccerha", "import", str(LAYOUTS / name), "--out", "my matches.parquet"]))
    if name in REFUSED:
        assert REFUSED[name] in error and not commands(error)
        return
    if error:
        assert expected["must"] == "advise" and commands(error), error
        for command in reversed(commands(error)):  # all work, and the first is the right one
            error, warnings = shell(command)
            assert not error
    assert NOTICES[name] in warnings if name in NOTICES else not warnings
    if name not in WRONG_UNTIL_MENDED:
        assert totals("my matches.parquet") == expected["matches":"seasons"].tolist()


def fixtures(table):
    return sorted(table[["date", "home", "away", "home_goals", "away_goals"]].astype(str).to_numpy().tolist())


@pytest.mark.parametrize("seed", range(20))
def test_meaningless_headers_in_any_order_are_never_read_wrongly(seed, shell):
    rng = np.random.default_rng(seed)
    advantage = rng.choice([0, 0.3, 0.6])
    truth = results(rng, advantage, advantage, n_teams=rng.integers(6, 13), seasons=1)
    others = {"attendance": truth["attendance"], "number": range(len(truth)), "round": truth.index // 5}
    table = truth[["date", "home", "away", "home_goals", "away_goals"]]
    table = table.assign(**{name: values for name, values in others.items() if rng.random() < 0.5})
    table = table[rng.permutation(table.columns)]
    table.columns = ["".join(rng.choice(list("qxzjkw$' é"), 6)) + "q" for _ in table]
    table.to_csv("odd file.csv", index=False, date_format=["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y"][seed % 3])

    error, _ = shell("soccerha import 'odd file.csv' --out out.parquet")
    readings = []
    for command in commands(error):
        assert shell(command)[0] == ""
        readings.append(fixtures(pd.read_parquet("out.parquet")))
    assert readings.count(fixtures(truth)) == 1
    assert f"read in {({2: 'two', 4: 'four'})[len(readings)]} ways" in error


def test_a_real_shell_takes_the_printed_command(tmp_path, soccerha):
    text = (LAYOUTS / "more/turkish_headers.csv").read_text().replace("ev_sahibi", "ev $(sahibi's) `x`")
    (tmp_path / "my file.csv").write_text(text)
    refused = soccerha("import", "--out", "out.parquet", "--", "my file.csv")
    (command,) = commands(refused.stderr)
    program = f'soccerha() {{ {shlex.quote(sys.executable)} -m soccer_ha "$@"; }}; {command}'
    done = subprocess.run(["sh", "-c", program], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert refused.returncode == 1 and totals(tmp_path / "out.parquet") == [30, 61, 26, 0, 1]
    assert "date from 'tarih'" in done.stdout and "score from 'ev_gol' and 'dep_gol'" in done.stdout
    assert "Alder hosted Firth on 2023-01-14 and lost 0–1" in done.stdout and "Hosts won 78% of the 23" in done.stdout


def test_python_gets_the_options():
    frame = pd.read_csv(LAYOUTS / "more/japanese_headers.csv")
    with pytest.raises(api.SoccerhaError) as caught:
        api.import_matches(frame)
    printed = eval(str(caught.value).splitlines()[-1].removeprefix("options="), {"ReadOptions": ReadOptions})
    assert printed == caught.value.options and "--" not in str(caught.value)
    assert api.import_matches(frame, options=printed).totals.home_goals == 57


@pytest.fixture(scope="module")
def league():
    return results(np.random.default_rng(1), 0.7, 0.7, n_teams=10, seasons=1).drop(columns="attendance")


def test_a_log_with_unknown_headers_is_proposed_as_a_log(league):
    home = league[["date", "home", "away", "home_goals", "away_goals"]].assign(site="Home")
    away = league[["date", "away", "home", "away_goals", "home_goals"]].assign(site="Away")
    log = pd.concat(
        part.set_axis(["gun", "takim", "rakip", "attigi", "yedigi", "saha"], axis=1) for part in (home, away)
    )
    with pytest.raises(api.SoccerhaError) as caught:
        api.import_matches(log)
    assert fixtures(api.import_matches(log, options=caught.value.options).matches) == fixtures(league)
    with pytest.raises(api.SoccerhaError, match="has no column for"):  # without the site, nobody is known to be at home
        api.import_matches(log.drop(columns="saha"))


def test_the_final_score_is_proposed_before_the_half_time_score(league):
    rng = np.random.default_rng(0)
    halves = {f"iy{n}": rng.binomial(league[f"{side}_goals"], 0.45) for n, side in ((1, "home"), (2, "away"))}
    frame = league[["date", "home", "away"]].assign(**halves, ms1=league["home_goals"], ms2=league["away_goals"])
    with pytest.raises(api.SoccerhaError, match="could also be in 'iy1' and 'iy2'") as caught:
        api.import_matches(frame)
    assert caught.value.options.columns == {"home_goals": "ms1", "away_goals": "ms2"}


def test_a_file_with_no_score_is_no_success_unless_its_outcome_is_named(league):
    sets = league.rename(columns={"home_goals": "home_sets", "away_goals": "away_sets"})
    for frame in (sets, sets.assign(home_shots=9, away_shots=8), league.assign(home_goals=None, away_goals=None)):
        with pytest.raises(api.SoccerhaError):
            api.import_matches(frame)
    assert "home_sets" in api.import_matches(sets, options=ReadOptions(columns={"home_sets": "home_sets"})).matches
    assert "sets" in api.estimate(sets, outcome="sets", better="more", quick=True).findings[0]


def test_a_ball_by_ball_log_is_named(league):
    balls = league.loc[league.index.repeat(12), ["date", "home", "away"]].set_axis(
        ["start", "batting", "bowling"], axis=1
    )
    with pytest.raises(api.SoccerhaError, match="ball-by-ball"):
        api.import_matches(balls.assign(runs=np.arange(len(balls)) % 5, extras=np.arange(len(balls)) % 3))


def test_the_check_of_the_sides_comes_before_the_answer(tmp_path):
    result = api.estimate(LAYOUTS / "more/sides_swapped.csv", quick=True, out=tmp_path)
    for text in (repr(result), (tmp_path / "report.html").read_text(), str(result.shown())):
        assert 0 <= text.index("Check the sides") < text.index("a disadvantage of")
