"""The function behind each command, for notebooks and scripts. See docs/guide/python.md."""

from soccer_ha.boundary import public
from soccer_ha.errors import SoccerhaError
from soccer_ha.estimate.command import estimate
from soccer_ha.estimate.power_command import power
from soccer_ha.estimate.question import Question
from soccer_ha.forecast.backtest import backtest
from soccer_ha.forecast.predict import predict
from soccer_ha.inference.doctor import doctor
from soccer_ha.inference.settings import Sampling
from soccer_ha.matches.row_filter import RowFilter
from soccer_ha.paper.fit_keys import leagues_of
from soccer_ha.paper.stages.clean import clean
from soccer_ha.paper.stages.fit import fit
from soccer_ha.paper.stages.report import report
from soccer_ha.paper.stages.run import demo, run
from soccer_ha.paper.stages.scrape import scrape
from soccer_ha.paper.stages.simulate import simulate
from soccer_ha.render.result import Result
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.import_matches import import_matches
from soccer_ha.store.workspace import Workspace
from soccer_ha.studies.factors.study import factors_study
from soccer_ha.studies.fans.study import fans_study
from soccer_ha.studies.frame.study_result import StudyResult
from soccer_ha.studies.goal_timing.study import goal_timing_study
from soccer_ha.studies.xg.shown_match import Focus
from soccer_ha.studies.xg.study import xg_study

__all__ = [
    "Focus",
    "Question",
    "ReadOptions",
    "Result",
    "RowFilter",
    "Sampling",
    "SoccerhaError",
    "StudyResult",
    "Workspace",
    "backtest",
    "clean",
    "demo",
    "doctor",
    "estimate",
    "factors_study",
    "fans_study",
    "fit",
    "goal_timing_study",
    "import_matches",
    "leagues_of",
    "power",
    "predict",
    "report",
    "run",
    "scrape",
    "simulate",
    "xg_study",
]

backtest = public(backtest)
clean = public(clean)
demo = public(demo)
doctor = public(doctor)
estimate = public(estimate)
factors_study = public(factors_study)
fans_study = public(fans_study)
fit = public(fit)
goal_timing_study = public(goal_timing_study)
import_matches = public(import_matches)
leagues_of = public(leagues_of)
power = public(power)
predict = public(predict)
report = public(report)
run = public(run)
scrape = public(scrape)
simulate = public(simulate)
xg_study = public(xg_study)
