"""What `predict` returns and prints: a fixture, a list of fixtures, or a season's table."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cached_property, partial
from itertools import islice
from typing import Any, ClassVar

import pandas as pd

from soccer_ha.forecast.positions import positions_chart
from soccer_ha.matches.odds import CHANCES
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.render.number_table import ColumnFormat, number_table
from soccer_ha.render.result import Result, by_name, records, with_days
from soccer_ha.render.style import Chart
from soccer_ha.render.table import Table
from soccer_ha.render.terminal import Shown, Text
from soccer_ha.summaries import Summary
from soccer_ha.text import counted, interval, listed

LIKELIEST_SCORES = 5
TODAY = "today"
RESULTS = ("home_more", "level", "away_more")


class MainTable(pd.DataFrame):  # type: ignore[misc]
    """A prediction's `table`: a DataFrame, which can also be called for a table by name, as in any other result."""

    _metadata: ClassVar[list[str]] = ["_by_name"]
    _by_name: Callable[[str | None], pd.DataFrame]

    def __call__(self, name: str | None = None) -> pd.DataFrame:
        return self._by_name(name)


class Prediction(Result):
    """The result of `predict`."""

    command = "predict"

    @property
    def failures(self) -> dict[str, str]:
        """A prediction is whole, or it raises."""
        return {}

    @cached_property
    def table(self) -> MainTable:
        table = MainTable(Result.table(self))
        table._by_name = partial(Result.table, self)
        return table

    def asides(self) -> list[Shown]:
        return [Text(note, "warning") for note in self.notes]


@dataclass(frozen=True)
class Forecast:
    """One fixture in one scenario. `home_more`, `level` and `away_more` are the results, for goals and points.

    A fit of a margin has no means, and one of wins has no margin either.
    """

    scenario: str
    margin: Summary | None
    home_mean: Summary | None
    away_mean: Summary | None
    home_more: Summary
    level: Summary
    away_more: Summary
    scores: dict[str, float]


