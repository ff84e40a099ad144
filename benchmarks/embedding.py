"""`expert` in each format that `rummy export` writes: a move's time, and the bytes to fetch.

Needs the `export` extra, cc, and npm, which installs onnxruntime-web. JavaScript and ONNX take
turns in one run of Node. The positions are moves.py's.
"""

import ctypes
import gzip
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
from moves import choices, seconds
from timing import Figure, machine, report

import rummy_agents
import rummy_training
from rummy_env import Observation

HERE = Path(__file__).parent
POSITIONS = 300
# What a page needs of onnxruntime-web to run a model on the processor.
RUNTIME = "ort.wasm.min.mjs", "ort-wasm-simd-threaded.mjs", "ort-wasm-simd-threaded.wasm"


def prepare(folder: Path, positions: Sequence[Observation]) -> None:
    rummy_training.export("expert", folder / "rummy", to="js")
    rummy_training.export("expert", folder / "c", to="c")
    rummy_training.export("expert", folder / "bot.onnx")
    rummy_training.export("expert", folder / "bot.safetensors")
    subprocess.run(["cc", "-shared", "c/rummy.o", "-lm", "-o", "rummy.so"], cwd=folder, check=True)
    (folder / "positions.json").write_text(json.dumps(positions, default=np.ndarray.tolist))
    for source in (HERE / "embedding.mjs", *HERE.parent.glob("examples/javascript/package*.json")):
        shutil.copy(source, folder)
    subprocess.run(["npm", "ci", "--ignore-scripts", "--silent"], cwd=folder, check=True)


def speeds_in_node(folder: Path) -> list[Figure]:
    rounds = json.loads(subprocess.check_output(["node", "embedding.mjs"], cwd=folder))
    js, onnx = (np.array([each[way]["milliseconds"] for each in rounds]) for way in ("js", "onnx"))
    are_same = np.equal(rounds[0]["js"]["moves"], rounds[0]["onnx"]["moves"])
    return [
        Figure("Positions", len(are_same)),
        Figure("With the same move", 100 * are_same.mean(), "%", least=99),
        Figure("A move by --to js", 1000 * np.median(js), " µs"),
        Figure("A move by ONNX", np.median(onnx), " ms"),
        Figure("ONNX's time over --to js's", np.median(onnx / js), least=50),
    ]


def speed_of(name: str, play: Callable[[object], object], positions: Sequence[object]) -> Figure:
    times = [seconds(list, map(play, positions)) / len(positions) for _ in range(9)]
    return Figure(f"A move by {name}", 1e6 * np.median(times), " µs")


def speed_in_c(folder: Path, positions: Sequence[Observation]) -> Figure:
    """Called through ctypes, whose own time is included."""
    act = ctypes.CDLL(folder / "rummy.so").rummy_bot_act
    weights, likeliest = (folder / "c" / "weights.bin").read_bytes(), ctypes.c_int64(-1)
    size = int(re.findall(r"RUMMY_ROOM_SIZE (\d+)", (folder / "c" / "rummy.h").read_text())[0])
    room = (ctypes.c_float * size)()

    def play(position: tuple[bytes, bytes]) -> None:
        row, mask = position
        if (
            act(weights, len(weights) // 4, row, len(row), mask, likeliest, likeliest, room, size)
            < 0
        ):
            sys.exit("the C library refused a position")

    rows = [(seen["observation"].tobytes(), seen["action_mask"].tobytes()) for seen in positions]
    return speed_of("--to c", play, rows)


def sizes(folder: Path) -> list[Figure]:
    def gzipped(name: str, paths: Iterable[Path], most: float | None = None) -> Figure:
        size = sum(len(gzip.compress(path.read_bytes())) for path in paths)
        return Figure(f"{name}, gzipped", size / 1000, " kB", most=most)

    network = max(folder.glob("rummy/networks/*"), key=lambda path: path.stat().st_size)
    runtime = folder / "node_modules" / "onnxruntime-web" / "dist"
    return [
        gzipped("--to js: code and module", folder.glob("rummy/*.js"), most=100),
        gzipped("--to js: the largest network", [network]),
        gzipped("--to c: the object file", [folder / "c" / "rummy.o"]),
        gzipped("--to c: the weights", [folder / "c" / "weights.bin"]),
        gzipped("ONNX: the runtime", [runtime / name for name in RUNTIME]),
        gzipped("ONNX: the model", [folder / "bot.onnx"]),
        gzipped("The bot file", [folder / "bot.safetensors"]),
    ]


def main() -> None:
    if missing := [name for name in ("node", "npm", "cc") if not shutil.which(name)]:
        sys.exit(f"this benchmark needs {' and '.join(missing)}")
    print(machine(), end="\n\n")
    bot = rummy_agents.load("expert", seed=0)
    positions = choices(bot, POSITIONS)
    with tempfile.TemporaryDirectory() as name:
        prepare(folder := Path(name), positions)
        figures = [
            *speeds_in_node(folder),
            speed_in_c(folder, positions),
            speed_of("bot.act", bot.act, positions),
            *sizes(folder),
        ]
    sys.exit(not report("expert", figures))


if __name__ == "__main__":
    main()
