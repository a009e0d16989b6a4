"""The periods that a question compares, in one league."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise

import pandas as pd

from soccer_ha.errors import SoccerhaError
from soccer_ha.estimate.plan.events import EVENT_STATE
from soccer_ha.estimate.plan.separability import confounded_with_strength
from soccer_ha.estimate.question import Question
from soccer_ha.matches import calendars
from soccer_ha.matches import periods as cuts
from soccer_ha.matches.calendars import AFTER, CLOSED, LIMITED, NO_EVENT
from soccer_ha.matches.leagues import League
from soccer_ha.matches.periods import RESTART_PERIODS
from soccer_ha.model.design import used_rows
from soccer_ha.sources.named_columns import yes_no_words
from soccer_ha.text import counted

MIN_MATCHES = 10
"""In a period that a calendar makes. The user did not choose it, so one that is tiny must not stop the run."""
TOO_SHORT = "in a period too short to estimate"


def check_splits(question: Question, dates: pd.Series) -> None:
    """Refuse periods that cannot be made, judged by the dates of all the leagues together."""
    if question.period_column and question.period_names:
        raise SoccerhaError(
            "--period-name names the periods of --split. Those of --period-column are named by its values."
        )
    if by_events(question) and question.period_names:
        raise SoccerhaError("--period-name names the periods of --split. An event is named by its file's column name.")
    if not question.splits:
        return
    if question.period_column:
        raise SoccerhaError("Periods come from --split or from --period-column, not both.")
    if dates.isna().all():
        raise SoccerhaError("The data has no dates, which --split needs. Try --by season or --period-column.")
    if by_restart(question):
        return
    first, last = dates.min().date(), dates.max().date()
    splits = cuts.split_dates(question.splits)
    for split in splits:
        if not first < split <= last:
            raise SoccerhaError(f"--split {split} is outside the data, whose matches run from {first} to {last}.")
    if len(splits) >= cuts.MAX_PERIODS:
        raise SoccerhaError(f"{cuts.MAX_PERIODS} periods is the limit. For a trend, use --trend.")


def periods_of(rows: pd.DataFrame, question: Question, name: str, league: League | None) -> tuple[pd.Series, list[str]]:
    """Each row's period, and the periods in order. With a period column, `period` is in the rows already."""
    if question.period_column:
        present = set(rows.loc[rows["used"], "period"].unique())
        return rows["period"].astype("str"), [period for period in rows["period"].cat.categories if period in present]
    if by_restart(question):
        return _restart_periods(rows, name, league, question.period_names)
    if by_events(question):
        return _state_periods(rows, rows[EVENT_STATE])
    dates = cuts.split_dates(question.splits)
    names = list(question.period_names or cuts.span_names(dates))
    if len(set(names)) != len(dates) + 1:
        raise SoccerhaError(f"There are {counted(len(dates) + 1, 'period')}, so give as many different --period-name.")
    return cuts.cut(rows["date"], dates, names), names


def check_each_has_matches(period: pd.Series, names: Sequence[str], reason: pd.Series) -> None:
    usable = set(period[reason.isna()].unique())
    for name in names:
        if name not in usable:
            reasons = reason[period == name]
            why = f" (set aside: {listed_reasons(reasons)})" if len(reasons) else ""
            raise SoccerhaError(
                f"The period {name!r} has no usable match{why}, so its home advantage cannot be estimated."
            )


def listed_reasons(reasons: pd.Series) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in Counter(reasons.dropna()).items())


def stretches(rows: pd.DataFrame) -> pd.Series:
    """Each row's period, and its state in the question's events where that is something else."""
    if EVENT_STATE not in rows or rows["period"].equals(rows[EVENT_STATE]):
        return rows["period"]
    return rows["period"] + ", " + rows[EVENT_STATE]


def by_events(question: Question) -> bool:
    """Whether the periods are the states of its events, for want of any others."""
    return bool(question.events) and not question.splits and not question.period_column


def by_restart(question: Question) -> bool:
    return [str(split).strip().lower() for split in question.splits] == [cuts.RESTART]


