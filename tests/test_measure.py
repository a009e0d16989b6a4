"""The benchmarks' stopwatch."""

import subprocess
import sys

import pytest

from benchmarks.measure import measure_command

ANSWERS_AND_GOES_ON = "print('answer' * 100_000); kept = b'x' * 300_000_000"


def test_memory_is_the_commands_and_long_output_does_not_block_it(tmp_path):
    cost = measure_command([sys.executable, "-c", ANSWERS_AND_GOES_ON], tmp_path)
    assert 300 < cost.peak_megabytes < 400


def test_a_failure_is_no_measurement(tmp_path, capfd):
    with pytest.raises(subprocess.CalledProcessError):
        measure_command([sys.executable, "-c", "raise SystemExit('refused')"], tmp_path)
    assert "refused" in capfd.readouterr().err
