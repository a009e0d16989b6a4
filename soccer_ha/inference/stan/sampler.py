"""Run Stan's sampler once, afresh or from where its chains stopped."""

import json
import tempfile
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.csv

from soccer_ha.arrays import Floats
from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.settings import Run
from soccer_ha.inference.stan.programs import executable, program_source

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "IProgress not found")  # in a notebook, of progress bars that we do not use
    import cmdstanpy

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


@dataclass(frozen=True, eq=False)
class ChainEnds:
    """Where each chain stopped and how warm-up tuned it, which is all that it needs to go on."""

    last_draws: list[dict[str, Floats]]
    step_sizes: list[float]
    inverse_metrics: list[Floats] | None
    """None if the metric is the identity."""


def sample(program: str, data: Mapping[str, Any], run: Run, seed: int, cores: int = 1) -> Draws:
    """The draws of one of the package's programs. They depend on `seed` but not on `cores`."""
    return run_chains(executable(program, program_source(program)), data, run, seed, cores)[0]


def run_chains(
    path: Path, data: Mapping[str, Any], run: Run, seed: int, cores: int = 1, start: ChainEnds | None = None
) -> tuple[Draws, ChainEnds]:
    """Sample a compiled program. From a `start`, the same chains go on for `run.draws` more, with no warm-up."""
    options: dict[str, Any]
    if start is None:
        options = {"inits": 1, "iter_warmup": run.warmup, "adapt_delta": run.adapt_delta}
    else:
        options = {
            "inits": start.last_draws,
            "iter_warmup": 0,
            "adapt_engaged": False,
            "step_size": start.step_sizes,
            "inv_metric": start.inverse_metrics,
        }
    # cmdstanpy names its files by the second, so each run gets a folder of its own.
    with tempfile.TemporaryDirectory() as folder, cmdstanpy.disable_logging():
        try:
            # Several times faster than cmdstanpy's own writer, which matters for thousands of small fits.
            Path(folder, "data.json").write_text(json.dumps(data, default=lambda array: array.tolist()))
            fit = _program(path).sample(
                Path(folder, "data.json"),
                chains=run.chains,
                parallel_chains=min(cores, run.chains),
                # Chains that share a process also share their first step size.
                force_one_process_per_chain=cores > 1 or start is not None,
                seed=seed,
                iter_sampling=run.draws,
                metric="diag_e" if run.adapt_metric else "unit_e",
                output_dir=folder,
                sig_figs=5,
                refresh=run.warmup + run.draws,
                show_progress=False,
                **options,
            )
        except (RuntimeError, ValueError, OSError) as error:
            reason = str(error).strip().split("Command and output")[0].strip().splitlines()[-1][:200]
            raise SoccerhaError(
                f"Stan stopped: {reason} Check that the temporary folder (TMPDIR) has free space, "
                "and run `soccerha doctor`."
            ) from error
        rows = [_data_rows(Path(path)) for path in fit.csv_files]
        last_draws = [_last_draw(fit, chain[-1]) for chain in rows]
        if start is None:
            assert fit.step_size is not None
            inverse_metrics = None if fit.inv_metric is None else list(fit.inv_metric)
            ends = ChainEnds(last_draws, fit.step_size.tolist(), inverse_metrics)
        else:
            ends = replace(start, last_draws=last_draws)
        return _read_draws(rows, fit.column_names), ends


@cache
def _program(path: Path) -> _Program:
    return _Program(exe_file=path)


def _data_rows(path: Path) -> list[bytes]:
    """A chain's CSV file without its comments and its header."""
    return [line for line in path.read_bytes().split(b"\n") if line and not line.startswith(b"#")][1:]


def _last_draw(fit: cmdstanpy.CmdStanMCMC, row: bytes) -> dict[str, Floats]:
    values = np.array(row.split(b","), float)
    return {name: variable.extract_reshape(values) for name, variable in fit.metadata.stan_vars.items()}


def _read_draws(chains: list[list[bytes]], columns: tuple[str, ...]) -> Draws:
    """Leave out the sampler's own coordinates, which are half of the columns."""
    variables: dict[str, list[str]] = {}
    for column in columns:
        if not (name := column.partition("[")[0]).endswith("_raw"):
            variables.setdefault(name, []).append(column)
    kept = [column for group in variables.values() for column in group]
    options = (
        pyarrow.csv.ReadOptions(column_names=columns, use_threads=False, block_size=READ_BLOCK_BYTES),
        pyarrow.csv.ParseOptions(quote_char=False),
        pyarrow.csv.ConvertOptions(
            include_columns=kept, column_types=dict.fromkeys(kept, pyarrow.float64()), null_values=[]
        ),
    )
    table = pyarrow.concat_tables(
        pyarrow.csv.read_csv(pyarrow.BufferReader(b"\n".join(rows)), *options) for rows in chains
    )
    return {
        name: np.column_stack([table[column].to_numpy() for column in group]).reshape(len(chains), -1, len(group))
        for name, group in variables.items()
    }
