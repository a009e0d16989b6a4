"""Keep names from the data as plain text, wherever they are written."""

import hashlib
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

FORMULA_START = re.compile(r"^(?=\s*[=+\-@]|[\t\r])")
CONTROL = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")
"""What XML forbids, TeX stops at or a terminal obeys, colour codes included. Not tabs or line ends."""
LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "′": "$'$",
    "−": "$-$",
    "→": r"$\rightarrow$",
    "±": r"$\pm$",
    "×": r"$\times$",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    "α": r"$\alpha$",
    "γ": r"$\gamma$",
    "δ": r"$\delta$",
    "λ": r"$\lambda$",
    "μ": r"$\mu$",
    "ρ": r"$\rho$",
    "σ": r"$\sigma$",
    "τ": r"$\tau$",
}


def csv_bytes(table: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    text = table.select_dtypes(["object", "str"])
    guarded = table.assign(**{name: text[name].map(_not_a_formula) for name in text}).rename(columns=_not_a_formula)
    return str(guarded.to_csv(index=False, lineterminator="\n")).encode()


def _not_a_formula(value: object) -> object:
    return FORMULA_START.sub("'", without_controls(value)) if isinstance(value, str) else value


def without_controls(text: str) -> str:
    return CONTROL.sub("", text)


def path_text(path: Path | str) -> str:
    """A file's name as text that a table or a page can hold. A byte that is not UTF-8 is spelt out, as in `\\xe9`."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")


def markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", without_controls(" ".join(text.split())))


def latex(text: str) -> str:
    return "".join(LATEX.get(character, character) for character in without_controls(" ".join(text.split())))


def signed(value: float, digits: int = 3) -> str:
    """With a true minus sign, and none before a rounded zero."""
    return f"{value:z.{digits}f}".replace("-", "−")


def interval(lower: float, upper: float, digits: int = 3) -> str:
    return f"{signed(lower, digits)} to {signed(upper, digits)}"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(names: Sequence[str], most: int = 6) -> str:
    """As in "A, B and C", or "A, B and 7 more"."""
    shown = list(names) if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))


def probability(value: float) -> str:
    """Draws cannot show that something is certain."""
    return ">0.999" if value >= 0.9995 else "<0.001" if value <= 0.0005 else f"{value:.3f}"


def slug(name: str) -> str:
    """A safe file name."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return re.sub(r"[^a-z0-9]+", "-", plain)[:60].strip("-") or "league"


def rounded(value: float) -> str:
    """To three figures, or to a whole number if that is more."""
    return ("−" if value < 0 else "") + format(abs(value), ",.0f" if abs(value) >= 100 else ".3g")


def distinct_slugs(names: Iterable[str]) -> dict[str, str]:
    """A safe file name for each, and no two the same."""
    slugs = {name: slug(name) for name in names}
    uses = Counter(slugs.values())
    return {
        name: own if uses[own] == 1 else f"{own}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"
        for name, own in slugs.items()
    }
