"""What the library examples share: their flags, their networks' input, and the arena."""

import argparse
from collections.abc import Callable

import numpy as np
import torch

import rummy_agents
from rummy_env import Observation


def arguments(description: str | None, steps: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--steps", type=int, default=steps, help="moves to train on")
    parser.add_argument("--deals", type=int, default=200, help="deals to play against guide")
    parser.add_argument("--seed", type=int, default=0)
    return parser.parse_args()


class Reciprocal(torch.nn.Module):
    """Brings observations into [0, 1]. Flags stay, and the top discard or newest event gets 1."""

    def forward(self, observations: np.ndarray | torch.Tensor) -> torch.Tensor:
        values = torch.as_tensor(observations, dtype=torch.float32)
        return (values > 0) / values.clamp(min=1)


class PolicyBot:
    """Makes a bot of a function from a batch of observations to an action for each."""

    def __init__(self, name: str, choose: Callable[[Observation], np.ndarray]) -> None:
        self.name = name
        self.act_batch = torch.no_grad()(choose)

    def act(self, observation: Observation) -> int:
        return int(self.act_batch({key: row[None] for key, row in observation.items()})[0])


def face_guide(bot: rummy_agents.Bot, deals: int) -> None:
    for score in rummy_agents.evaluate([bot, "guide"], deals=deals).bots:
        low, high = score.win_rate_ci
        print(
            f"{score.name} won {score.win_rate:.1%} ({low:.1%} to {high:.1%}) of {score.games} "
            f"games, with {score.points_per_round:.1f} points a round"
        )
