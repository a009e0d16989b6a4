"""Any supported files or folders, as one match table."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from soccer_ha.artefacts import file_digest
from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.leagues import League, league_by_alias
from soccer_ha.matches.schema import SIDES, conform, known_outcomes
from soccer_ha.matches.seasons import infer_seasons, seasons_from_start, standard_labels
from soccer_ha.matches.team_names import likely_misspellings, name_key, usual_spellings
from soccer_ha.sources.files.columns import NotResults, simplified
from soccer_ha.sources.files.formats import read_sheets
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.files.rows import read_matches
from soccer_ha.sources.merging import (
    INPUT,
    SCORE,
    adopted_leagues,
    aligned_dates,
    merge_copies,
    pair_teams,
    superseded_fixtures,
)
from soccer_ha.sources.reading import PLACE, Reading, SetAside

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".json", ".jsonl", ".html", ".htm")
CODED_LAYOUTS = frozenset(("div", "fthg", "hgoal"))


@dataclass(frozen=True)
class Totals:
    """Of every row that was read as a match, before status and duplicates."""

    rows: int
    with_score: int
    home_goals: int
    away_goals: int


@dataclass(frozen=True, eq=False)
class Imported:
    matches: pd.DataFrame
    totals: Totals
    set_aside: list[SetAside]
    warnings: list[str]
    paired_names: dict[str, str]
    """Names of leagues and teams in one input, and the names that another input gives them."""
    inferred_seasons: pd.DataFrame
    """`league, season, first, last`"""
    input_digests: dict[str, str] = field(default_factory=dict)


def read_paths(
    paths: Iterable[Path], options: ReadOptions, leagues: Sequence[League], skip: Path | None = None
) -> Imported:
    """A file that is named must hold matches. In a folder, one that holds none is set aside."""
    readings: list[Reading] = []
    pages = []
    skipped: list[SetAside] = []
    files = list(_files(paths, skip))
    for path, named in files:
        try:
            if _is_html(path):
                from soccer_ha.sources.fbref.pages import read_page

                pages.append(read_page(path, matches_only=True))
            else:
                readings += _read_file(path, options, skipped)
        except NotResults as error:
            if named:
                raise
            skipped.append(SetAside(str(error), "holds no matches"))
    if pages:
        from soccer_ha.sources.fbref.joining import page_readings

        readings += page_readings(pages, leagues)
    if not readings:
        raise SoccerhaError(skipped[0].where if skipped else f"No file there ends in {', '.join(SUFFIXES)}.")
    headers = {simplified(header) for reading in readings for header in reading.headers}
    for header in (*options.columns.values(), *options.ignore_columns):
        if simplified(header) not in headers:
            raise SoccerhaError(f"The input has no column {header!r}. Check --column and --ignore-column.")
    digests = {str(path): file_digest(path) for path, _ in files}
    return replace(combine(readings, options, leagues, skipped), input_digests=digests)


def _is_html(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(re.match(rb"(\xef\xbb\xbf)?\s*<(!doctype|!--|html|head)", file.read(1000), re.IGNORECASE))


def _files(paths: Iterable[Path], skip: Path | None) -> Iterator[tuple[Path, bool]]:
    seen = {skip.resolve()} if skip else set()
    for path in paths:
        if not path.is_file() and not path.is_dir():
            raise SoccerhaError(f"There is no file or folder {path}.")
        for file in folder_files(path, SUFFIXES) if path.is_dir() else [path]:
            if file.resolve() not in seen:
                seen.add(file.resolve())
                yield file, file == path


def folder_files(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    """Without hidden files, Office's lock files, and what a browser saves beside a page."""

    def wanted(path: Path) -> bool:
        parts = path.relative_to(folder).parts
        beside_page = any(
            p.name.endswith("_files") and p.with_name(f"{p.name[:-6]}.html").exists() for p in path.parents
        )
        return not beside_page and not any(part.startswith((".", "~$")) for part in parts)

    return sorted(
        path for path in folder.rglob("*") if path.suffix.lower() in suffixes and path.is_file() and wanted(path)
    )


