"""The sentences that say what the ground and the fans each add to the home side's xG."""

from collections.abc import Iterator, Mapping

from soccer_ha.render.table import with_interval
from soccer_ha.studies.fans.analysis import Answer
from soccer_ha.studies.fans.sample import Season
from soccer_ha.studies.frame.phrases import by_interval, percent_text
from soccer_ha.text import counted, probability

OPENINGS = {"blog": "In the blog's model", "revised": "In the revised model"}
NOT_FANS_ALONE = "Ranges are 95% intervals, and the fans' part includes whatever else changed when they left."


def verdict(answers: Mapping[str, Answer]) -> str:
    """By the revised model, whose variance fits xG."""
    fans = answers["revised"].effects["fans"].estimate
    return by_interval(
        fans.lower,
        fans.upper,
        above="Home advantage in xG was smaller without fans",
        below="Home advantage in xG was larger without fans",
        across="It is not clear that the fans changed home advantage in xG",
    )


def opening_sentences(season: Season, answers: Mapping[str, Answer]) -> list[str]:
    revised = answers["revised"].effects
    ground, fans, both = (percent_text(revised[name].estimate) for name in ("ground", "fans", "ground_and_fans"))
    return [
        f"{verdict(answers)} ({season.title}, with {counted(season.without_fans, 'match', 'matches')} behind closed "
        "doors).",
        f"With fans, playing at home added {both} to a side's non-penalty expected goals (xG): the ground gave "
        f"{ground}, and the fans {fans} on top, by the revised model.",
        NOT_FANS_ALONE,
    ]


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
