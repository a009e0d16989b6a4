"""Tables 3 to 7: the leagues, their home advantage and the fits' effective sample sizes."""

from collections.abc import Mapping
from dataclasses import asdict

import numpy as np
import pandas as pd

from soccer_ha.matches.leagues import League
from soccer_ha.matches.outcomes import GOALS, Outcome
from soccer_ha.matches.periods import POST, PRE
from soccer_ha.paper.report.results import LeagueFit, SpecResults
from soccer_ha.render.table import Table
from soccer_ha.text import interval, probability, signed

ESTIMATES = ("pre", "post", "change")
FLAG = " (unchecked)"


def sample_table(results: SpecResults) -> Table:
    data = pd.DataFrame(
        {
            "league": league.name,
            "country": league.country,
            "tier": league.tier,
            "restart_date": str(league.restart_date(results.spec.rows_as_published)),
            "pre_games": int((matches["period"] == PRE).sum()),
            "post_games": int((matches["period"] == POST).sum()),
            "team_seasons": len(matches.melt("season", ["home", "away"]).drop_duplicates(["season", "value"])),
        }
        for league, matches in results.matches[GOALS].items()
        if len(matches)
    ).sort_values("restart_date", kind="stable", ignore_index=True)
    headings = ["League", "Country", "Tier", "Restart", "Matches before", "Matches after", "Team-seasons"]
    caption = "Table 3. The leagues, and the matches in the goals model before and from each restart."
    return Table("table3", caption, data, data.set_axis(headings, axis=1), label_columns=2)


def advantage_data(fits: Mapping[League, LeagueFit]) -> pd.DataFrame:
    rows = [_advantage_row(league, fit) for league, fit in fits.items()]
    return pd.DataFrame(rows).sort_values("p_decline", ascending=False, kind="stable", ignore_index=True)


def _advantage_row(league: League, fit: LeagueFit) -> dict[str, object]:
    estimates, diagnostics = asdict(fit.contrast), fit.posterior.diagnostics
    errors = [error for name in ("home_advantage", "change", "p_decline") for error in diagnostics.mean_error[name]]
    return {
        "league": league.name,
        **{name: estimates[name]["mean"] for name in ESTIMATES},
        "pct_change": 100 * fit.contrast.change.mean / abs(fit.contrast.pre.mean),
        "p_decline": fit.contrast.p_decline,
        **{f"{name}_{part}": estimates[name][part] for name in ESTIMATES for part in ("sd", "lower", "upper")},
        **{f"{name}_mcse": error for name, error in zip((*ESTIMATES, "p_decline"), errors, strict=True)},
        "gates_met": not diagnostics.missed,
    }


def advantage_table(fits: Mapping[League, LeagueFit], outcome: Outcome) -> Table:
    data = advantage_data(fits)
    display = pd.DataFrame(
        {
            "League": data["league"] + np.where(data["gates_met"], "", FLAG),
            "T": data["pre"].map(signed),
            "T′": data["post"].map(signed),
            "T′ − T": data["change"].map(signed),
            "95% interval": data["change_lower"].combine(data["change_upper"], interval),
            "% change": [f"{signed(value, 1)}%" for value in data["pct_change"]],
            "P(decline)": data["p_decline"].map(probability),
        }
    )
    number = 4 if outcome == GOALS else 5
    caption = (
        f"Table {number}. Home advantage in {outcome.label} on the log scale: posterior means before (T) and after "
        f"(T′) the restart. A decline is T′ {'<' if outcome.more_is_better else '>'} T. The interval is of T′ − T, and "
        f"% change is T′ − T over |T|, so a decline is {'negative' if outcome.more_is_better else 'positive'}."
    )
    if not data["gates_met"].all():
        caption += " An unchecked fit missed a diagnostic gate under the paper's sampler settings."
    return Table(f"table{number}", caption, data, display)


def sample_size_table(fits: Mapping[League, LeagueFit], outcome: Outcome) -> Table:
    columns: dict[str, tuple[str, str, int | slice]] = {
        "pre": ("T", "home_advantage", 0),
        "post": ("T′", "home_advantage", 1),
        "intercept": ("μ", "intercept", slice(None)),
    }
    if outcome == GOALS:
        columns |= {
            "attack": ("α", "attack", slice(None)),
            "defence": ("δ", "defence", slice(None)),
            "sigma_attack": ("σ attack", "sigma", 0),
            "sigma_defence": ("σ defence", "sigma", 1),
        }
    else:
        columns |= {
            "team": ("τ", "attack", slice(None)),
            "sigma_team": ("σ team", "sigma", 0),
            "log_covariance": ("γ", "log_covariance", 0),
        }
    data = pd.DataFrame(
        {"league": league.name}
        | {
            column: round(np.mean(fit.posterior.diagnostics.ess[variable][element]))
            for column, (_, variable, element) in columns.items()
        }
        for league, fit in fits.items()
    ).sort_values("league", ignore_index=True)
    display = pd.DataFrame(
        {"League": data["league"]}
        | {heading: data[column].map("{:,}".format) for column, (heading, _, _) in columns.items()}
    )
    number = 6 if outcome == GOALS else 7
    caption = (
        f"Table {number}. Bulk effective sample sizes in the {outcome.label} model. "
        "A parameter that varies by season or team shows its mean."
    )
    return Table(f"table{number}", caption, data, display)
