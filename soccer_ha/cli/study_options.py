"""What the studies' commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from soccer_ha.studies.frame.study_result import StudyResult

Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The folder for the results; by default, one in outputs.")
]
ShotPaths = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="PATH", help="Your own files of shots, or folders of them; by default, Understat's are downloaded."
    ),
]
KeepIncomplete = Annotated[
    bool, typer.Option("--keep-incomplete", help="Keep matches in which the shots list fewer goals than the score has.")
]


def print_study(study: "StudyResult", verbose: bool) -> None:
    from soccer_ha.cli.printing import print_result

    state = "Already current" if study.reused else "Wrote"
    hint = "" if verbose else " (--verbose prints more of it)"
    print_result(study, last_line=f"{state}: {study.folder / 'report.html'}{hint}", verbose=verbose)
