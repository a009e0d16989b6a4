"""The page of an estimate: its answer and one chart, with the rest folded away."""

from collections.abc import Sequence
from dataclasses import replace

from soccer_ha.estimate.answers import Answer
from soccer_ha.estimate.report import charts, trend_charts
from soccer_ha.estimate.report.findings import findings, leading_findings, opening_sentences, period_title
from soccer_ha.estimate.report.group_charts import club_chart, group_charts
from soccer_ha.estimate.report.overview import changes
from soccer_ha.estimate.report.period_findings import compares_periods
from soccer_ha.estimate.report.sentences import misfits
from soccer_ha.estimate.report.tables import estimate_tables
from soccer_ha.estimate.report.trend_findings import check_verdict, controls_lines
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
    """In the order of the leading sentences, so that the first chart shows the first of them."""
    found = [club_chart(answer.club, answer)] if answer.club else []
    found += group_charts(answer)
    if answer.leagues[0].slopes:
        found.append(charts.covariates_chart(answer))
    if answer.trend:
        found.append(trend_charts.trend_chart(answer, answer.trend, _title_of_changes(answer)))
    found += _period_charts(answer)
    if sum(league.trend is not None for league in answer.leagues) > 1:
        found.append(trend_charts.league_trends_chart(answer))
    studies = enumerate(answer.events.studies, start=1)
    return found + [trend_charts.event_study_chart(study, number, answer) for number, study in studies]


def _period_charts(answer: Answer) -> list[Chart]:
    found = [charts.periods_chart(answer, period_title(answer))]
    if any(changes(answer).values()):
        # One league's periods show their own change, and several leagues' do not.
        place = 1 if len(answer.leagues) == 1 and not answer.events.effects else 0
        found.insert(place, charts.changes_chart(answer, _title_of_changes(answer)))
    if any(league.seasons for league in answer.leagues):
        found.insert(len(found) if compares_periods(answer) else 0, charts.seasons_chart(answer))
    return found


def _title_of_changes(answer: Answer) -> str:
    if compares_periods(answer):
        return period_title(answer)
    return trend_charts.trend_title(answer) or leading_findings(answer)[0].title
