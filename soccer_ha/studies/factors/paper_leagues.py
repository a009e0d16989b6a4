"""The paper's ten leagues, in the order of its tables."""

from dataclasses import dataclass

BASKETBALL, FOOTBALL = "basketball", "football"


@dataclass(frozen=True)
class StudyLeague:
    code: str
    name: str
    sport: str
    folder: str
    factors_from: str = ""
    """The first season of the paper's RBIAS means and regression."""


LEAGUES = (
    StudyLeague("SLO", "Slovenian Basketball League", BASKETBALL, "slo", "2008-2009"),
    StudyLeague("ABA", "ABA League", BASKETBALL, "aba"),
    StudyLeague("EC", "Eurocup", BASKETBALL, "eurocup"),
    StudyLeague("EL", "Euroleague", BASKETBALL, "euroleague"),
    StudyLeague("NBA", "NBA", BASKETBALL, "nba"),
    StudyLeague("ENG", "English Premier League", FOOTBALL, "premier_league"),
    StudyLeague("SPA", "Spanish La Liga", FOOTBALL, "la_liga", "2010-2011"),
    StudyLeague("ITA", "Italy Serie A", FOOTBALL, "serie_a", "2012-2013"),
    StudyLeague("GER", "German Bundesliga", FOOTBALL, "bundesliga"),
    StudyLeague("FRA", "French Ligue 1", FOOTBALL, "ligue_1", "2012-2013"),
)
