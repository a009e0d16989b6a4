"""Arguments and printing only. Commands import their work when called, so that `--help` is instant."""

import gc
import io
import os
import shlex
import signal
import subprocess
import sys
from typing import Annotated

import typer

import soccer_ha
from soccer_ha.cli import estimating, forecasting, importing, paper, setup, studies
from soccer_ha.cli.command import Command
from soccer_ha.defaults import GC_THRESHOLD
from soccer_ha.errors import SoccerhaError

CANNOT_RESUME = {"backtest", "import", "power", "predict"}

app = typer.Typer(
    epilog="Example: soccerha estimate results.csv --split 2020-03-12",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for group in (estimating, forecasting, importing, paper, setup):
    app.add_typer(group.commands)
app.add_typer(studies.commands, name="study")


def _use_our_command(group: typer.Typer) -> None:
    for command in group.registered_commands:
        command.cls = Command
    for inner in group.registered_groups:
        if inner.typer_instance:
            _use_our_command(inner.typer_instance)


_use_our_command(app)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"soccerha {soccer_ha.__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """How large is the home advantage, and did it change? Commands work in ./data and ./outputs."""


def _error_text(error: SoccerhaError) -> str:
    """With each amendment as the whole command, on a line of its own and ready to paste."""
    from soccer_ha.progress import printable

    given = sys.argv[1:]
    end = given.index("--") if "--" in given else len(given)
    quoted = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    lines = [f"Error: {error.with_flags}"]
    for effect, arguments in error.amendments:
        lines += ["", effect, quoted(["soccerha", *given[:end], *arguments, *given[end:]])]
    return printable("\n".join(lines))


def main() -> None:
    # The matrices are small, and BLAS threads would only compete with the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # Arrow's own keeps what a large import has freed
    gc.set_threshold(GC_THRESHOLD)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a Windows pipe's own encoding has no minus sign
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app(prog_name="soccerha")
    except SoccerhaError as error:
        sys.exit(_error_text(error))
    except MemoryError:
        sys.exit("Error: There is not enough memory. Use fewer --workers, or less data with --league or --since.")
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        sys.exit(f"Error: {error.strerror or error}{place}. Check free space and permissions, then run it again.")
    except SystemExit as stop:
        if stop.code == 128 + signal.SIGINT:
            kept = "" if sys.argv[1] in CANNOT_RESUME else " Finished work is kept; run the same command to resume."
            print(f"Stopped.{kept}", file=sys.stderr)
        raise
    finally:
        gc.freeze()  # nor need they be scanned at exit
