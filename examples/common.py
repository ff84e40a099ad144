"""What the library examples share: their flags and clock, a small network, and the arena."""

import argparse
import math
import time
from collections.abc import Callable

import numpy as np
import torch
from torch import nn

import rummy_agents
from rummy_agents import CARD_COLUMNS, SUMMARY_COLUMNS
from rummy_env import CARD_NAMES, MOVES

Policy = Callable[[np.ndarray, np.ndarray], np.ndarray | torch.Tensor]


class Experiment:
    """One run on one core: how long it may train, and how its policy then fares against guide."""

    def __init__(self, description: str | None) -> None:
        parser = argparse.ArgumentParser(description=description)
        length = parser.add_mutually_exclusive_group()
        length.add_argument("--minutes", type=float, default=3, help="processor time to train for")
        length.add_argument("--steps", type=int, default=0, help="moves to train on instead")
        parser.add_argument("--deals", type=int, default=1000, help="deals to play against guide")
        parser.add_argument("--seed", type=int, default=0)
        self._flags = flags = parser.parse_args()
        if not 0 < flags.minutes < math.inf or flags.deals < 1 or flags.steps < 0:
            parser.error("--minutes, --steps and --deals must be above zero")

        self.seed = flags.seed
        self.steps = 0  # the moves trained on, which the example counts
        self.left = 1.0  # the share of the training that is still to come
        self._started = self._seconds = 0.0
        torch.set_num_threads(1)
        torch.manual_seed(self.seed)
        torch.distributions.Distribution.set_default_validate_args(False)

    def goes_on(self) -> bool:
        """Whether to make another update. The first call starts the clock."""
        self._started = self._started or time.process_time()
        self._seconds = time.process_time() - self._started
        steps, seconds = self._flags.steps, 60 * self._flags.minutes
        self.left = 1 - (self.steps / steps if steps else self._seconds / seconds)
        return self.left > 0

    def face_guide(self, name: str, policy: Policy) -> None:
        print(f"Trained on {self.steps:,} moves in {self._seconds:.0f} s of processor time")
        bots = [rummy_agents.PolicyBot(torch.no_grad()(policy), "analysis", name), "guide"]
        score = rummy_agents.evaluate(bots, deals=self._flags.deals, seed=self.seed).bots[0]
        low, high = score.win_rate_ci
        print(
            f"{name} won {score.win_rate:.1%} ({low:.1%} to {high:.1%}) "
            f"of {score.games:,} games against guide"
        )


def mlp(inputs: int, width: int, outputs: int) -> nn.Module:
    layers = nn.Sequential(nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, outputs))
    nn.init.zeros_(layers[-1].weight)  # so that every move starts out equal
    return layers


def split(observations: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """The `cards` and `summary` of analysed observations."""
    cards, summary = observations.tensor_split([-len(SUMMARY_COLUMNS)], dim=-1)
    return cards.unflatten(-1, (len(CARD_NAMES), len(CARD_COLUMNS))), summary


class Actor(nn.Module):
    """Scores every action. All discards share their weights, so a few games teach it much.

    A plain MLP must learn the same lesson for each of the 52 cards, which takes more moves than
    a library makes in minutes on one AEC environment.
    """

    def __init__(self) -> None:
        super().__init__()
        self.discard = nn.Linear(len(CARD_COLUMNS), 1)
        nn.init.zeros_(self.discard.weight)
        self.rest = mlp(len(SUMMARY_COLUMNS), 32, 3)
        self.lay_downs = sum(move.verb in ("meld", "layoff") for move in MOVES)

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        cards, summary = split(observations)
        draws, lay_down = self.rest(summary).tensor_split([2], dim=-1)
        lay_downs = lay_down.expand(*lay_down.shape[:-1], self.lay_downs)
        return torch.cat([draws, self.discard(cards)[..., 0], lay_downs], dim=-1)


class Critic(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.value = mlp(len(SUMMARY_COLUMNS), 64, 1)

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        return self.value(split(observations)[1])


def likeliest(actor: nn.Module) -> Policy:
    """The policy that plays the allowed move with the highest score."""

    def policy(observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return np.where(masks, actor(torch.as_tensor(observations)), -np.inf).argmax(axis=1)

    return policy
