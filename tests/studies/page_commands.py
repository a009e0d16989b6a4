"""Run the commands that a study's page shows."""

import re
import shlex
import shutil
import tempfile
from pathlib import Path

from conftest import PROJECT, SHARED

LAYOUTS = Path(__file__).parent / "layouts"


def run_commands(page, root, soccerha):
    """Each in a copy of `root`, which holds the default results and the files that stand for the reader's own."""
    text = (PROJECT / "docs" / "studies" / f"{page}.md").read_text("utf-8")
    commands = re.findall(r"^soccerha (.*)", text, re.M)
    assert commands
    for command in commands:
        with tempfile.TemporaryDirectory() as scratch:
            folder = shutil.copytree(root, Path(scratch) / root.name)  # results are reused only under the same name
            result = soccerha(*shlex.split(command, comments=True), cwd=folder, SOCCERHA_MIRROR=str(SHARED / "mirror"))
        assert result.returncode == 0 and result.stdout, f"{command}\n{result.stderr}"
