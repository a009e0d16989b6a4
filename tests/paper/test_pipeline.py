"""The stages together, on the demo's simulated leagues."""

import numpy as np
import pandas as pd
import pytest

from soccer_ha import api
from soccer_ha.inference.arviz_bridge import arviz
from soccer_ha.inference.netcdf import load_fit
from soccer_ha.model.terms.home import HomeAdvantage
from soccer_ha.paper.simulation.demo_leagues import DEMO_LEAGUES

NORTH = "simulated-north"


def modified(folder, pattern="[!.]*"):
    files = (path for path in folder.rglob(pattern) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.stat().st_mtime_ns for path in files}


def change_one(workspace, column):
    table = pd.read_parquet(workspace.matches(NORTH))
    table.loc[0, column] += 1
    table.to_parquet(workspace.matches(NORTH))


def test_the_demo_finds_its_effects_and_says_it_is_simulated(finished_demo):
    root, results = finished_demo
    assert not results.fitted.failures and not results.reported.missing
    for fit in (fit for fit in results.fitted.fits if fit.key.spec.name == "stated"):
        assert (
            abs(fit.contrast.change.mean - DEMO_LEAGUES[fit.key.league].change(fit.key.outcome))
            < 3 * fit.contrast.change.sd
        )
    assert "Simulated data" in results.reported.page.read_text()
    assert "SIMULATED" in (root / "outputs/demo/stated/table4.md").read_text()
    assert [path.name for path in (root / "outputs").iterdir()] == ["demo"]


def test_every_table_and_figure_is_written(finished_demo):
    names = {path.name for path in (finished_demo[0] / "outputs/demo/published").glob("[!.]*")}
    tables = {f"table{n}.{suffix}" for n in range(2, 8) for suffix in ("parquet", "csv", "md", "tex")}
    assert names == tables | {f"figure{n}.{suffix}" for n in range(1, 7) for suffix in ("png", "pdf")}


def test_a_fit_opens_in_arviz(demo_workspace):
    posterior = arviz.from_netcdf(demo_workspace.fit("stated", NORTH, "yellow-cards")).posterior
    assert posterior["home_advantage"].dims == ("chain", "draw", "period")
    assert list(posterior["period"].values) == ["pre", "post"]
    assert float(arviz.rhat(posterior["log_covariance"].values)) <= 1.01


def test_a_second_run_writes_nothing(demo_workspace):
    before = modified(demo_workspace.root)
    api.demo(demo_workspace.root)
    assert modified(demo_workspace.root) == before


def test_one_league_alone_gets_the_same_draws(finished_demo, demo_workspace):
    path = demo_workspace.fit("stated", NORTH, "yellow-cards")
    expected = load_fit(path).draws["home_advantage"]
    path.write_bytes(path.read_bytes()[:5000])
    api.fit(demo_workspace, [NORTH], ["yellow-cards"], ["stated"], workers=1)
    assert np.array_equal(load_fit(path).draws["home_advantage"], expected)


def test_the_prior_comes_from_every_league(demo_workspace):
    api.fit(demo_workspace, outcomes=["yellow-cards"], specs=["published"], covariance=False)
    paths = [demo_workspace.fit("published", league.slug, "yellow-cards.no-covariance") for league in DEMO_LEAGUES]
    means = np.array([load_fit(path).stacked("home_advantage").mean(axis=0) for path in paths])
    model = load_fit(demo_workspace.fit("published", NORTH, "yellow-cards")).model
    used = np.column_stack(model.term(HomeAdvantage).prior_means_and_sds())
    assert np.allclose(
        used, np.column_stack([means.mean(axis=0), 3 * means.std(axis=0, ddof=1)]), atol=0.01
    )  # Stan's own error


def test_a_changed_goal_refits_that_league_alone(demo_workspace):
    before = modified(demo_workspace.outputs / "fits")
    change_one(demo_workspace, "home_goals")
    api.fit(demo_workspace)
    refitted = {name for name, _ in modified(demo_workspace.outputs / "fits").items() - before.items()}
    assert refitted == {name for name in before if name.endswith(f"{NORTH}/goals.nc")}


