"""The sentences that say how far the table strays from xG, and how well xG predicts later points."""

from collections.abc import Iterator

import pandas as pd

from soccer_ha.studies.frame.phrases import by_interval
from soccer_ha.studies.xg.analysis import Analysis
from soccer_ha.studies.xg.shown_match import Focus, Shown
from soccer_ha.studies.xg.tables import match_summary, ranking_title
from soccer_ha.studies.xg.team_totals import FAR
from soccer_ha.text import counted, interval, listed, signed


def opening_sentences(analysis: Analysis, shown: Shown, focus: Focus) -> list[str]:
    """A match or a table that was asked for comes first. What the sample is too small for gives way."""
    luck, prediction, table = _luck(analysis.halfway), _prediction(analysis), _far_teams(shown.ranking)
    if focus.home:
        sentences = [match_summary(shown), table, luck]
    elif focus != Focus():
        sentences = [table, luck, prediction]
    else:
        sentences = [luck, prediction, table]
    return [sentence for sentence in (*sentences, _shots(analysis)) if sentence][:3]


def findings(analysis: Analysis, shown: Shown) -> Iterator[str]:
    yield _shots(analysis)
    per_metre = analysis.model.coefficients.loc["distance", "coef"]
    yield f"At the same angle, each extra metre from goal changes a shot's log odds of scoring by {signed(per_metre)}."
    if len(analysis.regressions):
        r2 = analysis.regressions.set_index("predictor")["r2"]
        yield (
            f"The previous ten matches explain the points of the next ten with an R² of {r2['xg_difference']:.3f} "
            f"from xG difference, {r2['goal_difference']:.3f} from goal difference and {r2['points']:.3f} from points."
        )
        for gap in (gap for gap in analysis.gaps.itertuples() if gap.predictor == "xg_difference"):
            yield (
                f"As a predictor, xG difference is {_verdict(gap.lower, gap.upper)} than "
                f"{gap.against.replace('_', ' ')}: the gap in R² is {signed(gap.gap)} "
                f"(95% interval {interval(gap.lower, gap.upper)})."
            )
    if len(surface := analysis.surface):
        wins = {name: (surface["xg_difference"] > surface[name]).sum() for name in ("points", "goal_difference")}
        yield (
            f"Of {len(surface):,} choices of how many matches to look back and ahead, xG difference is a better guide "
            f"than points in {wins['points']:,}, and a better one than goal difference in {wins['goal_difference']:,}."
        )
    for spread in (row for row in analysis.ratio_spread.itertuples() if row.matches == 5):
        verb, expected = ("scored", "their xG") if spread.ratio == "offensive" else ("conceded", "their opponents' xG")
        yield (
            f"Over all the seasons, the teams that played in each of them {verb} from {spread.lowest:.2f} to "
            f"{spread.highest:.2f} times {expected}. Of all teams' runs of five matches, "
            f"{spread.below + spread.above:.0%} lie outside that range."
        )
    yield from filter(None, (_luck(analysis.halfway), _far_teams(shown.ranking)))


def _shots(analysis: Analysis) -> str:
    shots, matches = analysis.sample.shots, counted(len(analysis.matches), "match", "matches")
    return f"Of {len(shots):,} shots in {matches}, {shots['goal'].mean():.1%} were scored."


def _luck(halfway: pd.DataFrame) -> str | None:
    if halfway.empty:
        return None
    gaps = halfway["gap"].abs()
    far = gaps >= FAR
    return (
        f"Halfway through a season, a team is on average {gaps.mean():.1f} places from its rank by expected goals "
        f"(xG), and {far.sum():,} of {len(far):,} teams ({far.mean():.1%}) are {FAR} or more from it."
    )


def _prediction(analysis: Analysis) -> str | None:
    if analysis.gaps.empty:
        return None
    r2 = analysis.regressions.set_index("predictor")["r2"]
    gaps = analysis.gaps.query("predictor == 'xg_difference'").set_index("against")
    points, goals = (_verdict(*gaps.loc[other, ["lower", "upper"]]) for other in ("points", "goal_difference"))
    return (
        f"As a guide to the next ten matches' points, xG difference is {points} than points, and {goals} than goal "
        f"difference (R² {r2['xg_difference']:.3f}, against {r2['points']:.3f} and {r2['goal_difference']:.3f})."
    )


def _verdict(lower: float, upper: float) -> str:
    return by_interval(lower, upper, "better", "worse", "not clearly better or worse")


def _far_teams(ranking: pd.DataFrame) -> str | None:
    if ranking.empty:
        return None
    far = ranking[ranking["gap"].abs() >= FAR]
    named = [f"{row.team} (rank {row.rank} in the table, {row.xg_rank} by xG)" for row in far.itertuples()]
    if not named:
        widest = counted(ranking["gap"].abs().max(), "place")
        return f"In {ranking_title(ranking)}, no team is more than {widest} from its rank by xG."
    return f"In {ranking_title(ranking)}, the table and xG differ by {FAR} or more places for {listed(named)}."
