"""The module whose weights stored/second/own.safetensors holds. Never change its layers."""

from torch import nn

from rummy_env import NUM_ACTIONS


class Tiny(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = nn.LazyLinear(2)
        self.policy, self.value = nn.Linear(2, NUM_ACTIONS), nn.Linear(2, 1)

    def forward(self, inputs):
        hidden = self.body(inputs.summary).tanh()
        return self.policy(hidden), self.value(hidden)[:, 0]
