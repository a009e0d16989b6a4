"""The metrics, the corrections and a user's own files, on made-up matches."""

import json

import numpy as np
import pandas as pd
import pytest
from made_up import results

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.factors import factor_values, journeys_km
from soccer_ha.matches.row_filter import RowFilter
from soccer_ha.matches.schema import conform
from soccer_ha.render.intervals import LABEL_WIDTH
from soccer_ha.sources.import_matches import import_matches
from soccer_ha.sources.named_columns import covariate_values
from soccer_ha.store.workspace import Workspace
from soccer_ha.studies.factors.analysis import OWN, PUBLISHED, REGRESSION, Result, plan_models
from soccer_ha.studies.factors.corrections import corrected
from soccer_ha.studies.factors.figures import short_names
from soccer_ha.studies.factors.findings import league_findings, links
from soccer_ha.studies.factors.metrics import league_metrics, published_metrics
from soccer_ha.studies.factors.nba_fouls import with_nba_fouls
from soccer_ha.studies.factors.normal_fits import Fit
from soccer_ha.studies.factors.paper_leagues import FOOTBALL, StudyLeague
from soccer_ha.studies.factors.report import own_report
from soccer_ha.studies.factors.sample import own_matches
from soccer_ha.studies.factors.study import factors_study
from soccer_ha.studies.frame.study_report import Remarks, publishable


def matches(**columns):
    usual = {"league": "Toy", "season": "2020", "date": pd.Timestamp("2020-01-01"), "status": "played"}
    return conform(pd.DataFrame(usual | {"neutral": False, "home": "A", "away": "B"} | columns))


def two_seasons():
    """Of 240 matches each, with attendance and fouls."""
    rng = np.random.default_rng(2)
    table = results(rng).assign(home_fouls=rng.poisson(12, 480), away_fouls=rng.poisson(12, 480))
    return matches(**table.astype({"season": "str"}))


def fitted(centre):
    """Each mean and the slope of ATT have the 95% interval centre ± 0.95."""
    draws = np.linspace(centre - 1, centre + 1, 400).reshape(4, 100, 1)
    fit = Fit(dict.fromkeys(("level", "slope", "intercept"), draws), ["ATT"], 480, 1.0, {"slope": [400]}, 0)
    fits = dict.fromkeys(("HA_GAME", "RBIAS", REGRESSION), fit)
    return Result(league_metrics("Toy", two_seasons(), "goals"), fits, [], {})


def season_around(stem, match, host, visitor):
    """One match, and enough others for each side to reach its (games, total for, total against)."""
    rows = [("Host", "Visitor", *match)]
    for team, (games, made, conceded), own in (("Host", host, match), ("Visitor", visitor, match[::-1])):
        rows += [(team, "Other", made - own[0], conceded - own[1])] + [(team, "Other", 0, 0)] * (games - 2)
    return matches(**pd.DataFrame(rows, columns=["home", "away", f"home_{stem}", f"away_{stem}"]))


def test_the_papers_example_of_ha_game():
    table = season_around("goals", (3, 1), host=(38, 88, 43), visitor=(38, 70, 63))
    assert league_metrics("Toy", table, "goals").games["HA_GAME"][0] == pytest.approx(1)


def test_the_papers_example_of_rbias():
    drawn = season_around("fouls_drawn", (26, 16), host=(23, 480, 448), visitor=(14, 253, 345))
    committed = drawn.rename(columns={"home_fouls_drawn": "away_fouls", "away_fouls_drawn": "home_fouls"})
    assert [round(factor_values(table, "RBIAS")[0], 2) for table in (drawn, committed)] == [2.04, 2.04]


@pytest.mark.parametrize(("score", "shares"), [("goals", [4 / 7, 0]), ("points", [1 / 2, np.nan])])
def test_ha_season_counts_points_by_sport_and_skips_neutral_matches(score, shares):
    scores = {f"home_{score}": [2, 1, 0, 5], f"away_{score}": [0, 1, 1, 0]}
    table = matches(home=list("AABB"), away=list("BBAA"), neutral=[False, False, False, True], **scores)
    metrics = league_metrics("Toy", table, score)
    assert metrics.teams["HA_SEASON"].tolist() == pytest.approx(shares, nan_ok=True)
    assert "Matches at a neutral ground: 1 left out." in metrics.notes


def test_att_is_by_ground_and_league_and_unknown_stays_unknown():
    table = matches(league=list("XXXXXY"), venue=list("PPPPQP"), attendance=[50, 200, 0, None, 0, 20])
    assert covariate_values(table, "ATT").tolist() == pytest.approx([0.25, 1, 0, np.nan, 0, 1], nan_ok=True)
    assert covariate_values(table, "Att")[1] == 200


