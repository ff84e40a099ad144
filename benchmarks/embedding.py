"""`expert` as JavaScript and as ONNX, in one run of Node: a move's time, and the bytes to fetch.

Needs the `export` extra, and npm, which installs onnxruntime-web. The positions are moves.py's.
"""

import gzip
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from moves import choices
from timing import Figure, machine, report

import rummy_agents
import rummy_training

HERE = Path(__file__).parent
POSITIONS = 300
# What a page needs of onnxruntime-web to run a model on the processor.
RUNTIME = "ort.wasm.min.mjs", "ort-wasm-simd-threaded.mjs", "ort-wasm-simd-threaded.wasm"


def prepare(folder: Path) -> None:
    bot = rummy_agents.LearnedBot(rummy_agents.read_bot_file("expert"), "expert", seed=0)
    rummy_training.export(bot, folder / "rummy", to="js")
    rummy_training.export(bot, folder / "bot.onnx")
    positions = json.dumps(choices(bot, POSITIONS), default=np.ndarray.tolist)
    (folder / "positions.json").write_text(positions)
    for source in (HERE / "embedding.mjs", *HERE.parent.glob("examples/javascript/package*.json")):
        shutil.copy(source, folder)
    subprocess.run(["npm", "ci", "--ignore-scripts", "--silent"], cwd=folder, check=True)


def speeds(folder: Path) -> list[Figure]:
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


def sizes(folder: Path) -> list[Figure]:
    def gzipped(name: str, paths: Iterable[Path], most: float | None = None) -> Figure:
        size = sum(len(gzip.compress(path.read_bytes())) for path in paths)
        return Figure(f"{name}, gzipped", size / 1000, " kB", most=most)

    network = max(folder.glob("rummy/networks/*"), key=lambda path: path.stat().st_size)
    runtime = folder / "node_modules" / "onnxruntime-web" / "dist"
    return [
        gzipped("--to js: code and module", folder.glob("rummy/*.js"), most=100),
        gzipped("--to js: the largest network", [network]),
        gzipped("ONNX: the runtime", [runtime / name for name in RUNTIME]),
        gzipped("ONNX: the model", [folder / "bot.onnx"]),
    ]


def main() -> None:
    if not (shutil.which("node") and shutil.which("npm")):
        sys.exit("this benchmark needs Node.js 20.16 or later, with npm")
    print(machine(), end="\n\n")
    with tempfile.TemporaryDirectory() as name:
        prepare(folder := Path(name))
        sys.exit(not report("expert", speeds(folder) + sizes(folder)))


if __name__ == "__main__":
    main()
