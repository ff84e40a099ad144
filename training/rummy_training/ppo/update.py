"""One PPO update."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from rummy_env import RummyError
from rummy_env._support.arrays import Array
from rummy_training.ppo.experience import Experience
from rummy_training.ppo.muon import Muon
from rummy_training.ppo.networks import ActorCritic, Weights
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
    matrices = model.hidden_matrices() if recipe.optimizer == "muon" else []
    rest = [each for each in model.parameters() if not any(each is other for other in matrices)]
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
    history = []
    for part in np.array_split(random.permutation(len(rows)), recipe.minibatches):
        model.zero_grad()
        if len(part):
            minibatch, weights = experience.select(rows[part]), model.weights()
            losses = _losses(weights, minibatch, scales[rows[part]], importance[part], recipe.clip)
            total = losses.policy_loss - entropy_weight * losses.entropy
            total += recipe.value_weight * losses.value_loss
            (total + recipe.reading_weight * losses.reading_loss).backward()
            history.append(torch.stack(losses).detach())
        ranks.average_gradients(list(model.parameters()))
        if not torch.nn.utils.clip_grad_norm_(model.parameters(), _MAX_GRADIENT_NORM).isfinite():
            raise RummyError("the loss is no longer finite: try a lower learning_rate")
        for optimizer in optimizers:
            optimizer.step()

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
    weights: Weights, minibatch: Experience, scales: Array, importance: Array, clip: float
) -> Losses:
    tensor, shares = weights.tensor, weights.tensor(importance / len(importance))
    output = weights.evaluate(minibatch.tokens, minibatch.context, minibatch.privileged)
    used = output.logits.shape[1]

    logits = output.logits.where(tensor(minibatch.slot_mask[:, :used]), _MASKED_LOGIT)
    log_probs = logits.flatten(1).log_softmax(1)
    entropy = -(log_probs.softmax(1) * log_probs).sum(1)
    log_ratio = log_probs.gather(1, tensor(minibatch.slots)[:, None])[:, 0]
    log_ratio = log_ratio - tensor(minibatch.log_probs)
    ratio, advantages = log_ratio.exp(), tensor(minibatch.advantages / scales)
    surrogate = torch.minimum(ratio * advantages, ratio.clamp(1 - clip, 1 + clip) * advantages)

    returns = tensor(minibatch.values + minibatch.advantages).clamp(0, 1)
    value_loss = cross_entropy(output.critic_value, returns, reduction="none")
    value_loss = value_loss + cross_entropy(output.own_value, returns, reduction="none")

    # Hand reading is an auxiliary task, with a target for every card of every position.
    predictions = weights.linear("reading", output.cards)
    errors = cross_entropy(
        predictions, tensor(minibatch.reading_targets[:, :used]).float(), reduction="none"
    )
    reading_loss = (
        errors.sum(2) * tensor(minibatch.tokens[:, :used, weights.features.present])
    ).mean(1)

    return Losses(
        policy_loss=-surrogate @ shares,
        value_loss=value_loss @ shares / 2,
        reading_loss=reading_loss.mean(),
        entropy=entropy @ shares,
        kl=(ratio - 1 - log_ratio).detach() @ shares,
        clip_fraction=((ratio - 1).abs() > clip).float() @ shares,
    )
