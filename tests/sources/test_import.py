import io
import json

import pandas as pd
import pytest

from soccer_ha import api
from soccer_ha.sources.files import sheet

HEADER = "Date,Home Team,Away Team,Home Goals,Away Goals"
CLEAN = f"""{HEADER},Home xG,Away xG,Attendance,Wind
2019-09-01,Brøndby,Köln,2,1,1.75,0.5,12000,1.5
2019-09-14,Köln,Århus,0,0,0.25,1.25,900,-2.25
2019-09-21,Århus,Brøndby,,,,,,
"""
SAVED = {
    "semicolons": CLEAN.replace(",", ";").replace(".", ",").encode("cp1252"),
    "utf-16 tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "bom and title": ("\ufeffMy results\n\n" + CLEAN.replace("\n", "\r\n,,,\r\n")).encode(),
    "case and spaces": CLEAN.replace(",", " , ")
    .replace("Home Team", "HOME_TEAM")
    .replace("Köln , Å", "KÖLN , A\u030a")
    .replace("\n2019-09-21", "\n 2019-09-21")
    .encode(),
    "full-width digits": CLEAN.replace("1.75", "１．７５").encode(),
    "ragged": CLEAN.replace(",,,,,,", "").replace("1.5\n", "1.5,,,\n").encode(),
    "day first": CLEAN.replace("2019-09-01", "01/09/19").replace("2019-09-14", "14/9/2019").encode(),
    "month first": CLEAN.replace("2019-09-01", "9/1/2019").replace("2019-09-14", "9/14/2019 3:00 PM").encode(),
    "words": CLEAN.replace("2019-09-01", '"Sunday, September 1st, 2019"').replace("2019-09-14", "14-Sep-19").encode(),
    "excel days": CLEAN.replace("2019-09-01", "43709").replace("12000", '"12,000"').encode(),
    "one score": CLEAN.replace("Home Goals,Away Goals", "Score")
    .replace("2,1", "(3) 2–1 (4)")
    .replace(",0,0,", ",0:0 aet,")
    .replace(",,,,,,", ",P-P")
    .encode(),
    "repeated header": (CLEAN + CLEAN.splitlines()[0] + "\nTotal,,,2,1\n").encode(),
}


@pytest.fixture
def read(tmp_path):
    def run(*contents, **options):
        for number, content in enumerate(contents):
            (tmp_path / f"results {2000 + number}.csv").write_bytes(
                content.encode() if isinstance(content, str) else content
            )
        paths = [tmp_path / f"results {2000 + number}.csv" for number in range(len(contents))]
        return api.import_matches(paths, options=api.ReadOptions(**options))

    return run


def test_a_clean_file(read):
    table = read(CLEAN).matches
    assert list(table["status"]) == ["played", "played", "unplayed"]
    assert table.iloc[0].drop(["referee", "venue"]).to_dict() == {
        **{"league": "results", "season": "2019-2020", "date": pd.Timestamp("2019-09-01")},
        **{"home": "Brøndby", "away": "Köln", "status": "played", "neutral": False, "home_goals": 2, "away_goals": 1},
        **{"home_xg": 1.75, "away_xg": 0.5, "attendance": 12000, "wind": 1.5},
    }


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it(read, name):
    pd.testing.assert_frame_equal(read(SAVED[name]).matches, read(CLEAN).matches)


