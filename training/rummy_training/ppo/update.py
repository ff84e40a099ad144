"""One PPO update."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from torch.nn.utils import clip_grad_norm_

from rummy_env import RummyError
from rummy_env._support.seeding import next_seed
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
    longest_hand: int,
    recipe: Recipe,
    progress: float,
    ranks: Ranks,
    random: np.random.Generator,
) -> dict[str, float]:
    """One epoch over the experience. No minibatch waits for the device."""
    learning_rate = recipe.learning_rate * (1 - progress)
    entropy_weight = recipe.entropy + (recipe.final_entropy - recipe.entropy) * progress
    for optimizer in optimizers:
        for group in optimizer.param_groups:
            group["lr"] = learning_rate

    rows, importance = sample_decisions(experience, recipe.train_share, random)
    parts = (each.tensor_split(recipe.minibatches) for each in (rows, importance.to(ranks.device)))
    history, norms, parameters = [], [], model.learned_parameters()
    model.train()
    for part, weights in zip(*parts, strict=True):
        for parameter in parameters:
            parameter.grad = None
        if len(part):
            minibatch = experience.gathered(part, ranks.device)
            losses = _losses(model, minibatch, weights, longest_hand, recipe)
            total = losses.policy_loss - entropy_weight * losses.entropy
            total += recipe.value_weight * losses.value_loss
            (total + recipe.reading_weight * losses.reading_loss).backward()
            history.append(torch.stack(losses).detach())
        ranks.average_gradients(parameters)
        if any(parameter.grad is not None for parameter in parameters):
            norms.append(clip_grad_norm_(parameters, _MAX_GRADIENT_NORM))
            for optimizer in optimizers:
                optimizer.step()
    model.eval()

    if norms and not torch.stack(norms).isfinite().all():
        raise RummyError("the loss is no longer finite: try a lower learning_rate")
    means = torch.stack(history).mean(0).tolist() if history else [np.nan] * len(Losses._fields)
    return dict(zip(Losses._fields, means, strict=True)) | {"learning_rate": learning_rate}


def sample_decisions(
    experience: Experience, share: float, random: np.random.Generator
) -> tuple[Tensor, Tensor]:
    """About `share` of the decisions, shuffled, and weights that keep the gradient unbiased.

    Most decisions were obvious or changed nothing, and teach little. Each is sampled with a
    probability that follows the size of its policy gradient.
    """
    advantages, device = experience.advantages, experience.advantages.device
    # A NaN advantage gives a NaN probability, which no draw is below.
    probabilities = advantages * 0 + 1
    if share < 1:
        priorities = advantages.abs() / experience.scales * (1 - experience.log_probs.exp())
        priorities += _PRIORITY_FLOOR * priorities.nanmean() + 1e-9
        probabilities = priorities
        # Capping at 1 lowers the mean, so rescale a few times to bring it back to `share`.
        for _ in range(8):
            priorities = priorities * (share / probabilities.nanmean())
            probabilities = priorities.clamp(max=1)
    generator = torch.Generator(device).manual_seed(next_seed(random))
    draws = torch.rand(len(advantages), generator=generator, device=device)
    (rows,) = torch.where(draws < probabilities)
    rows = rows[torch.randperm(len(rows), generator=generator, device=device)]
    return rows, share / probabilities[rows]


def _losses(
    model: ActorCritic, minibatch: Experience, importance: Tensor, longest_hand: int, recipe: Recipe
) -> Losses:
    clip, objective = recipe.clip, OBJECTIVES[recipe.objective]
    shares, with_reading = importance / len(importance), recipe.reading_weight > 0
    output: Prediction = model(minibatch.inputs, minibatch.privileged, longest_hand, with_reading)

    mask = minibatch.slot_mask[:, : output.logits.shape[1]]
    log_probs = output.logits.masked_fill(~mask, _MASKED_LOGIT).log_softmax(1)
    entropy = -(log_probs.softmax(1) * log_probs).sum(1)
    log_ratio = log_probs.gather(1, minibatch.slots[:, None])[:, 0] - minibatch.log_probs
    ratio, advantages = log_ratio.exp(), minibatch.advantages / minibatch.scales
    surrogate = torch.minimum(ratio * advantages, ratio.clamp(1 - clip, 1 + clip) * advantages)

    value_loss = objective.loss(output.critic_value, minibatch.targets)
    value_loss = value_loss + objective.loss(output.own_value, minibatch.targets)
    if model.reward_critic and output.reward_value is not None:
        value_loss = value_loss + model.reward_critic.loss(output.reward_value, minibatch.returns)

    # Hand reading is an auxiliary task, with a target for every card of every position.
    reading_loss = value_loss.new_zeros(())
    if output.reading is not None:
        guesses, present = output.reading
        targets = minibatch.reading_targets[:, : present.shape[1]].float()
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
