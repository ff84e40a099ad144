"""Kernels compile for other processors, and are compiled again when they have to be."""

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


def test_numbas_switch_for_interpreting_is_refused_in_one_line():
    command = [sys.executable, "-m", "rummy_app", "eval", "guide", "guide"]
    variables = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    done = subprocess.run(command, env=variables, capture_output=True, text=True)
    assert done.stderr == "error: the engine runs only when compiled: unset NUMBA_DISABLE_JIT\n"


@pytest.mark.parametrize(
    ("changed", "old", "new"),
    [("far/helper.py", "+ 1", "+ 2"), ("farther/constants.py", "[10]", "[11]")],
    ids=["a function", "a constant"],
)
def test_the_cache_notices_a_change_however_far_away(tmp_path, changed, old, new):
    def answer():
        return run(["-B", "-c", "import outer; outer.main()"], PYTHONPATH=path).split()

    path = os.pathsep.join([str(tmp_path), *sys.path])
    sources = {
        "outer.py": "from rummy_env.engine.backends.cpu import kernel, on_first_compile\n"
        "from near.middle import passed_on\n"
        "@kernel\ndef answer():\n    return passed_on()\n"
        "def main():\n    with on_first_compile(lambda: print('compiling')):\n"
        "        print(answer())\n",
        "near/middle.py": "from rummy_env.engine.jit import inner\nfrom far import helper\n"
        "@inner\ndef passed_on():\n    return helper.number()\n",
        "far/helper.py": "from rummy_env.engine.jit import inner\n"
        "from farther.constants import TABLE\n@inner\ndef number():\n    return TABLE[0] + 1\n",
        "farther/constants.py": "import numpy\nTABLE = numpy.array([10])\n",
    }
    for name, source in sources.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(source)
    assert (answer(), answer()) == (["compiling", "11"], ["11"])
    (tmp_path / changed).write_text(sources[changed].replace(old, new))
    assert answer() == ["compiling", "12"]


SHARING_CALLEES = """
import numpy as np
from rummy_env import BatchEnv
from rummy_env.engine.backends.cpu import CPU
from rummy_env.engine.deal import start_game, start_round
from rummy_env.engine.jit import per_game
from rummy_env.engine.state import State

@per_game
def deal(game: State, seed: int) -> None:
    if seed:
        start_game(game, seed)
    else:
        start_round(game)

batch = BatchEnv(2)
batch.reset([1, 2])
batch.step(batch.random_actions())
records = batch.records.copy()
CPU.run(deal, records, np.array([3, 0]), games=np.arange(2))
print(records["seed"], records["round"])
"""


def test_a_kernel_does_not_call_the_copy_of_a_function_that_was_fitted_to_another(tmp_path):
    (tmp_path / "program.py").write_text(SHARING_CALLEES)
    for _ in ("compiled", "cached"):
        printed = run([tmp_path / "program.py"], NUMBA_CACHE_DIR=str(tmp_path))
        assert printed == "[3 2] [1 2]\n"


INTERRUPTED = """
import signal
import numpy as np
from numba.core import event
from rummy_env import BatchEnv

class CtrlC(event.Listener):
    passes = 0

    def on_start(self, event):
        self.passes += 1
        if self.passes == 40:  # inside a function that the kernel calls
            signal.raise_signal(signal.SIGINT)

    def on_end(self, event):
        pass

def once_interrupted(call):
    ctrl_c = CtrlC()
    try:
        with event.install_listener("numba:run_pass", ctrl_c):
            call()
    except KeyboardInterrupt:
        print("waited" if ctrl_c.passes > 40 else "stopped half way")
    return call()

signal.signal(signal.SIGINT, signal.default_int_handler)
batch, unbroken = BatchEnv(8192, threads=2, on_illegal="forfeit"), BatchEnv(8192)
once_interrupted(lambda: batch.reset(1))
once_interrupted(lambda: batch.step(np.zeros(8192, int)))
unbroken.reset(1)
unbroken.step(np.zeros(8192, int))
print((batch.records == unbroken.records).all())
"""


def test_ctrl_c_while_compiling_moves_no_game_and_breaks_no_later_call(tmp_path):
    printed = run(["-c", INTERRUPTED], NUMBA_CACHE_DIR=str(tmp_path))
    assert printed.split() == ["waited", "waited", "True"]
