"""Train TorchRL's PPO by self-play on the AEC environment."""

import numpy as np
import torch
from common import PolicyBot, Reciprocal, arguments, face_guide
from tensordict import TensorDict
from tensordict.nn import InteractionType, TensorDictModule
from torchrl.collectors import Collector
from torchrl.envs import PettingZooWrapper
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value import GAE

import rummy_env
from rummy_env import NUM_ACTIONS, OBSERVATION_SIZE, Observation

BATCH, MINIBATCH, EPOCHS = 1000, 250, 4
OBSERVATION = "observation", "observation"


def network(outputs: int, key: str) -> TensorDictModule:
    layers = torch.nn.Sequential(Reciprocal(), MLP(OBSERVATION_SIZE, outputs, num_cells=[128, 128]))
    return TensorDictModule(layers, in_keys=[OBSERVATION], out_keys=[key])


def main() -> None:
    args = arguments(__doc__, steps=20_000)
    torch.manual_seed(args.seed)
    # Beginners seldom go out, so wins would teach them little. Points do.
    game = rummy_env.env(reward="points")
    env = PettingZooWrapper(
        game, group_map={"seats": game.possible_agents}, use_mask=True, seed=args.seed
    )
    actor = ProbabilisticActor(
        network(NUM_ACTIONS, "logits"),
        in_keys={"logits": "logits", "mask": "action_mask"},
        distribution_class=MaskedCategorical,
        default_interaction_type=InteractionType.RANDOM,
        return_log_prob=True,
    )
    critic = network(1, "state_value")
    advantages = GAE(gamma=0.99, lmbda=0.95, value_network=critic)
    ppo = ClipPPOLoss(actor, critic, normalize_advantage=True)
    optimizer = torch.optim.Adam(ppo.parameters(), lr=3e-4)

    def act_for_all_seats(step: TensorDict) -> TensorDict:
        actor(step["seats"])
        return step

    collector = Collector(env, act_for_all_seats, frames_per_batch=BATCH, total_frames=args.steps)
    for steps in collector:
        # Every seat has a row at every step. Advantages need them all, for the rewards that come
        # on others' moves, but only the mover's rows (`mask`) hold a decision.
        seats = steps["seats"].clone().set("next", steps["next", "seats"]).transpose(0, 1)
        with torch.no_grad():
            advantages(seats, time_dim=1)
        decisions = seats[seats["mask"]]
        for _ in range(EPOCHS):
            for rows in torch.randperm(len(decisions)).split(MINIBATCH):
                losses = ppo(decisions[rows])
                optimizer.zero_grad()
                (
                    losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]
                ).backward()
                optimizer.step()
    collector.shutdown()

    def choose(observations: Observation) -> np.ndarray:
        rows, masks = observations["observation"], observations["action_mask"] == 1
        seen = TensorDict({OBSERVATION: rows, "action_mask": masks}, batch_size=len(rows))
        return actor(seen)["action"].numpy()

    face_guide(PolicyBot("TorchRL PPO", choose), args.deals)


if __name__ == "__main__":
    main()
