"""Torch modules to train, good and bad."""

import random

import numpy as np
import torch
from torch import nn

from rummy_env import NUM_ACTIONS


class Small(nn.Module):
    """It has all that makes a module hard to save and repeat."""

    def __init__(self, width=16):
        super().__init__()
        self.body = nn.Sequential(nn.LazyLinear(width), nn.BatchNorm1d(width), nn.Dropout(0.1))
        self.policy, self.value = nn.Linear(width, NUM_ACTIONS), nn.Linear(width, 1)
        self.reading = nn.Linear(8, 4)
        self.fixed = nn.Linear(width, width).requires_grad_(False)

    def forward(self, inputs):
        seen = [inputs.observation, inputs["cards"].flatten(1), inputs.summary]
        hidden = self.fixed(self.body(torch.cat(seen, dim=1))).tanh()
        logits = self.policy(hidden).masked_fill(~inputs.action_mask, -torch.inf)
        return logits, self.value(hidden)[:, 0], self.reading(inputs.cards)


class Faulty(nn.Module):
    def __init__(self, fault):
        super().__init__()
        self.fault, self.layer = fault, nn.LazyLinear(NUM_ACTIONS)

    def forward(self, inputs):
        logits = self.layer(inputs.summary)
        value = logits[:, :1]
        return {
            "narrow": lambda: (logits[:, :52], value[:, 0]),
            "column": lambda: (logits, value),
            "squeezed": lambda: (logits, value.squeeze()),
            "alone": lambda: logits,
            "nan logits": lambda: (logits * torch.nan, value[:, 0]),
            "nan value": lambda: (logits, value[:, 0] / 0),
            "nan gradient": lambda: ((logits * 0).sqrt(), value[:, 0]),
            "detached": lambda: (logits.detach(), value[:, 0]),
            "raises": lambda: self.layer(inputs.cards),
        }[self.fault]()


class Noisy(nn.Module):
    """It draws random numbers even when it plays."""

    def __init__(self, source="torch"):
        super().__init__()
        self.source, self.layer = source, nn.LazyLinear(NUM_ACTIONS + 1)

    def forward(self, inputs):
        outputs = self.layer(inputs.summary)
        noise = {
            "torch": lambda: torch.randn_like(outputs),
            "numpy": lambda: torch.tensor(np.random.randn(*outputs.shape)).float(),  # noqa: NPY002
            "python": lambda: torch.tensor([random.gauss() for _ in range(NUM_ACTIONS + 1)]),
            "unseeded": lambda: np.random.default_rng().normal(),
            "none": lambda: 0,
        }[self.source]()
        outputs = outputs + 5 * noise
        return outputs[:, :-1], outputs[:, -1]


class Remembering(nn.Module):
    def __init__(self, kept):
        super().__init__()
        self.kept, self.memory = kept, torch.zeros(0)
        self.body, self.head = nn.LazyLinear(8), nn.Linear(8, NUM_ACTIONS + 1)
        if kept == "behind a blank head":
            nn.init.zeros_(self.head.weight)

    def forward(self, inputs):
        seen = self.body(inputs.summary)
        is_used = self.memory.shape == seen.shape and self.kept != "only to look at"
        hidden = seen + self.memory if is_used else seen
        self.memory = (seen if self.kept == "the last input" else hidden).detach()
        outputs = self.head(hidden)
        return outputs[:, :-1], outputs[:, -1]


def not_a_module():
    return 3
