"""Every function of one game compiles for an H100, and this folder's tests pass on its PTX."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from rummy_env.engine.backends.devices import has_cuda_extra

ROOT = Path(__file__).parents[2]


def per_game_functions():
    for root in (ROOT, ROOT / "agents", ROOT / "training", ROOT / "app"):
        for path in root.glob("rummy_*/**/*.py"):
            module = ".".join(path.relative_to(root).with_suffix("").parts)
            for name in re.findall(r"^@per_game\ndef (\w+)", path.read_text(), re.MULTILINE):
                yield f"{module.removesuffix('.__init__')}.{name}"


@pytest.mark.slow
@pytest.mark.skipif(
    not (os.environ.get("CI") or (has_cuda_extra() and shutil.which("cc"))),
    reason="needs the cuda extra and a C compiler",
)
def test_every_kernel_compiles_and_runs_as_ptx(tmp_path):
    command = [sys.executable, "-m", "pytest", "-q", "--basetemp", tmp_path, Path(__file__).parent]
    variables = os.environ | {"RUMMY_TEST_DEVICE": "emulated", "CUDA_VISIBLE_DEVICES": ""}
    done = subprocess.run(command, env=variables, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    ran = {path.stem for path in tmp_path.glob("emulator0/*.ptx")}
    wanted = set(per_game_functions())
    assert "rummy_env.engine.many.step" in wanted
    assert wanted - ran == set(), "give each new function a test in this folder"
