"""The paper's Tables 2 to 10. A table that is `as_printed` has each printed number beside ours."""

from itertools import permutations

import pandas as pd

from soccer_ha.matches.seasons import season_name
from soccer_ha.render.number_table import Format, shown
from soccer_ha.render.table import Table
from soccer_ha.studies.factors import printed
from soccer_ha.studies.factors.analysis import REGRESSION, Leagues
from soccer_ha.studies.factors.metrics import FACTORS, HA_GAME, HA_SEASON
from soccer_ha.studies.factors.normal_fits import MIN_VALUES, chance_greater, chance_positive

BRACKETS = "The paper's value is in brackets."


def season_games_table(name: str, leagues: Leagues) -> Table:
    rows = []
    for code, result in leagues.items():
        counts = result.metrics.games["season"].value_counts()
        for year, games in enumerate(printed.SEASON_GAMES[code], printed.FIRST_YEAR):
            rows.append((code, season_name(year, year + 1), counts.get(season_name(year, year + 1), 0), games))
        rows.append((code, "Total", counts.sum(), printed.TOTAL_GAMES[code]))
    data = pd.DataFrame(rows, columns=["league", "season", "games", "printed_games"])
    cells = data.assign(cell=_cells(data, "games")).pivot(index="season", columns="league", values="cell")
    return Table(
        name, f"Basketball games by season. {BRACKETS}", data, cells[list(leagues)].reset_index(names="Season")
    )


def total_games_table(name: str, leagues: Leagues) -> Table:
    data = pd.DataFrame(
        {
            "league": code,
            "games_per_season": result.metrics.games["season"].value_counts().mode().max(),
            "games": len(result.metrics.games),
            "printed_games_per_season": printed.GAMES_PER_SEASON[code],
            "printed_games": printed.TOTAL_GAMES[code],
        }
        for code, result in leagues.items()
    )
    display = _display(data, {"games_per_season": "Games per season", "games": "Total games"})
    return Table(name, f"Football matches. {BRACKETS}", data, display)


def greater_table(name: str, leagues: Leagues, metric: str, as_printed: bool) -> Table | None:
    fits = {code: result.fits[metric] for code, result in leagues.items() if metric in result.fits}
    if len(fits) < 2:
        return None
    data = pd.DataFrame(
        [(league, other, *chance_greater(fits[league], fits[other])) for league, other in permutations(fits, 2)],
        columns=["league", "other", "p_greater", "p_greater_mcse"],
    )
    if as_printed:
        data["printed_p_greater"] = [printed.greater(metric, *pair) for pair in permutations(fits, 2)]
    cells = data.assign(cell=_cells(data, "p_greater")).pivot(index="league", columns="other", values="cell")
    display = cells.loc[list(fits), list(fits)].fillna("").reset_index(names="")
    caption = f"The probability that the row's league has a higher mean {metric} than the column's."
    return Table(name, caption, data, display).noted(BRACKETS if as_printed else "")


def correlation_table(name: str, leagues: Leagues, as_printed: bool) -> Table:
    pairs = (result.metrics.teams[[HA_SEASON, HA_GAME]] for result in leagues.values())
    correlations = [pair.corr(min_periods=MIN_VALUES).iloc[0, 1] for pair in pairs]
    data = pd.DataFrame({"league": list(leagues), "correlation": correlations}).dropna(ignore_index=True)
    if as_printed:
        data["printed_correlation"] = data["league"].map(printed.CORRELATIONS)
    caption = "Pearson's correlation, over team-seasons, of HA_SEASON with the mean HA_GAME of home matches."
    return Table(name, caption, data, _display(data, {"correlation": "Correlation"})).noted(
        BRACKETS if as_printed else ""
    )


def regression_table(name: str, leagues: Leagues, as_printed: bool) -> Table | None:
    rows = []
    for code, result in leagues.items():
        if fit := result.fits.get(REGRESSION):
            intercept = fit.draws["intercept"][:, :, 0]
            row = {"league": code, "games": fit.count, "intercept": float(intercept.mean())}
            for term, draws in (fit.labelled("slope") | {"intercept": intercept}).items():
                row[f"p_{term.lower()}"], row[f"p_{term.lower()}_mcse"] = chance_positive(draws)
            if as_printed:
                values = zip(printed.REGRESSION_COLUMNS, printed.REGRESSIONS[code], strict=True)
                row |= {f"printed_{column}": float(value) for column, value in values}
            rows.append(row)
    if not rows:
        return None
    data = pd.DataFrame(rows)
    slopes = {f"p_{factor.lower()}": f"P({factor} slope > 0)" for factor in FACTORS}
    display = _display(data, {"games": "Games", **slopes, "intercept": "α", "p_intercept": "P(α > 0)"})
    return Table(name, "The regression of HA_GAME on the factors.", data, display).noted(BRACKETS if as_printed else "")


def _display(data: pd.DataFrame, headings: dict[str, str]) -> pd.DataFrame:
    cells = {heading: _cells(data, column) for column, heading in headings.items() if column in data}
    return pd.DataFrame({"League": data["league"], **cells})


def _cells(data: pd.DataFrame, column: str) -> list[str]:
    form: Format = "count" if "games" in column else "probability" if column.startswith("p_") else 3
    if f"printed_{column}" not in data:
        return [shown(value, form) for value in data[column]]
    pairs = data[[column, f"printed_{column}"]].to_numpy()
    return [f"{shown(ours, form)} ({shown(theirs, form)})" for ours, theirs in pairs]