def test_a_changed_card_makes_every_empirical_bayes_fit_stale(demo_workspace):
    change_one(demo_workspace, "away_yellow_cards")
    reported = api.report(demo_workspace)
    assert reported.missing == (
        "Out of date: yellow cards in Simulated North; yellow cards (published, stated) in every league but "
        "Simulated North. Run `soccerha demo`.",
    )
    assert not (demo_workspace.outputs / "stated" / "table5.csv").exists()
    assert (demo_workspace.outputs / "stated" / "table4.csv").exists()

    before = modified(demo_workspace.outputs / "fits" / "stated")
    api.fit(demo_workspace, specs=["stated"])
    refitted = {name for name, _ in modified(demo_workspace.outputs / "fits" / "stated").items() - before.items()}
    expected = {f"{league.slug}/yellow-cards.nc" for league in DEMO_LEAGUES}
    assert refitted == expected


def test_one_failed_league_does_not_stop_the_others(demo_workspace, soccerha):
    table = pd.read_parquet(demo_workspace.matches(NORTH))
    table[table["period"] == "pre"].to_parquet(demo_workspace.matches(NORTH))
    demo_workspace.fit("stated", "simulated-west", "goals").unlink()
    result = soccerha("fit", "--source", "demo", "--spec", "stated")
    assert result.returncode == 1
    assert "Simulated North (goals, λ3 = 0, stated): The period 'post' has no usable match" in result.stderr
    assert "needs the λ3 = 0 fit of Simulated North" in result.stderr
    assert "Simulated West" in result.stdout and demo_workspace.fit("stated", "simulated-west", "goals").exists()


def test_a_fit_that_lacks_its_prior_is_left_out_and_gets_no_other(demo_workspace, capsys):
    demo_workspace.matches("simulated-east").unlink()
    demo_workspace.raw_matches("simulated-east").unlink()
    (cards := demo_workspace.fit("stated", NORTH, "yellow-cards")).unlink()
    results = api.fit(demo_workspace, [NORTH], specs=["stated"])
    assert [fit.key.outcome.name for fit in results.fits] == ["goals"]
    assert not results.failures and not cards.exists()
    assert "Not fitted: yellow cards under stated, where the prior comes from all 4 leagues" in capsys.readouterr().err
    with pytest.raises(api.SoccerhaError, match="the prior comes from all 4 leagues"):
        api.fit(demo_workspace, [NORTH], ["yellow-cards"], ["stated"])
    with pytest.raises(api.SoccerhaError, match="no matches for Simulated East"):
        api.fit(demo_workspace, ["simulated-east"])


@pytest.mark.parametrize("stage", ["fit", "report"])
def test_a_stage_cleans_again_when_the_raw_matches_have_changed(demo_workspace, stage):
    raw = pd.read_parquet(demo_workspace.raw_matches(NORTH))
    raw.loc[0, "home_goals"] = 11
    raw.to_parquet(demo_workspace.raw_matches(NORTH))
    if stage == "fit":
        (fitted,) = api.fit(demo_workspace, [NORTH], ["goals"], ["revised"]).fits
        assert load_fit(fitted.path).matches["home_value"].max() == 11
    else:
        assert api.report(demo_workspace).missing[0].startswith("Out of date: goals in Simulated North.")


def test_report_keeps_the_users_own_simulation_finished_or_not(demo_workspace):
    api.simulate(demo_workspace, seasons=1, seed=5)
    before = modified(demo_workspace.simulation.parent)
    assert not api.report(demo_workspace).missing
    assert modified(demo_workspace.simulation.parent) == before

    demo_workspace.simulation.replace(demo_workspace.simulation.with_name("spare.parquet"))
    before = modified(demo_workspace.simulation.parent)
    assert api.report(demo_workspace).missing[0].startswith("Table 2 needs the simulation study")
    assert modified(demo_workspace.simulation.parent) == before
