"""The paper's Figures 1 to 16, for any group of leagues, and the chart of the fans' return.

This chooses what each shows and words its title from the results. `small_multiples` draws the panels.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.matches.factors import ATT, DIST, RBIAS
from soccer_ha.render.intervals import Panel, draw_intervals, intervals_height
from soccer_ha.render.style import WIDTH, Chart, direction_label
from soccer_ha.studies.factors import findings
from soccer_ha.studies.factors.analysis import REGRESSION, Leagues, Results
from soccer_ha.studies.factors.corrections import BEFORE, CLOSED, RETURN
from soccer_ha.studies.factors.crowds import POOLED, POOLED_COMMON, Crowds, change_name
from soccer_ha.studies.factors.metrics import FACTORS, HA_GAME, HA_SEASON
from soccer_ha.studies.factors.small_multiples import Column, draw_distributions, draw_histograms, draw_seasons
from soccer_ha.studies.frame.phrases import BANDS, LINES, by_interval, describe_data
from soccer_ha.summaries import Summary, in_percent, summarise
from soccer_ha.text import signed

LONGEST_NAME = 28
INCHES_PER_LETTER = 0.07
NO_ADVANTAGE = {HA_SEASON: 0.5, HA_GAME: 0.0, RBIAS: 0.0}
MEANINGS = {
    HA_SEASON: "share of points won at home",
    HA_GAME: "{} beyond the expected margin",
    RBIAS: "extra fouls in the home side's favour",
    ATT: "crowd over the ground's largest",
    DIST: "journey over the league's median",
}
LEFT_OF_ZERO = "Left of 0, more of the factor goes with less home advantage."
PANELS = {
    RBIAS: ("Fouls (RBIAS)", 10, " per 10 fouls"),
    ATT: ("Crowd (ATT)", 1, ", empty to full"),
    DIST: ("Journey (DIST)", 1, " per median trip"),
    "α": ("Intercept (α)", 1, ""),
}
"""For each term: its title, the amount of it whose effect is drawn, and that amount in words."""
SUBJECTS = {
    HA_SEASON: "The share of points won at home",
    HA_GAME: "The home side's extra margin",
    RBIAS: "The home side's edge in fouls",
}


def short_names(names: list[str]) -> list[str]:
    """For labels. Long names often differ only at the end, so the middle goes; any that then clash are numbered."""
    half = LONGEST_NAME // 2
    short = [
        name if len(name) <= LONGEST_NAME else f"{name[:half].rstrip()}… {name[-half:].lstrip()}" for name in names
    ]
    return [f"{number}. {name}" if short.count(name) > 1 else name for number, name in enumerate(short, 1)]


def distribution_chart(name: str, results: Results, metric: str) -> Chart | None:
    observed = _column(_as_given(results), metric)
    posteriors = {
        convention: {league: result.fits[metric].level for league, result in leagues.items() if metric in result.fits}
        for convention, leagues in results.items()
    }
    means = findings.league_means(_quoted(results), metric)
    if not means:
        return None
    axis = "Posterior of the league's mean\n← less   home advantage   more →"
    draw = partial(draw_distributions, observed=observed, axis=axis, posteriors=posteriors, null=NO_ADVANTAGE[metric])
    caption = f"Left: the values of {metric}{_whose(results)}. Right: the posterior of each league's mean."
    title, height = _means_title(metric, _score(_quoted(results)), means), 1.6 + 0.7 * len(observed.values)
    return Chart(name, title, caption, draw, height, note=_note(results, [metric]))


def seasons_chart(name: str, results: Results, metric: str) -> Chart | None:
    def series(leagues: Leagues, league: str) -> dict[str, Summary]:
        fit = leagues[league].fits.get(metric)
        return {season: summarise(draws) for season, draws in fit.labelled("season_mean").items()} if fit else {}

    means = {
        league: {key: series(leagues, league) for key, leagues in results.items()} for league in _as_given(results)
    }
    means = {league: conventions for league, conventions in means.items() if any(conventions.values())}
    latest = {league: seasons for league in _quoted(results) if (seasons := series(_quoted(results), league))}
    if not latest:
        return None
    axis = f"{_axis(_as_given(results), metric)}\nlower is less home advantage"
    draw = partial(draw_seasons, means=means, axis=axis, null=NO_ADVANTAGE[metric])
    caption = f"Each season's mean {metric}, partially pooled, with its 95% interval."
    height = max(4, 1 + 1.8 * math.ceil(len(means) / 2)) + 0.2
    title = _seasons_title(metric, _score(_quoted(results)), latest)
    return Chart(name, title, caption, draw, height, note=f"{_note(results, [metric])} {BANDS}")


def factors_chart(name: str, results: Results) -> Chart | None:
    leagues = _as_given(results)
    columns = {factor: column for factor in (ATT, DIST) if (column := _column(leagues, factor)).values}
    if not columns:
        return None
    draw = partial(draw_histograms, leagues=list(leagues), columns=list(columns.values()))
    title = _factors_title({key: np.concatenate(list(column.values.values())) for key, column in columns.items()})
    caption = f"The values of {' and '.join(columns)}{_whose(results)}."
    return Chart(name, title, caption, draw, 1.4 + 0.7 * len(leagues), note=_data(leagues, list(columns)))


def slopes_chart(name: str, results: Results) -> Chart | None:
    terms: dict[str, dict[str, dict[str, Summary]]] = {term: {} for term in (*FACTORS, "α")}
    for convention, leagues in results.items():
        for league, result in leagues.items():
            if fit := result.fits.get(REGRESSION):
                for term, draws in (fit.labelled("slope") | {"α": fit.draws["intercept"]}).items():
                    terms[term].setdefault(convention, {})[league] = summarise(draws)
    rows = list(dict.fromkeys(league for series in terms["α"].values() for league in series))
    title = findings.links(_quoted(results))
    if not title:
        return None
    score = _score(_as_given(results))
    panels = [_slopes_panel(term, series, score) for term, series in terms.items() if series]
    draw = partial(draw_intervals, rows=rows, panels=panels)
    caption = "The slopes and the intercept α of the regression, with 95% intervals. A slope is an association."
    note = f"{_regression_data(_quoted(results))}{_title_is_of(results)} {LINES} {LEFT_OF_ZERO}"
    height, width = intervals_height(len(rows), 2), WIDTH + INCHES_PER_LETTER * max(map(len, rows))
    return Chart(name, title, caption, draw, height, width, note)


def _slopes_panel(term: str, series: Mapping[str, Mapping[str, Summary]], score: str) -> Panel:
    title, amount, unit = PANELS[term]
    scaled = {
        convention: {league: slope.times(amount) for league, slope in slopes.items()}
        for convention, slopes in series.items()
    }
    return Panel(title, score + unit, scaled)


def crowds_chart(crowds: Crowds, football: Leagues) -> Chart:
    labels = {BEFORE: "before", CLOSED: "behind closed doors", RETURN: "after fans returned"}
    series = {
        label: {name: in_percent(value) for name, value in crowds.estimates[period].items() if name != POOLED_COMMON}
        for period, label in labels.items()
    }
    rows = list(series[BEFORE])
    panel = Panel("", direction_label("Added to a side's goals by playing at home (%)", more_is_better=True), series)
    draw = partial(draw_intervals, rows=rows, panels=[panel], bold=POOLED)
    caption = "Five football leagues, with periods taken from the attendance."
    seasons = {season for result in football.values() for season in result.metrics.games["season"]}
    note = f"Football, {describe_data(football, seasons, sum(crowds.matches.values()))} {LINES}"
    return Chart("crowds", _crowds_title(crowds), caption, draw, intervals_height(len(rows), 3), note=note)


def _note(results: Results, metrics: Sequence[str]) -> str:
    return _data(_quoted(results), metrics) + _title_is_of(results)


def _title_is_of(results: Results) -> str:
    return f" The title and the number of matches are from the {list(results)[-1]} data." if len(results) > 1 else ""


def _regression_data(leagues: Leagues) -> str:
    fitted = {name: result.metrics for name, result in leagues.items() if REGRESSION in result.fits}
    complete = pd.concat([metrics.games.dropna(subset=list(metrics.factors)) for metrics in fitted.values()])
    return describe_data(fitted, set(complete["season"]), len(complete))


def _data(leagues: Leagues, metrics: Sequence[str]) -> str:
    """Of the matches in which any of the metrics is known."""
    columns = [HA_GAME if metric == HA_SEASON else metric for metric in metrics]
    games = {name: result.metrics.games.dropna(subset=columns, how="all") for name, result in leagues.items()}
    seasons = {season for known in games.values() for season in known["season"]}
    return describe_data([name for name, known in games.items() if len(known)], seasons, sum(map(len, games.values())))


def _quoted(results: Results) -> Leagues:
    """The results that a title quotes: the revised ones, where there are two sets."""
    return list(results.values())[-1]


def _as_given(results: Results) -> Leagues:
    """The results from the data before any correction, whose values the histograms show."""
    return next(iter(results.values()))


def _whose(results: Results) -> str:
    return f", under the {next(iter(results))} conventions" if len(results) > 1 else ""


def _score(leagues: Leagues) -> str:
    return next(iter(leagues.values())).metrics.score


def _axis(leagues: Leagues, metric: str) -> str:
    return f"{metric}: {MEANINGS[metric].format(_score(leagues))}"


def _column(leagues: Leagues, metric: str) -> Column:
    values = {name: result.metrics.values(metric)[metric].to_numpy() for name, result in leagues.items()}
    return Column(_axis(leagues, metric), {name: known for name, known in values.items() if len(known)})


def _means_title(metric: str, score: str, means: Mapping[str, Summary]) -> str:
    centres = _extent([mean.mean for mean in means.values()], metric, score)
    if len(means) > 1:
        return f"{SUBJECTS[metric]} is {centres}, depending on the league"
    (only,) = means.values()
    return f"{SUBJECTS[metric]} is {centres} (95% interval {_extent([only.lower, only.upper], metric, score)})"


def _seasons_title(metric: str, score: str, means: Mapping[str, Mapping[str, Summary]]) -> str:
    """`means` is by league, then by season. A lowest season is named only if most of the leagues share it."""
    lowest = Counter(min(seasons, key=lambda season: seasons[season].mean) for seasons in means.values())
    season, count = lowest.most_common(1)[0]
    if count > max(1, len(means) / 2):
        return f"{SUBJECTS[metric]} was lowest in {season} in {count} of {len(means)} leagues"
    values = [mean.mean for seasons in means.values() for mean in seasons.values()]
    return f"{SUBJECTS[metric]} is {_extent(values, metric, score)} over the seasons"


def _factors_title(values: Mapping[str, Floats]) -> str:
    """`values` is by factor."""
    parts = []
    if ATT in values:
        parts.append(f"the median crowd is {np.median(values[ATT]):.0%} of its ground's largest")
    if DIST in values:
        parts.append(f"one journey in ten is at least {np.quantile(values[DIST], 0.9):.1f} times the median")
    return ", and ".join(parts).capitalize()


def _crowds_title(crowds: Crowds) -> str:
    def moved(earlier: str, later: str) -> str:
        change = crowds.estimates[change_name(earlier, later)][POOLED]
        return by_interval(change.lower, change.upper, "rose", "fell", "did not clearly change")

    if POOLED not in crowds.estimates[BEFORE]:
        return "Home advantage as fans left and returned"
    return f"Home advantage {moved(BEFORE, CLOSED)} behind closed doors, and {moved(CLOSED, RETURN)} when fans returned"


def _extent(values: list[float], metric: str, score: str) -> str:
    ends = [f"{value:.0%}" if metric == HA_SEASON else signed(value, 2) for value in (min(values), max(values))]
    unit = {HA_SEASON: "", HA_GAME: f" {score} a match", RBIAS: " a match"}[metric]
    return " to ".join(dict.fromkeys(ends)) + unit
