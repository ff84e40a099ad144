"""One PPO update."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from rummy_env import RummyError
from rummy_env._support.arrays import Array
from rummy_training.ppo.actor_critic import ActorCritic, Prediction
from rummy_training.ppo.experience import Experience
from rummy_training.ppo.muon import Muon
from rummy_training.ppo.objectives import OBJECTIVES
from rummy_training.ranks import Ranks
from rummy_training.recipe import Recipe

_MAX_GRADIENT_NORM = 1.0
_MASKED_LOGIT = -1e4  # minus infinity would make the entropy NaN
_PRIORITY_FLOOR = 0.25  # added to every decision's priority, as a share of the mean


class Losses(NamedTuple):
    """Means over a minibatch, or over an update."""

    policy_loss: Tensor
    value_loss: Tensor
    reading_loss: Tensor
    entropy: Tensor
    kl: Tensor
    clip_fraction: Tensor


def new_optimizers(model: ActorCritic, recipe: Recipe) -> list[torch.optim.Optimizer]:
    """Muon suits the hidden layers' matrices only, so Adam always has the rest."""
    hidden = set(model.hidden_matrices() if recipe.optimizer == "muon" else ())
    matrices = [each for each in model.learned_parameters() if each in hidden]
    rest = [each for each in model.learned_parameters() if each not in hidden]
    optimizers: list[torch.optim.Optimizer] = [
        torch.optim.Adam(rest, betas=(0.9, 0.99), fused=True)
    ]
    if matrices:
        optimizers.append(Muon(matrices))
    return optimizers


def ppo_update(
    model: ActorCritic,
    optimizers: Sequence[torch.optim.Optimizer],
    experience: Experience,
    scales: Array,
    recipe: Recipe,
    progress: float,
    ranks: Ranks,
    random: np.random.Generator,
) -> dict[str, float]:
    """One epoch over the experience. Each advantage is divided by its entry in `scales`."""
    learning_rate = recipe.learning_rate * (1 - progress)
    entropy_weight = recipe.entropy + (recipe.final_entropy - recipe.entropy) * progress
    for optimizer in optimizers:
        for group in optimizer.param_groups:
            group["lr"] = learning_rate

    rows, importance = sample_decisions(experience, scales, recipe.train_share, random)
    history, parameters = [], model.learned_parameters()
    model.train()
    for part in np.array_split(random.permutation(len(rows)), recipe.minibatches):
        model.zero_grad()
        if len(part):
            minibatch = experience.select(rows[part])
            losses = _losses(model, minibatch, scales[rows[part]], importance[part], recipe)
            total = losses.policy_loss - entropy_weight * losses.entropy
            total += recipe.value_weight * losses.value_loss
            (total + recipe.reading_weight * losses.reading_loss).backward()
            history.append(torch.stack(losses).detach())
        ranks.average_gradients(parameters)
        if not torch.nn.utils.clip_grad_norm_(parameters, _MAX_GRADIENT_NORM).isfinite():
            raise RummyError("the loss is no longer finite: try a lower learning_rate")
        for optimizer in optimizers:
            optimizer.step()
    model.eval()

    means = torch.stack(history).mean(0).tolist() if history else [np.nan] * len(Losses._fields)
    return dict(zip(Losses._fields, means, strict=True)) | {"learning_rate": learning_rate}


def sample_decisions(
    experience: Experience, scales: Array, share: float, random: np.random.Generator
) -> tuple[Array, Array]:
    """About `share` of the decisions, and importance weights that keep the gradient unbiased.

    Most decisions were obvious or changed nothing, and teach little. Each is sampled with a
    probability that follows the size of its policy gradient.
    """
    rows = np.flatnonzero(~np.isnan(experience.advantages))
    if share == 1 or not len(rows):
        return rows, np.ones(len(rows), np.float32)
    priorities = np.abs(experience.advantages[rows]) / scales[rows]
    priorities *= 1 - np.exp(experience.log_probs[rows])
    priorities += _PRIORITY_FLOOR * priorities.mean() + 1e-9
    probabilities = priorities
    for _ in range(8):  # what the cap at 1 takes away goes to the others
        priorities *= share / probabilities.mean()
        probabilities = np.minimum(priorities, 1)
    taken = random.random(len(rows)) < probabilities
    return rows[taken], (share / probabilities[taken]).astype(np.float32)


def _losses(
    model: ActorCritic, minibatch: Experience, scales: Array, importance: Array, recipe: Recipe
) -> Losses:
    clip, objective = recipe.clip, OBJECTIVES[recipe.reward]
    tensor, shares = model.tensor, model.tensor(importance / len(importance))
    output: Prediction = model(minibatch.inputs, minibatch.privileged, recipe.reading_weight > 0)

    mask = tensor(minibatch.slot_mask[:, : output.logits.shape[1]])
    log_probs = output.logits.where(mask, _MASKED_LOGIT).log_softmax(1)
    entropy = -(log_probs.softmax(1) * log_probs).sum(1)
    log_ratio = log_probs.gather(1, tensor(minibatch.slots)[:, None])[:, 0]
    log_ratio = log_ratio - tensor(minibatch.log_probs)
    ratio, advantages = log_ratio.exp(), tensor(minibatch.advantages / scales)
    surrogate = torch.minimum(ratio * advantages, ratio.clamp(1 - clip, 1 + clip) * advantages)

    returns = tensor(minibatch.values + minibatch.advantages)
    value_loss = objective.loss(output.critic_value, returns)
    value_loss = value_loss + objective.loss(output.own_value, returns)

    # Hand reading is an auxiliary task, with a target for every card of every position.
    reading_loss = value_loss.new_zeros(())
    if output.reading is not None:
        guesses, present = output.reading
        targets = tensor(minibatch.reading_targets[:, : present.shape[1]]).float()
        errors = cross_entropy(guesses, targets, reduction="none")
        reading_loss = (errors.sum(2) * present).mean(1).mean()

    return Losses(
        policy_loss=-surrogate @ shares,
        value_loss=value_loss @ shares / 2,
        reading_loss=reading_loss,
        entropy=entropy @ shares,
        kl=(ratio - 1 - log_ratio).detach() @ shares,
        clip_fraction=((ratio - 1).abs() > clip).float() @ shares,
    )
