"""The results in plain sentences."""

from collections.abc import Iterator

import pandas as pd

from soccer_ha.studies.frame.phrases import listed
from soccer_ha.studies.xg.analysis import Analysis
from soccer_ha.studies.xg.shown_match import Focus, Shown
from soccer_ha.studies.xg.tables import match_summary, ranking_title
from soccer_ha.studies.xg.team_totals import FAR
from soccer_ha.text import counted, interval, signed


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
    yield f"Each metre from goal changes the log odds by {signed(analysis.model.coefficients.loc['distance', 'coef'])}."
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
            f"Of {len(surface):,} pairs of window lengths, xG beats points in {wins['points']:,}, and beats goal "
            f"difference in {wins['goal_difference']:,}."
        )
    for spread in (row for row in analysis.ratio_spread.itertuples() if row.matches == 5):
        yield (
            f"Long-term {spread.ratio} ratios of goals to xG run from {spread.lowest:.2f} to "
            f"{spread.highest:.2f}; {spread.below + spread.above:.0%} of five-match runs lie outside that range."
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
    return "better" if lower > 0 else "worse" if upper < 0 else "not clearly better or worse"


def _far_teams(ranking: pd.DataFrame) -> str | None:
    if ranking.empty:
        return None
    far = ranking[ranking["gap"].abs() >= FAR]
    named = [f"{row.team} (rank {row.rank}, by xG {row.xg_rank})" for row in far.itertuples()]
    if not named:
        widest = counted(ranking["gap"].abs().max(), "place")
        return f"In {ranking_title(ranking)}, no team is more than {widest} from its rank by xG."
    return f"Far from their rank by xG in {ranking_title(ranking)}: {listed(named)}."
