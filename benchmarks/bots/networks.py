"""How strong the example networks get, and what that costs."""

import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.bots.common import RESULTS, SEED, plain, record
from rummy_agents import evaluate
from rummy_training import train

FILE = RESULTS / "networks.json"
NETWORKS = {
    "mlp": ("examples.mlp_network:MLP", 800_000),
    "transformer": ("examples.transformer_network:Transformer", 500_000),
}
_DEALS = 2000


def measure(runs: Path, only: Sequence[str] | None) -> None:
    for name in only or NETWORKS:
        (network, steps), started = NETWORKS[name], time.process_time()
        report = train(network=network, steps=steps, threads=1, out=runs / name)
        seconds = round(time.process_time() - started, 1)
        score = evaluate([report.bot(SEED), "guide"], deals=_DEALS, seed=SEED).bots[0]
        record(FILE, name, {"steps": steps, "processor_seconds": seconds, "score": plain(score)})
