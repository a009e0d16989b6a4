"""Gather the sentences, tables and figures of every question that was asked."""

from typing import Protocol

from soccer_ha.estimate.answer import Answer
from soccer_ha.estimate.estimates import AVERAGE
from soccer_ha.estimate.report import checks, club, covariates, events, groups, leagues, periods, seasons, trend
from soccer_ha.estimate.report.overview import overview_table
from soccer_ha.estimate.report.phrases import Finding
from soccer_ha.render.style import Chart
from soccer_ha.render.table import Table

MAX_OPENING = 3


class Topic(Protocol):
    """A module that words one question. Each function gives an empty list if the answer has no rows of its kind."""

    def findings(self, answer: Answer) -> list[Finding]: ...

    def tables(self, answer: Answer) -> list[Table]: ...

    def charts(self, answer: Answer) -> list[Chart]: ...


TOPICS: tuple[Topic, ...] = (club, leagues, groups, covariates, periods, trend, events, seasons)
"""The narrowest question comes first."""


def _all_findings(answer: Answer) -> list[Finding]:
    """Those that lead, then the others about the average, and then each league's."""
    found = [leagues.with_its_leagues(finding, answer) for topic in TOPICS for finding in topic.findings(answer)]
    found += [Finding(sentence, sentence.partition(":")[0], leads=True) for sentence in answer.not_estimated]
    leading = sorted((finding for finding in found if finding.leads), key=_is_plain_worth)
    in_order = [AVERAGE, *answer.fitted]
    others = [finding for finding in found if not finding.leads]
    return leading + sorted(others, key=lambda finding: in_order.index(finding.rows[0].league))


def _is_plain_worth(finding: Finding) -> bool:
    """The overall size of the home advantage follows anything else that was asked."""
    return any(row.quantity == "home_advantage" for row in finding.rows)


def leading_findings(answer: Answer) -> list[Finding]:
    return [finding for finding in _all_findings(answer) if finding.leads]


def opening_sentences(answer: Answer) -> list[str]:
    return [finding.sentence for finding in leading_findings(answer)[:MAX_OPENING]]


def findings(answer: Answer) -> list[str]:
    """Every sentence, with the leading ones first."""
    return [finding.sentence for finding in _all_findings(answer)]


def estimate_tables(answer: Answer) -> dict[str, Table]:
    """Those that have rows, by name."""
    tables = [
        overview_table(answer),
        *(table for topic in TOPICS for table in topic.tables(answer)),
        *checks.tables(answer),
    ]
    return {table.name: table for table in tables if len(table.display)}


def estimate_charts(answer: Answer) -> list[Chart]:
    """Those of the leading sentences come first, in their order."""
    charts = {chart.name: chart for topic in TOPICS for chart in topic.charts(answer)}
    leading = [finding.figure for finding in leading_findings(answer) if finding.figure in charts]
    return [charts[name] for name in dict.fromkeys([*leading, *charts])]
