"""The function behind each command, for notebooks and scripts. See docs/guide/python.md."""

import inspect
from importlib import import_module
from typing import TYPE_CHECKING

from soccer_ha.boundary import public

if TYPE_CHECKING:
    from soccer_ha.errors import SoccerhaError as SoccerhaError
    from soccer_ha.estimate.command import estimate as estimate
    from soccer_ha.estimate.power_command import power as power
    from soccer_ha.estimate.question import Question as Question
    from soccer_ha.forecast.backtest import backtest as backtest
    from soccer_ha.forecast.predict import predict as predict
    from soccer_ha.inference.doctor import doctor as doctor
    from soccer_ha.inference.settings import Sampling as Sampling
    from soccer_ha.matches.row_filter import RowFilter as RowFilter
    from soccer_ha.paper.fit_keys import leagues_of as leagues_of
    from soccer_ha.paper.stages.clean import clean as clean
    from soccer_ha.paper.stages.fit import fit as fit
    from soccer_ha.paper.stages.report import report as report
    from soccer_ha.paper.stages.run import demo as demo
    from soccer_ha.paper.stages.run import run as run
    from soccer_ha.paper.stages.scrape import scrape as scrape
    from soccer_ha.paper.stages.simulate import simulate as simulate
    from soccer_ha.render.result import Result as Result
    from soccer_ha.sources.files.options import ReadOptions as ReadOptions
    from soccer_ha.sources.import_matches import import_matches as import_matches
    from soccer_ha.store.workspace import Workspace as Workspace
    from soccer_ha.studies.factors.study import factors_study as factors_study
    from soccer_ha.studies.fans.study import fans_study as fans_study
    from soccer_ha.studies.frame.study_result import StudyResult as StudyResult
    from soccer_ha.studies.goal_timing.study import goal_timing_study as goal_timing_study
    from soccer_ha.studies.xg.shown_match import Focus as Focus
    from soccer_ha.studies.xg.study import xg_study as xg_study

_MODULES = {
    "Focus": "studies.xg.shown_match",
    "Question": "estimate.question",
    "ReadOptions": "sources.files.options",
    "Result": "render.result",
    "RowFilter": "matches.row_filter",
    "Sampling": "inference.settings",
    "SoccerhaError": "errors",
    "StudyResult": "studies.frame.study_result",
    "Workspace": "store.workspace",
    "backtest": "forecast.backtest",
    "clean": "paper.stages.clean",
    "demo": "paper.stages.run",
    "doctor": "inference.doctor",
    "estimate": "estimate.command",
    "factors_study": "studies.factors.study",
    "fans_study": "studies.fans.study",
    "fit": "paper.stages.fit",
    "goal_timing_study": "studies.goal_timing.study",
    "import_matches": "sources.import_matches",
    "leagues_of": "paper.fit_keys",
    "power": "estimate.power_command",
    "predict": "forecast.predict",
    "report": "paper.stages.report",
    "run": "paper.stages.run",
    "scrape": "paper.stages.scrape",
    "simulate": "paper.stages.simulate",
    "xg_study": "studies.xg.study",
}

if not TYPE_CHECKING:  # which would take any name for one of these
    __all__ = list(_MODULES)

    def __getattr__(name: str) -> object:
        """Each name is imported at its first use, so that an estimate does not wait for the paper and the studies."""
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = getattr(import_module(f"soccer_ha.{_MODULES[name]}"), name)
        return globals().setdefault(name, public(value) if inspect.isfunction(value) else value)

    def __dir__() -> list[str]:
        return __all__