@dataclass(frozen=True, repr=False)
class FixturePrediction(Prediction):
    """One fixture's chances, expected counts and likeliest scores."""

    league: str
    outcome: Outcome
    season: str
    home: str
    away: str
    forecasts: list[Forecast]
    """In each period, and on neutral ground."""
    today: Forecast | None = None
    """From the forecast model, with today's strengths and home advantage."""
    today_season: str | None = None
    notes: list[str] = field(default_factory=list)
    evidence: list[str] = field(default_factory=list)
    """What the forecast model learned from, such as goals, shots and past odds."""

    @property
    def findings(self) -> list[str]:
        headings, *rows = self._chances(self._main_forecasts).text_rows
        sentences = [self._heading]
        for scenario, *cells in rows:
            chances = (f"{name.lower()} {cell}" for name, cell in zip(headings[1:], cells, strict=True))
            sentences.append(f"Chances in %, {scenario}: {', '.join(chances)}.")
        return sentences

    def tables(self) -> dict[str, Table]:
        tables = self._tables_of(self._main_forecasts)
        if self._has_periods_too:
            caption = self._periods_heading
            tables.append(replace(self._chances(self.forecasts), name="periods", caption=caption))
        return by_name(*tables)

    def shown(self, verbose: bool = False) -> list[Shown]:
        parts = [*self.asides(), self._heading]
        for table in self._tables_of(self._main_forecasts):
            parts += ["", table]
        if self._has_periods_too:
            parts += ["", self._periods_heading]
            for table in self._tables_of(self.forecasts) if verbose else [self._chances(self.forecasts)]:
                parts += ["", table]
        return parts

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"outcome": self.outcome.name}

    @property
    def _has_periods_too(self) -> bool:
        """Whether `forecasts` are of several periods, and so not from the model that `today` is from."""
        return self.today is not None and len(self.forecasts) > 2

    @property
    def _main_forecasts(self) -> list[Forecast]:
        if self.today is None:
            return self.forecasts
        today, neutral = replace(self.today, scenario=TODAY), self.forecasts[-1]
        return [today] if self._has_periods_too else [today, neutral]

    @property
    def _heading(self) -> str:
        if self.today is None:
            return f"{self.home} v {self.away}, with their strengths of {self.season} and 95% intervals."
        return (
            f"{self.home} v {self.away} in {self.today_season}, forecast with today's strengths and home "
            f"advantage, and with 95% intervals. {learned_from(self.evidence)}"
        )

    @property
    def _periods_heading(self) -> str:
        return f"In each of the estimate's periods, by its own model and its strengths of {self.season}:"

    def _tables_of(self, forecasts: Sequence[Forecast]) -> list[Table]:
        tables = [self._chances(forecasts)]
        if forecasts[0].margin:
            tables.append(self._expected(forecasts))
        if forecasts[0].scores:
            tables.append(_likeliest_scores(forecasts))
        return tables

    def _chances(self, forecasts: Sequence[Forecast]) -> Table:
        formats: dict[str, ColumnFormat] = {"scenario": "text"}
        formats |= {result: partial(_chance_with_interval, result) for result in RESULTS}
        if not forecasts[0].level.mean:
            del formats["level"]
        headings = {"scenario": "Chance, %", **dict(zip(RESULTS, result_names(self.outcome), strict=True))}
        caption = "The chance of each result, with its 95% interval."
        return number_table("chances", caption, pd.DataFrame(map(vars, forecasts)), formats, headings)

    def _expected(self, forecasts: Sequence[Forecast]) -> Table:
        formats: dict[str, ColumnFormat] = {"scenario": "text"}
        formats |= {"margin": 1} if forecasts[0].home_mean is None else {"home_mean": 2, "away_mean": 2}
        headings = {"scenario": f"Expected {self.outcome.label}", "home_mean": self.home, "away_mean": self.away}
        caption = f"Expected {self.outcome.label}, with 95% intervals."
        return number_table("expected", caption, pd.DataFrame(map(vars, forecasts)), formats, headings)


def _chance_with_interval(result: str, row: Any) -> str:
    chance = getattr(row, result)
    return f"{_percent(chance.mean)} ({_percent(chance.lower)} to {_percent(chance.upper)})"


def _likeliest_scores(forecasts: Sequence[Forecast]) -> Table:
    """Those of the first scenario. The data has a row for each scenario and score."""
    scores = list(islice(forecasts[0].scores, LIKELIEST_SCORES))
    in_percent = pd.DataFrame(
        [{"scenario": one.scenario} | {score: 100 * one.scores.get(score, 0) for score in scores} for one in forecasts]
    )
    formats: dict[str, ColumnFormat] = {"scenario": "text", **dict.fromkeys(scores, 1)}
    table = number_table("scores", "The likeliest scores.", in_percent, formats, {"scenario": "Likeliest scores, %"})
    every = [(one.scenario, score, chance) for one in forecasts for score, chance in one.scores.items()]
    return replace(table, data=pd.DataFrame(every, columns=["scenario", "score", "chance"]))


