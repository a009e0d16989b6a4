"""Several inputs, and what their rows mean together."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest

from soccer_ha import api

DAY = pd.Timedelta(days=1)


def season(year=2018, seed=0, teams="Ash Birch Cedar Damson Elm Fir Gorse Hazel"):
    """A double round-robin from August to April."""
    rng = np.random.default_rng([year, seed])
    home, away = np.random.default_rng(year).permutation(list(permutations(teams.split(), 2))).T
    dates = pd.Timestamp(year, 8, 18) + DAY * (np.arange(len(home)) * 250 // len(home))
    goals = rng.poisson([1.6, 1.2], (len(home), 2))
    return pd.DataFrame({"date": dates, "home": home, "away": away, "hg": goals[:, 0], "ag": goals[:, 1]})


def games(*rows):
    return pd.DataFrame([row.split() for row in rows], columns=["date", "home", "away", "hg", "ag"])


@pytest.fixture
def folder(tmp_path):
    """Import files, each given as a table, or for a workbook as a table per sheet."""

    def read(files, **options):
        for name, content in files.items():
            (path := tmp_path / "club" / name).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, dict):
                with pd.ExcelWriter(path) as book:
                    for title, table in content.items():
                        table.to_excel(book, sheet_name=title, index=False)
            else:
                content.to_csv(path, index=False)
        return api.import_matches(tmp_path / "club", options=api.ReadOptions(**options))

    return read


def sizes(imported):
    return imported.matches["league"].value_counts().to_dict()


A, B, NEXT = season(), season(seed=1), season(2019)
OTHER_CLUBS = season(seed=2, teams="Ivy Juniper Kapok Larch Maple Nut Oak Pine")


@pytest.mark.parametrize(
    ("files", "leagues"),
    [
        ({"men/results.csv": A, "women/results.csv": B}, ["results (men)", "results (women)"]),
        ({"north/results.csv": A, "south/results.csv": NEXT}, ["results (north)", "results (south)"]),
        ({"1/results.csv": A, "2/results.csv": B}, ["results", "results (2)"]),
        ({"men/Bundesliga.csv": A, "women/Bundesliga.csv": NEXT}, ["German Bundesliga", "German Bundesliga (women)"]),
        ({"book.xlsx": {"Firsts": A, "Seconds": B}}, ["book (Firsts)", "book (Seconds)"]),
        ({"book.xlsx": {"Sheet1": A, "Sheet2": B}}, ["book", "book (Sheet2)"]),
        ({"book.xlsx": {"Sheet1": A, "Sheet2": OTHER_CLUBS}}, ["book", "book (Sheet2)"]),
        ({"boys.csv": A, "girls.csv": B}, ["boys", "girls"]),
    ],
)
def test_competitions_with_the_same_clubs_or_file_name_stay_apart(folder, files, leagues):
    assert sizes(folder(files)) == dict.fromkeys(leagues, len(A))


@pytest.mark.parametrize(
    "files",
    [
        {"2018-19/results.csv": A, "2019-20/results.csv": NEXT},
        {"1819/results.csv": A, "1920/results.csv": NEXT},
        {"archive/season 2018-19/results.csv": A, "results.csv": NEXT},
        {"2010s/2018-19/eng.1.csv": A, "mirror/2019-20/eng.1.csv": NEXT},
        {"results_1819.csv": A, "results_1920.csv": NEXT},
        {"season1.csv": A, "season2.csv": NEXT},
        {"results.csv": A, "results (1).csv": NEXT},
        {"book.xlsx": {"2018-19": A, "Autumn 2019": NEXT[:20], "Spring 2020": NEXT[20:]}},
        {"mine/results.csv": pd.concat([A, NEXT]), "theirs/results.csv": NEXT},
    ],
)
def test_a_leagues_seasons_stay_together(folder, files):
    table = folder(files).matches
    assert table.groupby(["league", "season"]).size().tolist() == [len(A)] * 2 and table["league"].nunique() == 1


def test_parted_leagues_can_be_renamed_or_joined(folder):
    files = {"men/results.csv": A, "women/results.csv": NEXT}
    assert sizes(folder(files, renames={"results (men)": "Men"})).keys() == {"Men", "results (women)"}
    assert sizes(folder(files, league_name="All")) == {"All": 2 * len(A)}


def test_a_busy_league_does_not_adopt_one_whose_dates_and_scores_it_happens_to_have(folder):
    busy = pd.concat(
        [A.assign(home=[f"H{n}-{copy}" for n in A.index], away=[f"A{n}-{copy}" for n in A.index]) for copy in range(2)]
    )
    assert sizes(folder({"boys.csv": busy, "girls.csv": A})) == {"boys": 2 * len(A), "girls": len(A)}


@pytest.mark.parametrize(
    "copy",
    [
        A.assign(date=A["date"] + DAY),
        A.assign(date=A["date"] + DAY * (A.index % 2), home=A["home"] + " Town", away=A["away"] + " Town"),
        A.assign(league="Their name"),
        A[10:13],
        A.assign(hg=A["hg"] + (A.index % 4 == 0)),
    ],
    ids=["a day later", "other names and some days", "another league name", "a few", "many slips"],
)
def test_the_same_matches_count_once(folder, copy):
    imported = folder({"first.csv": A.assign(league="Ours"), "second.csv": copy})
    assert sizes(imported) == {"Ours": len(A)} and list(imported.matches["date"]) == list(A["date"])


def test_a_file_per_club_is_one_league(folder):
    files = {f"{club}.csv": A[(A["home"] == club) | (A["away"] == club)] for club in A["home"].unique()}
    assert list(sizes(folder(files)).values()) == [len(A)]


def test_a_file_of_several_leagues_gives_up_only_its_copies(folder):
    files = {"all.csv": pd.concat([A, OTHER_CLUBS]), "top.csv": A.assign(league="Top")}
    assert sizes(folder(files)) == {"Top": len(A), "all": len(A)}


def test_one_input_that_lists_its_matches_under_two_names_counts_them_once():
    assert sizes(api.import_matches(pd.concat([A.assign(league="One"), A.assign(league="Uno")]))) == {"One": len(A)}


def test_the_same_score_on_successive_days_is_two_matches(folder):
    may, june = games("2023-05-29 A C 1 0", "2023-05-31 A B 3 2"), games("2023-06-01 A B 3 2", "2023-06-03 B C 0 2")
    assert list(sizes(folder({"2023-may.csv": may, "2023-june.csv": june})).values()) == [4]


def test_a_series_stays_whole_when_another_input_has_it_a_day_later(folder):
    series = games("2023-06-01 A B 3 2", "2023-06-02 A B 3 2", "2023-06-03 A B 0 1").astype({"date": "datetime64[ms]"})
    table = folder({"local.csv": series, "utc.csv": series.assign(date=series["date"] + DAY)}).matches
    assert list(table["date"]) == list(series["date"])


@pytest.mark.parametrize("marks", [{"Game Number": [1, 2]}, {"time": ["13:05", "19:05"]}, {"gamePk": [17, 18]}])
def test_a_doubleheader_with_one_score_is_told_by_its_marks(folder, marks):
    both = games("2023-06-01 A B 3 2", "2023-06-01 A B 3 2")
    assert len(api.import_matches(both).matches) == 1
    imported = folder({"2023.csv": both.assign(**marks), "2023 copy.csv": both.assign(**marks)[::-1]})
    assert len(imported.matches) == 2 and not imported.warnings


def test_a_doubleheader_with_no_marks_is_told_by_its_scores(folder):
    both = games("2023-06-01 A B 3 2", "2023-06-01 A B 0 4", "2023-06-02 A B 1 0")
    imported = folder({"2023.csv": both, "2023 copy.csv": both[::-1]})
    assert sorted(imported.matches["away_goals"]) == [0, 2, 4]
    assert len(imported.warnings) == 1 and "counts as a second game" in imported.warnings[0]


def test_a_lone_second_score_in_a_round_robin_is_a_conflict():
    imported = api.import_matches(pd.concat([A, A[:1].assign(hg=9)], ignore_index=True))
    assert len(imported.matches) == len(A) and "conflict" in imported.warnings[0]


@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize(("rows", "years"), [([70], -10), ([0], -1), ([111], 3), ([70, 71, 72], -2)])
def test_a_date_far_outside_its_season_is_named_and_makes_no_season(named, rows, years):
    table = pd.concat([A.assign(season="2018"), NEXT.assign(season="2019")], ignore_index=True)
    table.loc[rows, "date"] += pd.DateOffset(years=years)
    imported = api.import_matches(table if named else table.drop(columns="season"))
    assert imported.matches["season"].value_counts().to_dict() == {"2018-2019": len(A), "2019-2020": len(A)}
    assert [line.split(":")[0] for line in imported.warnings] == [f"DataFrame, row {row}" for row in rows]


def test_a_year_that_is_one_out_is_found_from_the_order_of_the_rows():
    table = pd.concat([A, NEXT], ignore_index=True)
    table.loc[70, "date"] -= pd.DateOffset(years=1)
    (notice,) = api.import_matches(table).warnings
    assert notice.startswith("DataFrame, row 70") and "kept in 2019-2020" in notice


@pytest.mark.parametrize("order", [["date"], ["home", "date"], ["home", "away"], ["hg"]])
def test_sound_results_in_any_order_draw_no_notice(order):
    table = pd.concat([*(season(year) for year in range(2012, 2016)), season(2016)[:2]]).sort_values(order)
    assert api.import_matches(table).warnings == api.import_matches(table[::-1]).warnings == []


def test_a_cups_seasons_start_with_its_first_round():
    rng, rows = np.random.default_rng(0), []
    for year in range(2015, 2019):
        teams = rng.permutation(64)
        for days in (0, 74, 172, 228, 249, 281):
            rows += [(pd.Timestamp(year, 8, 17) + DAY * days, f"T{a}", f"T{b}", 1, 2) for a, b in teams.reshape(-1, 2)]
            teams = teams[1::2]
    assert list(api.import_matches(pd.DataFrame(rows, columns=A.columns)).matches.groupby("season").size()) == [63] * 4


def test_a_league_of_one_match_is_named():
    table = A.assign(league=["Valey" if row == 5 else "Valley" for row in A.index])
    (notice,) = api.import_matches(table).warnings
    assert notice.startswith("DataFrame, row 5") and "only match of 'Valey'" in notice
    assert sizes(api.import_matches(table, options=api.ReadOptions(renames={"Valey": "Valley"}))) == {"Valley": len(A)}


def test_a_home_side_that_never_loses_is_named_even_in_one_file_of_two(folder):
    winners_first = NEXT.assign(hg=NEXT[["hg", "ag"]].max(axis=1), ag=NEXT[["hg", "ag"]].min(axis=1))
    (notice,) = folder({"2018.csv": A, "2019.csv": winners_first}).warnings
    assert "2019.csv, line 2 " in notice and "home side" in notice and "never loses" in notice


@pytest.mark.parametrize(("league", "first_closed"), [("Valley", "2020-03-07"), ("La Liga", "2020-03-10")])
def test_whole_seasons_of_zero_attendance_are_unknown_outside_closures(league, first_closed):
    recorded = A.assign(attendance=[0] + [900] * (len(A) - 1))
    zeros = pd.concat([season(year) for year in (2019, 2020, 2021)]).assign(attendance=0)
    imported = api.import_matches(pd.concat([recorded, zeros]).assign(league=league))
    table = imported.matches
    unknown = table["date"].between("2019-07-01", first_closed, "left") | (table["date"] > "2021-07-01")
    assert table["attendance"].isna().equals(unknown)
    assert len(imported.warnings) == 1 and "2019-2020, 2021-2022" in imported.warnings[0]


UNDATED = A.drop(columns="date")


@pytest.mark.parametrize(("label", "name"), [("2018/19", "2018-2019"), (2018, "2018"), (None, "undated")])
def test_results_without_dates_are_all_kept(folder, label, name):
    files = {"part 1.csv": pd.concat([UNDATED] * 2), "part 2.csv": B.drop(columns="date")}
    table = folder({file: rows.assign(season=label) if label else rows for file, rows in files.items()}).matches
    assert len(table) == 3 * len(A) and table["date"].isna().all() and set(table["season"]) == {name}


@pytest.mark.parametrize("other", [UNDATED, pd.concat([A, NEXT])], ids=["undated", "dated"])
def test_an_undated_copy_of_a_whole_season_counts_once(folder, other):
    imported = folder({"mine.csv": other, "theirs.csv": UNDATED})
    assert sizes(imported) == {"mine": len(other)} and len(imported.set_aside) == len(A)


def test_copies_fill_each_others_gaps_in_any_column_of_numbers(folder):
    first, second = (
        A[:3].assign(odds=[1.5, None, None], rain=0.5),
        A[2::-1].assign(wind=[7, 8, 9], odds=[3.5, 2.5, 9.5]),
    )
    second.loc[2, "hg"] += 1
    table = folder({"2018.csv": first, "2018 copy.csv": second}, league_name="One").matches
    assert list(table.columns[-3:]) == ["wind", "odds", "rain"]
    assert table[["wind", "odds", "rain"]].fillna(0).to_numpy().tolist() == [[9, 9.5, 0.5], [8, 2.5, 0.5], [7, 3.5, 0]]


def test_only_a_slow_import_shows_progress(folder, monkeypatch, capsys):
    monkeypatch.setattr("soccer_ha.parallel.QUIET_SECONDS", 3600)
    folder({"2018.csv": A, "2019.csv": NEXT})
    assert capsys.readouterr().err == ""
    monkeypatch.setattr("soccer_ha.parallel.QUIET_SECONDS", 0)
    monkeypatch.setattr("soccer_ha.progress.LOG_SECONDS", 0)
    folder({})
    assert capsys.readouterr().err == "Reading files: 1/2\nReading files: 2/2\n"
