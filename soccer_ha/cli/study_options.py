"""Options that several studies share."""

from pathlib import Path
from typing import Annotated

import typer

Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Instead of a folder in outputs.")]
ShotPaths = Annotated[
    list[Path] | None,
    typer.Argument(metavar="PATH", help="Your own files of shots, or folders; the pinned ones by default."),
]
KeepIncomplete = Annotated[
    bool, typer.Option("--keep-incomplete", help="Keep matches whose goal rows fall short of the score.")
]
