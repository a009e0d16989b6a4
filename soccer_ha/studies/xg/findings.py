"""The results in plain sentences."""

from collections.abc import Iterator

from soccer_ha.studies.xg.analysis import Analysis
from soccer_ha.studies.xg.shown_match import Shown
from soccer_ha.studies.xg.tables import ranking_title
from soccer_ha.studies.xg.team_totals import FAR
from soccer_ha.text import counted, interval, signed


def findings(analysis: Analysis, shown: Shown) -> Iterator[str]:
    shots, distance = analysis.sample.shots, analysis.model.coefficients.loc["distance", "coef"]
    yield (
        f"Of {len(shots):,} shots in {counted(len(analysis.matches), 'match', 'matches')}, {shots['goal'].mean():.1%} "
        f"were scored. Each metre from goal changes the log odds by {signed(distance)}."
    )
    if len(analysis.regressions):
        r2 = analysis.regressions.set_index("predictor")["r2"]
        yield (
            f"The previous ten matches explain the points of the next ten with an R² of {r2['xg_difference']:.3f} "
            f"from xG difference, {r2['goal_difference']:.3f} from goal difference and {r2['points']:.3f} from points."
        )
        for gap in (gap for gap in analysis.gaps.itertuples() if gap.predictor == "xg_difference"):
            verdict = "better" if gap.lower > 0 else "worse" if gap.upper < 0 else "not clearly better or worse"
            yield (
                f"As a predictor, xG difference is {verdict} than {gap.against.replace('_', ' ')}: the gap in R² is "
                f"{signed(gap.gap)} (95% interval {interval(gap.lower, gap.upper)})."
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
    if len(analysis.halfway):
        far = analysis.halfway["gap"].abs() >= FAR
        yield (
            f"Halfway through a season, {far.sum():,} of {len(far):,} teams ({far.mean():.1%}) are {FAR} or more "
            "places from their rank by xG."
        )
    if len(shown.ranking):
        outliers = shown.ranking[shown.ranking["gap"].abs() >= FAR]
        named = ", ".join(f"{row.team} (rank {row.rank}, by xG {row.xg_rank})" for row in outliers.itertuples())
        yield f"Far from their rank by xG in {ranking_title(shown.ranking)}: {named or 'no team'}."
