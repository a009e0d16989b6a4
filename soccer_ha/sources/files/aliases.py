"""The headers that people give their columns, in English, Spanish, Portuguese, German, French, Italian and Dutch.

Headers are compared by their letters and digits alone, without accents. An earlier alias wins over a later one.
"""

from dataclasses import dataclass

SINGLE_ALIASES = {
    "date": "date matchdate gamedate dateofmatch datetime kickoffdate utcdate datum fecha kickoff",
    "score": "ft scoreft ftscore fulltime fulltimescore finalscore score result ergebnis",
    "league": "league leaguename competitionname competition comp div division liga competicion competicao "
    "campeonato wettbewerb ligue championnat campionato competizione lega competitie",
    "season": "season seasonendyear seasonname seasonyear leagueseason temporada epoca saison spielzeit stagione "
    "seizoen",
    "status": "status matchstatus",
    "neutral": "neutral neutralvenue neutralground neutralsite isneutral",
    "attendance": "attendance crowd spectators att",
    "referee": "referee ref refereename arbitro schiedsrichter arbitre scheidsrechter",
    "venue": "venue stadium ground venuename stadiumname venuefullname estadio stadion stade stadio spielort",
}
# These often mean something else, so such a column counts only if its cells look right.
TENTATIVE_ALIASES = {
    "date": "dategame dateevent officialdate localdate datelocal gameday dateest datetimeest dateutc "
    "startdate data dia day spieltag starttime starttimeutc starttimestamp commencetime timestamp time",
    "score": "scores final endstand endergebnis resultado marcador placar resultat risultato punteggio uitslag "
    "eindstand",
    "league": "leagueid lgid competitionid competitioncode",
    "status": "statusshort statusdetailedstate statustypename statustype statustext "
    "statuslong gamestate matchstate estado situacao statut stato",
    "neutral": "stadiumneutral venueneutral neutralfield neutralcourt neutrallocation neutralflag isneutralsite "
    "isneutralvenue neutro camponeutro campneutral camponeutral canchaneutral neutralerplatz neutralerort neutre "
    "terrainneutre neutraal neutraalterrein",
    "attendance": "attend asistencia espectadores publico zuschauer spectateurs affluence spettatori toeschouwers",
}
DATE_PARTS = {
    "year": "year yr yyyy ano anio jahr annee anno jaar",
    "month": "month mon mm mes monat mois mese maand",
    "day": "dayofmonth day dd dia tag jour giorno dag date",
}
YEAR_AS_SEASON = f"{DATE_PARTS['year']} yearid"
# Words that say nothing of what a column holds, as in "fixture.date", "strHomeTeam" or "goles del equipo local".
LEADING_FILLER_WORDS = "fixture match game event"  # at the end they matter, as in "div_game" or "season_game"
FILLER_WORDS = (
    "schedule str int default team teams club full time ft final "
    "de del da do di du des der in equipo equipa equipe clube squadra mannschaft ploeg partido jogo spiel partita"
)

SITE = "homeaway homeoraway ha han hvn hoa vishome wloc loc location gamelocation site venue hosting side where "
SITE += "localia condicion mando ort lieu campo thuisuit heimauswarts"
HOME_FLAG = "ishome home washome athome homegame homeflag"
AWAY_FLAG = "isaway away awaygame awayflag"
MATCHUP = "matchup fixture match game partido jogo begegnung paarung rencontre partita wedstrijd"
ROUND = "wk week matchweek gameweek matchday round roundnumber spieltag jornada rodada giornata journee speelronde"
TEAM_ID = "id teamid clubid teamapiid apiid"
MATCH_ID = "gameid matchid gid gamepk fixtureid eventid"
HOST = "host hosts hostteam hostcountry hostnation hostcountries anfitrion anfitriao gastgeber payshote gastland"
COUNTRY = "country countryname venuecountry stadiumcountry stadiumcountryname pais land pays paese"

OUTCOME_WORDS = {
    "goals": "goals goal ft ftgoals score teamgoals teamgoal teamscore clubgoals goalcount goalsscored goles gols "
    "golos gol placar marcador tore buts reti doelpunten",
    "yellow_cards": "yellowcards yellowcard yellows yellow crdy amarillas tarjetasamarillas cartoesamarelos "
    "gelbekarten cartonsjaunes ammonizioni gelekaarten",
    "red_cards": "redcards redcard reds red crdr rojas tarjetasrojas cartoesvermelhos rotekarten cartonsrouges "
    "espulsioni rodekaarten",
    "fouls": "fouls foulscommitted foulscommited faltas fautes falli overtredingen",
    "shots": "shots sh tiros chutes schusse tirs tiri schoten",
    "shots_on_target": "shotsontarget sot",
    "corners": "corners cornerkicks escanteios ecken",
    "xg": "xg expectedgoals",
    "points": "points pts runsscored runsscore puntos pontos punkte punti punten",
}
# One header over both sides' columns.
TWIN_WORDS = {
    "goals": f"{OUTCOME_WORDS['goals']} g gls",
    "xg": OUTCOME_WORDS["xg"],
    "points": f"{OUTCOME_WORDS['points']} r runs",
}


@dataclass(frozen=True)
class Shape:
    """How a table names a row's two sides. Each text is a list of `first:second` pairs."""

    teams: str
    """Whole headers of the teams."""
    forms: str
    """With `{}` for a word of `OUTCOME_WORDS`."""
    outcomes: dict[str, str]
    """Whole headers of outcomes."""
    other_pairs: str
    """With `{}` for the name of any other quantity, in lower case with underscores."""


