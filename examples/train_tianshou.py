"""Train Tianshou's DQN by self-play on the AEC environment."""

import logging
from typing import Any

import numpy as np
import torch
from common import PolicyBot, Reciprocal, arguments, face_guide
from tianshou.algorithm import DQN
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.multiagent.marl import MultiAgentOffPolicyAlgorithm
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Batch, Collector, ReplayBuffer, VectorReplayBuffer
from tianshou.env import DummyVectorEnv, PettingZooEnv
from tianshou.trainer import OffPolicyTrainerParams
from tianshou.utils.net.common import Net

import rummy_env
from rummy_env import NUM_ACTIONS, OBSERVATION_SIZE, Observation

GAMES = 8


class CardNet(Net):
    def __init__(self) -> None:
        super().__init__(
            state_shape=OBSERVATION_SIZE, action_shape=NUM_ACTIONS, hidden_sizes=[128, 128]
        )
        self.scale = Reciprocal()

    def forward(self, obs: np.ndarray, state: Any = None, info: Any = None) -> Any:
        return super().forward(self.scale(obs), state)


class SeatDQN(DQN):
    """Tianshou looks ahead to whichever seat moves next, and a rival's gain is this seat's loss."""

    def __init__(self, agent: str, policy: DiscreteQLearningPolicy) -> None:
        optim = AdamOptimizerFactory(lr=3e-4)
        super().__init__(
            policy=policy, optim=optim, n_step_return_horizon=3, target_update_freq=200
        )
        self.agent = agent

    def _target_q(self, buffer: ReplayBuffer, indices: np.ndarray) -> torch.Tensor:
        values = super()._target_q(buffer, indices)
        is_own = torch.as_tensor(buffer.obs_next.agent_id[indices] == self.agent)
        return torch.where(is_own, values, -values)


def make_env() -> PettingZooEnv:
    # Beginners seldom go out, so wins would teach them little. Points do.
    return PettingZooEnv(rummy_env.env(reward="points"))


def main() -> None:
    args = arguments(__doc__, steps=20_000)
    # It warns after each game that returns have an entry for each seat.
    logging.getLogger("tianshou.data.stats").setLevel(logging.ERROR)
    torch.manual_seed(args.seed)
    np.random.seed(args.seed)  # noqa: NPY002 - Tianshou explores with the global generator
    env = make_env()
    policy = DiscreteQLearningPolicy(
        model=CardNet(), action_space=env.action_space, eps_training=0.1
    )
    seats = [SeatDQN(agent, policy) for agent in env.agents]
    algorithm = MultiAgentOffPolicyAlgorithm(algorithms=seats, env=env)
    envs = DummyVectorEnv([make_env] * GAMES)
    envs.seed(args.seed)
    collector = Collector(
        algorithm, envs, VectorReplayBuffer(20_000, GAMES), exploration_noise=True
    )
    algorithm.run_training(
        OffPolicyTrainerParams(
            training_collector=collector,
            max_epochs=1,
            epoch_num_steps=args.steps,
            # Tianshou scans the whole buffer after each collection, so small ones are slow.
            collection_step_num_env_steps=1000,
            update_step_num_gradient_steps_per_sample=1 / 32,
            batch_size=128,
            multi_agent_return_reduction=lambda returns: returns[:, 0],
        )
    )

    def choose(observations: Observation) -> np.ndarray:
        seen = Batch(obs=observations["observation"], mask=observations["action_mask"] == 1)
        return policy(Batch(obs=seen, info=Batch())).act

    face_guide(PolicyBot("Tianshou DQN", choose), args.deals)


if __name__ == "__main__":
    main()
