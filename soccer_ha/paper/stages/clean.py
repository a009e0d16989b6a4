"""Store each league's cleaned table, and account for every row that a specification leaves out."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from soccer_ha.matches.leagues import League, choose_leagues
from soccer_ha.matches.outcomes import PAPER_OUTCOMES
from soccer_ha.paper.cleaning import clean_matches
from soccer_ha.paper.fit_keys import leagues_of, load_clean_data, no_matches, specifications_of
from soccer_ha.paper.rows import reasons_left_out
from soccer_ha.store.artefacts import (
    DamagedArtefact,
    Provenance,
    current_table,
    file_digest,
    read_table,
    write_bytes,
    write_table,
)
from soccer_ha.store.staleness import CODE, code_digest, is_current
from soccer_ha.store.workspace import Workspace
from soccer_ha.text import csv_bytes


@dataclass(frozen=True, eq=False)
class Cleaned:
    """Every cleaned league of the source, and one row of `set_aside` per match, specification and outcome."""

    tables: dict[League, pd.DataFrame]
    set_aside: pd.DataFrame
    set_aside_path: Path


def clean(workspace: Workspace = Workspace(), leagues: Iterable[str] = ()) -> Cleaned:
    """Clean the named leagues, or all that have been scraped."""
    names = list(leagues)
    chosen = choose_leagues(names, leagues_of(workspace))
    missing = [league for league in chosen if not workspace.raw_matches(league.slug).exists()]
    if missing and (names or len(missing) == len(chosen)):
        raise no_matches(workspace, missing if names else ())
    for league in chosen:
        if league not in missing and current_table(workspace.matches(league.slug), _wanted(workspace, league)) is None:
            _clean_league(workspace, league)
    return _with_account(workspace)


def clean_where_needed(workspace: Workspace) -> None:
    """For the later stages: clean each scraped league whose table is missing, damaged or stale."""
    scraped = [league for league in leagues_of(workspace) if workspace.raw_matches(league.slug).exists()]
    needed = [league for league in scraped if _needs_cleaning(workspace, league)]
    for league in needed:
        _clean_league(workspace, league)
    if needed:
        _with_account(workspace)


def _needs_cleaning(workspace: Workspace, league: League) -> bool:
    """A table that the user has saved again is theirs to fit, so only `clean` itself replaces it."""
    try:
        _, stored = read_table(workspace.matches(league.slug))
    except DamagedArtefact:
        return True
    is_the_users = stored == Provenance()
    return not is_the_users and not is_current(stored, _wanted(workspace, league))


def _wanted(workspace: Workspace, league: League) -> Provenance:
    """What the league's cleaned table depends on."""
    inputs = {"raw": file_digest(workspace.raw_matches(league.slug)), CODE: code_digest(clean_matches.__module__)}
    dates = {name: str(getattr(league, name)) for name in ("restart", "published_restart", "closed_until")}
    return Provenance(inputs, dates)


def _clean_league(workspace: Workspace, league: League) -> None:
    provenance = _wanted(workspace, league)
    raw, _ = read_table(workspace.raw_matches(league.slug))
    write_table(workspace.matches(league.slug), clean_matches(raw, league), provenance)


def _with_account(workspace: Workspace) -> Cleaned:
    """Every cleaned table, with the list of rows set aside brought up to date."""
    tables = load_clean_data(workspace).tables
    set_aside = pd.concat([_account(workspace, table) for table in tables.values()], ignore_index=True)
    path = workspace.clean / "set-aside.csv"
    write_bytes(path, csv_bytes(set_aside))
    return Cleaned(tables, set_aside, path)


def _account(workspace: Workspace, table: pd.DataFrame) -> pd.DataFrame:
    specs = specifications_of(workspace).values()
    entries = []
    for outcome in PAPER_OUTCOMES.values():
        kinds = {spec.rows_as_published for spec in specs}
        reasons = {kind: reasons_left_out(table, outcome, kind).dropna() for kind in kinds}
        entries += [
            (row, spec.name, outcome.name, why)
            for spec in specs
            for row, why in reasons[spec.rows_as_published].items()
        ]
    account = pd.DataFrame(entries, columns=["row", "spec", "outcome", "reason"]).set_index("row")
    matches = table[["league", "season", "date", "home", "away"]].loc[account.index]
    return pd.concat([matches.reset_index(drop=True), account.reset_index(drop=True)], axis=1)
