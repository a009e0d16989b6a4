"""The results in plain sentences."""

from collections.abc import Iterator, Mapping

from soccer_ha.render.table import with_interval
from soccer_ha.studies.fans.analysis import Answer
from soccer_ha.studies.fans.sample import Season
from soccer_ha.text import probability

OPENINGS = {"blog": "In the blog's model", "revised": "In the revised model (gamma, with a period level)"}


def findings(season: Season, answers: Mapping[str, Answer]) -> Iterator[str]:
    matches, closed = len(season.matches), season.without_fans
    yield f"{season.title}: {matches - closed:,} matches with fans and {closed:,} without. Intervals are 95%."
    for model, answer in answers.items():
        ground, fans = answer.effects["ground"], answer.effects["fans"]
        yield (
            f"{OPENINGS[model]}, the ground adds {with_interval(ground.estimate)} to the log of the home side's "
            f"non-penalty xG, and the fans add {with_interval(fans.estimate)}. The probability that fans help is "
            f"{probability(fans.p_positive)}."
        )
        yield (
            f"By that model, playing all {matches:,} matches without fans changes the average team's home points by "
            f"{with_interval(answer.home_change, 1)} and its total by {with_interval(answer.total_change, 1)}."
        )
