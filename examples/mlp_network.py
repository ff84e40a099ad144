"""An MLP over the hand analysis.

rummy train --network examples.mlp_network:MLP --minutes 5 --out runs/mlp
"""

import torch
from torch import nn

from rummy_agents import CARD_COLUMNS, SUMMARY_COLUMNS, NetworkInputs
from rummy_env import NUM_ACTIONS


class MLP(nn.Module):
    def __init__(self, width: int = 192) -> None:
        super().__init__()
        size = 52 * len(CARD_COLUMNS) + len(SUMMARY_COLUMNS)
        self.body = nn.Sequential(
            nn.Linear(size, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU()
        )
        self.policy, self.value = nn.Linear(width, NUM_ACTIONS), nn.Linear(width, 1)

    def forward(self, inputs: NetworkInputs) -> tuple[torch.Tensor, torch.Tensor]:
        hidden = self.body(torch.cat([inputs.cards.flatten(1), inputs.summary], dim=1))
        return self.policy(hidden), self.value(hidden)[:, 0]
