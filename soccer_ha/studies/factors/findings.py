"""The sentences that say how large home advantage is in each league, and which factors go with it."""

import math
from collections.abc import Iterator, Sequence

from soccer_ha.arrays import Floats
from soccer_ha.matches.factors import ATT, DIST, RBIAS
from soccer_ha.render.comparison import Compared
from soccer_ha.render.table import with_interval
from soccer_ha.studies.factors.analysis import PUBLISHED, REGRESSION, REVISED, WITH_FANS, Leagues, Results
from soccer_ha.studies.factors.corrections import BEFORE, CLOSED, RETURN
from soccer_ha.studies.factors.crowds import POOLED, Crowds, change_name
from soccer_ha.studies.factors.metrics import FACTORS, HA_GAME
from soccer_ha.studies.frame.phrases import by_interval, percent_text
from soccer_ha.summaries import Summary, summarise
from soccer_ha.text import listed, probability

CLOSE = 0.05
READING = "Ranges are 95% intervals, and a result is called clear when its interval excludes 0."
LINKS = ("goes with more home advantage", "goes with less home advantage", "has no clear link with home advantage")
SUBJECTS = {ATT: "A fuller ground", RBIAS: "A foul count that favours the home side", DIST: "A longer journey"}
NOUNS = {ATT: "a fuller ground", RBIAS: "a more favourable foul count", DIST: "a longer journey"}
UNITS = {ATT: "from an empty ground to a full one", RBIAS: "for each foul", DIST: "for each journey of median length"}
ASSOCIATION = "Ranges are 95% intervals. A link is reported when its interval excludes 0, and need not be a cause."


def paper_opening(crowds: Crowds, revised: Leagues) -> list[str]:
    sentences = []
    if POOLED in crowds.estimates.get(BEFORE, {}):
        before, closed, back = (percent_text(crowds.estimates[period][POOLED]) for period in (BEFORE, CLOSED, RETURN))
        sentences.append(
            f"In football, playing at home added {before} to a side's goals before the closures, {closed} behind "
            f"closed doors and {back} after fans returned."
        )
    if found := links(revised):
        sentences.append(f"{found}.")
    if slopes := _slopes(revised, WITH_FANS, ATT):
        rising = sum(slope.lower > 0 for slope in slopes.values())
        sentences.append(
            f"Among matches with a crowd before March 2020, home advantage clearly rises with a fuller ground in "
            f"{rising} of {len(slopes)} leagues (all by 95% intervals, after correcting known errors in the data)."
        )
    return sentences


def own_opening(leagues: Leagues) -> list[str]:
    sizes, found = list(_sizes(leagues)), links(leagues)
    if found:
        return [*sizes, f"{found}.", ASSOCIATION][:3]
    return [*sizes, READING] if sizes else ["There are too few matches to estimate home advantage."]


def links(leagues: Leagues) -> str:
    """With which factors home advantage clearly rises and falls, as a sentence without its full stop."""
    slopes = {noun: found for factor, noun in NOUNS.items() if (found := _slopes(leagues, REGRESSION, factor))}
    if not slopes:
        return ""
    fitted = len(set().union(*slopes.values()))
    rises = {noun: sum(slope.lower > 0 for slope in found.values()) for noun, found in slopes.items()}
    falls = {noun: sum(slope.upper < 0 for slope in found.values()) for noun, found in slopes.items()}
    clauses = []
    for verb, counts in (("rises", rises), ("falls", falls)):
        if parts := [noun if fitted == 1 else f"{noun} in {count}" for noun, count in counts.items() if count]:
            clauses.append(f"{verb} with {listed(parts)}")
    if not clauses:
        return f"Home advantage has no clear link with {', or with '.join(slopes)}"
    return f"{'Home' if fitted == 1 else f'Of {fitted} leagues, home'} advantage {'; it '.join(clauses)}"


def crowd_findings(crowds: Crowds) -> Iterator[str]:
    pooled = {period: leagues[POOLED] for period, leagues in crowds.estimates.items() if POOLED in leagues}
    if pooled:
        before, closed, back = (f"{math.expm1(pooled[period].mean):.0%}" for period in (BEFORE, CLOSED, RETURN))
        pairs = (BEFORE, CLOSED), (CLOSED, RETURN), (BEFORE, RETURN)
        fall, rise, net = (with_interval(pooled[change_name(*pair)]) for pair in pairs)
        yield (
            f"Pooled over the football leagues, playing at home added {before} to a side's goals before the closures, "
            f"{closed} behind closed doors and {back} after fans returned. On the log scale, the two changes are "
            f"{fall} and {rise}, and together {net}."
        )


