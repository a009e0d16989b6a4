"""One run of Stan's sampler."""

import json
import tempfile
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import cmdstanpy
import numpy as np
import pyarrow.csv

from soccer_ha.arrays import Floats
from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.settings import Run
from soccer_ha.inference.stan.programs import executable, program_source

Draws = dict[str, Floats]
"""By variable, with the axes chain, draw and element."""
READ_BLOCK_BYTES = 16 << 20


class _Program(cmdstanpy.CmdStanModel):
    """cmdstanpy would start the program once more before every run, to ask how it was compiled."""

    @cached_property
    def _info(self) -> dict[str, str]:
        return super().exe_info()

    def exe_info(self) -> dict[str, str]:
        return self._info


def sample(program: str, data: Mapping[str, Any], run: Run, seed: int, cores: int = 1) -> Draws:
    """The draws depend on `seed` but not on `cores`."""
    return sample_executable(executable(program, program_source(program)), data, run, seed, cores)


def sample_executable(path: Path, data: Mapping[str, Any], run: Run, seed: int, cores: int = 1) -> Draws:
    # cmdstanpy names its files by the second, so each run gets a folder of its own.
    with tempfile.TemporaryDirectory() as folder, cmdstanpy.disable_logging():
        try:
            # Several times faster than cmdstanpy's own writer, which matters for thousands of small fits.
            Path(folder, "data.json").write_text(json.dumps(data, default=lambda array: array.tolist()))
            fit = _program(path).sample(
                Path(folder, "data.json"),
                chains=run.chains,
                parallel_chains=min(cores, run.chains),
                force_one_process_per_chain=cores > 1,
                seed=seed,
                inits=1,
                iter_warmup=run.warmup,
                iter_sampling=run.draws,
                adapt_delta=run.adapt_delta,
                metric="diag_e" if run.adapt_metric else "unit_e",
                output_dir=folder,
                sig_figs=5,
                refresh=run.warmup + run.draws,
                show_progress=False,
            )
        except (RuntimeError, ValueError, OSError) as error:
            reason = str(error).strip().split("Command and output")[0].strip().splitlines()[-1][:200]
            raise SoccerhaError(
                f"Stan stopped: {reason} Check that the temporary folder (TMPDIR) has free space, "
                "and run `soccerha doctor`."
            ) from error
        return _read_draws([Path(path) for path in fit.csv_files], fit.column_names)


@cache
def _program(path: Path) -> _Program:
    return _Program(exe_file=path)


def _read_draws(chains: list[Path], columns: tuple[str, ...]) -> Draws:
    """Leave out the sampler's own coordinates, which are half of the columns."""
    variables: dict[str, list[str]] = {}
    for column in columns:
        if not (name := column.partition("[")[0]).endswith("_raw"):
            variables.setdefault(name, []).append(column)
    kept = [column for group in variables.values() for column in group]
    options = (
        pyarrow.csv.ReadOptions(column_names=columns, skip_rows=1, use_threads=False, block_size=READ_BLOCK_BYTES),
        pyarrow.csv.ParseOptions(quote_char=False),
        pyarrow.csv.ConvertOptions(
            include_columns=kept, column_types=dict.fromkeys(kept, pyarrow.float64()), null_values=[]
        ),
    )
    tables = []
    for path in chains:
        rows = b"\n".join(line for line in path.read_bytes().split(b"\n") if not line.startswith(b"#"))
        tables.append(pyarrow.csv.read_csv(pyarrow.BufferReader(rows), *options))
    table = pyarrow.concat_tables(tables)
    return {
        name: np.column_stack([table[column].to_numpy() for column in group]).reshape(len(chains), -1, len(group))
        for name, group in variables.items()
    }
