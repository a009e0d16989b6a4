"""A backtest's sentences, tables and figure."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from soccer_ha.forecast.predict_report import learned_from, result_names
from soccer_ha.forecast.scores import BASE, ODDS, OURS, calibration, score_table
from soccer_ha.matches.odds import odds_in_words
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.render.number_table import ColumnFormat, number_table
from soccer_ha.render.page import Bullets, Opening, Page, Report, Section
from soccer_ha.render.style import BLUE, GREY, ORANGE, PURPLE, Chart
from soccer_ha.render.table import Table
from soccer_ha.summaries import Z_95
from soccer_ha.text import counted, listed, signed

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MIN_MATCHES = 30
"""For a verdict on a gap, and for a point in the figure."""
METHOD = (
    "Each week, Tuesday to Monday, was forecast from earlier weeks only, and the model's settings were learned from "
    "earlier results too. Base rates are the league's earlier shares of the results. The odds are the data's "
    "own, without the bookmaker's margin."
)
KEY = (
    "Lower is better. RPS is the ranked probability score. A gap is the forecaster's score less soccerha's on the same "
    "matches, ± its standard error. Calibration is the mean distance, in percentage points, between forecast chances "
    "and how often they came true."
)
BANDS_KEY = "soccerha's chances in bands of ten points, and how often they came true."
HEADINGS = {
    "rps": "RPS",
    "rps_gap": "RPS gap",
    "calibration_error": "Calibration",
    "chances": "Forecasts",
    "forecast": "Forecast, %",
    "happened": "Happened, %",
}


@dataclass(frozen=True, eq=False)
class Scored:
    outcome: Outcome
    matches: pd.DataFrame
    """With their results, and each forecaster's chances."""

    @cached_property
    def scores(self) -> pd.DataFrame:
        return score_table(self.matches)

    @cached_property
    def by_league(self) -> pd.DataFrame:
        tables = {league: score_table(rows) for league, rows in self.matches.groupby("league")}
        return pd.concat(tables, names=["league"]).reset_index("league").reset_index(drop=True)

    @cached_property
    def evidence(self) -> dict[str, list[str]]:
        """By league, what any of its forecasts learned from."""
        return {league: list(own.explode().unique()) for league, own in self.matches.groupby("league")["evidence"]}

    @property
    def scope(self) -> str:
        leagues, days = sorted(self.matches["league"].unique()), self.matches["date"]
        where = listed(leagues) if len(leagues) <= 2 else counted(len(leagues), "league")
        matches = counted(len(self.matches), "match", "matches")
        return f"{matches} of {where}, from {days.min():%Y-%m-%d} to {days.max():%Y-%m-%d}"


def findings(scored: Scored) -> list[str]:
    scores = scored.scores.set_index("forecaster")
    subject = "results" if scored.outcome.is_result else f"who has more {scored.outcome.label}"
    sentences = [
        f"In {scored.scope}, soccerha forecast {subject} a week ahead with a ranked probability score (RPS) of "
        f"{scores.at[OURS, 'rps']:.4f}; lower is better."
    ]
    for rival in (name for name in (BASE, ODDS) if name in scores.index):
        gap, error, matches = scores.loc[rival, ["rps_gap", "rps_gap_se", "matches"]]
        which = ""
        if matches < len(scored.matches):
            which = f", in the {counted(int(matches), 'match', 'matches')} with odds"
        by = f"by {abs(gap):.4f} (standard error {error:.4f})"
        if matches < MIN_MATCHES:
            sentences.append(f"There are too few matches to compare it with {rival}.")
        elif abs(gap) <= Z_95 * error:
            ahead = "ahead" if gap > 0 else "behind"
            sentences.append(f"It was not clearly better or worse than {rival}{which}: it was {ahead} {by}.")
        elif gap > 0:
            sentences.append(f"It beat {rival} {by}{which}.")
        else:
            sentences.append(f"{rival.capitalize()} did better, {by}{which}.")
    sentences.append(_on_evidence(scored))
    if ODDS in scores.index:
        sentences.append(f"The odds in the comparison are the columns {odds_in_words(scored.matches['odds'])}.")
    return sentences