@pytest.mark.parametrize("form", ["xlsx", "parquet", "records", "columns", "lines", "nested"])
def test_other_formats(read, form):
    frame, buffer = pd.read_csv(io.StringIO(CLEAN), parse_dates=["Date"]), io.BytesIO()
    if form == "xlsx":
        frame.to_excel(buffer, index=False, startrow=2)
    elif form == "parquet":
        frame.to_parquet(buffer)
    else:
        text = frame.to_json(
            orient="columns" if form == "columns" else "records", lines=form == "lines", date_format="iso"
        )
        buffer.write((json.dumps({"rounds": [{"matches": json.loads(text)}]}) if form == "nested" else text).encode())
    pd.testing.assert_frame_equal(read(buffer.getvalue()).matches, read(CLEAN).matches)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("2019-09-01,A,B,-1,0", r"2000.csv, line 2: '-1' under 'Home Goals' is negative"),
        ("2019-09-01,A,B,1,0\n\n2019-09-02,B,A,1,0.5", r"line 4: '0.5' .* not a whole number"),
        ("2019-09-01,Real A,real  a,1,0", "line 2: 'Real A' plays itself"),
        ("2019-09-01,A,B,1,", "one side's score only"),
        ("2019-09-01,,B,1,0", "a team is missing"),
        (",A,B,1,0", "a result but no date"),
        ("2019-02-30,A,B,1,0", "not a whole, real date"),
        ("01/09/2019,A,B,1,0", 'ambiguous.*date_format="day-first"'),
        ("13/09/2019,A,B,1,0\n09/14/2019,B,A,1,0", "cannot both be real dates"),
        ("19-08-09,A,B,1,0\n19-08-17,B,A,1,0", "may start with the year"),
        ("18017,A,B,1,0", "count of days"),
        ('2019-09-01,"A,B,1,0\n2019-09-02,B,A,1,0\n2019-09-03,"B",C,1,0', "line 2: a quotation mark is never closed"),
        ("", "no matches"),
    ],
)
def test_bad_input_is_refused_with_its_place(read, rows, message):
    with pytest.raises(api.SoccerhaError, match=message):
        read(f"{HEADER}\n{rows}\n")


def test_options(read):
    content = "When,Hosts,Guests,Tally,Status\n01/09/2019,Utd,B,1-0,league\n"
    with pytest.raises(api.SoccerhaError, match='"date": "HEADER"'):
        read(content)
    columns = {"date": "when", "home": "Hosts", "away": "Guests", "score": "Tally"}
    options = {
        "renames": {"utd": "United"},
        "league_name": "EPL",
        "season_start": "01-01",
        "date_format": "month-first",
    }
    row = read(content, columns=columns, ignore_columns=["status"], **options).matches.iloc[0]
    assert list(row[:4]) == ["English Premier League", "2019", pd.Timestamp("2019-01-09"), "United"]
    with pytest.raises(api.SoccerhaError, match="no column 'Crowd'"):
        read(CLEAN, columns={"attendance": "Crowd"})


def test_statuses_and_neutral_grounds_are_marked(read):
    rows = ["3,0,Match awarded to A,", "0,0,Match Suspended,", "1,0,penalty awarded late,yes"]
    text = "\n".join(f"2019-09-0{day},A,B,{row}" for day, row in enumerate(rows, start=1))
    table = read(f"{HEADER},Notes,Neutral\n{text}").matches
    assert list(table["status"]) == ["awarded", "unplayed", "played"]
    assert list(table["neutral"]) == [False, False, True]


def test_copies_count_once_and_conflicts_are_reported(read):
    first = f"{HEADER},HY,AY\n2019-09-01,A,B,1,0,,\n2019-09-02,B,C,2,2,1,1\n2019-09-03,C,A,,,,"
    second = f"{HEADER},HY,AY\n2019-09-01,A,B,1,0,3,4\n2019-09-02,B,C,2,3,5,5\n2019-09-20,C,A,0,1,0,0"
    imported = read(first, second)
    assert imported.matches[["away_goals", "away_yellow_cards"]].to_numpy().tolist() == [[0, 4], [2, 1], [1, 0]]
    assert len(imported.matches) + len(imported.set_aside) == imported.totals.rows == 6
    assert len(imported.warnings) == 1 and "Kept B 2–2 C" in imported.warnings[0]


def test_a_likely_misspelling_is_pointed_out(read):
    fixtures = [("Arsenal", "Chelsea"), ("Chelsea", "Everton"), ("Everton", "Arsenal")] * 3 + [("Arsneal", "Everton")]
    text = "\n".join(f"2019-09-{10 + day},{home},{away},1,0" for day, (home, away) in enumerate(fixtures))
    assert (
        sum("'Arsneal' may be a misspelling of 'Arsenal'" in line for line in read(f"{HEADER}\n{text}").warnings) == 1
    )


def test_leagues_of_one_name_stay_apart(read):
    rows = "2019-09-01,A,B,1,0,Premier League,Russia\n2019-09-01,C,D,1,0,Premier League,Kenya"
    leagues = read(f"{HEADER},League,Country\n{rows}").matches["league"]
    assert list(leagues) == ["Kenya Premier League", "Russian Premier Liga"]


