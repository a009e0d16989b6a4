"""Read one cell. A parser raises ValueError with words that complete a sentence about the cell."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache

from soccer_ha.matches.schema import AWARDED, PLAYED, UNPLAYED
from soccer_ha.text import without_controls

MISSING = frozenset(("", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", "?", "-", "--", "–", "—", "."))
INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff\u00ad]")
MAX_COUNT = 100_000
MAX_NAME_LENGTH = 200

PAIR = r"(\d{1,3}) ?[-‐–—−:] ?(\d{1,3})"
LATE = r"et|\d?ot|n\.? ?v\.?|a\.? ?p\.?|d\.?t\.?s\.?|pr[oó]rr?\.?"
BEFORE_SCORE = r"(?:\(\d+\) ?)?"
AFTER_SCORE = (
    rf"(?:[ ,]*(?:\(\d+\)|\([^()]*\d[^()]*\)|\(?a\.?e\.?t\.?\)?|\(?(?:{LATE})\)?|ft|{PAIR} (?:on )?pen\w*\.?))*"
)
DECIDER = r"(?P<decider> ?\(?(?:so|s/o|gws|n\.? ?p\.?)\)?)?"
BY_FORFEIT = r"(?P<awarded> ?\(?(?:awd\.?|awarded|w/o|w\.?o\.?|ff|forfe?a?it|wertung|a tavolino)\)?)?"
SCORE = re.compile(rf"{BEFORE_SCORE}{PAIR}{AFTER_SCORE}{DECIDER}{BY_FORFEIT}")
REMARKED = re.compile(rf"{PAIR}(?P<remark>[ (*]\D*)")
REMEMBERED = 20_000
"""Cells whose parsing is kept, since a folder's files repeat the same few."""
NOT_PLAYED = (
    r"postponed|cancell?ed|abandoned|suspended|annulled|void|unplayed|not ?played|not ?started|scheduled|timed|"
    r"upcoming|live|in[ _]play|tb[acd]|ns|pst|ppd|canc|abd|susp|in ?progress|paused|interrupted|half[ -]?time|"
    r"aplazado|suspendido|cancelado|adiado|abgesagt|verlegt|abgebrochen|report[ée]|annul[ée]|rinviata|sospesa|"
    r"annullata|afgelast|uitgesteld|gestaakt"
)
NO_SCORE = re.compile(rf"(?:match )?(?:{NOT_PLAYED})\.?|[pa](?: ?[-–:] ?[pa])?|vs?\.?|[-–?] ?[-–:] ?[-–?]")
AWARDED_WORDS = (
    r"(?<!penalty )(?<!kick )(?<!goal )awarded(?! (?:a |an )?(?:pen|free|goal|corner|man|player))"
    r"|walk[- ]?over|forfeit|\bawd\b|\bw/o\b|\bw\.o\b|technical (?:loss|defeat|win)|forfait|\bwertung|a tavolino"
    r"|reglementair"
)
STATUS_WORDS = {
    AWARDED: re.compile(rf"{AWARDED_WORDS}|^wo$"),
    UNPLAYED: re.compile(rf"\b(?:{NOT_PLAYED})\b|^(?:pre|preview|pre-game|fut|future|fixture|incomplete|in|[12]h|ht)$"),
    PLAYED: re.compile(
        r"\b(?:played|finished|final|completed?|ended|full[ -]?time|ft|aet|a?ot|so|pens?|result|game over|"
        r"after (?:extra time|penalties|overtime)|finalizado|jugado|encerrado|beendet|termin[ée]|terminata|finita|"
        r"gespeeld)\b|^(?:post|closed|off|f|ap|available|collecting|processing)$"
    ),
}
# A match that is noted as postponed and has a score was played in the end.
NOTE_WORDS = {
    AWARDED: re.compile(AWARDED_WORDS),
    UNPLAYED: re.compile(r"abandoned|annulled|\bvoid|(?:^\W*|(?:match|game|play) )(?:cancell?ed|suspended)(?!:)"),
}
CLOCK_TIME = re.compile(r"\s*(?:[01]?\d|2[0-3]):[0-5]\d\s*")
YES = frozenset(("true", "t", "yes", "y", "1", "1.0", "x", "neutral", "wahr", "vrai", "verdadero", "ja"))
YES |= frozenset(("si", "sí", "sì", "sim", "oui", "vero", "verdadeiro", "waar"))
NO = frozenset(("false", "f", "no", "n", "0", "0.0", "falsch", "faux", "falso", "nein"))
NO |= frozenset(("não", "nao", "non", "nee", "onwaar"))
NEUTRAL_WORDS = "neutral neutro neutra neutre neutrale neutraal"


@dataclass(frozen=True)
class Score:
    home: int | None = None
    away: int | None = None
    awarded: bool = False
    remark: str = ""
    """Words after the score whose meaning is unknown."""


