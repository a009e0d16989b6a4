"""The known errors in the authors' data, and how the revised results correct them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from soccer_ha.matches.schema import SIDES, outcome_stems

CLOSED_FROM, LIMITED_FROM, CLOSED_UNTIL = "2020-03-01", "2020-03-13", "2021-06-30"
LATER_CLOSURES = {"GER": "2021-2022"}
PERIOD_COLUMN = "crowd_period"
BEFORE, CLOSED, RETURN = "before", "closed", "return"


@dataclass(frozen=True)
class Correction:
    league: str
    where: Mapping[str, str | tuple[str, str]]
    """A column's value, or its first and last."""
    values: Mapping[str, object]
    why: str

    def rows(self, table: pd.DataFrame) -> pd.Series:
        tests = [
            table[column].between(*wanted) if isinstance(wanted, tuple) else table[column] == wanted
            for column, wanted in self.where.items()
        ]
        return pd.concat(tests, axis=1).all(axis=1)


def _ground(league: str, venue: str, latitude: float, longitude: float, why: str, **where: str) -> Correction:
    return Correction(league, {"venue": venue, **where}, {"latitude": latitude, "longitude": longitude}, why)


def _crowd(league: str, date: str, venue: str, why: str) -> Correction:
    return Correction(league, {"date": date, "venue": venue}, {"attendance": None}, why)


KAZAN = {"venue": "BASKET HALL KAZAN", "latitude": 55.78, "longitude": 49.13}
CORRECTIONS = (
    Correction("NBA", {"date": ("2020-07-30", "2020-10-11")}, {"neutral": True}, "played at one site in Florida"),
    Correction("ITA", {"away": "Siena"}, {"away": "Robur Siena"}, "one club under two names"),
    Correction("ITA", {"away": "Palermo"}, {"away": "Palermo FC"}, "one club under two names"),
    _ground("GER", "Mercedes-Benz Arena", 48.79, 9.23, "Stuttgart's ground, placed in Berlin"),
    _ground("SPA", "Alfredo Di Stéfano", 40.48, -3.61, "Real Madrid's ground, placed in San Sebastián"),
    _ground("SPA", "Municipal de Montilivi", 41.96, 2.83, "Girona's ground, placed in Huesca"),
    _ground("FRA", "Stade Jean-Bouin", 47.46, -0.53, "Angers' ground, placed in Paris"),
    _ground("FRA", "Stade de lAube", 48.31, 4.10, "its row lacks a cell"),
    _ground("FRA", "Decathlon Arena – Stade Pierre-Mauroy", 50.61, 3.13, "its row lacks a cell"),
    _ground("EC", "SPORTICA", 50.99, 2.13, "Gravelines' hall, placed in New Jersey"),
    _ground("EC", "BASKETBALL CITY MAINHATTAN", 50.10, 8.53, "a hall in Frankfurt, placed in New York"),
    _ground("EC", "TIPSPORT ARENA", 50.75, 15.05, "Liberec's hall, taken for Prague's", home="TUROW ZGORZELEC"),
    _ground("EL", "PALAIS DES SPORTS", 47.91, 1.91, "Orléans' hall, taken for Aris's", home="ENTENTE ORLEANAISE"),
    Correction("EC", {"venue": "BASKET-HALL", "home": "UNICS"}, KAZAN, "Kazan's hall, taken for Krasnodar's"),
    Correction("EL", {"venue": "BASKET-HALL", "home": "UNICS KAZAN"}, KAZAN, "Kazan's hall, taken for Krasnodar's"),
    _crowd("SPA", "2012-11-05", "Coliseum Alfonso Pérez", "95,000, where the next largest is 17,000"),
    _crowd("FRA", "2013-08-23", "Stade Louis II", "a crowd of 1"),
    _crowd("EL", "2011-10-17", "S.DARIUS AND S.GIRENAS SPORT CENTER", "14,547, where the next largest is 5,047"),
    _crowd("ABA", "2014-04-25", "Dom sportova", "14,210, where the next largest is 3,500"),
)


def corrected(recorded: pd.DataFrame, code: str) -> pd.DataFrame:
    """The match table of the league with this code. Unknown is null, never 0."""
    table = recorded.assign(attendance=_attendance(recorded, code))
    for correction in CORRECTIONS:
        if correction.league == code:
            for column, value in correction.values.items():
                table.loc[correction.rows(recorded), column] = value
    return _without_false_zeros(table).assign(**{PERIOD_COLUMN: crowd_periods(table)})


def crowd_periods(table: pd.DataFrame) -> pd.Series:
    """Null for a match with a limited crowd, which belongs to none of the three."""
    date, empty = table["date"], table["attendance"].astype("float64") == 0
    tests = [date > CLOSED_UNTIL, empty & (date >= CLOSED_FROM), date < LIMITED_FROM]
    return pd.Series(np.select(tests, [RETURN, CLOSED, BEFORE], ""), table.index, "str").replace("", None)


def _attendance(table: pd.DataFrame, code: str) -> pd.Series:
    """The files write both an empty ground and an unknown crowd as 0 or a blank, so the date decides."""
    closed = table["date"].between(CLOSED_FROM, CLOSED_UNTIL) | (table["season"] == LATER_CLOSURES.get(code))
    crowd = table["attendance"].fillna(0)
    return crowd.where(closed | (crowd > 0))


def _without_false_zeros(table: pd.DataFrame) -> pd.DataFrame:
    """No basketball side goes a game without a foul, and no football match has no foul or no shot."""
    masked: dict[str, pd.Series] = {}
    for stem in set(outcome_stems(table)) - {"goals", "points"}:
        pair = [f"{side}_{stem}" for side in SIDES]
        if "home_points" in table:
            unknown = (table[pair] == 0).any(axis=1)
        else:
            telltale = "fouls" if stem == "fouls" else "shots"
            unknown = (table[[f"{side}_{telltale}" for side in SIDES]] == 0).all(axis=1)
        masked |= {column: table[column].mask(unknown) for column in pair}
    return table.assign(**masked)
