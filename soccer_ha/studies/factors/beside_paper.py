"""Our results beside the numbers of the paper's tables, and beside what its text says."""

import math
from collections.abc import Iterator
from itertools import product
from statistics import fmean

from soccer_ha.matches.factors import ATT, RBIAS
from soccer_ha.render.comparison import Compared
from soccer_ha.render.table import Table
from soccer_ha.studies.factors import printed
from soccer_ha.studies.factors.analysis import REGRESSION, Leagues
from soccer_ha.studies.factors.metrics import HA_GAME, HA_SEASON
from soccer_ha.studies.factors.normal_fits import chance_greater, chance_positive


def table_numbers(table: Table) -> Iterator[Compared]:
    quantities = [name.removeprefix("printed_") for name in table.data if name.startswith("printed_")]
    for row in table.data.to_dict("records"):
        item = " ".join([row["league"], row.get("season", ""), f"> {row['other']}" if "other" in row else ""])
        for name in quantities:
            numbers = row[f"printed_{name}"], row[name], row.get(f"{name}_mcse", math.nan)
            yield Compared(table.name.replace("table", "Table "), " ".join(item.split()), name, *numbers)


def text_numbers(leagues: Leagues) -> Iterator[Compared]:
    for metric, means in printed.LEAGUE_MEANS.items():
        for code, value in means.items():
            if fit := leagues[code].fits.get(metric):
                yield Compared("Text", code, f"league mean of {metric}", value, float(fit.level.mean()))
    for code, value in printed.MEAN_ATT.items():
        yield Compared("Text", code, "mean ATT", value, leagues[code].metrics.games[ATT].mean())
    for code, value in printed.ATT_SLOPE.items():
        if fit := leagues[code].fits.get(REGRESSION):
            yield Compared("Text", code, "ATT slope", value, float(fit.labelled("slope")[ATT].mean()))
    groups = printed.HIGHER_GROUP, printed.LOWER_GROUP
    if all(HA_SEASON in leagues[code].fits for group in groups for code in group):
        chances = [chance_greater(*(leagues[code].fits[HA_SEASON] for code in pair))[0] for pair in product(*groups)]
        item = " > ".join(", ".join(group) for group in groups)
        yield Compared("Text", item, "mean P(higher HA_SEASON)", printed.P_GROUP_HIGHER, fmean(chances))
    for code, value in printed.P_RBIAS_POSITIVE.items():
        if fit := leagues[code].fits.get(RBIAS):
            yield Compared("Text", code, "P(league mean of RBIAS > 0)", value, *chance_positive(fit.level))


def season_claims(leagues: Leagues) -> Iterator[Compared]:
    """The text gives no numbers for these, only a side or a bound."""
    closed = printed.CLOSED_SEASON
    rbias = _season_means(leagues, RBIAS)
    for code in (code for code in printed.NEGATIVE_RBIAS if code in rbias):
        mean = rbias[code][closed]
        yield Compared("Text", f"{code} {closed}", "RBIAS is negative (1 = yes)", 1, float(mean < 0))
        yield Compared("Text", f"{code} {closed}", "season mean of RBIAS", math.nan, mean)
    margins = _season_means(leagues, HA_GAME)
    for season in printed.ABA_HIGH_SEASONS if "ABA" in margins else ():
        yield Compared("Text", f"ABA {season}", "season mean of HA_GAME, said to be over", 5, margins["ABA"][season])
    football = {code: means for code, means in margins.items() if leagues[code].metrics.score == "goals"}
    leaders = [max(football, key=lambda code: football[code][season]) for season in printed.GER_HIGHEST_SEASONS]
    yield Compared("Text", "GER, last three seasons", "times highest in HA_GAME", len(leaders), leaders.count("GER"))


def _season_means(leagues: Leagues, metric: str) -> dict[str, dict[str, float]]:
    return {
        code: {season: float(draws.mean()) for season, draws in result.fits[metric].labelled("season_mean").items()}
        for code, result in leagues.items()
        if metric in result.fits
    }
