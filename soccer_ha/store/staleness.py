"""The one rule for what is stale: a change that can alter a result invalidates it, and nothing else does."""

import ast
from functools import cache
from pathlib import Path

from soccer_ha.store.provenance import Provenance, digest

PACKAGE = Path(__file__).parent.parent
CODE, PROGRAM = "code", "program"
"""Keys of `inputs`: hashes of the Python, and of the Stan program, that computed a result."""

# Format 1 hashed a Stan program's text, comments and all. These are its programs, as they are hashed now.
POISSON_TOTALS = "245dd597c425ad6af700ea640ddbd9f3574b09ee00fa3d90940d6145bc582aea"
SHARED_RATE = "862323b487f17f45ea581021bd0ac147878acf4c1ec286386cb34806f2579f72"
FORMAT_1_PROGRAMS = {
    "943df4a4b5d82bffdd381bd000b92f5aa32f2ec832184c5f4c0a54104571a7e4": POISSON_TOTALS,
    "d936c3a10c0eea78446a37323f2abb7e9c6ecc2f8a9c86867cb4a610023ac926": POISSON_TOTALS,
    "d03330634bf112fd2c48a4470ada2522259eaaf52b590a48ff4804707a85b2b3": SHARED_RATE,
}


def is_current(stored: Provenance | None, wanted: Provenance) -> bool:
    """Whether the stored result has every input and setting that `wanted` names."""
    if stored is None:
        return False
    inputs = dict(stored.inputs)
    if stored.format_version == 1:
        program = inputs.get(PROGRAM) or stored.settings.get(PROGRAM, "")
        # It kept no hash of the Python behind a fit or a simulation, which is taken on trust if Stan made it.
        inputs[PROGRAM] = FORMAT_1_PROGRAMS.get(program, "")
        if inputs[PROGRAM] and CODE in wanted.inputs:
            inputs[CODE] = wanted.inputs[CODE]
    settings = {name: stored.settings.get(name) for name in wanted.settings}
    return wanted.inputs.items() <= inputs.items() and digest(settings) == digest(wanted.settings)


@cache
def source_digest(*parts: str) -> str:
    """A hash of some of the package's modules or folders, whatever their comments, docstrings and layout."""
    paths = [path for part in parts for path in sorted((PACKAGE / part).rglob("*.py")) or [PACKAGE / f"{part}.py"]]
    return digest([ast.unparse(_without_docstrings(ast.parse(path.read_bytes()))) for path in paths])


def _without_docstrings(node: ast.AST) -> ast.AST:
    if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
        node.body = [
            one for one in node.body if not (isinstance(one, ast.Expr) and isinstance(one.value, ast.Constant))
        ]
        for statement in node.body:
            _without_docstrings(statement)
    return node
