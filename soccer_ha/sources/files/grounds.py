"""Which matches were played on neutral ground, and who was at home in a tournament."""

import difflib
import re
from dataclasses import replace

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.matches.schema import SIDES
from soccer_ha.matches.team_names import name_key
from soccer_ha.sources.files import aliases
from soccer_ha.sources.files.headers import simplified
from soccer_ha.sources.files.options import ReadOptions
from soccer_ha.sources.files.sheet import Sheet
from soccer_ha.sources.files.sites import paired_stems, swap_sides
from soccer_ha.sources.files.values import NEUTRAL_WORDS, NO, YES, parse_neutral, tidy
from soccer_ha.sources.one_input import Notice, Reading

TELLS_OF_GROUND = re.compile(
    r"loc|site|venue|ground|field|court|stad|arena|place|home_?away|^h_?/?a|type$|note|comment|remark|^unnamed"
    r"|campo|sede|lieu|^ort$|terrain|terrein"
)
ANY_NEUTRAL = NEUTRAL_WORDS.replace(" ", "|")
SAYS_NEUTRAL = re.compile(
    rf"^(?:{ANY_NEUTRAL})(?:$| ?[-–:(])|[(\[](?:n|{ANY_NEUTRAL})[)\]]|[-–,] (?:{ANY_NEUTRAL})$"
    r"|(?<!not )(?<!not a )(?<!non-)(?:neutral[ _-]?(?:site|venue|ground|field|court|location)"
    rf"|(?:campo|cancha|terrain) (?:{ANY_NEUTRAL})|neutrale[rm] platz|neutraal terrein)"
)
BETWEEN_HOSTS = re.compile(r"[,;/&+]| and ")
SHARED_BY, FEW_MATCHES = 3, 10
YEAR = pd.Timedelta(days=366)


def read_neutral(sheet: Sheet, column: pd.Series) -> pd.Series:
    """An N is "no" beside a yes, but "neutral" beside an H, or where it marks a few rows among blanks."""
    words = sheet.parse(column, lambda cell: tidy(cell).casefold(), "str")
    others = set(words.unique()) - {"n"}
    marks_a_few = others == {""} and (words == "n").mean() < 0.5
    n_is_neutral = marks_a_few or (others.isdisjoint(YES | NO) and not others.isdisjoint(("h", "a", "v", "@")))
    return sheet.parse(column, parse_neutral, "bool") | ((words == "n") & n_is_neutral)


def said_to_be_neutral(table: pd.DataFrame) -> pd.Series:
    """By a word in a column about the ground, or in a note."""
    neutral = pd.Series(False, table.index)
    for name in filter(TELLS_OF_GROUND.search, table.columns.tolist()):
        if table[name].dtype == "str":
            cells = {cell: cell.casefold() for cell in table[name].dropna().unique()}
            about_sites = simplified(name) in aliases.SITE.split() or name.startswith("unnamed")
            bare_n = about_sites and not {"y", "s"} & set(cells.values())
            found = [cell for cell, text in cells.items() if SAYS_NEUTRAL.search(text) or (text == "n" and bare_n)]
            neutral |= table[name].isin(found)
    return neutral


def find_hosts(table: pd.DataFrame, options: ReadOptions, where: str, neutral_is_stated: bool) -> pd.Series | None:
    """For each match, the keys of the teams that host it; None where the table is not a tournament's."""
    if options.hosts:
        return _chosen_hosts(table, options, where)
    by_key = {} if neutral_is_stated else {simplified(name): name for name in table.columns.tolist()}
    named = [by_key[key] for key in f"{aliases.HOST} {aliases.COUNTRY}".split() if key in by_key]
    for name in (name for name in named if table[name].dtype == "str"):
        teams = _team_keys(table)
        cells = table[name].fillna("")
        by_cell = {cell: teams.intersection(map(name_key, (cell, *BETWEEN_HOSTS.split(cell)))) for cell in set(cells)}
        hosts = cells.map(by_cell)
        share = hosts.map(bool).mean()
        # A country is the host only where the teams are countries; otherwise it is the league's.
        if share >= 0.5 or (share > 0 and simplified(name) in aliases.HOST.split()):
            return hosts.mask(cells == "", None)
    return None