def _read_file(path: Path, options: ReadOptions, skipped: list[SetAside]) -> list[Reading]:
    readings, refusals = [], []
    for sheet in read_sheets(path, options):
        try:
            readings.append(read_matches(sheet, path, options))
        except NotResults as error:
            refusals.append(error)
    if not readings:
        raise refusals[0]
    skipped += [SetAside(str(error), "holds no matches") for error in refusals]
    return readings


def combine(
    readings: Sequence[Reading], options: ReadOptions, leagues: Sequence[League], skipped: Sequence[SetAside] = ()
) -> Imported:
    parts = [_named(reading, options, leagues).assign(**{INPUT: index}) for index, reading in enumerate(readings)]
    table = _with_one_type_per_column(pd.concat(parts, ignore_index=True))
    scores = table.reindex(columns=SCORE).dropna()
    totals = Totals(len(table), len(scores), *(int(total) for total in scores.sum()))

    table = _with_team_names(table, options)
    guessed = table[INPUT].map(pd.Series([reading.league_is_guessed for reading in readings]))
    table["league"] = _mapped(table["league"], usual_spellings(table["league"]))
    adopted = adopted_leagues(table, guessed)
    table["league"] = _mapped(table["league"], adopted)
    table, paired = pair_teams(table)
    table["date"], table["season"] = aligned_dates(table), _standard_seasons(table)
    inferred = _fill_seasons(table, readings, options, leagues)

    def place(row: pd.Series) -> str:
        reading = readings[row[INPUT]]
        return f"{reading.where}, {reading.unit} {row[PLACE]}"

    moved = table.loc[superseded_fixtures(table)]
    unique, copies = merge_copies(table.drop(moved.index))
    set_aside = [*skipped, *(item for reading in readings for item in reading.set_aside)]
    set_aside += [SetAside(place(row), "a fixture that another input also lists") for row in moved.to_dict("records")]
    set_aside += [
        SetAside(place(row), "a conflicting copy" if row["conflict"] else "a second copy of a match")
        for row in copies[[INPUT, PLACE, "conflict"]].to_dict("records")
    ]
    warnings = [
        f"Copies of the match on {copy['date']:%Y-%m-%d} conflict. Kept {_result(table.loc[copy['kept']])} "
        f"({place(table.loc[copy['kept']])}), not {_result(copy)} ({place(copy)})."
        for _, copy in copies[copies["conflict"]].iterrows()
    ]
    warnings += [
        f'{rare!r} may be a misspelling of {usual!r}. If so, add --rename "{rare}={usual}".'
        for rare, usual in likely_misspellings(unique)
    ]
    if not {"goals", "points"} & known_outcomes(unique).keys():
        warnings.append("No match has goals or points. If the input holds them, name them with --column.")
    unique = unique.drop(columns=[INPUT, PLACE]).sort_values(["league", "date", *SIDES], kind="stable")
    return Imported(conform(unique), totals, set_aside, warnings, adopted | paired, inferred)


def _result(row: pd.Series) -> str:
    unit = "goals" if pd.notna(row.get("home_goals")) else "points"
    score = f"{row[f'home_{unit}']}–{row[f'away_{unit}']}" if pd.notna(row.get(f"home_{unit}")) else "v"
    return f"{row['home']} {score} {row['away']}, {row['status']}"


def _mapped(names: pd.Series, changes: dict[str, str]) -> pd.Series:
    codes, distinct = pd.factorize(names)
    return pd.Series([changes.get(name, name) for name in distinct], dtype="str").take(codes).set_axis(names.index)


def _renamed(names: pd.Series, options: ReadOptions) -> pd.Series:
    renames = {name_key(old): new for old, new in options.renames.items()}
    return _mapped(names, {name: renames[name_key(name)] for name in names.unique() if name_key(name) in renames})


