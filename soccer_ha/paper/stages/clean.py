"""Store each league's cleaned table, and account for every row that a specification leaves out."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.leagues import League, choose_leagues
from soccer_ha.matches.outcomes import PAPER_OUTCOMES
from soccer_ha.paper.cleaning import clean_matches
from soccer_ha.paper.fit_keys import leagues_of, load_clean_data, specifications_of
from soccer_ha.paper.rows import reasons_left_out
from soccer_ha.store.artefacts import Provenance, current_table, digest, read_table, write_bytes, write_table
from soccer_ha.store.staleness import CODE, code_digest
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
        what = f" for {missing[0].name}" if names else ""
        raise SoccerhaError(
            f"There are no raw matches{what} in {workspace.raw}. Run {workspace.command('scrape')} first."
        )
    for league in chosen:
        if league not in missing:
            _clean_league(workspace, league)
    tables = load_clean_data(workspace).tables
    set_aside = pd.concat([_account(workspace, table) for table in tables.values()], ignore_index=True)
    path = workspace.clean / "set-aside.csv"
    write_bytes(path, csv_bytes(set_aside))
    return Cleaned(tables, set_aside, path)


def _clean_league(workspace: Workspace, league: League) -> None:
    raw, path = workspace.raw_matches(league.slug), workspace.matches(league.slug)
    dates = {name: str(getattr(league, name)) for name in ("restart", "published_restart", "closed_until")}
    provenance = Provenance({"raw": digest(raw.read_bytes()), CODE: code_digest(clean_matches.__module__)}, dates)
    if current_table(path, provenance) is None:
        write_table(path, clean_matches(read_table(raw)[0], league), provenance)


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