def _forms(first_words: str, second_words: str) -> str:
    """Each word before the quantity, then each word after it."""
    pairs = [(first, second) for first in first_words.split() for second in second_words.split()]
    return " ".join([*(f"{a}{{}}:{b}{{}}" for a, b in pairs), *(f"{{}}{a}:{{}}{b}" for a, b in pairs)])


def _filled(forms: str, words: str) -> str:
    return " ".join(form.replace("{}", word) for word in words.split(",") for form in forms.split())


_HOME_AND_AWAY = " ".join(
    _forms(*words)
    for words in (
        ("home", "away visitor visiting vis road"),
        ("mandante casa local visitado", "visitante fora"),
        ("heim", "gast auswarts auswaerts"),
        ("domicile dom recevant", "exterieur ext visiteur"),
        ("casa", "ospite ospiti trasferta fuori"),
        ("thuis", "uit"),
        ("team1", "team2"),
    )
)
_TEAM_WORDS = "team,teamname,side,club,clubname,displayname,name,mannschaft,ploeg,"
_TEAM_CODES = "fullname,commonname,shortname,title,abbreviation,abbrev,abbr,tricode,code,teamid,id,apiid"

WIDE = Shape(
    teams=f"hometeam:awayteam hometeamname:awayteamname hteam:ateam hteam:vteam {_filled(_HOME_AND_AWAY, _TEAM_WORDS)} "
    f"home:visitors homeneutral:visitorneutral host:guest {_filled(_HOME_AND_AWAY, _TEAM_CODES)} hteamid:ateamid "
    "hname:vname hname:aname htitle:atitle",
    forms=f"{_HOME_AND_AWAY} h{{}}:a{{}} h{{}}:v{{}}",
    outcomes={
        "goals": "fthg:ftag hg:ag gh:ga score1:score2 scorefulltimehome:scorefulltimeaway "
        "homescoredisplay:awayscoredisplay homescorecurrent:awayscorecurrent goalsh:goalsa h:a",
        "yellow_cards": "hy:ay",
        "red_cards": "hr:ar",
        "fouls": "hf:af",
        "shots": "hs:as",
        "shots_on_target": "hst:ast",
        "corners": "hc:ac",
        "xg": "xg1:xg2 xg:xg1",
        "points": "pts1:pts2 points1:points2 hruns:vruns scoreshometotal:scoresawaytotal",
    },
    other_pairs="home_{}:away_{} home_{}:visitor_{} {}_home:{}_away home{}:away{} {}home:{}away",
)
TEAM_LOG = Shape(
    teams=_filled("team{}:opponent{} team{}:opponentteam{} team{}:opp{} team{}:oppteam{}", ",displayname,name")
    + " squad:opposition school:opposingteam club:against tm:vs playerteam:opposingteam equipo:rival equipe:adversaire "
    "equipa:adversario clube:oponente mannschaft:gegner verein:gegner squadra:avversario ploeg:tegenstander "
    + _filled("team{}:opponent{} team{}:opponentteam{} team{}:opp{} club{}:opponent{}", _TEAM_CODES),
    forms="team{}:opp{} team{}:opponent{} team{}:opponentteam{} own{}:opposition{} {}for:{}against {}scored:{}allowed "
    "{}:{}conceded {}:{}opp {}:{}opponent {}favor:{}contra {}pro:gegen{} {}pour:{}contre {}fatti:{}subiti "
    "{}voor:{}tegen",
    outcomes={
        "goals": "gf:ga gf:gc scored:conceded scored:missed for:against f:a",
        "xg": "xg:xga xgf:xga",
        "points": "pf:pa tm:opp r:ra rs:ra runs:oppruns runsscored:runsallowed br:oppbr",
    },
    other_pairs="team_{}:opponent_team_{} team_{}:opponent_{} team_{}:opp_{} {}:opponent_{} {}:opp_{} "
    "{}_for:{}_against",
)
WINNER_FIRST = Shape(
    teams=f"winnertie:losertie {_filled('winner{}:loser{} winning{}:losing{}', f'{_TEAM_WORDS},{_TEAM_CODES}')} "
    "wteam:lteam wteamname:lteamname wteamid:lteamid ganador:perdedor vencedor:perdedor sieger:verlierer "
    "vainqueur:perdant vincitore:perdente winnaar:verliezer",
    forms="winner{}:loser{} winning{}:losing{} w{}:l{} {}w:{}l {}winner:{}loser",
    outcomes={},
    other_pairs="winner_{}:loser_{} w{}:l{} {}w:{}l",
)
# A total that may stand beside one of its parts, as the score does beside the goals in Australian football.
TOTALS = _filled(f"{_forms('home', 'away')} h{{}}:a{{}}", "score,teamscore,totalscore,total,totalpoints,points")
OTHER_PAIRS = {"tier": ("htier", "vtier")}


def sides_of(pairs: str) -> tuple[list[str], list[str]]:
    """The first and the second halves of `first:second` pairs, each without repeats."""
    halves = [pair.split(":") for pair in pairs.split()]
    return list(dict.fromkeys(first for first, _ in halves)), list(dict.fromkeys(second for _, second in halves))


def shape_aliases(shape: Shape) -> dict[str, list[str]]:
    """By the columns of the match table, with a row's first side in the place of the home side."""
    aliases = {}
    aliases["home"], aliases["away"] = sides_of(shape.teams)
    for outcome, words in OUTCOME_WORDS.items():
        pairs = f"{_filled(shape.forms, words.replace(' ', ','))} {shape.outcomes.get(outcome, '')}"
        aliases[f"home_{outcome}"], aliases[f"away_{outcome}"] = sides_of(pairs)
    return aliases
