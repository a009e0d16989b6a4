"""Reword a message for a Python caller. Messages are written once, and name the command line's flags."""

import re
from dataclasses import dataclass

ARGUMENTS = {
    # Of several names, the first that the called function has is used, or else the last.
    "--away": "away Focus.away",
    "--baseline": "baseline",
    "--better": "better",
    "--bottom": "bottom",
    "--by": "by",
    "--chains": "Sampling.chains",
    "--change": "change",
    "--column": "ReadOptions.columns",
    "--compare": "compare",
    "--covariate": "covariates",
    "--date": "Focus.date",
    "--date-format": "date_format ReadOptions.date_format",
    "--draws": "Sampling.draws",
    "--encoding": "ReadOptions.encoding",
    "--event": "events",
    "--fixtures": "fixtures",
    "--goals": "goals",
    "--home": "home Focus.home",
    "--host": "ReadOptions.hosts",
    "--ignore-column": "ReadOptions.ignore_columns",
    "--keep-incomplete": "keep_incomplete",
    "--keep-outliers": "keep_outliers",
    "--league": "league leagues",
    "--league-name": "ReadOptions.league_name",
    "--likelihood": "likelihood",
    "--mirror": "mirror",
    "--nba-fouls": "nba_fouls",
    "--new-team": "new_teams",
    "--next": "next_round",
    "--out": "folder out",
    "--outcome": "outcomes outcome",
    "--overwrite": "overwrite",
    "--pages": "pages",
    "--period-column": "period_column",
    "--period-name": "period_names",
    "--prior": "priors",
    "--quick": "quick",
    "--random-hosts": "random_hosts",
    "--rename": "ReadOptions.renames",
    "--reports": "reports",
    "--scheduler": "scheduler",
    "--season": "season seasons",
    "--season-start": "ReadOptions.season_start",
    "--seasons": "seasons",
    "--seed": "seed Sampling.seed",
    "--show-season": "Focus.season",
    "--simulations": "simulations",
    "--since": "since RowFilter.since",
    "--skip-bad-rows": "ReadOptions.skip_bad_rows",
    "--skip-faulty": "skip_faulty",
    "--source": "Workspace.source",
    "--split": "split splits",
    "--stan": "stan",
    "--strength": "strength",
    "--team": "team",
    "--top": "top",
    "--trend": "trend",
    "--unit": "unit",
    "--until": "until RowFilter.until",
    "--week": "Focus.week",
    "--where": "where RowFilter.where",
    "--whole": "whole",
    "--workers": "workers",
}
SWITCHES = {
    *("--compare", "--keep-incomplete", "--keep-outliers", "--next", "--overwrite", "--quick", "--random-hosts"),
    *("--reports", "--skip-bad-rows", "--skip-faulty", "--stan", "--trend", "--whole"),
}
MAPPINGS = {"--column", "--prior", "--rename", "--where"}
CHOICES = {
    "--better": "more|fewer",
    "--by": "season|team|hour",
    "--date-format": "day-first|month-first|year-first|excel|days-since-1970",
    "--likelihood": "normal|gamma",
    "--outcome": "odds|wins|goals|points",
    "--source": "fbref|football-data",
    "--split": r"restart|\d{4}-\d\d-\d\d",
}
"""The values that messages give after a flag, which must be told from the next word of the sentence."""
ECHOES = {"--by", "--date-format", "--period-column", "--season", "--split", "--strength"}
"""These may also be followed by a value that the caller gave."""

QUOTED = r"""(?<!\w)(?:`[^`]*`|"[^"]*"|'.*?'(?!\w))"""
FLAG = r"(?<![^\s(])--[a-z]+(?:-[a-z]+)*(?![\w-]|\.\w)"
PLACEHOLDER = r"[A-Z]{3,}\b"
PAIR = r"\w+=(?:[\w.,]*\w)?"


@dataclass(frozen=True)
class PythonNames:
    """How to name arguments to the caller of one function."""

    parameters: frozenset[str] = frozenset()
    """The function's."""
    users_text: frozenset[str] = frozenset()
    """What the caller gave, and names from their data that look like flags."""

    def reword(self, message: str) -> str:
        """With each flag, and its value, as an argument. Quotations and the user's own text stay as they are."""
        if "--" not in message:
            return message
        own = [text for text in self._longest_first() if re.search(FLAG, text)]
        pattern = re.compile("|".join([QUOTED, *(rf"{re.escape(text)}(?![\w-])" for text in own), f"({FLAG})"]))
        parts, position = [], 0
        while found := pattern.search(message, position):
            parts.append(message[position : found.start()])
            if found[1] in ARGUMENTS:
                values, position = self._values_after(found[1], message, found.end())
                parts.append(f"`{self._argument(found[1], values)}`")
            else:
                parts.append(found[0])
                position = found.end()
        return "".join([*parts, message[position:]])

    def _longest_first(self) -> list[str]:
        return sorted(filter(None, self.users_text), key=len, reverse=True)

    def _values_after(self, flag: str, message: str, position: int) -> tuple[list[str], int]:
        """The value that follows a flag, or several if the flag is repeated; and where the sentence goes on."""
        if flag in SWITCHES:
            return [], position
        forms = [QUOTED, PAIR, PLACEHOLDER]
        if flag in ECHOES:
            forms += [f"(?i:{re.escape(text)})" for text in self._longest_first()]
        if flag in CHOICES:
            forms.append(CHOICES[flag])
        value = rf" (?!`)({'|'.join(forms)})(?![\w-])"
        values, pattern = [], re.compile(value)
        while found := pattern.match(message, position):
            values.append(found[1][1:-1] if re.fullmatch(QUOTED, found[1]) else found[1])
            position, pattern = found.end(), re.compile(f" {flag}{value}")
        return values, position

    def _argument(self, flag: str, values: list[str]) -> str:
        names = ARGUMENTS[flag].split()
        chosen = next((name for name in names if name in self.parameters), names[-1])
        holder, _, name = chosen.rpartition(".")
        if flag in SWITCHES:
            return f"{holder}({name}=True)" if holder else f"{name}=True"
        if not values:
            return f"{holder}({name}=...)" if holder else name
        value = _mapping(flag, values) if flag in MAPPINGS else _literal(values[0])
        return f"{holder}({name}={value})" if holder else f"{name}={value}"


def _mapping(flag: str, pairs: list[str]) -> str:
    items = []
    for pair in pairs:
        key, _, value = pair.partition("=")
        shown = f"({value.replace(',', ', ')})" if flag == "--prior" else _literal(value)
        items.append(f"{_literal(key)}: {shown}")
    return f"{{{', '.join(items)}}}"


def _literal(text: str) -> str:
    if not text:
        return "..."
    return repr(text) if '"' in text or "\\" in text else f'"{text}"'
