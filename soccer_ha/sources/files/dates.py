"""Dates in any common spelling. Day or month first is decided once per file, from all its dates."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from dateutil import parser as dateutil

from soccer_ha.sources.files.sheet import Sheet
from soccer_ha.sources.files.values import REMEMBERED, parse_count, parse_text

WEEKDAY = r"(?:[^\W\d]{2,10}\.?,? )?"
TIME = r"(?: ?[(（]\D{1,10}[)）])?(?:(?:,? |t)\d{1,2}[:.h]\d\d.*)?"
YEAR_FIRST = re.compile(rf"{WEEKDAY}(\d{{4}})([-/.]?)(\d\d?)\2(\d\d?){TIME}")
YEAR_LAST = re.compile(rf"{WEEKDAY}(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{{4}}|\d\d)\.?{TIME}")
WITHOUT_YEAR = re.compile(rf"{WEEKDAY}(?:[a-z]{{3,9}}[ /-]\d\d?|\d\d?[ /-][a-z]{{3,9}}|\d\d?[./]\d\d?\.?)(?: \(\d\))?")
DAY_COUNT = re.compile(r"\d{4,5}(?:[.,]\d+)?")
TIMESTAMP = re.compile(r"\d{9,10}|\d{12,13}")
EPOCHS = {"excel": date(1899, 12, 30), "days-since-1970": date(1970, 1, 1)}
FIRST_YEAR, YEARS_AHEAD = 1850, 3
MIN_CONVERTED = 5
"""Dates that show that a spreadsheet converted some and not others."""
# The first letters of each month's name, in the languages of the headers.
MONTHS = (
    "jan ene gen|feb fev fév|mar mär mrz maa mrt|apr abr avr|may mai mag mei|jun juin giu|jul juil lug|aug ago aoû aou|"
    "sep set|oct okt out ott|nov|dec dez dic déc"
)
MONTH_BY_START = {start: number for number, starts in enumerate(MONTHS.split("|"), 1) for start in starts.split()}
DAY_AND_MONTH_NAME = re.compile(rf"{WEEKDAY}(\d\d?)(?:\.|er)?(?: de)?[ /-]([^\W\d]+)\.?(?: de)?[ /-](\d{{4}}){TIME}")


def parse_dates(sheet: Sheet, column: pd.Series, date_format: str | None, years: pd.Series | None = None) -> pd.Series:
    """`years` holds a year from each row's season, which tells the two kinds of day count apart."""
    texts = sheet.parse(column, lambda cell: (parse_text(cell) or "").casefold().removeprefix("'"), "str")
    if date_format and "%" in date_format:
        return sheet.parse(column, _with_pattern(date_format), "datetime64[ms]")
    if date_format == "year-first":
        return sheet.parse(texts.rename(column.name), _parse_year_first, "datetime64[ms]")
    codes, distinct = texts.array.factorize()
    first_rows = np.unique(codes, return_index=True)[1]
    first_lines = dict(zip(distinct.tolist(), texts.index[first_rows].tolist(), strict=True))
    day_first = date_format == "day-first" or (date_format != "month-first" and _is_day_first(sheet, first_lines))
    epoch = EPOCHS.get(date_format or "") or _epoch(sheet, first_lines, years)
    return sheet.parse(texts.rename(column.name), lambda text: parse_date(text, day_first, epoch), "datetime64[ms]")


@lru_cache(REMEMBERED)
def parse_date(text: str, day_first: bool = True, epoch: date = EPOCHS["excel"]) -> date | None:
    if text in ("", "tba", "tbc", "tbd", "postponed"):
        return None
    try:
        day = _read(text, day_first, epoch)
    except (ValueError, OverflowError):
        if WITHOUT_YEAR.fullmatch(text):
            raise ValueError(
                "is a date without its year. Add the year, or leave the dates out with --ignore-column."
            ) from None
        raise ValueError("is not a whole, real date. Correct it, or describe it with --date-format.") from None
    if not FIRST_YEAR <= day.year <= date.today().year + YEARS_AHEAD:
        raise ValueError(f"reads as the year {day.year}. Correct it, or describe it with --date-format.")
    return day


