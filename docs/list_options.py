"""Write the commands' options into docs/reference.md, from their `--help` texts. `make docs` runs this."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from soccer_ha.cli import app

REFERENCE = Path(__file__).with_name("reference.md")
GENERATED = re.compile(r"(?<=<!-- Generated from the code by `make docs`. -->\n).*(?=<!-- End of the generated)", re.S)


def commands(group: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} ")
        else:
            yield prefix + name, command


def table_row(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        usage = parameter.metavar
    else:
        usage = " ".join(filter(None, [" / ".join(parameter.opts + parameter.secondary_opts), parameter.metavar]))
    meaning = parameter.help
    if parameter.required:
        meaning += " Required."
    elif parameter.default not in (None, False):
        meaning += f" Default: {parameter.default}."
    cells = [f"`{usage}`", meaning]
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def options_as_markdown() -> str:
    """A section for each command. An option that several share is described under the first."""
    lines, described = [], set()
    for name, command in commands(typer.main.get_command(app)):
        rows, shared = [], []
        for parameter in command.params:
            row = table_row(parameter)
            if row in described and parameter.param_type_name == "option":
                shared.append(f"`{parameter.opts[0]}`")
            else:
                rows.append(row)
        described.update(rows)
        lines += ["", f"### `{name}`", "", " ".join(command.help.split())]
        if rows:
            lines += ["", "| Option | Meaning |", "|---|---|", *rows]
        if shared:
            lines += ["", f"As above: {', '.join(shared)}."]
    return "\n".join(lines) + "\n\n"


def current_reference() -> str:
    before, after = GENERATED.split(REFERENCE.read_text("utf-8"))
    return before + options_as_markdown() + after


if __name__ == "__main__":
    REFERENCE.write_text(current_reference(), "utf-8")
