"""What `estimate` returns for several outcomes or likelihoods: each one's usual answer, and all on a common scale."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import pandas as pd

from soccer_ha.estimate.answer import Answer
from soccer_ha.estimate.estimates import AVERAGE, PER_MATCH
from soccer_ha.estimate.report import overview
from soccer_ha.estimate.report.exhibits import MAX_PANELS, by_column, data_note, interval_chart, table_of
from soccer_ha.estimate.report.phrases import shown
from soccer_ha.estimate.report.topics import opening_sentences
from soccer_ha.estimate.result import Estimated
from soccer_ha.estimate.worth import combined
from soccer_ha.matches.outcomes import WINS
from soccer_ha.parallel import Pool
from soccer_ha.render.intervals import Panel
from soccer_ha.render.page import Bullets, Opening, Page, Report, Section
from soccer_ha.render.publishing import publish
from soccer_ha.render.result import Result
from soccer_ha.render.style import Chart, direction_label
from soccer_ha.render.table import Table
from soccer_ha.render.terminal import Shown, Text
from soccer_ha.store.artefacts import Provenance
from soccer_ha.store.manifest import MANIFEST, read_manifest
from soccer_ha.summaries import Summary
from soccer_ha.text import distinct_slugs, listed

NAME = "side-by-side"
OF_LEAGUES = {"home_advantage": "Worth", "trend": "Trend per decade"}
COMMON_SCALE = "% of one side's average"


@dataclass(frozen=True, eq=False, repr=False)
class SideBySide(Result):
    """The result of `estimate`, when it is given several outcomes or likelihoods."""

    command = "estimate"

    estimates: Mapping[str, Estimated]
    """By outcome, by likelihood, or by both as in `goals, poisson`."""
    folder: Path | None = None
    """It holds a folder for each of the estimates."""

    @property
    def findings(self) -> list[str]:
        return list(map(self.python_names.reword, self._sentences()))

    def _sentences(self) -> list[str]:
        """Each estimate's first."""
        sentences = {name: opening_sentences(one.answer)[0] for name, one in self.estimates.items()}
        names_it = len({one.answer.outcome for one in self.estimates.values()}) == len(sentences)
        return [
            sentence if names_it and self.estimates[name].answer.outcome.label in sentence else f"[{name}] {sentence}"
            for name, sentence in sentences.items()
        ]

    @property
    def notes(self) -> list[str]:
        return list(map(self.python_names.reword, self._cautions()))

    def _cautions(self) -> list[str]:
        """Each once, with the estimates that it applies to unless that is all of them."""
        of_each, notes = {name: one.cautions() for name, one in self.estimates.items()}, []
        for note in dict.fromkeys(note for own in of_each.values() for note in own):
            names = [name for name, own in of_each.items() if note in own]
            notes.append(note if len(names) == len(of_each) else f"[{listed(names)}] {note}")
        return notes

    @property
    def failures(self) -> Mapping[str, str]:
        return {
            f"{league} ({name})": why for name, one in self.estimates.items() for league, why in one.failures.items()
        }

    def shown(self, verbose: bool = False, check: bool = False) -> list[Shown]:
        """`verbose` and `check` add each estimate's own account."""
        table = self.tables()[NAME]
        first = next(iter(self.estimates.values()))
        parts: list[Shown] = [Text(line, "remark") for line in first.imported.how_it_was_read()]
        parts += [Text(note, "warning") for note in self._cautions()]
        parts += [*(Text(sentence, "item") for sentence in self._sentences()), "", table.caption, table]
        for name, one in self.estimates.items() if verbose or check else ():
            parts += ["", f"[{name}]", *one.shown(verbose, check)]
        return parts

    def tables(self) -> dict[str, Table]:
        rows = [
            {
                "what": what,
                "measure": name,
                "estimate": gain,
                "unit": one.answer.outcome.unit,
                "percent": _in_percent(gain, one.answer),
            }
            for name, one in self.estimates.items()
            for what, gain in _headlines(one.answer).items()
        ]
        order = list(dict.fromkeys(row["what"] for row in rows))
        rows.sort(key=lambda row: order.index(row["what"]))
        caption = (
            "Home advantage, with 95% intervals; a fall is negative. Percent is the gap between hosts and visitors, as "
            "a share of what one side has in an average match."
        )
        if any(one.answer.outcome == WINS for one in self.estimates.values()):
            caption += " For wins, the gap is twice the hosts' gain, and a side averages half a win."
        return {NAME: table_of(NAME, caption, rows, 2)}

    def charts(self) -> dict[str, Chart]:
        answers = {name: one.answer for name, one in self.estimates.items()}
        cells = {
            name: {what: size for what, gain in _headlines(answer).items() if (size := _in_percent(gain, answer))}
            for name, answer in answers.items()
        }
        axis = direction_label(COMMON_SCALE, more_is_better=True)
        panels = [Panel(what, axis, {"": own}) for what, own in list(by_column(cells).items())[:MAX_PANELS]]
        in_words = [name.replace(answer.outcome.name, answer.outcome.label) for name, answer in answers.items()]
        title = f"Home advantage side by side: {listed(in_words)}"
        caption = "Each estimate as a percentage of what one side has in an average match."
        note = data_note(max(answers.values(), key=lambda answer: sum(one.matches for one in answer.fitted.values())))
        if len({sum(one.matches for one in answer.fitted.values()) for answer in answers.values()}) > 1:
            note += " Some measures have fewer."
        return {NAME: interval_chart(NAME, title, caption, note, panels)} if panels else {}

    def tidy(self, prob: float = 0.95, scale: str = PER_MATCH) -> pd.DataFrame:
        """Each estimate's `tidy`, after a column `measure`."""
        tables = {name: one.tidy(prob, scale) for name, one in self.estimates.items()}
        return pd.concat(tables, names=["measure"]).reset_index(0).reset_index(drop=True)

    def as_json(self) -> dict[str, Any]:
        return {"estimates": [one.as_json() for one in self.estimates.values()]}

    def _write(self, folder: Path, extra: Mapping[str, bytes] | None = None) -> None:
        for name, inner in distinct_slugs(self.estimates).items():
            self.estimates[name]._write(folder / inner)
        self._write_overview(folder)

    def published(self, folder: Path, pool: Pool) -> Self:
        """Write all but the posteriors, which are in each estimate's folder already."""
        inner = distinct_slugs(self.estimates)
        estimates = {name: one.published(folder / inner[name], pool) for name, one in self.estimates.items()}
        self._write_overview(folder)
        return replace(self, estimates=estimates, folder=folder)

    def _write_overview(self, folder: Path) -> None:
        """Write the common table, figure and page. Each estimate is in its own folder already."""
        charts, (table,) = list(self.charts().values()), self.tables().values()
        cautions, folders = [*self._failure_lines(), *self._cautions()], distinct_slugs(self.estimates).values()
        sections = [
            Section("Read with care", [Bullets(cautions)] if cautions else [], open=True),
            Section("Table", [table], open=True),
            Section("Each measure's own page", [Bullets([f"{name}/report.html" for name in folders])]),
        ]
        page = Page("Home advantage", "", sections, opening=Opening(self._sentences(), next(iter(charts), None)))
        answers = {"estimates": [one.answer.as_json() for one in self.estimates.values()]}
        extra = {"estimate.json": json.dumps(answers, indent=1).encode()}
        kept = []  # listed, so that they go when they are no longer asked for
        for inner in (folder / name for name in folders):
            if manifest := read_manifest(inner):
                kept += [inner / name for name in (*manifest.details["files"], MANIFEST)]
        publish(folder, Report({"": [table, *charts]}, page), Provenance(), extra=extra, kept=kept, kind=self.command)


