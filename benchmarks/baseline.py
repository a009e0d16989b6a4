"""The literal programs, and their data."""

from pathlib import Path

from soccer_ha.inference.stan.programs import MAKE_FLAGS, executable
from soccer_ha.inference.stan.tuned.common import StanData
from soccer_ha.inference.stan.tuned.league import league_of
from soccer_ha.model.design import Design


def baseline_program(name: str, tuned: bool = True) -> Path:
    """Compiled as our own programs are, or else with CmdStan's defaults."""
    source = (Path(__file__).parent / "stan" / f"{name}.stan").read_text("utf-8")
    return executable(name, source, MAKE_FLAGS if tuned else ("PRECOMPILED_HEADERS=false",))


def _fixtures(design: Design) -> StanData:
    home, away = design.teams.playing(design.rows)
    return {"n_matches": len(home), "n_teams": len(design.teams), "home": home + 1, "away": away + 1}


def paired_data(design: Design) -> StanData:
    return {**_fixtures(design), "margin": design.values[0] - design.values[1]}


def baseline_data(design: Design) -> StanData:
    league, n_matches = league_of(design), len(design.rows)
    return {
        **_fixtures(design),
        "has_defence": int(league.has_defence),
        "has_covariance": int(league.log_covariance is not None),
        "n_seasons": league.n_seasons,
        "n_periods": league.n_periods,
        "season": league.season[:n_matches] + 1,
        "period": league.period[:n_matches] + 1,
        "home_count": design.values[0].astype(int),
        "away_count": design.values[1].astype(int),
        "home_advantage_mean": league.home_advantage[0],
        "home_advantage_sd": league.home_advantage[1],
    }
