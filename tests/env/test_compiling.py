"""Kernels compile for other processors, and are compiled again when their sources change."""

import os
import platform
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow


def run(arguments, **variables):
    command = [sys.executable, *arguments]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="names an x86 processor")
def test_the_recorded_games_on_a_processor_without_avx(tmp_path):
    promises = str(Path(__file__).with_name("test_promises.py"))
    plainest = {"NUMBA_CPU_NAME": "x86-64", "NUMBA_CPU_FEATURES": ""}
    run(["-m", "pytest", "-q", promises], NUMBA_CACHE_DIR=str(tmp_path), **plainest)


def test_the_cache_notices_a_change_in_another_folder(tmp_path):
    def answer():
        return run(["-B", "-c", "import outer; outer.main()"], PYTHONPATH=str(tmp_path)).split()

    helper = "from rummy_env.engine.jit import inner\n@inner\ndef number():\n    return {}\n"
    (tmp_path / "outer.py").write_text(
        "from rummy_env.engine.jit import kernel, on_first_compile\n"
        "from helpers.helper import number\n"
        "@kernel\ndef answer():\n    return number()\n"
        "def main():\n    with on_first_compile(lambda: print('compiling')):\n"
        "        print(answer())\n"
    )
    (tmp_path / "helpers").mkdir()
    (tmp_path / "helpers" / "helper.py").write_text(helper.format(1))
    assert (answer(), answer()) == (["compiling", "1"], ["1"])
    (tmp_path / "helpers" / "helper.py").write_text(helper.format(2))
    assert answer() == ["compiling", "2"]
