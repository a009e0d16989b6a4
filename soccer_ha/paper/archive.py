"""The authors' FBref scrape of 2020-10-28, and its known faults."""

from collections.abc import Iterable, Mapping
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd

from soccer_ha.matches.leagues import League
from soccer_ha.matches.schema import AWARDED, MATCH_KEY, PLAYED, SIDES, UNPLAYED, conform
from soccer_ha.sources.pinned import PinnedFile, parse_checksums

BASE = "lbenz730/soccer_ha_covid/e2c16f24b32a409cb65715bd595975fa19921db9/fbref_data"
RENAMED = {"score": "goals", "fouls_committed": "fouls"}

# Scores that were awarded, by date and home team. Reus's walkovers follow from the date of its expulsion.
AWARDED_MATCHES = (
    ("2015-11-21", "Panathinaikos"),
    ("2018-02-25", "PAOK"),
    ("2018-09-01", "Cosenza"),
    ("2019-03-16", "Sion"),
    ("2019-03-17", "Panathinaikos"),
    ("2019-04-27", "Bolton"),
    ("2020-06-27", "Orenburg"),
    ("2020-07-01", "Orenburg"),
    ("2020-07-16", "Tambov"),
    ("2020-07-22", "Samara"),
)
EXPELLED_TEAM, EXPELLED_FROM = "Reus", "2019-01-19"

# The scrape wrote 0 for statistics that a match report lacked. No real match has 0 for both sides in all of these.
TELLTALE_STATISTICS = ("shots", "fouls")
ALWAYS_REPORTED = ("goals", "yellow_cards", "red_cards", "pk_goals", "pk_attempts", "xg")


def league_files(league: League) -> Mapping[str, PinnedFile]:
    """The league's season files, by their path inside the archive."""
    pinned = parse_checksums(files(__package__).joinpath("archive.sha256").read_text("utf-8"), BASE)
    folder = league.name.lower().replace(" ", "_")
    return {name: file for name, file in pinned.items() if name.startswith(f"{folder}/")}


def read_league(paths: Iterable[Path], league: League) -> pd.DataFrame:
    table = pd.concat([pd.read_csv(path, dtype={"season": "str"}) for path in paths], ignore_index=True)
    table = table.rename(
        columns={f"{side}_{old}": f"{side}_{new}" for side in SIDES for old, new in RENAMED.items()}
    ).assign(league=league.name, neutral=False)
    table["status"] = _status(table)
    table["attendance"] = _attendance(table, league)
    return conform(_without_false_zeros(table))


def _status(table: pd.DataFrame) -> pd.Series:
    listed = pd.MultiIndex.from_frame(table[["date", "home"]]).isin(AWARDED_MATCHES)
    expelled = (table[list(SIDES)] == EXPELLED_TEAM).any(axis=1) & (table["date"] >= EXPELLED_FROM)
    return pd.Series(np.select([table["home_goals"].isna(), listed | expelled], [UNPLAYED, AWARDED], PLAYED))


def _attendance(table: pd.DataFrame, league: League) -> pd.Series:
    """Before the restart, 0 means unknown. In a match that is listed twice, one copy holds the match week."""
    unknown = (table["attendance"] == 0) & (table["date"] < str(league.restart))
    return table["attendance"].mask(unknown | table.duplicated(MATCH_KEY, keep=False))


def _without_false_zeros(table: pd.DataFrame) -> pd.DataFrame:
    statistics = [name.removeprefix("home_") for name in table.columns if name.startswith("home_")]
    both_zero = {name: table[f"home_{name}"].fillna(0) + table[f"away_{name}"].fillna(0) == 0 for name in statistics}
    unreported = pd.concat([both_zero[name] for name in TELLTALE_STATISTICS], axis=1).all(axis=1)
    masked: dict[str, pd.Series] = {}
    for name in statistics:
        if name not in ALWAYS_REPORTED:
            unknown = unreported | both_zero[name].groupby(table["season"]).transform("all")
            masked |= {f"{side}_{name}": table[f"{side}_{name}"].mask(unknown) for side in SIDES}
    return table.assign(**masked)