def test_dist_runs_from_the_visitors_usual_ground_to_the_match():
    table = matches(home=list("AAABB"), away=list("BBBAC"), latitude=0.0, longitude=[0, 0, 10, 90, 90])
    assert journeys_km(table).tolist() == pytest.approx([10007.5, 10007.5, 8895.6, 10007.5, np.nan], 1e-4, nan_ok=True)
    assert covariate_values(table, "dist")[2] == pytest.approx(8 / 9)
    assert covariate_values(table.assign(dist=7), "DIST")[2] == 7


def test_a_blank_venue_keeps_its_att_unless_the_ground_is_neutral():
    venues, neutral = ["P", None, None, None, None], [False, False, False, False, True]
    table = matches(home=list("AABBA"), away="C", venue=venues, neutral=neutral, attendance=[200, 50, 10, 20, 70])
    assert factor_values(table, "ATT").tolist() == pytest.approx([1, 0.25, 0.5, 1, np.nan], nan_ok=True)


def test_fouls_committed_stand_in_for_fouls_drawn_match_by_match():
    table = matches(home=list("AB"), away=list("BA"), home_fouls=[9, 10], away_fouls=[9, 14])
    table = table.assign(home_fouls_drawn=[12, np.nan], away_fouls_drawn=[10, np.nan])
    assert factor_values(table, "RBIAS").tolist() == [2 + 2, 4 - 2]


def test_coordinates_are_found_under_their_usual_short_headers():
    table = matches(home=list("AB"), away=list("BA"), lat=0.0, lng=[0, 90])
    assert journeys_km(table).tolist() == pytest.approx([10007.5, 10007.5], 1e-4)


def test_a_factor_says_what_it_needs_and_names_an_impossible_place():
    with pytest.raises(SoccerhaError, match="RBIAS needs home_fouls"):
        covariate_values(matches(attendance=[1]), "RBIAS")
    with pytest.raises(SoccerhaError, match=r"A v B on 2020-01-01: the latitude '91'"):
        covariate_values(matches(latitude=[91], longitude=0), "DIST")


@pytest.mark.parametrize(
    ("crowds", "fouls", "factors", "games"),
    [(25, 480, ["RBIAS"], 480), (200, 240, ["RBIAS"], 240), (100, 480, ["RBIAS", "ATT"], 100)],
)
def test_a_scarce_factor_does_not_take_the_regression_with_it(crowds, fouls, factors, games):
    table = two_seasons()
    table.loc[crowds:, "attendance"] = table.loc[: 479 - fouls, "home_fouls"] = None
    metrics = league_metrics("Toy", table, "goals")
    task = plan_models(metrics, OWN)[0][REGRESSION]
    assert (list(task.labels), task.totals["count"]) == (factors, [games])
    assert any("ATT is left out of the regression" in note for note in metrics.notes) == ("ATT" not in factors)


def test_seasons_that_the_paper_skips_are_counted_once_and_not_called_unknown():
    metrics = published_metrics(StudyLeague("TOY", "Toy", FOOTBALL, "toy", "2019"), two_seasons(), "goals")
    tasks, notes = plan_models(metrics, PUBLISHED)
    assert tasks[REGRESSION].totals["count"] == [240]
    assert [note for note in (*metrics.notes, *notes) if "240" in note] == [
        "Matches before 2019: 240 left out of the factors."
    ]


def test_findings_give_their_uncertainty_and_name_each_league():
    assert list(league_findings({"X": fitted(0.5)})) == [
        "What playing at home adds to the margin, in goals a match (HA_GAME), is 0.50 (−0.45 to 1.45) in X.",
        "The foul count (RBIAS) favours neither side clearly in X: 0.500 (−0.450 to 1.450) fouls a match.",
        "A fuller ground (ATT) has no clear link with home advantage in X: 0.500 (−0.450 to 1.450) goals "
        "from an empty ground to a full one.",
    ]
    extent, fouls, _ = league_findings({"X": fitted(0.9), "Y": fitted(1), "Z": fitted(-1)})
    assert extent.endswith("from −1.00 (−1.95 to −0.05) in Z to 1.00 (0.05 to 1.95) in Y.")
    assert fouls.endswith("home side in Y; it favours the visitors in Z; it favours neither side clearly in X.")


@pytest.mark.parametrize(
    ("centres", "sentence"),
    [
        ([0.9], "Home advantage has no clear link with a fuller ground"),
        ([-1], "Home advantage falls with a fuller ground"),
        ([0, 1, 1], "Of 3 leagues, home advantage rises with a fuller ground in 2"),
    ],
)
def test_only_clear_slopes_are_called_links(centres, sentence):
    assert links({str(number): fitted(centre) for number, centre in enumerate(centres)}) == sentence