@dataclass(frozen=True, eq=False, repr=False)
class FixtureList(Prediction):
    """The forecasts of many fixtures, a row each."""

    outcome: Outcome
    fixtures: pd.DataFrame
    """`league, date, home, away, neutral, p_home, p_draw, p_away`; for scores, `expected_margin`; for counts,
    `expected_home` and `expected_away`; and for low counts, the likeliest as `score_1`, `p_score_1` and so on."""
    notes: list[str]
    evidence: dict[str, list[str]]
    """By league, what the forecast model learned from."""

    @property
    def findings(self) -> list[str]:
        return [self._heading(league, rows) for league, rows in self.fixtures.groupby("league", sort=False)]

    def tables(self) -> dict[str, Table]:
        return by_name(self._table_of(self.fixtures))

    def shown(self, verbose: bool = False) -> list[Shown]:
        parts: list[Shown] = []
        for league, rows in self.fixtures.groupby("league", sort=False):
            if parts:
                parts.append("")
            parts += [self._heading(league, rows), "", self._table_of(rows)]
        return [*self.asides(), *parts]

    def as_json(self) -> dict[str, Any]:
        table = records(self.fixtures)
        return {"outcome": self.outcome.name, "table": table, "notes": self.notes, "evidence": self.evidence}

    def _heading(self, league: str, rows: pd.DataFrame) -> str:
        return (
            f"{league}: {counted(len(rows), 'fixture')}, with today's strengths and home advantage. Chances are in %. "
            f"{learned_from(self.evidence[league])}"
        )

    def _table_of(self, fixtures: pd.DataFrame) -> Table:
        """A column that says nothing, such as the chance of a draw in basketball, is not shown."""
        rows = with_days(fixtures)
        rows = rows.assign(home=rows["home"].mask(rows["neutral"], rows["home"] + " (neutral)"))
        formats: dict[str, ColumnFormat] = {}
        if rows["league"].nunique() > 1:
            formats["league"] = "text"
        if rows["date"].notna().any():
            formats["date"] = "text"
        formats |= {"home": "text", "away": "text"}
        formats |= {name: partial(_chance, name) for name in CHANCES if rows[name].any()}
        if "expected_home" in rows and rows["expected_home"].notna().all():
            formats["expected_home"] = lambda row: f"{row.expected_home:.1f}-{row.expected_away:.1f}"
        else:
            formats["expected_margin"] = 1
        if "score_1" in rows and rows["score_1"].notna().all():
            formats["score_1"] = _two_likeliest_scores
        headings = dict(zip(CHANCES, result_names(self.outcome), strict=True))
        headings |= {"expected_home": f"Expected {self.outcome.label}", "score_1": "Likeliest scores"}
        return replace(number_table("fixtures", "Chances are in %.", rows, formats, headings), data=fixtures)


def learned_from(evidence: Sequence[str]) -> str:
    return f"Learned from {listed(list(evidence))}{' alone' if len(evidence) == 1 else ''}."


def _two_likeliest_scores(row: Any) -> str:
    return f"{row.score_1} ({_percent(row.p_score_1)}), {row.score_2} ({_percent(row.p_score_2)})"