@lru_cache(REMEMBERED)
def tidy(cell: str) -> str:
    """One Unicode form and single spaces, without the apostrophe that keeps a cell from being a formula."""
    spaced = " ".join(unicodedata.normalize("NFC", cell).split())
    text = " ".join(INVISIBLE.sub("", without_controls(spaced)).split())
    return text[1:] if re.match(r"'[=+\-@]", text) else text


@lru_cache(REMEMBERED)
def parse_text(cell: str) -> str | None:
    text = tidy(cell)
    return None if text.casefold() in MISSING else text


def parse_name(cell: str) -> str | None:
    name = parse_text(cell)
    if name and len(name) > MAX_NAME_LENGTH:
        raise ValueError(f"is longer than {MAX_NAME_LENGTH} characters, so it is not a name.")
    return name


def parse_decimal(cell: str) -> float | None:
    """With a decimal point or comma."""
    text = parse_text(cell)
    if text is None:
        return None
    text = unicodedata.normalize("NFKC", text).replace(",", ".").replace("−", "-")
    if not re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", text):
        raise ValueError("is not a number. Correct it, or leave the cell empty if it is unknown.")
    if not 0 <= float(text) <= MAX_COUNT:
        raise ValueError(f"is {'negative' if float(text) < 0 else 'impossibly large'}. Correct it.")
    return float(text)


@lru_cache(REMEMBERED)
def parse_count(cell: str) -> int | None:
    """A number in brackets beside it is shoot-out kicks."""
    number = (
        None
        if NO_SCORE.fullmatch(tidy(cell).casefold())
        else parse_decimal(re.sub(r"(?<=\d) ?\(\d+\)\s*$|^\s*\(\d+\) ?(?=\d)", "", cell))
    )
    if number is not None and not number.is_integer():
        raise ValueError("is not a whole number. Correct it; expected goals belong in home_xg and away_xg.")
    return None if number is None else int(number)


def parse_attendance(cell: str) -> int | None:
    """A crowd is a whole number, so a separator before three digits marks thousands."""
    text = parse_text(cell)
    if text is None:
        return None
    whole = re.fullmatch(r"(\d{1,3}(?:[,. '’]\d{3})+|\d{1,9})(?:[.,]0{1,2})?", text)
    if not whole:
        raise ValueError("is not a number of people. Correct it.")
    return int(re.sub(r"\D", "", whole[1]))


def parse_score(cell: str) -> Score:
    """Shoot-out kicks and half-time scores, in brackets, are not goals."""
    text = tidy(cell).casefold().removeprefix("'")
    if text in MISSING or NO_SCORE.fullmatch(text):
        return Score()
    if re.fullmatch(r"w/o|walkover|[ha]\.?w\.?|awarded", text):
        return Score(awarded=True)
    if found := SCORE.fullmatch(text):
        home, away = int(found[1]), int(found[2])
        if found["decider"] and abs(home - away) == 1:
            home = away = min(home, away)
        return Score(home, away, bool(found["awarded"]))
    if found := REMARKED.fullmatch(text):
        if STATUS_WORDS[UNPLAYED].search(found["remark"]):
            return Score()
        if re.search(AWARDED_WORDS, found["remark"]):
            return Score(int(found[1]), int(found[2]), awarded=True)
        return Score(int(found[1]), int(found[2]), remark=found["remark"].strip())
    if re.fullmatch(r"\d{4}-\d\d-\d\d.*|\d\d?:\d\d:\d\d|\d\d?[-. ]+[a-z]{3}|[a-z]{3}[- ]\d\d", text):
        raise ValueError("looks like a score that a spreadsheet turned into a date or time. Retype it as text.")
    raise ValueError("is not a score such as 2-1. Correct it.")


def parse_own_score(cell: str) -> Score:
    """In a team's log, where a letter may say which of the two numbers is its own, as in "L 3-1"."""
    found = re.fullmatch(r"([WLDT])[ ,]*(\d.*)", tidy(cell))
    score = parse_score(found[2] if found else cell)
    if found and found[1] in "WL" and score.home is not None and score.away is not None:
        own, other = sorted((score.home, score.away), reverse=found[1] == "W")
        return replace(score, home=own, away=other)
    return score


def status_text(cell: str) -> str:
    return unicodedata.normalize("NFKC", tidy(cell)).casefold().replace("_", " ")


def parse_status(cell: str) -> str | None:
    text = parse_text(cell)
    status = text and next((name for name, words in STATUS_WORDS.items() if words.search(status_text(text))), None)
    if text and not status:
        raise ValueError("is not a status such as played, awarded or postponed. Correct it.")
    return status


def status_in_note(cell: str) -> str | None:
    return next((name for name, words in NOTE_WORDS.items() if words.search(tidy(cell).casefold())), None)


def parse_neutral(cell: str) -> bool:
    """Yes or no, or a word for the site."""
    text = tidy(cell).casefold()
    if text in YES or text.partition(" ")[0] in NEUTRAL_WORDS.split():
        return True
    if text not in NO | MISSING | {"home", "away", "h", "a", "v", "@"}:
        raise ValueError("is neither yes nor no. Correct it.")
    return False
