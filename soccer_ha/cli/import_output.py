"""What was understood from the user's files."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import pandas as pd

from soccer_ha.cli.printing import print_table
from soccer_ha.matches.schema import AWARDED, PLAYED, SIDES, UNPLAYED, known_outcomes
from soccer_ha.progress import printable, say, warn
from soccer_ha.sources.match_table import Imported
from soccer_ha.text import counted

MAX_LISTED = 60
MAX_EXAMPLES = 3


def print_imported(imported: Imported) -> None:
    totals, table = imported.totals, imported.matches
    goals = f", {totals.with_score:,} with a score (goals {totals.home_goals}-{totals.away_goals})"
    print(f"Read {counted(totals.rows, 'match', 'matches')}{goals if 'home_goals' in table else ''}.\n")
    rows = [_league_row(name, matches) for name, matches in table.groupby("league")]
    print_table(("League", "Seasons", "Teams", "Played", "Awarded", "Unplayed", "Neutral"), rows, label_columns=2)
    outcomes = (f"{name} ({count:,})" for name, count in known_outcomes(table).items())
    print(printable(f"\nOutcomes (matches): {', '.join(outcomes) or 'none'}"))
    if len(inferred := imported.inferred_seasons):
        print("\nSeasons found from the dates (set them with --season-start if they are wrong):")
        spans = [(*row[:2], row[2].date(), row[3].date()) for row in inferred.head(MAX_LISTED).to_numpy()]
        print_table(("League", "Season", "First", "Last"), spans, label_columns=2)
        if len(inferred) > MAX_LISTED:
            print(f"and {len(inferred) - MAX_LISTED:,} more")
    for line in reading_notes(imported):
        print(line)
    print_warnings(imported)


def say_how_it_was_read(imported: Imported) -> None:
    """The short form, on standard error, for commands whose result is something else."""
    table = imported.matches
    seasons = len(table[["league", "season"]].drop_duplicates())
    found = ", found from the dates; `soccerha import` shows them" if len(imported.inferred_seasons) else ""
    say(
        f"Read {counted(len(table), 'match', 'matches')} in {counted(table['league'].nunique(), 'league')} "
        f"and {counted(seasons, 'league season')}{found}."
    )
    for line in reading_notes(imported):
        say(line)
    print_warnings(imported)


def reading_notes(imported: Imported) -> Iterator[str]:
    if imported.paired_names:
        pairs = [f"{other} = {name}" for other, name in imported.paired_names.items()]
        yield printable(f"The same matches go by other names in another input, so: {_some(pairs, MAX_LISTED)}.")
    places = defaultdict(list)
    for item in imported.set_aside:
        places[item.reason].append(item.where)
    for reason, where in places.items():
        yield printable(f"Set aside {len(where):,} ({reason}): {_some(where, MAX_EXAMPLES)}")


def left_out_line(set_aside: dict[str, int]) -> str:
    return "Matches left out: " + ", ".join(f"{count:,} {reason}" for reason, count in set_aside.items()) + "."


def say_what_was_left_out(set_aside: dict[str, int], notes: Sequence[str]) -> None:
    if set_aside:
        say(left_out_line(set_aside))
    for note in notes:
        warn(note)


def print_warnings(imported: Imported) -> None:
    for warning in imported.warnings[:MAX_LISTED]:
        warn(warning)
    if len(imported.warnings) > MAX_LISTED:
        warn(f"There are {len(imported.warnings) - MAX_LISTED:,} more like these.")


def _some(items: Sequence[str], most: int) -> str:
    return "; ".join(items[:most]) + (f"; and {len(items) - most:,} more" if len(items) > most else "")


def _league_row(name: str, matches: pd.DataFrame) -> tuple[str, ...]:
    seasons = matches.groupby("season")["date"].median().sort_values(kind="stable").index
    span = seasons[0] if len(seasons) == 1 else f"{seasons[0]} to {seasons[-1]} ({len(seasons)})"
    teams = pd.concat([matches[side] for side in SIDES]).nunique()
    statuses = ((matches["status"] == status).sum() for status in (PLAYED, AWARDED, UNPLAYED))
    return name, span, *(f"{count:,}" for count in (teams, *statuses, matches["neutral"].sum()))