def _with_team_names(table: pd.DataFrame, options: ReadOptions) -> pd.DataFrame:
    home, away = (_renamed(table[side], options) for side in SIDES)
    usual = usual_spellings(pd.concat([home, away]))
    table = table.assign(home=_mapped(home, usual), away=_mapped(away, usual))
    if len(merged := table[table["home"] == table["away"]]):
        raise SoccerhaError(f"After --rename, {merged['home'].iloc[0]!r} plays itself, so those are two teams.")
    return table


def _with_one_type_per_column(table: pd.DataFrame) -> pd.DataFrame:
    """An extra column can be numbers in one input and text in another."""
    return table.astype(dict.fromkeys([name for name, kind in table.dtypes.items() if kind == "object"], "str")).copy()


def _named(reading: Reading, options: ReadOptions, leagues: Sequence[League]) -> pd.DataFrame:
    """With leagues by their registered names."""
    table = reading.matches
    if options.league_name:
        known = league_by_alias(options.league_name, leagues)
        league = pd.Series(known.name if known else options.league_name, table.index)
    else:
        named = table["league"] if reading.league_is_final else _league_names(table, reading, leagues)
        renamed = _renamed(table["league"], options)
        league = _renamed(named, options).mask(renamed != table["league"], renamed)
    return table.assign(league=league)


def _standard_seasons(table: pd.DataFrame) -> pd.Series:
    spans = table.groupby(["league", "season"])["date"].agg(["min", "max"])
    labels = {
        (league, label): standard
        for league, rows in spans.groupby("league")
        for label, standard in standard_labels(rows.droplevel("league")).items()
    }
    standard = pd.Series([labels[key] for key in spans.index], spans.index, "str")
    return standard.reindex(pd.MultiIndex.from_frame(table[["league", "season"]])).set_axis(table.index)


def _league_names(table: pd.DataFrame, reading: Reading, leagues: Sequence[League]) -> pd.Series:
    """A country or gender column tells apart leagues such as the many that are called "Premier League"."""
    qualifiers = table.reindex(columns=["league", "country", "gender"]).astype("str").fillna("")
    if reading.league_is_guessed or qualifiers["country"].groupby([table["league"], table["away"]]).nunique().max() > 1:
        qualifiers["country"] = ""  # it is where the match was played
    names = []
    for name, country, gender in qualifiers.drop_duplicates().itertuples(index=False):
        spellings = [name, *(word for word in name.split() if "." in word and reading.league_is_guessed)]
        known = next(filter(None, (league_by_alias(word, leagues, country) for word in spellings)), None)
        if known and name == known.football_data and CODED_LAYOUTS.isdisjoint(map(simplified, reading.headers)):
            known = None  # somebody's own division D1
        plain = known.name if known else name if country.casefold() in name.casefold() else f"{country} {name}"
        names.append(f"{plain} (women)" if gender[:1].casefold() in ("f", "w") else plain)
    group = qualifiers.groupby(list(qualifiers), sort=False).ngroup()
    return pd.Series(names, dtype="str").take(group).set_axis(table.index)


def _fill_seasons(
    table: pd.DataFrame, readings: Sequence[Reading], options: ReadOptions, leagues: Sequence[League]
) -> pd.DataFrame:
    """Fill `table`'s missing seasons, and return the spans of those that were inferred."""
    missing = table["season"].isna()
    calendar = {league.name: league.calendar_year for league in leagues}
    filled = []
    for name, rows in table.loc[
        table["league"].isin(table.loc[missing, "league"]), ["league", "season", "date", *SIDES, INPUT]
    ].groupby("league"):
        if options.season_start or readings[rows[INPUT].iloc[0]].calendar_seasons:
            seasons = seasons_from_start(rows["date"], options.season_start or "01-01")
        else:
            seasons = infer_seasons(rows, calendar.get(name))
        # Where some of a season's rows name it, the rest take that name.
        filled.append(rows["season"].groupby(seasons).transform("first").fillna(seasons))
    if filled:
        table["season"] = table["season"].fillna(pd.concat(filled))
    return table[missing].groupby(["league", "season"], as_index=False)["date"].agg(first="min", last="max")