def test_long_league_names_stay_distinct_as_labels():
    stem = "Campeonato Brasileiro de Futebol"
    labels = short_names(["NBA", f"{stem} Série A", f"{stem} Série B", f"{stem} I, {stem}", f"{stem} II, {stem}"])
    assert labels[0] == "NBA" and labels[2].endswith("Série B")
    assert len(set(labels)) == 5 and max(map(len, labels)) <= LABEL_WIDTH


def test_tiny_leagues_get_no_empty_tables_and_a_shared_note_once():
    metrics = league_metrics("Toy", matches(home=list("AB"), away=list("BA"), home_goals=[2, 1], away_goals=1), "goals")
    written = own_report(
        {OWN: {"X": Result(metrics, {}, ["Both.", "One."], {}), "Y": Result(metrics, {}, ["Both."], {})}}, Remarks()
    )
    assert [table.name for table in publishable(written, Remarks(), []).folders[""]] == ["leagues"]
    assert written.remarks.notes == ["Each league: Both.", "X: One."]


def test_an_empty_ground_is_told_from_an_unknown_crowd_by_its_date():
    dates = pd.to_datetime(["2019-05-01", "2020-03-07", "2020-03-08", "2020-10-01", "2021-12-01"])
    table = matches(date=dates, season="2021-2022", attendance=[0, 900, None, 500, 0])
    english = corrected(table, "ENG")
    assert english["attendance"].tolist() == [pd.NA, 900, 0, 500, pd.NA]
    assert english["crowd_period"].fillna("").tolist() == ["before", "before", "closed", "", "return"]
    assert corrected(table, "GER")["attendance"][4] == 0


def test_two_halls_of_one_name_are_told_apart_by_their_hosts():
    hosts = ["UNICS", "PBC LOKOMOTIV KUBAN"]
    table = matches(home=hosts, away=hosts[::-1], venue="BASKET-HALL", latitude=45.12, longitude=38.98)
    assert journeys_km(corrected(table, "EC")).min() > 1000


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("GAME_ID,H_PF\n", "line 1: there is no column A_PF"),
        ("GAME_ID,H_PF,A_PF\n7,20,21\n8,-1,3\n", "line 3: H_PF and A_PF must be"),
        ("GAME_ID,H_PF,A_PF\n7,20,21\n07,20,21\n", "line 3: game 07 is listed twice"),
        ("GAME_ID,H_PF,A_PF\n9,20,21\n", "none of the NBA's games"),
    ],
)
def test_a_faulty_file_of_fouls_is_refused(tmp_path, content, message):
    (path := tmp_path / "fouls.csv").write_text(content)
    with pytest.raises(SoccerhaError, match=message):
        with_nba_fouls(matches(game_id=["0000000007"]), path)


def test_a_match_at_an_impossible_place_is_set_aside(tmp_path):
    table = results(np.random.default_rng(1)).assign(lat=50.0, lon=4.0)
    table.loc[3, "lat"] = 500
    table.to_csv(tmp_path / "own.csv", index=False)
    kept, remarks = own_matches(import_matches(tmp_path / "own.csv"), RowFilter())
    assert len(kept) == len(table) - 1
    assert "own.csv, line 5" in remarks.set_aside[0].where and "not a possible latitude" in remarks.set_aside[0].reason


@pytest.mark.stan
def test_own_files_use_the_factors_they_have_and_keep_off_the_papers_results(tmp_path):
    name, workspace = "<b>$Toy$</b>", Workspace(tmp_path)
    table = results(np.random.default_rng(1), league=name, home_bonus=lambda t: (t["attendance"] % 2 == 0) * 1.0)
    table["attendance"] = np.where(table["attendance"] % 2 == 0, 9000, 1000)
    table.to_csv(path := tmp_path / "own.csv", index=False)

    study = factors_study(path, workers=1, workspace=workspace)
    assert study.table("leagues")["ha_game"][0] == pytest.approx((table["home_goals"] - table["away_goals"]).mean())
    assert pd.read_csv(study.folder / "slopes.csv")["factor"].tolist() == ["ATT"]
    assert study.findings[-2].startswith(f"A fuller ground (ATT) goes with more home advantage in {name}: ")
    assert all(any(f"{factor} is left out" in note for note in study.notes) for factor in ("RBIAS", "DIST"))
    assert name not in (study.folder / "report.html").read_text()
    assert not workspace.study("factors").exists()

    manifest = study.folder / "manifest.json"
    written = manifest.stat().st_mtime_ns
    assert (study.folder / json.loads(manifest.read_text())["details"]["figure"]).is_file()
    assert factors_study(path, workspace=workspace).findings == study.findings
    assert manifest.stat().st_mtime_ns == written
    with pytest.raises(SoccerhaError, match="is kept for a study's default results"):
        factors_study(path, out=workspace.study("factors"), workspace=workspace)
    with pytest.raises(SoccerhaError, match="holds other files"):
        factors_study(path, out=tmp_path, workspace=workspace)
