"""The study of the ground and the fans on the pinned shots."""

import re

import numpy as np
import pandas as pd
import pytest
from made_up_shots import made_up_shots
from page_commands import run_commands
from quoted import Results
from scipy.stats import norm

from soccer_ha import api
from soccer_ha.inference.netcdf import load_fit
from soccer_ha.model.terms.home import HomeAdvantage
from soccer_ha.studies.fans.study import fans_study
from soccer_ha.studies.fans.two_models import BLOG_MODEL

pytestmark = pytest.mark.reproduction


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return api.Workspace(tmp_path_factory.mktemp("pinned"))


@pytest.fixture(scope="module")
def pinned(shared, workspace):
    study = fans_study(mirror=str(shared / "mirror"), workspace=workspace)
    assert study.folder == workspace.study("fans")
    return study


def test_the_blogs_model_matches_an_independent_fit(pinned):
    matches = pinned.table("matches")
    assert (len(matches), (matches["home_shots"] + matches["away_shots"]).sum()) == (380, 9302)
    effects = pinned.table("effects").set_index(["model", "term"]).loc["blog"].loc[["ground", "fans"]]
    np.testing.assert_allclose(effects["mean"], [0.039, 0.157], atol=0.008)
    assert effects["sd"].between(0.095, 0.107).all()
    assert (effects["ess"] >= 4000).all()


def test_the_blogs_exact_prior_would_change_little(pinned):
    """Reweight the draws from our prior on the two periods to the blog's on ground and fans."""
    both, ground = load_fit(pinned.folder / "blog.nc").stacked("home_advantage").T
    first, second = BLOG_MODEL.term(HomeAdvantage).prior
    ours = norm.pdf(both, first.mean, first.sd) * norm.pdf(ground, second.mean, second.sd)
    weights = norm.pdf(ground) * norm.pdf(both - ground) / ours
    for draws in (ground, both - ground):
        assert abs(np.average(draws, weights=weights) - draws.mean()) < 0.003


def test_the_page_quotes_the_output(pinned):
    page, effects = Results("fans"), pinned.table("effects").set_index(["model", "term"])
    page.quotes(
        "{} matches with fans and {} without", *map(int, re.findall(r"(\d+) (?:matches )?with", pinned.findings[0]))
    )
    printed = pinned.table("comparison").query("where == 'Model summary' and quantity in ['mean', 'sd']")["printed"]
    page.quotes("own xG | {} ({}) | {} ({})", *printed.head(4))
    for model, sentence in zip(("blog", "revised"), pinned.findings[2::2], strict=True):
        ground, fans = (effects.loc[model, term] for term in ("ground", "fans"))
        moments = *ground[["mean", "sd"]], *fans[["mean", "sd"]]
        page.quotes("model | {} ({}) | {} ({})", *moments, error=0.004)
        points = map(float, re.findall(r"-?\d+\.\d", sentence.replace("−", "-"))[:3])
        page.quotes("| {} |", fans["p_positive"], error=0.012)
        page.quotes("{} ({} to {})", *points, error=0.3)
        assert ground["lower"] < 0 < ground["upper"] and fans["lower"] < 0 < fans["upper"]
    page.assert_all_checked()


def test_the_pages_commands_run(pinned, workspace, soccerha):
    shots = made_up_shots([2019])
    shots.assign(date=shots["date"] + pd.Timedelta(days=130)).to_csv(workspace.root / "my-shots.csv", index=False)
    run_commands("fans", workspace.root, soccerha)
