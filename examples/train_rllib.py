"""Train RLlib's PPO by self-play on the AEC environment, all within this process.

It drives RLlib's env runner and learner itself. `config.build_algo()` would start a Ray cluster,
which opens ports and asks cloud metadata addresses where it runs, even with usage statistics off.
"""

import os

os.environ["RAY_ENABLE_AUTO_CONNECT"] = "0"  # never start a cluster unasked
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"

import numpy as np
import torch
from common import PolicyBot, Reciprocal, arguments, face_guide
from gymnasium import spaces
from pettingzoo.utils import BaseWrapper
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core import COMPONENT_RL_MODULE, Columns
from ray.rllib.core.rl_module import RLModuleSpec
from ray.rllib.env.multi_agent_env_runner import MultiAgentEnvRunner
from ray.rllib.env.wrappers.pettingzoo_env import PettingZooEnv
from ray.rllib.examples.rl_modules.classes.action_masking_rlm import ActionMaskingTorchRLModule
from ray.tune import register_env

import rummy_env
from rummy_env import NUM_ACTIONS, OBSERVATION_SIZE, Observation

BATCH = 1000
SCALE = Reciprocal()


def adapt(observation: Observation) -> dict[str, torch.Tensor]:
    """The key names and the floats that RLlib's masking module expects."""
    return {
        "observations": SCALE(observation["observation"]),
        "action_mask": torch.as_tensor(observation["action_mask"], dtype=torch.float32),
    }


class Adapted(BaseWrapper):
    space = spaces.Dict(
        observations=spaces.Box(0, 1, (OBSERVATION_SIZE,)),
        action_mask=spaces.Box(0, 1, (NUM_ACTIONS,)),
    )

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.space

    def observe(self, agent: str) -> Observation:
        return {key: value.numpy() for key, value in adapt(self.env.observe(agent)).items()}


def main() -> None:
    args = arguments(__doc__, steps=20_000)
    # Beginners seldom go out, so wins would teach them little. Points do.
    register_env("rummy", lambda _: PettingZooEnv(Adapted(rummy_env.env(reward="points"))))
    module = RLModuleSpec(ActionMaskingTorchRLModule, model_config={"fcnet_hiddens": [128, 128]})
    config = (
        PPOConfig()
        # RLlib's check of an environment plays moves without the mask.
        .environment("rummy", disable_env_checking=True)
        .multi_agent(policies={"player"}, policy_mapping_fn=lambda *_, **__: "player")
        .rl_module(rl_module_spec=module)
        .training(lr=3e-4)
        .debugging(seed=args.seed)
    )
    runner = MultiAgentEnvRunner(config)
    learner = config.build_learner_group(spaces=runner.get_spaces())
    runner.set_state({COMPONENT_RL_MODULE: learner.get_weights()})
    for _ in range(0, args.steps, BATCH):
        episodes = runner.sample(num_timesteps=BATCH)
        learner.update(
            episodes=episodes, num_epochs=4, minibatch_size=250, shuffle_batch_per_epoch=True
        )
        runner.set_state({COMPONENT_RL_MODULE: learner.get_weights()})
    policy = runner.module["player"]

    def choose(observations: Observation) -> np.ndarray:
        output = policy.forward_inference({Columns.OBS: adapt(observations)})
        choice = torch.distributions.Categorical(logits=output[Columns.ACTION_DIST_INPUTS])
        return choice.sample().numpy()

    face_guide(PolicyBot("RLlib PPO", choose), args.deals)


if __name__ == "__main__":
    main()
