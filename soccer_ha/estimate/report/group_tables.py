"""The tables of groups of matches, and of one club."""

from collections.abc import Iterator

from soccer_ha.estimate.answers import Answer
from soccer_ha.estimate.group_answers import Gap, Groups, Level
from soccer_ha.estimate.report.period_findings import has_many_groups
from soccer_ha.estimate.report.sentences import gain, shown
from soccer_ha.matches.outcomes import Outcome
from soccer_ha.render.summary_table import Cell, summary_table
from soccer_ha.render.table import Table

WHOLE_DATA = "all"


def ranked(groups: Groups, outcome: Outcome) -> list[Level]:
    """The most home advantage first."""
    return sorted(groups.levels, key=lambda level: -gain(level.difference, outcome).mean)


def _parts(answer: Answer) -> Iterator[tuple[dict[str, Cell], Groups]]:
    """Each league's levels of each column, in all its matches and then in each period."""
    for league in answer.leagues:
        for column, groups in league.groups.items():
            for period, part in ({WHOLE_DATA: groups} | groups.within).items():
                yield (
                    {"League": league.league, "By": column, "Period": shown(period, answer) if groups.within else None},
                    part,
                )


def verdicts_table(answer: Answer) -> Table:
    rows = (
        start | {"Levels": len(part.levels), "Differ": "yes" if part.differ else "no", "Spread": part.spread_per_match}
        for start, part in _parts(answer)
    )
    unit = answer.outcome.unit
    caption = f"Whether the levels differ, and the sd of their true home advantages in {unit}, with its 95% interval."
    has_periods = any(groups.within for league in answer.leagues for groups in league.groups.values())
    return summary_table("verdicts", caption, rows, 3 if has_periods else 2, digits=2)


def group_tables(answer: Answer) -> list[Table]:
    rows = (
        start
        | {
            "Level": level.level,
            "Matches": level.matches,
            "Difference": gain(level.per_match, answer.outcome),
            "Best rank": level.best_rank,
            "Worst rank": level.worst_rank,
            "Stands out": "yes" if level.singled_out else "no",
        }
        for start, part in _parts(answer)
        for level in ranked(part, answer.outcome)
    )
    caption = (
        f"Each level's home advantage less its league's, partially pooled, in {answer.outcome.unit}, with 95% "
        "intervals and ranges of rank. Read no order into levels that do not stand out."
    )
    verdicts = verdicts_table(answer)
    return [verdicts, summary_table("groups", caption, rows, verdicts.label_columns + 1, digits=2)]


def club_table(answer: Answer) -> list[Table]:
    club, outcome = answer.club, answer.outcome
    if not club:
        return []

    def of_gap(gap: Gap) -> dict[str, Cell]:
        return {"Difference": gain(gap.per_match, outcome), "Points a season": gap.points_per_season}

    rows: list[dict[str, Cell]] = [
        {"Period": shown(one.period, answer), "Matches": one.matches, "Club": gain(one.own_per_match, outcome)}
        | {"League": gain(one.league_per_match, outcome)}
        | of_gap(one.gap)
        for one in [*(club.periods if club.changes else ()), club.overall]
    ]
    for one in () if has_many_groups(answer) else club.changes:
        label = "change" if len(club.changes) == 1 else f"change to {shown(one.later, answer)}"
        rows.append({"Period": label} | of_gap(one.gap))
    caption = f"The home advantage of {club.name} and of its league, in {outcome.unit}, with 95% intervals."
    return [summary_table("club", caption, rows, 1, digits=2)]