def _on_evidence(scored: Scored) -> str:
    each = scored.matches["evidence"]
    every = list(each.explode().unique())
    if (each.map(len) == len(every)).all():
        return learned_from(every)
    return f"Learned from {listed(every)}, as far as each week's earlier results had them."


def tables(scored: Scored) -> dict[str, Table]:
    scores: dict[str, ColumnFormat] = {
        "league": "text",
        "forecaster": "text",
        "matches": "count",
        "rps": 4,
        "rps_gap": lambda row: _gap(row.rps_gap, row.rps_gap_se),
        "rps_gap_se": "hidden",
        "log_loss": 4,
        "log_loss_gap": lambda row: _gap(row.log_loss_gap, row.log_loss_gap_se),
        "log_loss_gap_se": "hidden",
        "calibration_error": lambda row: f"{100 * row.calibration_error:.1f}",
    }
    bands: dict[str, ColumnFormat] = {
        "result": "text",
        "chances": "count",
        "forecast": lambda row: f"{100 * row.forecast:.1f}",
        "happened": lambda row: f"{100 * row.happened:.1f}",
    }
    every = (
        number_table("scores", KEY, scored.scores, scores, HEADINGS),
        number_table("leagues", f"Each league's scores. {KEY}", scored.by_league, scores, HEADINGS),
        number_table("calibration", BANDS_KEY, calibration(scored.matches), bands, HEADINGS),
    )
    return {table.name: table for table in every}


def _gap(gap: float, error: float) -> str:
    return "" if np.isnan(error) else f"{signed(gap, 4)} ± {error:.4f}"


def calibration_chart(scored: Scored) -> Chart | None:
    """None where no band has enough matches."""
    bands = calibration(scored.matches)
    bands = bands[bands["chances"] >= MIN_MATCHES]
    if bands.empty:
        return None
    error = 100 * scored.scores["calibration_error"].iloc[0]
    names = result_names(scored.outcome)
    return Chart(
        "calibration",
        f"Chances were on average {error:.1f} points from how often they came true",
        f"Each point is a band of at least {MIN_MATCHES} forecasts. Perfect forecasts would stray from the diagonal "
        "too, by luck.",
        partial(_draw_calibration, bands, dict(zip(("home", "draw", "away"), names, strict=True))),
        height=3.4,
        note=f"{scored.scope}. Dots are what happened; bars are the 95% range that luck allows around the forecast.",
    )


def _draw_calibration(bands: pd.DataFrame, names: dict[str, str], figure: "Figure") -> None:
    from matplotlib.ticker import PercentFormatter

    results = [result for result in names if (bands["result"] == result).any()]
    panels = figure.subplots(1, len(results), sharey=True, squeeze=False)[0]
    for axes, result in zip(panels, results, strict=True):
        own, colour = bands[bands["result"] == result], {"home": BLUE, "draw": PURPLE, "away": ORANGE}[result]
        forecast = own["forecast"]
        luck = Z_95 * np.sqrt(forecast * (1 - forecast) / own["chances"])
        axes.plot([0, 1], [0, 1], color=GREY, linewidth=0.8, linestyle="--")
        axes.vlines(forecast, forecast - luck, forecast + luck, color=colour, alpha=0.3, linewidth=5)
        axes.plot(forecast, own["happened"], "o", color=colour, markersize=4, clip_on=False)
        axes.set(
            xlim=(0, 1), ylim=(0, 1), xlabel="Forecast chance", title=names[result], xticks=[0, 0.25, 0.5, 0.75, 1]
        )
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid()
    panels[0].set_ylabel("How often it happened")


def backtest_report(scored: Scored, notes: list[str]) -> Report:
    own, chart = tables(scored), calibration_chart(scored)
    sections = [
        Section("Scores", [own["scores"]], open=True),
        Section("By league", [own["leagues"]] if scored.matches["league"].nunique() > 1 else []),
        Section("Calibration", [own["calibration"]]),
        Section("Method", [METHOD, *([Bullets(notes)] if notes else [])]),
    ]
    subtitle = "A backtest, week by week. forecasts.csv has each match's chances."
    page = Page("How good are the forecasts?", subtitle, sections, opening=Opening(findings(scored), chart))
    return Report({"": [*own.values(), *([chart] if chart else [])]}, page)
