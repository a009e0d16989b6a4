"""Messages name flags on the command line, and arguments in Python."""

import ast
import inspect
import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from made_up import SPLIT, results

import soccer_ha
from soccer_ha import api
from soccer_ha.python_names import ARGUMENTS, PythonNames

PACKAGE = Path(soccer_ha.__file__).parent
PARTS_OF_COMMANDS = {"STANCFLAGS=--O1 --allow-undefined"}


@pytest.fixture(scope="module")
def frame():
    return results(np.random.default_rng(0), n_teams=6)


def messages(node):
    """Each string in a module but its docstrings, with an x for whatever is filled in."""
    if isinstance(node, ast.JoinedStr):
        yield "".join(part.value if isinstance(part, ast.Constant) else "x" for part in node.values)
        for part in node.values:
            if isinstance(part, ast.FormattedValue):
                yield from messages(part)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from messages(child)


def test_every_flag_in_a_message_has_a_python_name_or_is_in_a_quoted_command():
    sources = [path for path in PACKAGE.rglob("*.py") if "cli" not in path.relative_to(PACKAGE).parts]
    found = {text for path in sources if path.stem != "python_names" for text in messages(ast.parse(path.read_text()))}
    with_flags = {text for text in found if re.search("--[a-z]", text)} - PARTS_OF_COMMANDS
    assert len(with_flags) > 100
    for text in with_flags:
        assert not re.search("--[a-z]", re.sub("`soccerha [^`]*`", "", PythonNames().reword(text))), text


def test_every_python_name_exists():
    functions = [function for _, function in inspect.getmembers(api, inspect.isfunction)]
    parameters = {name for function in functions for name in inspect.signature(function).parameters} | {"folder"}
    for names in ARGUMENTS.values():
        for holder, _, name in (name.rpartition(".") for name in names.split()):
            assert name in (inspect.signature(getattr(api, holder)).parameters if holder else parameters), names


@pytest.mark.parametrize(
    ("message", "reworded"),
    [
        ("Leave out --quick.", "Leave out `quick=True`."),
        ("Give --split a date.", "Give `splits` a date."),
        ("With --split restart, give names.", 'With `splits="restart"`, give names.'),
        ("Name the hosts with --host TEAM.", 'Name the hosts with `ReadOptions(hosts="TEAM")`.'),
        ("Use --column a=HEADER --column b=2.", 'Use `ReadOptions(columns={"a": "HEADER", "b": "2"})`.'),
        ('Add --rename "St Mary\'s=Saints".', 'Add `ReadOptions(renames={"St Mary\'s": "Saints"})`.'),
        ("As in --prior intercept=0.25,0.1.", 'As in `priors={"intercept": (0.25, 0.1)}`.'),
        ("--by kick off needs two values.", '`by="kick off"` needs two values.'),
        (
            "The league's --season-start and the clubs' own",
            "The league's `ReadOptions(season_start=...)` and the clubs' own",
        ),
        ("No team '--split'. Run `soccerha estimate x --out DIR`.", None),
        ("There is no file data/--split or --split.csv.", None),
    ],
)
def test_rewording(message, reworded):
    assert PythonNames(users_text=frozenset(["Kick off"])).reword(message) == (reworded or message)


def test_an_error_names_the_arguments_of_the_function_that_was_called(frame, soccerha):
    with pytest.raises(api.SoccerhaError, match=r"^`splits=\"2031-01-01\"` is outside"):
        api.estimate(frame, splits="2031-01-01")
    with pytest.raises(api.SoccerhaError, match=r"needs both `home` and `away`"):
        api.predict("folder", home="Club 1")
    with pytest.raises(api.SoccerhaError, match=r"needs both `Focus\(home=...\)` and"):
        api.Focus(home="Club 1")
    with pytest.raises(api.SoccerhaError, match=r"^`Sampling\(chains=...\)` must be"):
        api.Sampling(chains=1)
    assert soccerha("import", "x.csv", "--out", "y.csv", "--season-start", "July").stderr.startswith(
        "Error: --season-start takes"
    )


def test_a_note_names_arguments_and_leaves_the_users_names_alone(frame):
    slip = frame.replace("Club 1", "Rovers United")
    slip.loc[slip.index[slip["home"] == "Rovers United"][0], "home"] = "Rovers Unitde"
    assert '`ReadOptions(renames={"Rovers Unitde": "Rovers United"})`' in " ".join(api.import_matches(slip).warnings)

    named = frame.replace("Club 1", "--split")
    own = named[(named["home"] == "--split") | (named["away"] == "--split")]
    (note,) = [note for note in api.estimate(own).answer.notes if "alone" in note]
    assert "the matches of --split alone" in note and note.endswith("matches and `team`.")


def test_keywords_are_spelt_out_and_replace_the_questions_fields(frame):
    for _, function in inspect.getmembers(api, inspect.isfunction):
        assert all(one.kind != one.VAR_KEYWORD for one in inspect.signature(function).parameters.values())
    assert set(inspect.signature(api.Question).parameters) <= set(inspect.signature(api.estimate).parameters)
    result = api.estimate(frame, api.Question(splits=SPLIT), quick=True, splits=[], where=None)
    assert len(result.answer.leagues[0].periods) == 1
    with pytest.raises(api.SoccerhaError, match="Give the change to look for"):
        api.power(frame, splits=SPLIT)


def test_a_function_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(api.estimate)) is api.estimate


def test_the_version_is_the_commands(soccerha):
    assert re.match(r"\d+\.\d+", soccer_ha.__version__)
    assert soccerha("--version").stdout == f"soccerha {soccer_ha.__version__}\n"