def _team_keys(table: pd.DataFrame) -> set[str]:
    return {name_key(name) for side in SIDES for name in table[side].unique()}


def _chosen_hosts(table: pd.DataFrame, options: ReadOptions, where: str) -> pd.Series:
    """They host only the competitions that they play in; and of several, only those that look like tournaments."""
    teams = _team_keys(table)
    hosts = set()
    for host in options.hosts:
        old_names = [old for old, new in options.renames.items() if name_key(new) == name_key(host)]
        keys = teams.intersection(map(name_key, (host, *old_names)))
        if not keys:
            near = difflib.get_close_matches(host, {*table["home"], *table["away"]}, n=1)
            advice = f"Did you mean {near[0]}?" if near else "Name a team that does, or add a column Host."
            raise SoccerhaError(f"--host names {host!r}, which plays no match in {where}. {advice}")
        hosts |= keys
    theirs = [league for league, rows in table.groupby("league") if not hosts.isdisjoint(_team_keys(rows))]
    tournaments = _on_shared_grounds(table)
    hosted = table["league"].isin([league for league in theirs if league in tournaments] or theirs)
    dates = table.loc[hosted, "date"]
    if len(options.hosts) > 1 and dates.max() - dates.min() > YEAR:
        raise SoccerhaError(
            f"{where} spans more than a year, and --host cannot say who hosted when. Add a column Host in its place."
        )
    return pd.Series([hosts if is_hosted else None for is_hosted in hosted], table.index)


def _on_shared_grounds(table: pd.DataFrame) -> list[str]:
    """The competitions in which most grounds have several home teams, and no match is marked neutral."""
    if "venue" not in table or table["venue"].count() < FEW_MATCHES:
        return []
    league = table["league"]
    tenants = table["home"].groupby([league, table["venue"], table["date"].dt.year]).transform("nunique")
    is_shared = (tenants >= SHARED_BY).groupby(league).mean() > 0.5
    is_known = table["venue"].groupby(league).count() >= FEW_MATCHES
    return list(is_shared.index[is_shared & is_known & ~table["neutral"].groupby(league).any()])


def shared_ground_notices(table: pd.DataFrame, where: str) -> list[Notice]:
    """As in a tournament, where the side named first is seldom at home."""
    notices = []
    for league in _on_shared_grounds(table):
        rows = table[table["league"] == league]
        advice = "Name the hosts with --host TEAM, or add a column Neutral."
        if rows["date"].max() - rows["date"].min() > YEAR:
            advice = "Add a column Host, with the team that hosted each match."
        subject = where if len(rows) == len(table) else f"{league} ({where})"
        text = (
            f"In {subject}, most grounds have several home teams, as in a tournament, and no match is marked neutral."
        )
        notices.append(Notice(f"{text} {advice}", rows.index))
    return notices


def with_chosen_hosts(reading: Reading, options: ReadOptions) -> Reading:
    """For an input that is not a sheet."""
    hosts = find_hosts(reading.matches, options, reading.where, neutral_is_stated=True)
    return reading if hosts is None else replace(reading, matches=with_hosts_at_home(reading.matches, hosts))


def with_hosts_at_home(table: pd.DataFrame, hosts: pd.Series) -> pd.DataFrame:
    """A match is neutral unless just one of its sides is a host. Where no host is named, it stays as it was."""
    home, away = (
        pd.Series([name_key(team) in (keys or ()) for team, keys in zip(table[side], hosts, strict=True)], table.index)
        for side in SIDES
    )
    table = swap_sides(table, away & ~home, paired_stems(table.columns))
    return table.assign(neutral=table["neutral"].mask(hosts.notna(), home == away))
