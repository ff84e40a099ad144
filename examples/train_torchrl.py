"""Train TorchRL's PPO by self-play on the AEC environment."""

import torch
from common import Actor, Critic, Experiment, likeliest
from tensordict import TensorDict
from tensordict.nn import InteractionType, TensorDictModule
from torchrl.collectors import Collector
from torchrl.envs import PettingZooWrapper
from torchrl.modules import MaskedCategorical, ProbabilisticActor
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value import GAE

import rummy_agents
import rummy_env

BATCH, MINIBATCH, EPOCHS = 1000, 250, 4
LEARNING_RATE = 1e-2
OBSERVATION = "observation", "observation"


def main() -> None:
    run = Experiment(__doc__)
    game = rummy_agents.observed(rummy_env.env(), "analysis", with_mask=True)
    env = PettingZooWrapper(
        game, group_map={"seats": game.possible_agents}, use_mask=True, seed=run.seed
    )
    network = Actor()
    actor = ProbabilisticActor(
        TensorDictModule(network, in_keys=[OBSERVATION], out_keys=["logits"]),
        in_keys={"logits": "logits", "mask": "action_mask"},
        distribution_class=MaskedCategorical,
        default_interaction_type=InteractionType.RANDOM,
        return_log_prob=True,
    )
    critic = TensorDictModule(Critic(), in_keys=[OBSERVATION], out_keys=["state_value"])
    advantages = GAE(gamma=0.99, lmbda=0.8, value_network=critic)
    ppo = ClipPPOLoss(actor, critic, normalize_advantage=True)
    optimizer = torch.optim.Adam(ppo.parameters())

    def act_for_all_seats(step: TensorDict) -> TensorDict:
        actor(step["seats"])
        return step

    collector = Collector(env, act_for_all_seats, frames_per_batch=BATCH)
    batches = iter(collector)
    while run.goes_on():
        steps = next(batches)
        # Every seat has a row at every step. Advantages need them all, for the rewards that come
        # on others' moves, but only the mover's rows (`mask`) hold a decision.
        seats = steps["seats"].clone().set("next", steps["next", "seats"]).transpose(0, 1)
        with torch.no_grad():
            advantages(seats, time_dim=1)
        decisions = seats[seats["mask"]]
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * run.left
        for _ in range(EPOCHS):
            for rows in torch.randperm(len(decisions)).split(MINIBATCH):
                losses = ppo(decisions[rows])
                optimizer.zero_grad()
                (
                    losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]
                ).backward()
                optimizer.step()
        run.steps += BATCH
    collector.shutdown()
    run.face_guide("TorchRL PPO", likeliest(network))


if __name__ == "__main__":
    main()
