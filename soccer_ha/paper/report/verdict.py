"""Did the paper reproduce? Each main table is judged against the printed one, and each exhibit is located."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from soccer_ha.arrays import Floats
from soccer_ha.matches.outcomes import GOALS, YELLOW_CARDS
from soccer_ha.paper.exhibits import SUBJECTS, Exhibit
from soccer_ha.paper.report.league_tables import ESTIMATES
from soccer_ha.paper.report.results import Results
from soccer_ha.paper.specifications import PUBLISHED
from soccer_ha.render.style import Chart
from soccer_ha.render.table import Table
from soccer_ha.store.workspace import ARCHIVE
from soccer_ha.text import counted, listed

MAX_POSTERIOR_SDS = 0.25
MAX_PROBABILITY_GAP = 0.1
"""The most that a shift of a quarter of a standard deviation can move a probability."""
MAX_STANDARD_ERRORS = 4
"""By chance alone, one of Table 2's 108 numbers goes beyond this about once in a hundred runs."""
PRINTED_SEASONS = 100
CRITERIA = (
    "Benz & Lopez's printed tables, against ours under the published specification, which follows their released code. "
    f"Tables 4 and 5 agree if every T, T′ and change is within {MAX_POSTERIOR_SDS} of its posterior standard "
    f"deviation, and every P(decline) within {MAX_PROBABILITY_GAP}. Table 2 comes from other random seasons than "
    f"theirs, and agrees if every bias is within {MAX_STANDARD_ERRORS} standard errors. The figures draw the same "
    "fits, and are not compared. Paths start from this page's folder."
)


def list_exhibits(results: Results, folders: Mapping[str, Sequence[Table | Chart]]) -> list[Exhibit]:
    """Each from the first specification that has it, which is the published one if that is fitted."""
    exhibits = []
    for name in SUBJECTS:
        stem = name.lower().replace(" ", "")
        found = [(spec, item) for spec in results.specs for item in folders[spec] if item.name == stem]
        if not found:
            exhibits.append(Exhibit(name, None))
            continue
        spec, item = found[0]
        if isinstance(item, Chart):
            exhibits.append(Exhibit(name, f"{spec}/{stem}.png"))
        elif results.source != ARCHIVE:
            exhibits.append(Exhibit(name, f"{spec}/{stem}.md"))
        elif spec != PUBLISHED.name:
            exhibits.append(Exhibit(name, f"{spec}/{stem}.md", "not compared: the published model is not fitted"))
        elif name == "Table 2":
            exhibits.append(Exhibit(name, f"{spec}/{stem}.md", *compare_simulation(item.data)))
        else:
            exhibits.append(Exhibit(name, f"{spec}/{stem}.md", *compare_leagues(item.data)))
    return exhibits


def compare_leagues(table: pd.DataFrame) -> tuple[str, bool]:
    """Table 4 or 5 against its `printed_` columns: the largest differences in words, and whether it agrees."""
    gaps = _gaps(table, ESTIMATES)
    sds = table[[f"{name}_sd" for name in ESTIMATES]].to_numpy()
    probability_gap = _gaps(table, ["p_decline"]).max()
    agrees = bool((gaps / sds).max() <= MAX_POSTERIOR_SDS and probability_gap <= MAX_PROBABILITY_GAP)
    return f"{gaps.max():.3f} in a mean, {probability_gap:.3f} in P(decline): {_word(agrees)}", agrees


def compare_simulation(table: pd.DataFrame) -> tuple[str, bool | None]:
    """The same of Table 2. The printed numbers are taken to scatter as ours would with the paper's seasons."""
    seasons = int(table["seasons"].min())
    if seasons < PRINTED_SEASONS:
        return f"not compared: {counted(seasons, 'season')} a cell, not {PRINTED_SEASONS}", None
    measures = ("mean_abs_bias", "mean_bias")
    gaps = _gaps(table, measures)
    our_errors = table[[f"{name}_mcse" for name in measures]].to_numpy()
    standard_errors = (gaps / (our_errors * np.sqrt(1 + seasons / PRINTED_SEASONS))).max()
    agrees = bool(standard_errors <= MAX_STANDARD_ERRORS)
    return f"{gaps.max():.3f} goals; at most {standard_errors:.1f} standard errors: {_word(agrees)}", agrees


def _gaps(table: pd.DataFrame, names: Sequence[str]) -> Floats:
    ours, printed = table[list(names)], table[[f"printed_{name}" for name in names]]
    return np.asarray(np.abs(ours.to_numpy(float) - printed.to_numpy(float)))


def _word(agrees: bool) -> str:
    return "agrees" if agrees else "differs"


def verdict(results: Results, exhibits: Sequence[Exhibit]) -> str:
    """The answer in a sentence or two, which claims no more than was compared. Other sources have none."""
    if results.source != ARCHIVE:
        return ""
    tables = [exhibit for exhibit in exhibits if exhibit.name.startswith("Table")]
    agreeing, differing, unchecked = (
        [table.name for table in tables if table.agrees is judged] for judged in (True, False, None)
    )
    published = results.specs[PUBLISHED.name]
    n_leagues = {"Table 4": len(published.fits(GOALS)), "Table 5": len(published.fits(YELLOW_CARDS))}
    incomplete = defaultdict(list)
    for name, count in n_leagues.items():
        if 0 < count < len(results.leagues):
            incomplete[count].append(name)

    if differing:
        answer = "No."
    elif not any(n_leagues.values()):
        answer = "Not checked yet."
    elif unchecked or incomplete:
        answer = "Yes, so far."
    else:
        answer = "Yes."
    parts = ["Did the paper reproduce?", answer]
    if differing:
        parts.append(f"{_tables(differing, 'differs', 'differ')} from the paper's.")
    if agreeing:
        parts.append(f"{_tables(agreeing, 'agrees', 'agree')} with the paper's.")
    for count, names in incomplete.items():
        parts.append(f"{_tables(names, 'has', 'have')} {count} of the {len(results.leagues)} leagues.")
    if unchecked:
        parts.append(f"{_tables(unchecked, 'is', 'are')} not compared.")
    return " ".join(parts)


def _tables(names: Sequence[str], singular: str, plural: str) -> str:
    """As in "Tables 2 and 4 agree"."""
    if len(names) == 1:
        return f"{names[0]} {singular}"
    return f"Tables {listed([name.removeprefix('Table ') for name in names])} {plural}"


def exhibits_table(exhibits: Sequence[Exhibit]) -> Table:
    cells = pd.DataFrame([exhibit.cells() for exhibit in exhibits])
    return Table("exhibits", CRITERIA, cells, cells, label_columns=cells.shape[1])
