"""A small transformer over the cards in hand, with one more token for the position as a whole.

rummy train --network examples.transformer_network:Transformer --minutes 5 --out runs/transformer
"""

import torch
from torch import nn

from rummy_agents import CARD_COLUMNS, SUMMARY_COLUMNS, NetworkInputs
from rummy_env import ACTION_NAMES, NUM_ACTIONS

PRESENT, MOST_HELD = CARD_COLUMNS.index("present"), 11
FIRST_DISCARD = ACTION_NAMES.index("discard AC")


class Transformer(nn.Module):
    def __init__(self, width: int = 32, depth: int = 1) -> None:
        super().__init__()
        self.identity = nn.Parameter(0.02 * torch.randn(52, width))
        self.card = nn.Linear(len(CARD_COLUMNS), width)
        self.summary = nn.Linear(len(SUMMARY_COLUMNS), width)
        layer = nn.TransformerEncoderLayer(width, 2, 2 * width, 0.0, batch_first=True)
        self.encoder = nn.TransformerEncoder(layer, depth, enable_nested_tensor=False)
        self.discard, self.value = nn.Linear(width, 1), nn.Linear(width, 1)
        self.policy = nn.Linear(width, NUM_ACTIONS)

    def forward(self, inputs: NetworkInputs) -> tuple[torch.Tensor, torch.Tensor]:
        # Subtracting a little for each card's number breaks ties the same way in every runtime.
        numbers = torch.arange(52, device=inputs.cards.device)
        held = (inputs.cards[:, :, PRESENT] - numbers / 100).topk(MOST_HELD).indices
        rows = inputs.cards.gather(1, held[:, :, None].expand(-1, -1, len(CARD_COLUMNS)))
        cards = (self.card(rows) + self.identity[held]) * rows[:, :, PRESENT, None]
        tokens = self.encoder(torch.cat([self.summary(inputs.summary)[:, None], cards], dim=1))
        # Each card scores its own discard, and the first token scores everything else.
        discards = self.discard(tokens[:, 1:])[:, :, 0]
        logits = self.policy(tokens[:, 0]).scatter(1, FIRST_DISCARD + held, discards)
        return logits, self.value(tokens[:, 0])[:, 0]
