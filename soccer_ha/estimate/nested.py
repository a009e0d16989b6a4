"""The estimates nested by league and question, for `result.answer` and the JSON. Here effects keep the model's sign.

This only arranges rows, and works nothing out. docs/reference.md describes the keys.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, is_dataclass, replace
from types import SimpleNamespace
from typing import Any

from soccer_ha.estimate.estimates import AVERAGE, Estimate, Estimates
from soccer_ha.estimate.fitted_league import FittedLeague
from soccer_ha.matches.periods import WHOLE
from soccer_ha.summaries import Summary

Node = SimpleNamespace
WORTH = ("neutral_count", "home_win", "win_probability", "points_per_season", "away_count")
FLATTENED = ("estimate", "difference", "gap", "effect")
"""In the JSON, the keys of these parts stand among their neighbours."""
JSON_NAMES = {"earlier": "from", "later": "to"}


def league(estimates: Estimates, fitted: FittedLeague, with_trend: bool) -> Node:
    name = fitted.name
    changes = estimates.select("change", league=name)
    spans = [_change(estimates, row) for row in changes if row.details["is_first_to_last"]]
    spreads = estimates.select("group_spread", league=name, period="")
    return Node(
        league=name,
        matches=fitted.matches,
        periods=[_period(estimates, row) for row in estimates.select("home_advantage", league=name)],
        changes=[_change(estimates, row) for row in changes if row.details["is_step"]],
        against_baseline=[_change(estimates, row) for row in _against_baseline(changes, fitted.periods)],
        first_to_last=spans[0] if spans else None,
        seasons={row.season: row.summary for row in estimates.select("season", league=name)},
        slopes=slopes(estimates, name),
        checks=fitted.checks,
        likelihood=fitted.likelihood,
        dispersion=fitted.dispersion,
        method=fitted.method,
        parameters={row.level: row.summary for row in estimates.select("parameter", league=name)},
        span=fitted.span,
        only_club=fitted.only_club,
        groups={spread.column: _groups(estimates, spread) for spread in spreads},
        trend=trend(estimates, name) if with_trend else None,
        comparison=fitted.comparison,
    )


def _against_baseline(changes: Sequence[Estimate], periods: Sequence[str]) -> list[Estimate]:
    """In the order of the periods."""
    return sorted(
        (row for row in changes if row.details["is_against_baseline"]), key=lambda row: periods.index(row.period)
    )


def _period(estimates: Estimates, row: Estimate) -> Node:
    worth = Node(per_match=row.per_match, **{name: estimates.summary_beside(row, name) for name in WORTH})
    return Node(period=row.period, matches=row.matches, home_advantage=row.summary, worth=worth, record=row.record)


def _effect(row: Estimate) -> dict[str, Any]:
    return {"estimate": row.summary, "p_decline": row.p_decline, "per_match": row.per_match}


def _change(estimates: Estimates, row: Estimate) -> Node:
    return Node(earlier=row.earlier, later=row.period, **_effect(row), beyond_trend=_beyond_trend(estimates, row))


def _beyond_trend(estimates: Estimates, change: Estimate) -> Node | None:
    row = estimates.beside(change, "change_beyond_trend")
    return Node(**_effect(row), **_details(row, "earlier_years", "later_years")) if row else None


def _details(row: Estimate, *names: str) -> dict[str, Any]:
    return {name: row.details[name] for name in names}


def slopes(estimates: Estimates, name: str) -> list[Node]:
    return [
        Node(
            covariate=row.column,
            **_details(row, "per", "centre", "is_yes_or_no"),
            estimate=row.summary,
            per_match=row.per_match,
        )
        for row in estimates.select("covariate", league=name)
    ]


def _groups(estimates: Estimates, spread: Estimate) -> Node:
    of_column = {"league": spread.league, "column": spread.column}
    levels = [
        Node(
            level=row.level,
            matches=row.matches,
            difference=row.summary,
            per_match=row.per_match,
            home_advantage=estimates.summary_beside(row, "group_home_advantage"),
            record=row.record,
            **row.details,
        )
        for row in estimates.select("group", **of_column, period=spread.period)
    ]
    parts = [] if spread.period else estimates.select("group_spread", **of_column)
    return Node(
        **_details(spread, "differ", "p_value"),
        spread=spread.summary,
        spread_per_match=spread.per_match,
        levels=levels,
        within={part.period: _groups(estimates, part) for part in parts if part.period},
    )


def pooled(estimates: Estimates) -> list[Node]:
    """Each period, and then each change."""
    rows = [*estimates.select("home_advantage", league=AVERAGE), *estimates.select("change", league=AVERAGE)]
    return [_pooled(estimates, row) for row in rows]


def _pooled(estimates: Estimates, row: Estimate) -> Node:
    shrunken = estimates.select(f"{row.quantity}_shrunken", period=row.period, earlier=row.earlier)
    others = ("in_general", "spread", "new_league")
    return Node(
        period=row.period,
        earlier=row.earlier or None,
        mean=row.summary,
        p_decline=row.p_decline if row.earlier else None,
        **{name: estimates.summary_beside(row, f"{row.quantity}_{name}") for name in others},
        shrunken={own.league: own.summary for own in shrunken},
        per_match=None if row.is_margin else row.per_match,
        beyond_trend=_beyond_trend(estimates, row),
        record=row.record,
    )


def across_leagues(estimates: Estimates) -> dict[str, dict[str, Any]]:
    """By column. With several leagues, `league` is always one."""
    found = {}
    for column in dict.fromkeys(row.column for row in estimates.select("league_level")):
        levels = estimates.first_alike("league_level", column)
        first = levels[0]
        labels = {name: value for name in ("earlier", "period", "event", "state") if (value := getattr(first, name))}
        found[column] = {
            "of": {"quantity": first.details["of"].removesuffix("_alone"), **labels},
            **_details(first, "differ", "p_value", "only_these"),
            "levels": [_across(row, "leagues", "value", "stands_out", level=row.level) for row in levels],
        }
        for name in ("difference", "slope", "spread"):
            if row := estimates.beside(replace(first, level=""), f"league_{name}"):
                found[column][name] = _across(row, "per", "centre")
    return found


def _across(row: Estimate, *details: str, **labels: str) -> Node:
    known = _details(row, *(name for name in details if name in row.details))
    return Node(**labels, estimate=row.summary, per_match=row.per_match, **known)


def _eras(estimates: Estimates, name: str) -> Node | None:
    levels = {row.level: Node(season=row.season, estimate=row.summary) for row in estimates.select("era", league=name)}
    years = {f"{row.level} year".replace(" ", "_"): row.summary for row in estimates.select("era_year", league=name)}
    return Node(**levels, **years) if levels else None


def trend(estimates: Estimates, name: str) -> Node | None:
    row = estimates.find("trend", league=name)
    if row is None:
        return None
    return Node(
        per_decade=row.summary,
        p_decline=row.p_decline,
        per_match=row.per_match,
        matches=row.matches,
        **_details(row, "leagues", "years", "allows_for"),
        eras=_eras(estimates, name),
        seasons=[
            Node(
                season=curve.season,
                time=curve.details["time"],
                raw=estimates.summary_beside(curve, "trend_season"),
                smooth=curve.summary,
                record=curve.record,
            )
            for curve in estimates.select("trend_curve", league=name)
        ],
    )


def events(estimates: Estimates, name: str) -> list[Node]:
    return [
        Node(
            event=row.event,
            state=row.state,
            matches=row.matches,
            **_effect(row),
            in_general=estimates.summary_beside(row, "event_in_general"),
            leagues=[
                Node(league=own.league, matches=own.matches, estimate=own.summary, per_match=own.per_match)
                for own in estimates.select("event", event=row.event, state=row.state)
                if own.league != AVERAGE
            ],
            **_details(row, "controls", "p_recovered"),
            record=row.record,
        )
        for row in estimates.select("event", league=name)
    ]


def event_studies(estimates: Estimates) -> list[Node]:
    studies: dict[str, Node] = {}
    for row in estimates.select("event_study"):
        study = studies.setdefault(row.event, Node(event=row.event, seasons={}, p_earlier=row.details["p_earlier"]))
        study.seasons[int(row.season)] = row.summary
    return list(studies.values())


def club(estimates: Estimates) -> Node | None:
    if not estimates.select("club"):
        return None

    def gap(row: Estimate) -> Node:
        points = estimates.summary_beside(row, "club_points")
        return Node(effect=row.summary, per_match=row.per_match, points_per_season=points)

    with_league = zip(*map(estimates.select, ("club", "club_home_advantage", "club_league")), strict=True)
    overall, *periods = (
        Node(
            period=row.period or WHOLE,
            matches=row.matches,
            own_per_match=own.per_match,
            league_per_match=of_league.per_match,
            gap=gap(row),
            record=row.record,
        )
        for row, own, of_league in with_league
    )

    def changes(reason: str) -> list[Node]:
        rows = (row for row in estimates.select("club_change") if row.details[reason])
        return [Node(earlier=row.earlier, later=row.period, gap=gap(row), p_decline=row.p_decline) for row in rows]

    first = estimates.select("club")[0]
    return Node(
        name=first.level,
        leagues=first.details["leagues"],
        overall=overall,
        periods=periods,
        changes=changes("is_step"),
        against_baseline=changes("is_against_baseline"),
    )


def as_json(value: Any) -> Any:
    """Any part of the nested view, as plain dicts and lists."""
    if isinstance(value, list):
        return list(map(as_json, value))
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    if not isinstance(value, Node):
        return asdict(value) if is_dataclass(value) and not isinstance(value, type) else value
    record: dict[str, Any] = {}
    for name, part in vars(value).items():
        if name in FLATTENED and isinstance(part, Node | Summary) and not hasattr(value, "covariate"):
            record |= as_json(part)
        elif name == "within":
            record[name] = [{"period": period} | as_json(groups) for period, groups in part.items()]
        else:
            record[JSON_NAMES.get(name, name)] = as_json(part)
    return record


def league_json(own: Node, of_club: Node | None) -> dict[str, Any]:
    record = {key: value for key, value in as_json(own).items() if key != "matches"}
    return record | {"team": as_json(of_club) if of_club and own.league in of_club.leagues else None}


def pooled_json(estimates: Estimates) -> dict[str, Any] | None:
    """Leagues may have different periods, so `changes` has any league's step, and any other span than the usual."""
    if not pooled(estimates):
        return None
    periods, changes = [], {}
    for one in pooled(estimates):
        shared = {name: getattr(one, name) for name in ("per_match", "spread", "in_general", "new_league", "shrunken")}
        if one.earlier is None:
            periods.append(Node(period=one.period, home_advantage=one.mean, **shared, record=one.record))
        else:
            rest = {"estimate": one.mean, "p_decline": one.p_decline, "beyond_trend": one.beyond_trend}
            changes[one.earlier, one.period] = Node(earlier=one.earlier, later=one.period, **rest, **shared)
    own = [row for row in estimates.select("change") if row.league != AVERAGE]
    steps = {(row.earlier, row.period) for row in own if row.details["is_step"]}
    spans = Counter((row.earlier, row.period) for row in own if row.details["is_first_to_last"])
    widest = next((span for span, _ in spans.most_common() if span in changes), None)
    baselines = Counter(row.earlier for row in own if row.details["is_against_baseline"])
    baseline = baselines.most_common(1)[0][0] if baselines else ""
    listed = steps | (spans.keys() - {widest})
    return {
        "periods": as_json(periods),
        "changes": [as_json(change) for pair, change in changes.items() if pair in listed],
        "against_baseline": [
            as_json(changes[baseline, one.period]) for one in periods if (baseline, one.period) in changes
        ],
        "first_to_last": as_json(changes[widest]) if widest else None,
        "slopes": as_json(slopes(estimates, AVERAGE)),
    }