def _sizes(leagues: Leagues) -> Iterator[str]:
    for score in dict.fromkeys(result.metrics.score for result in leagues.values()):
        means = league_means(
            {name: result for name, result in leagues.items() if result.metrics.score == score}, HA_GAME
        )
        ends = [f"{with_interval(means[name], 2)} in {name}" for name in sorted(means, key=lambda n: means[n].mean)]
        if ends:
            extent = f"is {ends[0]}" if len(ends) == 1 else f"runs from {ends[0]} to {ends[-1]}"
            yield f"What playing at home adds to the margin, in {score} a match (HA_GAME), {extent}."


def league_findings(leagues: Leagues) -> Iterator[str]:
    yield from _sizes(leagues)
    if means := league_means(leagues, RBIAS):
        wording = "favours the home side", "favours the visitors", "favours neither side clearly"
        yield f"The foul count (RBIAS) {_verdict(means, wording, 'fouls a match')}."
    for factor, subject in SUBJECTS.items():
        if slopes := _slopes(leagues, REGRESSION, factor):
            unit = f"{leagues[next(iter(slopes))].metrics.score} {UNITS[factor]}"
            yield f"{subject} ({factor}) {_verdict(slopes, LINKS, unit)}."


def revision_findings(results: Results) -> Iterator[str]:
    if slopes := _slopes(results[REVISED], WITH_FANS, ATT):
        yield f"Among matches with a crowd before March 2020, a fuller ground {_verdict(slopes, LINKS, UNITS[ATT])}."
    moves = []
    for factor in FACTORS:
        old, new = (_chances(results[convention], factor) for convention in (PUBLISHED, REVISED))
        moves += [(abs(new[name] - old[name]), name, factor, old[name], new[name]) for name in old.keys() & new.keys()]
    if moves:
        _, league, factor, published, revised = max(moves)
        yield (
            f"Correcting the data moves the probability that a factor goes with more home advantage by over {CLOSE} in "
            f"{sum(move[0] > CLOSE for move in moves)} of {len(moves)} cases. It moves most for {NOUNS[factor]} in "
            f"{league}, from {probability(published)} to {probability(revised)}."
        )


def paper_findings(numbers: Sequence[Compared]) -> Iterator[str]:
    slopes = {f"p_{factor.lower()}" for factor in FACTORS}
    if gaps := [abs(number.ours - number.printed) for number in numbers if number.quantity in slopes]:
        yield (
            "With the data treated as in the paper, the probability that a factor goes with more home advantage is "
            f"within {CLOSE} of the printed one in {sum(gap <= CLOSE for gap in gaps)} of {len(gaps)} cases. The "
            f"largest gap is {max(gaps):.3f}."
        )


def league_means(leagues: Leagues, metric: str) -> dict[str, Summary]:
    return {name: summarise(result.fits[metric].level) for name, result in leagues.items() if metric in result.fits}


def _slope_draws(leagues: Leagues, model: str, factor: str) -> dict[str, Floats]:
    slopes = {name: result.fits[model].labelled("slope") for name, result in leagues.items() if model in result.fits}
    return {name: draws[factor] for name, draws in slopes.items() if factor in draws}


def _slopes(leagues: Leagues, model: str, factor: str) -> dict[str, Summary]:
    return {name: summarise(draws) for name, draws in _slope_draws(leagues, model, factor).items()}


def _chances(leagues: Leagues, factor: str) -> dict[str, float]:
    return {name: float((draws > 0).mean()) for name, draws in _slope_draws(leagues, REGRESSION, factor).items()}


def _verdict(estimates: dict[str, Summary], wording: tuple[str, str, str], unit: str) -> str:
    """`wording` is for an interval above 0, below it and across it. A single league gets its numbers too."""
    groups: dict[str, list[str]] = {words: [] for words in wording}
    for name, estimate in estimates.items():
        groups[by_interval(estimate.lower, estimate.upper, *wording)].append(name)
    verdict = "; it ".join(f"{words} in {', '.join(names)}" for words, names in groups.items() if names)
    return verdict if len(estimates) > 1 else f"{verdict}: {with_interval(next(iter(estimates.values())))} {unit}"
