"""Playing and training on a GPU, beside Pgx. Needs the `cuda` extra, Pgx, and JAX built for CUDA.

Compiling is left out of every time. With `--device cpu` and a small `--games` it runs anywhere.
"""

import argparse
import os
import sys
import tempfile
import time

import torch
from speed import PGX, Contestant, pgx_mahjong, pgx_mahjong_in_waves, race
from timing import Figure, machine, report

import rummy_agents
import rummy_env
import rummy_training

DEALS_SEED = 20_261_225


def batch(games: int, device: torch.device, on_illegal: str) -> Contestant:
    env = rummy_env.BatchEnv(games, device=device, on_illegal=on_illegal)
    env.reset(seed=1)
    for _ in range(300):  # so that the games are at every stage, and not all at their deal
        env.step(env.random_actions())
    while True:
        _kept = env.step(env.random_actions())
        torch.get_device_module(device).synchronize(device)
        yield games


def playing(device: torch.device, games: int) -> bool:
    # Or JAX would take three quarters of the memory, and leave training too little.
    os.environ |= {"JAX_PLATFORMS": device.type, "XLA_PYTHON_CLIENT_PREALLOCATE": "false"}
    contestants = {
        "BatchEnv": batch(games, device, "forfeit"),  # as Pgx treats an illegal move
        "BatchEnv, refusing illegal moves": batch(games, device, "raise"),
        PGX: pgx_mahjong_in_waves(games),
        f"{PGX}, auto_reset": pgx_mahjong(games),
    }
    rates = race(contestants, spells=7, seconds=1, clock=time.perf_counter)
    figures = [Figure(name, rate) for name, rate in rates.items()]
    peer = max(rates[PGX], rates[f"{PGX}, auto_reset"])
    ratio = Figure("BatchEnv / the faster Pgx", rates["BatchEnv"] / peer, "x", least=8)
    return report(f"Moves a second by the clock, {games:,} games in a batch", [*figures, ratio])


def training(device: torch.device, games: int, seconds: float, deals: int) -> bool:
    keys = {"games": min(games, rummy_training.Recipe.load("gpu").games), "eval_deals": 0}
    with tempfile.TemporaryDirectory() as folder:
        run = rummy_training.train(
            "gpu", out=folder, minutes=seconds / 60, overrides=keys, device=str(device)
        )
        (network,) = rummy_agents.read_bot_file(run.folder).networks
        score = rummy_agents.evaluate([run.folder, "expert"], deals=deals, seed=DEALS_SEED).bots[0]
    low, high = score.win_rate_ci
    figures = [
        Figure("Weights", sum(array.size for array in network.weights.values())),
        Figure("Decisions a second", run.steps / run.seconds, least=3e6),
        Figure(f"Rounds won against expert, of {score.games:,}", 100 * score.win_rate, "%"),
        Figure("Lower end of its 95% interval", 100 * low, "%"),
        Figure("Upper end", 100 * high, "%", least=50),
    ]
    return report(f"The gpu recipe, from nothing for {run.seconds:.0f} s", figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["playing", "training"], help="run one half")
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--games", type=int, default=262_144, help="most games in a batch")
    parser.add_argument("--seconds", type=float, default=60, help="how long to train")
    parser.add_argument("--deals", type=int, default=5000, help="deals against expert")
    options = parser.parse_args()
    try:
        device = rummy_env.BatchEnv(1, device=options.device).device
        name = torch.cuda.get_device_name(device) if device.type == "cuda" else "No GPU"
        print(f"{name}; {machine()}", end="\n\n")
        met = options.only == "training" or playing(device, options.games)
        met &= options.only == "playing" or training(
            device, options.games, options.seconds, options.deals
        )
    except rummy_env.RummyError as error:
        sys.exit(f"error: {error}")
    except ImportError as error:
        sys.exit(f'{error}: install the peer with pip install pgx "jax[cuda13]"')
    sys.exit(not met)


if __name__ == "__main__":
    main()
