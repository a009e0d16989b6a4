"""The results in sentences."""

import math
from collections.abc import Iterator, Sequence

from soccer_ha.matches.factors import ATT, DIST, RBIAS
from soccer_ha.report.comparison import Compared
from soccer_ha.report.table import with_interval
from soccer_ha.studies.factors.analysis import PUBLISHED, REGRESSION, REVISED, WITH_FANS, Leagues, Results
from soccer_ha.studies.factors.corrections import BEFORE, CLOSED, RETURN
from soccer_ha.studies.factors.crowds import POOLED, Crowds, change_name
from soccer_ha.studies.factors.metrics import FACTORS, HA_GAME
from soccer_ha.text import counted, probability, signed

CLEAR, CLOSE = 0.975, 0.05
SUBJECTS = {ATT: "A fuller ground", RBIAS: "A foul count that favours the home side", DIST: "A longer journey"}


def crowd_findings(crowds: Crowds) -> Iterator[str]:
    pooled = {period: leagues[POOLED] for period, leagues in crowds.estimates.items() if POOLED in leagues}
    if pooled:
        before, closed, back = (f"{math.expm1(pooled[period].mean):.0%}" for period in (BEFORE, CLOSED, RETURN))
        fall, rise = (with_interval(pooled[change_name(*pair)]) for pair in ((BEFORE, CLOSED), (CLOSED, RETURN)))
        yield (
            f"Pooled over the football leagues, playing at home added {before} to a side's goals before the closures, "
            f"{closed} behind closed doors and {back} after fans returned. On the log scale, the two changes are "
            f"{fall} and {rise}."
        )


def league_findings(leagues: Leagues) -> Iterator[str]:
    for score in dict.fromkeys(result.metrics.score for result in leagues.values()):
        means = sorted(
            (float(result.fits[HA_GAME].level.mean()), name)
            for name, result in leagues.items()
            if result.metrics.score == score and HA_GAME in result.fits
        )
        ends = [f"{signed(mean, 2)} {score} a match in {name}" for mean, name in means]
        if ends:
            yield f"Home advantage {f'is {ends[0]}' if len(ends) == 1 else f'runs from {ends[0]} to {ends[-1]}'}."
    for factor, subject in SUBJECTS.items():
        if chances := _chances(leagues, REGRESSION, factor):
            yield f"{subject} ({factor}) {_verdict(chances)}."


def revision_findings(results: Results) -> Iterator[str]:
    if chances := _chances(results[REVISED], WITH_FANS, ATT):
        yield f"Among matches with a crowd before March 2020, a fuller ground {_verdict(chances)}."
    moves = []
    for factor in FACTORS:
        old, new = (_chances(results[convention], REGRESSION, factor) for convention in (PUBLISHED, REVISED))
        moves += [(abs(new[name] - old[name]), name, factor, old[name], new[name]) for name in old.keys() & new.keys()]
    if moves:
        _, league, factor, published, revised = max(moves)
        yield (
            f"Mending the data moves {sum(move[0] > CLOSE for move in moves)} of {len(moves)} slope probabilities by "
            f"over {CLOSE}; the largest is P({factor} slope > 0) in {league}, from {probability(published)} to "
            f"{probability(revised)}."
        )


def paper_findings(numbers: Sequence[Compared]) -> Iterator[str]:
    slopes = {f"p_{factor.lower()}" for factor in FACTORS}
    if gaps := [abs(number.ours - number.printed) for number in numbers if number.quantity in slopes]:
        yield (
            f"Under the paper's conventions, {sum(gap <= CLOSE for gap in gaps)} of {len(gaps)} slope probabilities "
            f"are within {CLOSE} of the printed ones; the largest gap is {max(gaps):.3f}."
        )


def _chances(leagues: Leagues, model: str, factor: str) -> dict[str, float]:
    slopes = {name: result.fits[model].labelled("slope") for name, result in leagues.items() if model in result.fits}
    return {name: float((draws[factor] > 0).mean()) for name, draws in slopes.items() if factor in draws}


def _verdict(chances: dict[str, float]) -> str:
    sides = {
        "more": [name for name, chance in chances.items() if chance >= CLEAR],
        "less": [name for name, chance in chances.items() if chance <= 1 - CLEAR],
    }
    clear = [f"{side} home advantage in {', '.join(names)}" for side, names in sides.items() if names]
    unclear = len(chances) - sum(map(len, sides.values()))
    if not clear:
        return f"has no clear link with home advantage in the {counted(unclear, 'league')} fitted"
    rest = f"; it has no clear link in {counted(unclear, 'other league')}" if unclear else ""
    return f"goes with {' and with '.join(clear)}{rest}"
