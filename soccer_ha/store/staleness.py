"""The one rule for what is stale: a result is out of date once its data, its settings or its code has changed."""

import ast
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from soccer_ha.store.provenance import Provenance, digest, file_digests, tool_versions

PACKAGE = Path(__file__).parent.parent
CODE, PROGRAM = "code", "program"
"""Keys of `inputs`: hashes of the Python, and of the Stan program, that computed a result."""


def is_current(stored: Provenance | None, wanted: Provenance) -> bool:
    """Whether the stored result has every input and setting that `wanted` names, so that it need not be made again."""
    if stored is None:
        return False
    settings = {name: stored.settings.get(name) for name in wanted.settings}
    return wanted.inputs.items() <= stored.inputs.items() and digest(settings) == digest(wanted.settings)


def is_reportable(stored: Provenance, wanted: Provenance) -> bool:
    """Whether a report may show the stored result.

    Another release's result is shown if its data and model are the same, although its code cannot be. The stage that
    made it will still make it again when next run.
    """
    ours = tool_versions()["soccerha"]
    if stored.tools.get("soccerha", ours) != ours:
        inputs = {name: value for name, value in wanted.inputs.items() if name not in (CODE, PROGRAM)}
        wanted = replace(wanted, inputs=inputs)
    return is_current(stored, wanted)


@cache
def code_digest(module: str) -> str:
    """A hash of all the package's code that `module` can run, whatever its comments, docstrings and layout.

    That is the module, all that it imports, directly or not, and the data files beside them. Following the imports
    means that nobody has to keep a list of what a result depends on.
    """
    sources: dict[str, _Source] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in sources:
            sources[name] = _source(name)
            waiting += sources[name].imports
    folders = {source.path.parent for source in sources.values()} - {PACKAGE}
    data_files = [path for folder in folders for path in _data_files(folder)]
    return digest([{name: source.digest for name, source in sources.items()}, file_digests(data_files, PACKAGE)])


@dataclass(frozen=True)
class _Source:
    path: Path
    digest: str
    imports: list[str]
    """The package's own modules, wherever in the file they are imported."""


@cache
def _source(module: str) -> _Source:
    path = _path_of(module)
    tree = ast.parse(path.read_bytes())
    imported = []
    statements: list[ast.AST] = [tree]
    while statements:
        node = statements.pop()
        if isinstance(node, ast.Import):
            imported += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):  # each name may be a module too
            imported += [str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [statement for statement in node.body if not _is_docstring(statement)]
        statements += [child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr)]
    ours = [name for name in imported if name.startswith("soccer_ha.") and _path_of(name).is_file()]
    return _Source(path, digest(ast.unparse(tree)), ours)


def _path_of(module: str) -> Path:
    path = PACKAGE.joinpath(*module.split(".")[1:])
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _data_files(folder: Path) -> list[Path]:
    """A package's tables and templates, without those of the packages inside it."""
    found = []
    for path in folder.glob("[!._]*"):
        if path.is_dir() and not (path / "__init__.py").exists():
            found += _data_files(path)
        elif path.is_file() and path.suffix != ".py":
            found.append(path)
    return found