def _parse_year_first(text: str) -> date | None:
    """The year may have two digits, as in 23/01/14."""
    found = YEAR_LAST.fullmatch(text)
    return parse_date(f"{_full_year(int(found[1]))}-{found[3]}-{found[4]}" if found else text)


def looks_like_date(cell: str) -> date | None:
    """With day and month in either order. A bare number is too often something else, unless it is a timestamp."""
    text = (parse_text(cell) or "").casefold()
    if not re.search(r"\d", text) or DAY_COUNT.fullmatch(text) or (text.isdecimal() and text[0] == "0"):
        return None
    month_first = (found := YEAR_LAST.fullmatch(text)) and int(found[3]) > 12
    return parse_date(text, day_first=not month_first)


def parse_month(cell: str) -> int | None:
    text = (parse_text(cell) or "").casefold()
    if not text[:1].isalpha():
        month = parse_count(cell)
    elif (month := MONTH_BY_START.get(text[:3]) or MONTH_BY_START.get(text[:4])) is None:
        raise ValueError("is not a month. Correct it.")
    if month is not None and not 1 <= month <= 12:
        raise ValueError("is not a month. Correct it.")
    return month


def dates_from_parts(sheet: Sheet, years: pd.Series, months: pd.Series, days: pd.Series) -> pd.Series:
    """Null where a part is blank."""
    year = sheet.parse(years, parse_count, "Int64").map(_full_year, na_action="ignore").astype("Int64")
    month, day = sheet.parse(months, parse_month, "Int64"), sheet.parse(days, parse_count, "Int64")
    texts = (year.astype("str") + "-" + month.astype("str") + "-" + day.astype("str")).fillna("")

    def parse(text: str) -> date | None:
        try:
            return parse_date(text)
        except ValueError:
            raise ValueError("is not a real date, as year, month and day. Correct it.") from None

    return sheet.parse(texts.rename(days.name), parse, "datetime64[ms]")


def _read(text: str, day_first: bool, epoch: date) -> date:
    if TIMESTAMP.fullmatch(text):
        return datetime.fromtimestamp(int(text) / (1000 if len(text) > 10 else 1), UTC).date()
    if DAY_COUNT.fullmatch(text):
        if int(text[:5].rstrip(".,")) < 2200:
            raise ValueError("a bare year")
        return epoch + timedelta(int(float(text.replace(",", "."))))
    if (found := YEAR_FIRST.fullmatch(text)) and (found[2] or len(found[3] + found[4]) == 4):
        return date(int(found[1]), int(found[3]), int(found[4]))
    if found := YEAR_LAST.fullmatch(text):
        day, month = (found[1], found[3]) if day_first else (found[3], found[1])
        return date(_full_year(int(found[4])), int(month), int(day))
    if found := DAY_AND_MONTH_NAME.fullmatch(text):
        return date(int(found[3]), parse_month(found[2]) or 0, int(found[1]))
    # dateutil fills in what is missing, so a date is whole only if two different fillings agree.
    first, second = (dateutil.parse(text, default=datetime(n, n, n), ignoretz=True) for n in (4, 8))
    if first.date() != second.date() or not re.search(r"jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec", text):
        raise ValueError("incomplete")
    return date(first.year if str(first.year) in text else _full_year(first.year % 100), first.month, first.day)


def _full_year(year: int) -> int:
    if year >= 100:
        return year
    return year + (2000 if year + 2000 <= date.today().year + YEARS_AHEAD else 1900)


