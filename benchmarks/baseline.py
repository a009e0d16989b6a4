"""The literal programs, and their data."""

from pathlib import Path

from soccer_ha.inference.stan.programs import MAKE_FLAGS, executable
from soccer_ha.inference.stan.tuned.common import StanData
from soccer_ha.model.design import Design, home_advantage_prior
from soccer_ha.model.model import Model


def baseline_program(name: str, tuned: bool = True) -> Path:
    """Compiled as our own programs are, or else with CmdStan's defaults."""
    source = (Path(__file__).parent / "stan" / f"{name}.stan").read_text("utf-8")
    return executable(name, source, MAKE_FLAGS if tuned else ("PRECOMPILED_HEADERS=false",))


def _fixtures(design: Design) -> StanData:
    return {"n_matches": len(design.home), "n_teams": design.n_teams, "home": design.home + 1, "away": design.away + 1}


def paired_data(design: Design) -> StanData:
    return {**_fixtures(design), "margin": design.home_value - design.away_value}


def baseline_data(design: Design, model: Model) -> StanData:
    mean, sd = home_advantage_prior(design, model)
    return {
        **_fixtures(design),
        "has_defence": int(model.has_defence),
        "has_covariance": int(model.has_covariance),
        "n_seasons": len(design.seasons),
        "n_periods": len(design.periods),
        "season": design.season + 1,
        "period": design.period + 1,
        "home_count": design.home_value.astype(int),
        "away_count": design.away_value.astype(int),
        "home_advantage_mean": mean,
        "home_advantage_sd": sd,
    }
