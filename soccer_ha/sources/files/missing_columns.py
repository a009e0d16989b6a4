"""Refuse a sheet that lacks columns, naming all of them at once."""

from collections.abc import Collection, Mapping, Sequence

from soccer_ha.matches.schema import OUTCOME_COLUMNS, SIDES
from soccer_ha.sources.files.aliases import MATCH_ID, TEAM_LOG, WIDE, Shape
from soccer_ha.sources.files.columns import Columns
from soccer_ha.sources.files.contents import Contents
from soccer_ha.sources.files.guesses import guess_readings
from soccer_ha.sources.files.headers import OVERFLOW, simplified
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.files.remedies import NotResults
from soccer_ha.sources.files.sheet import Sheet
from soccer_ha.sources.files.sites import SITE_ROLES, paired_stems
from soccer_ha.sources.files.winner_column import with_scores_for_winners

MAX_HEADERS_SHOWN = 40
ROWS_OF_AN_EVENT_LOG = 10


class OnlyWinners(Exception):
    """The sheet has no scores, and is to be read again as `sheet`, which has them for its winners."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet


def require_columns(
    columns: Columns,
    shape: Shape,
    found: Mapping[str, int],
    extra: Collection[str],
    wanted: Collection[str],
    options: ReadOptions,
) -> None:
    """`wanted` are the home columns of outcomes that the user named. One of them will do in place of a score."""
    sheet = columns.sheet
    missing = _missing_from_log(columns, found) if shape is TEAM_LOG else _missing_from_row(found, extra, wanted)
    if shape is not WIDE and SITE_ROLES.isdisjoint(found):
        missing.append("site")
    dated = "date" in found or "day" in found
    if dated and not missing:
        return
    contents = Contents(columns)
    teams = contents.team_pair([found[side] for side in SIDES if side in found]) or ()
    has_other_outcomes = bool(paired_stems(found.keys() & OUTCOME_COLUMNS))
    if missing == ["home_goals", "away_goals"] and has_other_outcomes and not _may_have_scores(contents, teams):
        missing = []  # a file of cards or of xG
    # Results may have no dates, but a column of dates under an unknown header must not be passed over.
    if not dated and contents.dates:
        missing.insert(0, "date")
    if not missing:
        return
    if shape_name := _other_shape(contents, teams):
        raise NotResults(f"{sheet.where} {shape_name}")
    remedies, doubt = guess_readings(contents, shape, found, missing, options)
    lacks_only_scores = missing == ["home_goals", "away_goals"] and shape is WIDE and not remedies
    if lacks_only_scores and (scored := with_scores_for_winners(sheet, columns.free, found["home"], found["away"])):
        raise OnlyWinners(scored)
    cause = f"{sheet.where} has no header that is known to mean {', '.join(missing)}."
    if not sheet.has_header:
        cause = f"{sheet.where} has no header row."
    if missing == ["date"]:
        header = sheet.headers[contents.dates[0]] or str(contents.dates[0] + 1)
        cause = (
            f"{sheet.where} has dates under {header!r}. "
            f'If they are not the days of the matches, add --ignore-column "{header}".'
        )
        message = f'{cause} If they are, add --column "date={header}".'
    elif columns.clashes:
        message = str(columns.clashes[0])
    elif not remedies and "home_goals" in missing and _names_winners(contents, teams):
        message = f"{sheet.where} has no scores. If a column says who won each match, give it the header Winner."
    else:
        message = f"{sheet.where} has no column for {', '.join(missing)}; {_advice(sheet, shape, missing)}"
    raise NotResults(message, remedies, cause + doubt)


def _may_have_scores(contents: Contents, teams: Sequence[int]) -> bool:
    return bool(contents.results or contents.score_pairs(teams, None))


def _other_shape(contents: Contents, teams: Sequence[int]) -> str | None:
    """What the sheet is, if no choice of columns can make it a list of matches."""
    cells = contents.cells
    if len(contents.headers) <= 2 and contents.columns.sheet.delimiter:
        return (
            "is not a table: no commas, semicolons, tabs or bars divide its lines into columns. Save the results as "
            "CSV with the headers Date,Home,Away,Score. For openfootball, use its JSON files."
        )
    if not teams and len(contents.results) >= max(3, len(cells) / 2):
        return (
            "is a grid, with a row for each home side and a column for each visitor. Write it as a list, with the "
            "headers Home,Away,Score and one row for each match."
        )
    if teams:
        first, second = (cells[index] for index in teams)
        pair = first.where(first < second, second) + "\n" + second.where(first < second, first)
        if pair.groupby((pair != pair.shift()).cumsum()).size().median() >= ROWS_OF_AN_EVENT_LOG:
            return (
                "has many rows for each match, as a ball-by-ball or play-by-play log does. Add them up to one row for "
                "each match, with the headers Date,Home,Away,Home Score,Away Score."
            )
    return None


def _names_winners(contents: Contents, teams: Sequence[int]) -> bool:
    """Whether some column holds the one team in some rows, and the other in most of the rest."""
    for index in (index for index in contents.free if teams and index not in teams):
        first, second = ((contents.cells[index] == contents.cells[team]).mean() for team in teams)
        if min(first, second) > 0 and first + second > 0.5:
            return True
    return False


def _missing_from_row(found: Collection[str], extra: Collection[str], wanted: Collection[str]) -> list[str]:
    outcomes = {simplified(f"home_{stem}") for stem in paired_stems({*found, *extra})}
    has_outcome = not outcomes.isdisjoint(("homegoals", "homepoints", *map(simplified, wanted)))
    half_a_score = ("home_goals" in found) != ("away_goals" in found)
    missing = [side for side in SIDES if side not in found]
    if "score" not in found and (half_a_score or not has_outcome):
        missing += [name for name in ("home_goals", "away_goals") if name not in found]
    return missing


def _missing_from_log(columns: Columns, found: Collection[str]) -> list[str]:
    missing = []
    if "matchup" not in found:
        missing += ["team"] if "home" not in found else []
        missing += ["opponent"] if "away" not in found and columns.find(MATCH_ID.split()) is None else []
    if not any(name in found for name in ("score", "home_goals", "home_points")):
        missing += [name for name in ("goals_for", "goals_against") if name == "goals_for" or "away_goals" not in found]
    return missing


def _advice(sheet: Sheet, shape: Shape, missing: list[str]) -> str:
    if not sheet.has_header:
        row = [f"{position + 1}={cell[:20]!r}" for position, cell in enumerate(sheet.cells.iloc[0, :-1])]
        options = " ".join(f"--column {name}=NUMBER" for name in missing)
        return f"it has no header row. Add one, or give the positions with {options}. Its first row is {_some(row)}."
    headers = [repr(header[:40]) for header in sheet.headers if header != OVERFLOW]
    options = " ".join(f"--column {name}=HEADER" for name in missing)
    advice = f"its headers are {_some(headers)}. Name {'them' if len(missing) > 1 else 'it'} with {options}."
    if "home_goals" in missing:
        advice += " For a score such as 2-1 in one column, use --column score=HEADER."
    if "goals_against" in missing:
        advice += " Where the opponent has a row too, goals_for is enough."
    if "team" in missing:
        advice += " If these are one team's matches, add a column Team with its name."
    if "site" in missing:
        first = "team" if shape is TEAM_LOG else "winner"
        advice += f" The site says where the {first} played, as Home, Away or Neutral; add it if there is none."
    if shape is WIDE and {"home", "away"} <= set(missing):
        advice += " If each row is one team's side of a match, name team, opponent, site, goals_for and goals_against."
    return advice


def _some(items: list[str]) -> str:
    return ", ".join(items[:MAX_HEADERS_SHOWN]) + (", ..." if len(items) > MAX_HEADERS_SHOWN else "")
