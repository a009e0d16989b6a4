"""Installing Stan and compiling, in a cache of the test's own and with stand-ins for conda and make."""

import subprocess
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest
import rattler
from conftest import serving

from soccer_ha.errors import SoccerhaError
from soccer_ha.inference.stan import programs, toolchain


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("SOCCERHA_CACHE_DIR", str(tmp_path / "cache"))


@pytest.fixture
def installed(monkeypatch):
    """The folders that were installed into."""
    prefixes = []

    async def solve(*_, **__):
        return []

    async def install(_, prefix, **__):
        prefixes.append(prefix)
        (prefix / "bin" / "cmdstan").mkdir(parents=True)
        (prefix / "bin" / "cmdstan" / "makefile").write_text("CMDSTAN_VERSION := 2.39.0\n")

    monkeypatch.setattr(rattler, "solve", solve)
    monkeypatch.setattr(rattler, "install", install)
    return prefixes


@pytest.fixture
def compile_with(monkeypatch, tmp_path):
    """Get a program from a make that writes `errors` and fails, or else writes the program."""

    def get(errors=""):
        def make(_, *arguments):
            if not errors:
                Path(arguments[-1]).write_bytes(b"program")
            return subprocess.CompletedProcess(arguments, 2 if errors else 0, "g++ -Werror ...", errors)

        monkeypatch.setattr(toolchain.Toolchain, "make", make)
        monkeypatch.setattr(programs, "toolchain", lambda: toolchain.Toolchain(tmp_path, "2.39.0", tmp_path))
        return programs.executable.__wrapped__("toy", "model {}")

    return get


def test_the_first_runs_path_is_not_frozen(installed, monkeypatch):
    monkeypatch.setenv("PATH", "/first/run", prepend=":")
    script = toolchain._managed().activation.read_text()
    assert "/first/run" not in script and ":${PATH}" in script


def test_each_platform_installs_and_compiles_once_for_itself(installed, compile_with, monkeypatch):
    compiled = set()
    for platform in ("linux-x86_64", "linux-aarch64") * 2:
        for module in (toolchain, programs):
            monkeypatch.setattr(module, "PLATFORM", platform)
        assert toolchain._managed().version == "2.39.0"
        compiled.add(compile_with())
    assert len(installed) == len(set(installed)) == len(compiled) == 2


def test_a_link_to_an_installation_is_used_and_a_moved_one_is_not(installed, monkeypatch, tmp_path):
    first = toolchain._managed()
    linked = tmp_path / "other" / installed[0].name
    linked.parent.mkdir()
    linked.symlink_to(installed[0])
    monkeypatch.setenv("SOCCERHA_CACHE_DIR", str(linked.parent))
    assert toolchain._managed().cmdstan == first.cmdstan and len(installed) == 1
    linked.unlink()
    installed[0].rename(linked)
    assert toolchain._managed().cmdstan.is_relative_to(linked) and len(installed) == 2


def test_stan_is_sought_on_the_chosen_mirror(monkeypatch):
    asked = []

    class EmptyMirror(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

        do_HEAD = do_GET

    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with serving(EmptyMirror) as url, pytest.raises(SoccerhaError, match="SOCCERHA_CONDA_CHANNEL"):
        monkeypatch.setenv("SOCCERHA_CONDA_CHANNEL", f"{url}/ours")
        toolchain._managed()
    assert asked and all(path.startswith("/ours/") for path in asked)


def test_an_empty_program_is_compiled_again(compile_with):
    compile_with().write_bytes(b"")
    assert compile_with().read_bytes() == b"program"


@pytest.mark.parametrize(
    ("errors", "named"),
    [
        ("fatal error: error writing to a.s: No space left on device", "The disk is full"),
        ("g++: fatal error: Killed signal terminated program cc1plus", "memory"),
        ("ld: unsupported tapi file type\nclang++: error: linker command failed", "unsupported tapi file type"),
    ],
)
def test_a_failed_compile_names_its_cause(compile_with, errors, named):
    with pytest.raises(SoccerhaError, match=named) as failure:
        compile_with(f"{errors}\nmake: *** [toy] Error 1")
    assert ("disk" in str(failure.value)) == ("No space" in errors)


def test_a_failed_link_on_macos_points_to_an_earlier_sdk(monkeypatch, tmp_path):
    monkeypatch.setattr(programs, "toolchain", lambda: toolchain.Toolchain(tmp_path, "2.39.0", tmp_path))
    for platform in ("darwin", "linux"):
        monkeypatch.setattr(programs.sys, "platform", platform)
        assert ("SDKROOT" in programs._diagnosis("ld: unknown architecture")) == (platform == "darwin")
