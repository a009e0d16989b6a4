"""The page of an estimate: its answer and one chart, with the rest folded away."""

from collections.abc import Sequence
from dataclasses import replace

from soccer_ha.analysis.answers import Answer
from soccer_ha.analysis.wording import charts, trend_charts
from soccer_ha.analysis.wording.findings import findings, leading_findings, opening_sentences, period_title
from soccer_ha.analysis.wording.group_charts import club_chart, group_charts
from soccer_ha.analysis.wording.overview import changes
from soccer_ha.analysis.wording.period_findings import compares_periods
from soccer_ha.analysis.wording.sentences import misfits
from soccer_ha.analysis.wording.tables import estimate_tables
from soccer_ha.analysis.wording.trend_findings import check_verdict, controls_lines
from soccer_ha.render.page import Bullets, Folded, Opening, Page, Report, Section
from soccer_ha.render.style import Chart
from soccer_ha.text import counted

METHODS = {"quick": "the Laplace approximation", "stan": "Stan"}


def estimate_report(answer: Answer, methods: Sequence[str], provenance: Sequence[str]) -> Report:
    tables = estimate_tables(answer)
    main, *other_charts = [replace(chart, vector_format="svg") for chart in estimate_charts(answer)]
    cautions = [*(f"{name} has no estimate: {why}" for name, why in answer.failures.items()), *misfits(answer)]
    cautions += answer.notes
    left_out = [f"{counted(count, 'match', 'matches')} {reason}." for reason, count in answer.set_aside.items()]
    checks = [*(misfits(answer) or ["No predictive check casts doubt on the answer."])]
    checks += [*map(check_verdict, answer.events.studies), *controls_lines(answer)]
    apart = ("overview", "checks", "dates")
    sections = [
        Section("Read with care", [Bullets(cautions)] if cautions else [], open=True),
        Section("All findings", [tables["overview"], Bullets(findings(answer))]),
        Section("More figures", other_charts),
        Section("Tables", [table for name, table in tables.items() if name not in apart]),
        Section("Checks", [*checks, Folded("Every predictive check", [tables["checks"]])]),
        Section("Dates used", [tables["dates"]] if "dates" in tables else []),
        Section("Left out", [Bullets(left_out)] if left_out else []),
        Section("Methods", methods),
        Section("Provenance", [Bullets(provenance)]),
    ]
    subtitle = f"{charts.data_note(answer)} {method_line(answer)}"
    opening = Opening(opening_sentences(answer), main)
    page = Page(f"Home advantage in {answer.outcome.label}", subtitle, sections, opening=opening)
    return Report({"": [*tables.values(), main, *other_charts]}, page)


def method_line(answer: Answer) -> str:
    likelihoods = " or ".join(dict.fromkeys(league.likelihood for league in answer.leagues))
    if any(league.dispersion != 1 for league in answer.leagues):
        likelihoods += ", with the data's own dispersion"
    methods = " or ".join(dict.fromkeys(METHODS[league.method] for league in answer.leagues))
    return f"Likelihood: {likelihoods}, fitted with {methods}."


def estimate_charts(answer: Answer) -> list[Chart]:
    """The first shows the opening sentences."""
    first, trend, of_periods = answer.leagues[0], answer.trend, period_title(answer)
    found = [club_chart(answer.club, answer)] if answer.club else []
    found += group_charts(answer)
    if first.slopes:
        found.append(charts.covariates_chart(answer))
    of_changes = of_periods if compares_periods(answer) else leading_findings(answer)[0].title
    if trend and (answer.question.trend or answer.events.effects) and not compares_periods(answer):
        of_changes = trend_charts.trend_title(answer, trend)
    if trend and (compares_periods(answer) or answer.question.trend or answer.events.effects):
        found.append(trend_charts.trend_chart(answer, trend, of_changes))
    if any(league.seasons for league in answer.leagues) and not compares_periods(answer):
        found.append(charts.seasons_chart(answer))
    by_period = charts.periods_chart(answer, of_periods)
    by_change = [charts.changes_chart(answer, of_changes)] if any(changes(answer).values()) else []
    found += (
        [by_period, *by_change] if len(answer.leagues) == 1 and not answer.events.effects else [*by_change, by_period]
    )
    if any(league.seasons for league in answer.leagues) and compares_periods(answer):
        found.append(charts.seasons_chart(answer))
    if sum(league.trend is not None for league in answer.leagues) > 1:
        found.append(trend_charts.league_trends_chart(answer))
    studies = enumerate(answer.events.studies, start=1)
    return found + [trend_charts.event_study_chart(study, number, answer) for number, study in studies]