def _with_pattern(pattern: str) -> Callable[[str], date | None]:
    def parse(cell: str) -> date | None:
        text = parse_text(cell)
        try:
            return datetime.strptime(text, pattern).date() if text else None
        except (ValueError, re.error):
            raise ValueError(f"does not match --date-format {pattern}.") from None

    return parse


class _Numeric(NamedTuple):
    """A date such as 04/08/2018, whose first two numbers are the day and the month in some order."""

    text: str
    line: int
    first: int
    separator: str
    second: int
    last: str


def _is_day_first(sheet: Sheet, first_lines: dict[str, int]) -> bool:
    """A number over 12 shows which is the day. `first_lines` has each distinct date, and where it first stands."""
    numeric = [
        _Numeric(text, line, int(found[1]), found[2], int(found[3]), found[4])
        for text, line in first_lines.items()
        if (found := YEAR_LAST.fullmatch(text))
    ]
    day_first = [one for one in numeric if one.second <= 12 < one.first]
    month_first = [one for one in numeric if one.first <= 12 < one.second]
    if _could_be_year_first(numeric):
        sheet.refuse(
            numeric[0].line,
            f"dates such as {numeric[0].text!r} may start with the year. Say which with --date-format, "
            "as year-first or day-first.",
        )
    are_all_after_the_12th = 0 < len(numeric) == len(day_first or month_first)
    if are_all_after_the_12th and _others_are_up_to_the_12th(first_lines):
        sheet.refuse(
            numeric[0].line,
            f"{numeric[0].text!r} was left as text, and every date up to the 12th was converted. A spreadsheet has "
            "probably swapped their days and months. Import the original file.",
        )
    if day_first and month_first:
        odd, usual = (dates[0] for dates in sorted((day_first, month_first), key=len))
        sheet.refuse(
            odd.line,
            f"{odd.text!r} and {usual.text!r} ({sheet.unit} {usual.line}) cannot both be real dates with day and month "
            "in one order. Correct one.",
        )
    # Nobody writes the month first with dots.
    undecided = [one for one in numeric if one.first != one.second and one.separator != "."]
    if undecided and not day_first and not month_first:
        sheet.refuse(
            undecided[0].line,
            f"{undecided[0].text!r} is ambiguous, and no date in the file shows whether the day or the month comes "
            "first. Add --date-format day-first or --date-format month-first.",
        )
    return not month_first


def _others_are_up_to_the_12th(texts: Iterable[str]) -> bool:
    """A spreadsheet that expects the other order converts just those dates whose day could be a month."""
    days = [int(found[4]) for text in texts if (found := YEAR_FIRST.fullmatch(text))]
    return len(days) >= MIN_CONVERTED and max(days) <= 12


def _could_be_year_first(numeric: Sequence[_Numeric]) -> bool:
    """As in 19-08-09, where the last number varies more than a file's years would."""
    if not numeric or any(len(one.last) > 2 or int(one.last) > 31 or one.second > 12 for one in numeric):
        return False
    return len({one.first for one in numeric}) < len({one.last for one in numeric})


def _epoch(sheet: Sheet, first_lines: dict[str, int], years: pd.Series | None) -> date:
    counts = {text: line for text, line in first_lines.items() if DAY_COUNT.fullmatch(text) and len(text) > 4}

    def fits(epoch: date, text: str, line: int) -> bool:
        year = (epoch + timedelta(int(float(text.replace(",", "."))))).year
        if years is not None and pd.notna(years[line]):
            return bool(abs(year - years[line]) <= 1)
        return year <= date.today().year + YEARS_AHEAD

    possible = [epoch for epoch in EPOCHS.values() if all(fits(epoch, *count) for count in counts.items())]
    if counts and len(possible) > 1:
        text, line = next(iter(counts.items()))
        sheet.refuse(
            line,
            f"the date {text!r} is a count of days, which may start from 1900, as in Excel, or from 1970, as in R. "
            "Add --date-format excel or --date-format days-since-1970.",
        )
    return possible[0] if possible else EPOCHS["excel"]
