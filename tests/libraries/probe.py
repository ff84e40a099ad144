"""Run an example as it is, and write down what it did: `probe.py REPORT SCRIPT [ARGUMENT...]`.

It watches the engine, torch and Python's sockets, so it needs to know nothing of the library.
"""

import json
import runpy
import sys
from pathlib import Path

import torch
from torch.nn.modules.module import register_module_forward_pre_hook
from torch.optim.optimizer import register_optimizer_step_pre_hook

import rummy_agents
from rummy_env import BatchEnv, RummyEnv

report = {"moves": 0, "illegal_moves": 0, "games_ended": 0, "addresses": []}
before_training = {}
played_with = set()


def watch_moves():
    step = RummyEnv.step

    def watched(env, action):
        live = not env.game.is_over
        if live:
            report["moves"] += 1
            report["illegal_moves"] += action not in env.game.legal_actions()
        step(env, action)
        report["games_ended"] += live and env.game.is_over

    RummyEnv.step = watched


def watch_batches():
    step = BatchEnv.step

    def watched(batch, actions, games=None):
        if "arena" in report:
            return step(batch, actions, games)
        masks = batch.observe(games=games)["action_mask"]
        report["moves"] += len(masks)
        report["illegal_moves"] += int((masks[range(len(masks)), actions] == 0).sum())
        *_, terminated, truncated = outcome = step(batch, actions, games)
        report["games_ended"] += int((terminated | truncated).sum())
        return outcome

    BatchEnv.step = watched


def note_first_weights(optimizer, args, kwargs):
    for group in optimizer.param_groups:
        for weight in group["params"]:
            if weight not in before_training:
                before_training[weight] = weight.detach().clone()


def watch_arena():
    evaluate = rummy_agents.evaluate

    def watched(*args, **kwargs):
        report["arena"] = None  # the arena's moves are not training
        with register_module_forward_pre_hook(note_playing_weights):
            evaluation = evaluate(*args, **kwargs)
        report["arena"] = evaluation.to_dict()["bots"]
        return evaluation

    rummy_agents.evaluate = watched


def note_playing_weights(module, inputs):
    played_with.update(module.parameters(recurse=False))


def note_address(event, arguments):
    if event in ("socket.bind", "socket.connect", "socket.sendto"):
        report["addresses"].append(str(arguments[1][0]))


def is_trained(played):
    """Whether these are the final values of a weight that changed. RLlib plays with copies."""
    return any(
        torch.equal(played, weight) and not torch.equal(weight, first)
        for weight, first in before_training.items()
    )


if __name__ == "__main__":
    _, destination, *sys.argv = sys.argv
    sys.path[0] = str(Path(sys.argv[0]).parent)
    watch_moves()
    watch_batches()
    watch_arena()
    register_optimizer_step_pre_hook(note_first_weights)
    sys.addaudithook(note_address)
    runpy.run_path(sys.argv[0], run_name="__main__")

    report["playing_weights_trained"] = [is_trained(weight) for weight in played_with]
    report["ray_started"] = "ray" in sys.modules and sys.modules["ray"].is_initialized()
    Path(destination).write_text(json.dumps(report))