def _restart_periods(
    rows: pd.DataFrame, name: str, league: League | None, own_names: Sequence[str]
) -> tuple[pd.Series, list[str]]:
    """Before the restrictions, behind closed doors, with limited crowds, and on any other day since they began."""
    crowds = calendars.crowd_spells(league)
    if not crowds:
        raise SoccerhaError(f"No restart date is known for {name}. Give --split a date, or add it in leagues.toml.")
    before, closed, later = (*own_names, *RESTART_PERIODS[len(own_names) :])[:3]
    names = {NO_EVENT: before, CLOSED: closed, LIMITED: LIMITED, AFTER: later}
    if len(set(names.values())) < len(names) or len(own_names) > len(RESTART_PERIODS):
        raise SoccerhaError(
            "With --split restart, give up to three different --period-name: for before, closed doors and later."
        )
    period = calendars.states_on(rows["date"], calendars.with_return(crowds)).map(names).mask(rows["date"].isna())
    kept = _long_enough(rows, period, list(names.values()))
    if len(kept) < 2:
        spells = "; ".join(f"{spell.state} {spell}" for spell in crowds)
        raise SoccerhaError(
            f"--split restart has nothing to compare: all but a few of its matches are in the period {kept[0]!r}. "
            f"Its dates are: {spells}. Add matches of another period, or leave out --split."
        )
    return period, kept


def _state_periods(rows: pd.DataFrame, states: pd.Series) -> tuple[pd.Series, list[str]]:
    """The states of the question's events, in the order in which they began."""
    began = used_rows(rows)["date"].groupby(states).min().sort_values(kind="stable")
    return states, _long_enough(rows, states, list(began.index))


@dataclass(frozen=True)
class Contrast:
    """Two periods to compare, later minus earlier, and the reasons for comparing them."""

    earlier: str
    later: str
    is_step: bool
    is_first_to_last: bool
    is_against_baseline: bool
    is_backwards: bool
    """Whether `earlier` is a baseline that in fact came afterwards."""

    @property
    def reasons(self) -> dict[str, bool]:
        return {name: value for name, value in asdict(self).items() if name.startswith("is_")}


def contrasts(names: Sequence[str], baseline: str | None = None) -> list[Contrast]:
    """Each period against the next, the first against the last, and the baseline against each. That is the first.

    Limited crowds came and went at different stages, so they are set against the first period and not in the chain.
    """
    chain = [name for name in names if name != LIMITED or name == names[0]]
    steps = [*pairwise(chain), *((names[0], name) for name in names if name not in chain)]
    first_to_last = [(chain[0], chain[-1])] if len(chain) > 2 else []
    baseline = baseline or names[0]
    against_baseline = [(baseline, name) for name in names if name != baseline and baseline in names]
    return [
        Contrast(
            earlier,
            later,
            is_step=(earlier, later) in steps,
            is_first_to_last=(earlier, later) in first_to_last,
            is_against_baseline=(earlier, later) in against_baseline,
            is_backwards=names.index(earlier) > names.index(later),
        )
        for earlier, later in dict.fromkeys([*steps, *against_baseline, *first_to_last])
    ]


def find_baseline(question: Question, periods: Sequence[str]) -> str | None:
    """The period that `--baseline` means, as the data spells it."""
    if question.baseline is None:
        return None
    if by_events(question) or len(periods) < 2:
        raise SoccerhaError("--baseline needs periods to compare. Add --split or --period-column.")
    words = yes_no_words(pd.Series(periods), question.period_column or "")
    wanted = str(question.baseline).strip()
    for same in (str, str.casefold):
        for period in periods:
            if same(wanted) in (same(period), same(words.get(period, period))):
                return period
    raise SoccerhaError(
        f"--baseline must be one of the periods, and {wanted!r} is not. They are: {'; '.join(periods)}."
    )


def _long_enough(rows: pd.DataFrame, period: pd.Series, names: list[str]) -> list[str]:
    """The periods that can be estimated. The largest always stays: if not even that can be, the refusal says why."""
    used = used_rows(rows)
    hosted = period[used.index][~used["neutral"]].value_counts()
    kept = [name for name in names if name == hosted.idxmax() or hosted.get(name, 0) >= MIN_MATCHES]
    confounded = confounded_with_strength(used, period[used.index], kept)
    return kept if hosted.idxmax() in confounded else [name for name in kept if name not in confounded]


def season_years(rows: pd.DataFrame) -> pd.Series:
    """The year in which each row's season ends, by its name or else by its dates. It is null if neither tells."""
    by_date = (rows["date"].groupby(rows["season"]).median() + pd.DateOffset(months=3)).dt.year
    names = {season: re.fullmatch(r"(?:\d{4}-)?((?:18|19|20)\d\d)", season) for season in by_date.index}
    years = {season: int(found[1]) if found else by_date[season] for season, found in names.items()}
    return rows["season"].map(years).astype("float64")
