"""Train Tianshou's DQN by self-play on the AEC environment."""

import logging
from typing import Any

import numpy as np
import torch
from common import Actor, Critic, Experiment, likeliest
from tianshou.algorithm import DQN
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.multiagent.marl import MultiAgentOffPolicyAlgorithm
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Batch, Collector, ReplayBuffer, VectorReplayBuffer
from tianshou.env import DummyVectorEnv, PettingZooEnv
from tianshou.utils.torch_utils import policy_within_training_step, torch_train_mode

import rummy_agents
import rummy_env

GAMES, BATCH, UPDATES = 32, 2048, 16
LEARNING_RATE = 3e-3
ADVANTAGE_SCALE = 0.1  # one move changes little, beside the luck of the deal


class DuelingNet(torch.nn.Module):
    """A move's value is the position's, and its advantage over the other allowed moves."""

    def __init__(self) -> None:
        super().__init__()
        self.actor, self.critic = Actor(), Critic()

    def forward(self, obs: np.ndarray, state: Any = None, info: Any = None) -> Any:
        seen, mask = torch.as_tensor(obs), torch.as_tensor(info.mask)
        scores = self.actor(seen)
        mean = (scores * mask).sum(-1, keepdim=True) / mask.sum(-1, keepdim=True).clamp(min=1)
        return self.critic(seen) + ADVANTAGE_SCALE * (scores - mean), state


class MaskPassingPolicy(DiscreteQLearningPolicy):
    """Tianshou gives a network `info` but not the mask, so this puts the mask there."""

    def forward(self, batch: Batch, state: Any = None, model: Any = None) -> Batch:
        return super().forward(Batch(obs=batch.obs, info=Batch(mask=batch.obs.mask)), state, model)


class SeatDQN(DQN):
    """Looks ahead to this seat's next move. A rival's value would know nothing of this hand."""

    def __init__(self, agent: str, policy: DiscreteQLearningPolicy) -> None:
        optim = AdamOptimizerFactory(lr=LEARNING_RATE)
        super().__init__(policy=policy, optim=optim, n_step_return_horizon=2, target_update_freq=10)
        self.agent = agent

    def _target_q(self, buffer: ReplayBuffer, indices: np.ndarray) -> torch.Tensor:
        movers, earned = buffer.obs_next.agent_id, np.zeros(len(indices), np.float32)
        while (waits := (movers[indices] != self.agent) & (buffer.next(indices) != indices)).any():
            indices = np.where(waits, buffer.next(indices), indices)
            earned += waits * buffer.rew[indices]
        # A game that is still being played may end, in the buffer, on the rival's move.
        sign = torch.as_tensor(np.where(movers[indices] == self.agent, 1, -1))
        return torch.as_tensor(earned) + sign * super()._target_q(buffer, indices)


def make_env() -> PettingZooEnv:
    return PettingZooEnv(rummy_agents.observed(rummy_env.env(), "analysis", with_mask=True))


def main() -> None:
    run = Experiment(__doc__)
    # It warns after each game that returns have an entry for each seat.
    logging.getLogger("tianshou.data.stats").setLevel(logging.ERROR)
    np.random.seed(run.seed)  # noqa: NPY002 - Tianshou explores with the global generator
    env, network = make_env(), DuelingNet()
    policy = MaskPassingPolicy(model=network, action_space=env.action_space)
    seats = [SeatDQN(agent, policy) for agent in env.agents]
    algorithm = MultiAgentOffPolicyAlgorithm(algorithms=seats, env=env)
    envs = DummyVectorEnv([make_env] * GAMES)
    envs.seed(run.seed)
    buffer = VectorReplayBuffer(50_000, GAMES)
    collector = Collector(algorithm, envs, buffer, exploration_noise=True)
    collector.reset()
    with policy_within_training_step(algorithm.policy), torch_train_mode(algorithm):
        while run.goes_on():
            policy.set_eps_training(0.2 + 0.5 * run.left)
            # Tianshou scans the whole buffer after each collection, so small ones are slow.
            run.steps += collector.collect(n_step=BATCH).n_collected_steps
            for _ in range(UPDATES):
                algorithm.update(buffer, sample_size=512)
    run.face_guide("Tianshou DQN", likeliest(network.actor))


if __name__ == "__main__":
    main()