def test_limits(read, monkeypatch, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(sheet.MAX_FILE_BYTES + 1)
    with pytest.raises(api.SoccerhaError, match="500,000,000 bytes"):
        api.import_matches(tmp_path / "huge.csv")
    monkeypatch.setattr(sheet, "MAX_ROWS", 2)
    with pytest.raises(api.SoccerhaError, match="more than 2 rows"):
        read(CLEAN)


def test_the_command_keeps_names_as_text_and_loses_no_file(soccerha, tmp_path):
    (tmp_path / "mine.csv").write_text(CLEAN.replace("Köln", "=1+1"))
    (tmp_path / "notes.txt").write_text("Not results")
    for _ in range(2):
        result = soccerha("import", ".", "--out", "all.csv")
        assert "Read 3 matches, 2 with a score" in result.stdout and "notes.txt" in result.stdout
    assert ",'=1+1," in (tmp_path / "all.csv").read_text()
    assert api.import_matches(tmp_path / "all.csv").matches.equals(api.import_matches(tmp_path / "mine.csv").matches)
    assert "not an earlier import" in soccerha("import", "all.csv", "--out", "mine.csv").stderr
    assert "one of the inputs" in soccerha("import", "all.csv", "--out", "all.csv").stderr


def test_pasted_tables_lose_no_rows(read):
    first, second = f"{HEADER}\n2019-09-01,A,B,1,0\n", "2019-09-02,B,A,2,0,500\n"
    assert len(read(f"{first}{HEADER},Attendance\n{second}").matches) == 2
    with pytest.raises(api.SoccerhaError, match="line 3: a second table"):
        read(f"{first}Date,Home Team,Away Team,Away Goals,Home Goals\n{second}")


def test_kick_off_times_are_not_scores(read):
    rows = "2019-09-01,A,{},B\n2019-09-02,B,{},A\nTBC,A,,C"
    assert list(read("Date,Home,Score,Away\n" + rows.format("2:1", "19:45")).matches["status"]) == [
        "played",
        "unplayed",
    ]
    assert list(read("Date,Home,Score,Away\n" + rows.format("31:28", "19:25")).matches["away_goals"]) == [28, 25]


@pytest.mark.parametrize(
    ("note", "status"),
    [
        ("Abandoned after 60 mins", "unplayed"),
        ("Home walkover", "awarded"),
        ("Result awarded by league", "awarded"),
        ("Awarded penalty in 90th min", "played"),
        ("Postponed due to snow; played on this date", "played"),
        ("Smith suspended", "played"),
    ],
)
def test_notes(read, note, status):
    assert read(f"{HEADER},Notes\n2019-09-01,A,B,1,0,{note}").matches["status"][0] == status


def test_json_matches_may_list_their_goals(read):
    match = {"date": "2019-09-01", "team1": "A", "team2": "B", "score": {"ft": [1, 1], "et": [2, 1]}}
    table = read(json.dumps([match | {"goals1": [{"name": "X", "score1": 1, "score2": 0}]}])).matches
    assert table[["home_goals", "away_goals"]].to_numpy().tolist() == [[2, 1]]


def test_a_bare_year_means_the_same_in_every_input(read):
    autumn, spring = f"{HEADER},Season\n2023-09-01,A,B,1,0,2023", f"{HEADER},Season\n2024-03-01,B,A,1,0,2023"
    table = read(autumn, f"{spring}\n2024-09-01,A,B,1,0,2024").matches
    assert list(table["season"]) == ["2023-2024", "2023-2024", "2024-2025"]


def test_files_are_one_league_only_if_their_results_agree(tmp_path):
    def leagues_and_matches(other_rows):
        (tmp_path / "first.csv").write_text(f"{HEADER}\n2019-09-01,A,B,1,0\n2019-09-08,B,A,2,2\n2019-09-15,A,C,3,0")
        (tmp_path / "second.csv").write_text(f"{HEADER}\n2019-09-01,A,B,1,0\n{other_rows}")
        table = api.import_matches(tmp_path).matches
        return table["league"].nunique(), len(table)

    assert leagues_and_matches("2019-09-08,B,A,0,5") == (2, 5)
    assert leagues_and_matches("2019-09-08,B,A,2,2\n2019-09-16,A,C,3,0") == (1, 3)


def test_half_converted_dates_are_refused(read):
    rows = "".join(f"2019-0{month}-09,A,B,1,0\n" for month in range(1, 7))
    with pytest.raises(api.SoccerhaError, match="swapped their days and months"):
        read(f"{HEADER}\n{rows}19/09/2019,B,A,1,0")