def _headlines(answer: Answer) -> dict[str, Summary]:
    """What was asked about a club or between leagues; then the league's changes or its home advantage, and slopes."""
    estimates, subject, found = answer.estimates, answer.subject, {}
    for row in (*estimates.select("club", period=""), *estimates.select("club_change")):
        when = f", {shown(row.earlier, answer)} → {shown(row.period, answer)}" if row.earlier else ""
        found[f"{row.level}, less its league{when}"] = row.gain
    for column in answer.league_columns:
        levels = estimates.first_alike("league_level", column)
        for row in filter(
            None, (estimates.find(name, column=column) for name in ("league_difference", "league_slope"))
        ):
            which = f"{levels[1].level} less {levels[0].level}"
            if "per" in row.details:
                which = f"per {row.details['per']:,.6g}"
            found[f"{OF_LEAGUES.get(row.details['of'], 'Change')} by {column}: {which}"] = row.gain
    whole = overview.changes(answer)[subject]
    if not whole:
        periods = estimates.select("home_advantage", league=subject)
        whole = {"Worth" if len(periods) == 1 else f"Worth: {shown(row.period, answer)}": row.gain for row in periods}
    is_beside_a_part = found or answer.question.by or answer.league_columns
    found |= {f"{what}, overall" if is_beside_a_part else what: gain for what, gain in whole.items()}
    for slope in estimates.select("covariate", league=subject):
        found[f"Per {slope.details['per']:,.6g} of {slope.column}"] = slope.gain
    return found


def _in_percent(gain: Summary, answer: Answer) -> Summary | None:
    record = combined(row.record for row in answer.estimates.select("home_advantage") if row.league != AVERAGE)
    if record is None or record.total <= 0:
        return None
    return gain.times(100 / (answer.outcome.margin_scale * record.total / 2))
