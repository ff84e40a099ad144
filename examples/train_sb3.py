"""Train sb3-contrib's MaskablePPO against `guide` on the Gymnasium environment."""

import numpy as np
import torch
from common import PolicyBot, Reciprocal, arguments, face_guide
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor

from rummy_env import OBSERVATION_SIZE, Observation


class Cards(BaseFeaturesExtractor):
    """The network's input. The mask reaches MaskablePPO apart, through `action_masks()`."""

    def __init__(self, observation_space: spaces.Dict) -> None:
        super().__init__(observation_space, OBSERVATION_SIZE)
        self.scale = Reciprocal()

    def forward(self, observations: dict[str, torch.Tensor]) -> torch.Tensor:
        return self.scale(observations["observation"])


def main() -> None:
    args = arguments(__doc__, steps=100_000)
    # A beginner never beats guide, so wins would teach it nothing. Points do.
    settings = {"opponents": "guide", "reward": "points", "render_mode": None}
    envs = make_vec_env("rummy_agents:Rummy-v0", n_envs=8, env_kwargs=settings)
    model = MaskablePPO(
        "MultiInputPolicy",
        envs,
        n_steps=128,
        batch_size=256,
        n_epochs=4,
        policy_kwargs={"features_extractor_class": Cards, "net_arch": [128, 128]},
        seed=args.seed,
    )
    model.learn(args.steps)

    def choose(observations: Observation) -> np.ndarray:
        return model.predict(observations, action_masks=observations["action_mask"])[0]

    face_guide(PolicyBot("MaskablePPO", choose), args.deals)


if __name__ == "__main__":
    main()
