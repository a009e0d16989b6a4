"""Forecast past weeks from the weeks before them, and score the forecasts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from soccer_ha.defaults import DEFAULT_SEED
from soccer_ha.errors import SoccerhaError
from soccer_ha.forecast.backtest_report import KEY, Scored, backtest_report, calibration_chart, findings, tables
from soccer_ha.forecast.walk_forward import BacktestPlan, joined, plan_backtest, try_to_forecast
from soccer_ha.matches.leagues import all_leagues
from soccer_ha.matches.odds import CHANCES
from soccer_ha.matches.row_filter import RowFilter
from soccer_ha.matches.schema import VALUES
from soccer_ha.parallel import Pool
from soccer_ha.render.announcing import announced_and_saved
from soccer_ha.render.publishing import check_destination, publish
from soccer_ha.render.result import Result
from soccer_ha.render.style import Chart
from soccer_ha.render.table import Table
from soccer_ha.render.terminal import Shown
from soccer_ha.sources.chosen_rows import chosen_leagues, chosen_rows
from soccer_ha.sources.files.options import Purpose, ReadOptions
from soccer_ha.sources.import_matches import Paths, as_inputs, is_in_memory, read_inputs
from soccer_ha.sources.imported import Imported
from soccer_ha.store.artefacts import Provenance, table_digest
from soccer_ha.store.workspace import Workspace
from soccer_ha.text import csv_bytes, slug

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORECASTS = "forecasts.csv"


@dataclass(frozen=True, eq=False, repr=False)
class Backtest(Result):
    """The result of `backtest`."""

    command = "backtest"

    forecasts: pd.DataFrame
    """`league, date, home, away, p_home, p_draw, p_away`"""
    scored: Scored
    notes: list[str]
    failures: dict[str, str]
    """Why some leagues have no forecasts."""
    imported: Imported
    provenance: Provenance
    folder: Path | None = None
    """Where it was written, if it was."""

    @property
    def findings(self) -> list[str]:
        return findings(self.scored)

    def shown(self, verbose: bool = False) -> list[Shown]:
        parts = [*self.imported.account({}, self.notes), " ".join(self.findings)]
        for name, table in self.tables().items():
            if verbose or name == "scores":
                parts += ["", table]
        return [*parts, "", KEY, ""]

    def tables(self) -> dict[str, Table]:
        return tables(self.scored)

    def charts(self) -> dict[str, Chart]:
        chart = calibration_chart(self.scored)
        return {chart.name: chart} if chart else {}

    def plot(self, name: str | None = None) -> "Figure":
        """Forecast chances against how often they came true."""
        if not self.charts():
            raise SoccerhaError("There are too few matches for a figure. Give an earlier `since`.")
        return super().plot(name)

    def as_json(self) -> dict[str, Any]:
        about = {"outcome": self.scored.outcome.name, "evidence": self.scored.evidence}
        return {**about, **super().as_json(), "folder": self.folder and str(self.folder)}

    def _write(self, folder: Path, extra: Mapping[str, bytes] | None = None) -> None:
        notes = [*self.notes, *(f"{league} has no forecasts: {reason}" for league, reason in self.failures.items())]
        files = {FORECASTS: csv_bytes(self.forecasts.assign(date=self.forecasts["date"].dt.date))}
        publish(folder, backtest_report(self.scored, notes), self.provenance, extra=files, kind=self.command)

    def __repr__(self) -> str:
        return "\n".join(self.findings)


def backtest(
    paths: Paths,
    since: str | date,
    *,
    until: str | date | None = None,
    where: Mapping[str, object] | None = None,
    leagues: Sequence[str] = (),
    outcome: str | None = None,
    better: str | None = None,
    unit: str | None = None,
    likelihood: str | None = None,
    options: ReadOptions = ReadOptions(),
    out: str | Path | None = None,
    seed: int = DEFAULT_SEED,
    workers: int | None = None,
    scheduler: str | None = None,
    workspace: Workspace = Workspace(),
) -> Backtest:
    """Forecast each week from earlier weeks only, and score the forecasts against base rates and the data's odds.

    Args:
        paths: A DataFrame, a file or a folder, or several, in any layout that `import_matches` reads.
        since: The first day to forecast. Earlier matches are learned from.
        until: The last day to forecast.
        where: Use only the rows in which each column has this value, or one of a list.
        leagues: Only these, by name or slug.
        outcome: The scores by default, or `wins` where `estimate` would choose that.
        better: `more` or `fewer`: which favours a side, for an outcome that soccerha does not know.
        unit: What the score counts, such as `runs` or `sets`, where the data does not say.
        likelihood: By default it is chosen from the earlier results.
        options: What the inputs do not say for themselves, such as which header holds which column.
        out: A folder for `forecasts.csv` and the report. Without it, nothing is written for a DataFrame, and the
            backtest of files goes to a folder in `outputs/backtests`.
        seed: Of the posterior draws.
        workers: Cores to use; all by default.
        scheduler: The address of a Dask scheduler to run on.
        workspace: The folder that holds `outputs/` and your own `leagues.toml`.
    """
    if out:
        check_destination(Path(out), Backtest.command)
    paths = as_inputs(paths)
    with Pool(workers) as pool:  # a run of 0–0 is judged week by week, from the earlier results alone
        imported = read_inputs(
            paths, options, workspace, pool, purpose=Purpose(where or {}, outcome, keep_outliers=True)
        )
    registry = all_leagues(workspace.leagues_file)
    table, chosen = chosen_leagues(imported.matches, leagues, registry), RowFilter(since, until, where or {})
    plan = plan_backtest(
        table, chosen, seed, outcome, better, likelihood, unit=unit, registry=registry, score_words=imported.score_words
    )
    imported = imported.with_near_names(chosen_rows(RowFilter(None, until, where or {}), table).index)
    matches, failures = _forecast_matches(plan, workers, scheduler)
    scored = Scored(plan.outcome, matches.dropna(subset=VALUES))
    if scored.matches.empty:
        raise SoccerhaError(f"No match that was forecast has known {plan.outcome.label}, so none can be scored.")
    forecasts = matches[["league", "date", "home", "away", *CHANCES]]
    provenance = Provenance({"matches": table_digest(matches.drop(columns="evidence"))})
    result = Backtest(forecasts, scored, plan.notes, failures, imported, provenance)
    if not out and not is_in_memory(paths):
        names = forecasts["league"].unique()
        subject = slug(names[0]) if len(names) == 1 else f"{len(names)}-leagues"
        name = f"{subject}-{slug(plan.outcome.name)}-{provenance.fingerprint[:6]}"
        out = workspace.root / "outputs" / "backtests" / name
        check_destination(out, Backtest.command)
    return announced_and_saved(replace(result, folder=Path(out)), Path(out)) if out else result


def _forecast_matches(
    plan: BacktestPlan, workers: int | None, scheduler: str | None
) -> tuple[pd.DataFrame, dict[str, str]]:
    """The matches with their chances. A league is forecast whole or not at all."""
    with Pool(workers, scheduler) as pool:
        results = pool.map(try_to_forecast, plan.stretches, "Forecasting", on_cluster=True)
    done = dict(zip(plan.stretches, results, strict=True))
    failures = {one.league: str(done[one]) for one in plan.stretches if isinstance(done[one], SoccerhaError)}
    chances = [done[stretch] for stretch in plan.stretches if stretch.league not in failures]
    if not chances:
        league, reason = next(iter(failures.items()))
        raise SoccerhaError(f"{league}: {reason}")
    matches = joined(plan, pd.concat(chances))
    return matches.sort_values(["league", "date"], kind="stable").reset_index(drop=True), failures
