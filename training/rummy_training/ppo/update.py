"""One PPO update."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from rummy_agents.features.v1.layout import PRESENT
from rummy_env import RummyError
from rummy_env._support.arrays import Array
from rummy_training.ppo.experience import Experience
from rummy_training.ppo.muon import Muon
from rummy_training.ppo.networks import Model, Weights
from rummy_training.ranks import Ranks
from rummy_training.recipe import Recipe

_MAX_GRADIENT_NORM = 1.0
_NEVER_CHOSEN = -1e4  # a logit; minus infinity would make the entropy NaN
_LEAST_CHANCE = 0.25  # of being trained on, as a share of the average chance


class Losses(NamedTuple):
    """Means over a minibatch, or over an update."""

    policy_loss: Tensor
    value_loss: Tensor
    reading_loss: Tensor
    entropy: Tensor
    kl: Tensor
    clip_fraction: Tensor


def new_optimizers(model: Model, recipe: Recipe) -> list[torch.optim.Optimizer]:
    """Muon suits the hidden layers' matrices only, so Adam always has the rest."""
    matrices = model.hidden_matrices() if recipe.optimizer == "muon" else []
    rest = [each for each in model.parameters() if not any(each is other for other in matrices)]
    optimizers: list[torch.optim.Optimizer] = [
        torch.optim.Adam(rest, betas=(0.9, 0.99), fused=True)
    ]
    if matrices:
        optimizers.append(Muon(matrices))
    return optimizers


def improve(
    model: Model,
    optimizers: Sequence[torch.optim.Optimizer],
    experience: Experience,
    scales: Array,
    recipe: Recipe,
    progress: float,
    ranks: Ranks,
    random: np.random.Generator,
) -> dict[str, float]:
    """One pass over the experience, whose advantages have these typical sizes."""
    learning_rate = recipe.learning_rate * (1 - progress)
    entropy_weight = recipe.entropy + (recipe.final_entropy - recipe.entropy) * progress
    for optimizer in optimizers:
        for group in optimizer.param_groups:
            group["lr"] = learning_rate

    rows, emphasis = choose_decisions(experience, scales, recipe.train_share, random)
    history = []
    for part in np.array_split(random.permutation(len(rows)), recipe.minibatches):
        model.zero_grad()
        if len(part):
            minibatch, weights = experience.select(rows[part]), model.weights()
            losses = _losses(weights, minibatch, scales[rows[part]], emphasis[part], recipe.clip)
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


def choose_decisions(
    experience: Experience, scales: Array, share: float, random: np.random.Generator
) -> tuple[Array, Array]:
    """About `share` of the decisions, and weights that keep the gradient unbiased.

    Most decisions were obvious or changed nothing, and teach little. Each is taken with a chance
    that follows the size of its policy gradient.
    """
    rows = np.flatnonzero(~np.isnan(experience.advantages))
    if share == 1 or not len(rows):
        return rows, np.ones(len(rows), np.float32)
    sizes = np.abs(experience.advantages[rows]) / scales[rows]
    sizes *= 1 - np.exp(experience.log_chances[rows])
    sizes += _LEAST_CHANCE * sizes.mean() + 1e-9
    chances = sizes
    for _ in range(8):  # what the cap at 1 takes away goes to the others
        sizes *= share / chances.mean()
        chances = np.minimum(sizes, 1)
    taken = random.random(len(rows)) < chances
    return rows[taken], (share / chances[taken]).astype(np.float32)


def _losses(
    weights: Weights, minibatch: Experience, scales: Array, emphasis: Array, clip: float
) -> Losses:
    tensor, shares = weights.tensor, weights.tensor(emphasis / len(emphasis))
    judgement = weights.judge(minibatch.tokens, minibatch.context, minibatch.secrets)
    used = judgement.logits.shape[1]

    logits = judgement.logits.where(tensor(minibatch.offered[:, :used]), _NEVER_CHOSEN)
    log_chances = logits.flatten(1).log_softmax(1)
    entropy = -(log_chances.softmax(1) * log_chances).sum(1)
    log_ratio = log_chances.gather(1, tensor(minibatch.slots)[:, None])[:, 0]
    log_ratio = log_ratio - tensor(minibatch.log_chances)
    ratio, advantages = log_ratio.exp(), tensor(minibatch.advantages / scales)
    gain = torch.minimum(ratio * advantages, ratio.clamp(1 - clip, 1 + clip) * advantages)

    returns = tensor(minibatch.values + minibatch.advantages).clamp(0, 1)
    value_loss = cross_entropy(judgement.critic_value, returns, reduction="none")
    value_loss = value_loss + cross_entropy(judgement.own_value, returns, reduction="none")

    # Guessing at the other hands is a side task: it has an answer for every card of every position.
    guesses = weights.linear("reading", judgement.cards)
    misses = cross_entropy(guesses, tensor(minibatch.answers[:, :used]).float(), reduction="none")
    reading_loss = (misses.sum(2) * tensor(minibatch.tokens[:, :used, PRESENT])).mean(1)

    return Losses(
        policy_loss=-gain @ shares,
        value_loss=value_loss @ shares / 2,
        reading_loss=reading_loss.mean(),
        entropy=entropy @ shares,
        kl=(ratio - 1 - log_ratio).detach() @ shares,
        clip_fraction=((ratio - 1).abs() > clip).float() @ shares,
    )