@dataclass(frozen=True, eq=False, repr=False)
class SeasonPrediction(Prediction):
    """A season's final table."""

    league: str
    season: str
    unit: str
    simulated_matches: int
    counted_matches: int
    """Real results that the table includes."""
    teams_left_out: list[str]
    """With their matches, none of which the fit could use."""
    scenarios: pd.DataFrame
    """`scenario, team, mean, lower, upper, at_home, p_first`, in each period and on neutral ground; and `p_top` and
    `p_bottom`, where `top` and `bottom` are set."""
    positions: pd.DataFrame
    """A row for each team and a column for each place: its chance today, or else in the last period."""
    top: int | None = None
    bottom: int | None = None
    is_partial: bool = False
    """Whether the matches look like only a part of the season."""
    today: pd.DataFrame | None = None
    """From the forecast model, without `scenario`, where matches are still to come."""
    notes: list[str] = field(default_factory=list)
    evidence: list[str] = field(default_factory=list)
    """What the forecast model learned from."""

    @property
    def findings(self) -> list[str]:
        simulated = counted(self.simulated_matches, "match", "matches")
        real = f", added to {counted(self.counted_matches, 'real result')}" if self.counted_matches else ""
        if self.is_partial:
            what = f"not a final table, but only the listed matches. {simulated} simulated{real}"
        elif self.today is not None or self.counted_matches:
            what = f"the final table, from {simulated} simulated{real}"
        else:
            what = f"a replay of its {simulated}"
        return [f"{self.league} {self.season}: {what}.", *([learned_from(self.evidence)] if self.evidence else [])]

    def charts(self) -> dict[str, Chart]:
        first, note = self.positions[1], self.findings[0]
        title = f"The likeliest to finish first: {first.idxmax()}, at {_percent(first.max())}%"
        periods = self.scenarios["scenario"].unique()[:-1]
        if self.today is None and len(periods) > 1:
            note += f" With the home advantage of the period {periods[-1]!r}."
        return {"positions": positions_chart(self.positions, title, note)}

    def tables(self) -> dict[str, Table]:
        if self.today is None:
            return by_name(self._scenarios_table())
        return by_name(self._scenarios_table(), self._today_table(self.today))

    def shown(self, verbose: bool = False) -> list[Shown]:
        """The notes say what the table is, so they stand with it and are not warnings."""
        tables = self.tables()
        parts: list[Shown] = [*self.findings]
        if TODAY in tables:
            parts += ["", tables[TODAY]]
        if TODAY not in tables or verbose:
            parts += ["", tables["scenarios"].caption, "", tables["scenarios"]]
        for note in self.notes:
            parts += ["", note]
        if left_out := ", ".join(self.teams_left_out):
            parts += ["", f"Left out with their matches, for lack of a usable result: {left_out}."]
        return parts

    def as_json(self) -> dict[str, Any]:
        record: dict[str, Any] = {}
        for one in fields(self):
            value = getattr(self, one.name)
            key = "table" if one.name == "scenarios" else one.name
            if key == "positions":
                value = dict(zip(value.index, value.to_numpy().tolist(), strict=True))
            record[key] = records(value) if isinstance(value, pd.DataFrame) else value
        return record

    @property
    def _zones(self) -> dict[str, str]:
        """The columns of chances, each with its places in words."""
        zones = {"p_first": "first", "p_top": f"top {self.top}", "p_bottom": f"bottom {self.bottom}"}
        return {column: words for column, words in zones.items() if column in self.scenarios}

    def _today_table(self, today: pd.DataFrame) -> Table:
        formats: dict[str, ColumnFormat] = {
            "team": "text",
            "mean": 1,
            "lower": lambda row: interval(row.lower, row.upper, 0),
            "upper": "hidden",
            "at_home": "hidden",
            **{column: partial(_chance, column) for column in self._zones},
        }
        headings = {"mean": f"Expected {self.unit}", "lower": "95% range"}
        headings |= {column: f"{words.capitalize()}, %" for column, words in self._zones.items()}
        return number_table(TODAY, "With today's strengths and home advantage.", today, formats, headings)

    def _scenarios_table(self) -> Table:
        """People get a column for each scenario, and the data a row for each scenario and team."""
        long = self.scenarios.assign(cell=[_standing(row, self._zones) for row in self.scenarios.itertuples()])
        teams, scenarios = long["team"].unique(), long["scenario"].unique()
        wide = long.pivot(index="team", columns="scenario", values="cell").loc[teams, scenarios]
        display = wide.rename_axis(index="Team", columns=None).reset_index(allow_duplicates=True)
        places = ", then in the ".join(self._zones.values())
        caption = (
            f"Each cell has the expected {self.unit} with their 95% range, then in square brackets those won "
            f"at home, and then the chance of finishing {places}."
        )
        return Table("scenarios", caption, self.scenarios, display)


def _standing(row: Any, zones: Iterable[str]) -> str:
    chances = " ".join(f"{_chance(column, row):>3}%" for column in zones)
    return f"{row.mean:.1f} ({interval(row.lower, row.upper, 0)}) [{row.at_home:4.1f}] {chances}"


def result_names(outcome: Outcome) -> tuple[str, str, str]:
    return ("Home win", "Draw", "Away win") if outcome.decides_results else ("Home has more", "Level", "Away has more")


def _chance(column: str, row: Any) -> str:
    return _percent(getattr(row, column))


def _percent(chance: float) -> str:
    if chance >= 0.995:
        return ">99"
    return "<1" if chance <= 0.005 else f"{100 * chance:.0f}"
