"""Train RLlib's PPO by self-play on the AEC environment, all within this process.

It drives RLlib's env runner and learner itself. `config.build_algo()` would start a Ray cluster,
which opens ports and asks cloud metadata addresses where it runs, even with usage statistics off.
"""

import os

os.environ["RAY_ENABLE_AUTO_CONNECT"] = "0"  # never start a cluster unasked
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"

from typing import Any

import torch
from common import Actor, Critic, Experiment, likeliest
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core import COMPONENT_RL_MODULE, Columns
from ray.rllib.core.rl_module import RLModuleSpec
from ray.rllib.core.rl_module.apis import ValueFunctionAPI
from ray.rllib.core.rl_module.torch import TorchRLModule
from ray.rllib.env.multi_agent_env_runner import MultiAgentEnvRunner
from ray.rllib.env.wrappers.pettingzoo_env import PettingZooEnv
from ray.tune import register_env

import rummy_agents
import rummy_env

BATCH = 1000


class MaskedModule(TorchRLModule, ValueFunctionAPI):
    def setup(self) -> None:
        self.actor, self.critic = Actor(), Critic()

    def _forward(self, batch: dict[str, Any], **kwargs: Any) -> dict[str, Any]:
        seen = batch[Columns.OBS]
        logits = self.actor(seen["observation"]).masked_fill(seen["action_mask"] == 0, -1e8)
        return {Columns.ACTION_DIST_INPUTS: logits}

    def compute_values(self, batch: dict[str, Any], embeddings: Any = None) -> torch.Tensor:
        return self.critic(batch[Columns.OBS]["observation"])[..., 0]


def make_env(_: object) -> PettingZooEnv:
    return PettingZooEnv(rummy_agents.observed(rummy_env.env(), "analysis", with_mask=True))


def main() -> None:
    run = Experiment(__doc__)
    register_env("rummy", make_env)
    config = (
        PPOConfig()
        # RLlib's check of an environment plays moves without the mask.
        .environment("rummy", disable_env_checking=True)
        .env_runners(num_envs_per_env_runner=16)
        .multi_agent(policies={"player"}, policy_mapping_fn=lambda *_, **__: "player")
        .rl_module(rl_module_spec=RLModuleSpec(MaskedModule))
        # By default a squared error above 10 gives the critic no gradient. Wins never get that
        # large, but under reward="points" most returns would.
        .training(vf_clip_param=float("inf"))
        .training(lr=5e-3, lambda_=0.8, clip_param=0.2, entropy_coeff=0.01, use_kl_loss=False)
        .debugging(seed=run.seed)
    )
    runner = MultiAgentEnvRunner(config)
    learner = config.build_learner_group(spaces=runner.get_spaces())
    runner.set_state({COMPONENT_RL_MODULE: learner.get_weights()})
    while run.goes_on():
        episodes = runner.sample(num_timesteps=BATCH)
        learner.update(
            episodes=episodes, num_epochs=4, minibatch_size=250, shuffle_batch_per_epoch=True
        )
        runner.set_state({COMPONENT_RL_MODULE: learner.get_weights()})
        runner.get_metrics()  # which lets go of the finished episodes
        run.steps += sum(map(len, episodes))
    run.face_guide("RLlib PPO", likeliest(runner.module["player"].actor))


if __name__ == "__main__":
    main()
