"""The model that a recipe asks for: new, or with the weights of its `init`."""

import dataclasses
from typing import Any, NamedTuple

import numpy as np

from rummy_agents import read_bot_file
from rummy_agents.bots.importing import NETWORK_AND_PATH
from rummy_agents.bots.loading import bot_path
from rummy_agents.bots.own.file import OwnFile
from rummy_agents.features import DEFAULT_FEATURES, FEATURE_SETS, features_for
from rummy_env import RummyError
from rummy_env._support.checks import about
from rummy_env.boundary.versions import checked_version
from rummy_env.rules import checked_players
from rummy_training.ppo.actor_critic import ActorCritic
from rummy_training.ppo.card_network import CardActorCritic
from rummy_training.ppo.critic import prime_critic
from rummy_training.ppo.objectives import OBJECTIVES
from rummy_training.ppo.own_network import OwnActorCritic
from rummy_training.ranks import Ranks
from rummy_training.recipe import Recipe
from rummy_training.stages import FREELY

_BUILT_IN_KEYS = "width", "summary_width", "depth", "patience", "init_goal"
_OWN_KEYS = "network_arguments", "moves"


class Start(NamedTuple):
    recipe: Recipe
    """With the keys that `init` brings."""
    model: ActorCritic
    earlier_runs: tuple[dict[str, Any], ...] = ()


def first_model(recipe: Recipe, ranks: Ranks, random: np.random.Generator) -> Start:
    _refuse_ignored_keys(recipe)
    _check_stages(recipe)
    start = (_first_own if recipe.network else _first_built_in)(recipe, ranks, random)
    if recipe.critic_prior and not recipe.init:
        unit = OBJECTIVES[recipe.objective].log_odds_unit
        prime_critic(start.model.layers, recipe.critic_prior * unit)
    return start


def blank_model(
    recipe: Recipe, features: int, version: int, ranks: Ranks, random: np.random.Generator
) -> ActorCritic:
    """A model for a saved run's weights, which read these features and environment version."""
    if recipe.network:
        return OwnActorCritic(recipe, random, version, ranks.device)
    return CardActorCritic(recipe, random, FEATURE_SETS[features])


def _refuse_ignored_keys(recipe: Recipe) -> None:
    """Not the recipe's own check, since a file may leave its network for `--network` to name."""
    for key in _BUILT_IN_KEYS if recipe.network else _OWN_KEYS:
        if getattr(recipe, key) != getattr(Recipe(), key):
            raise RummyError(
                f"{key} is for the built-in network: yours takes network_arguments"
                if recipe.network
                else f"{key} is for a network of your own: name one with --network"
            )


def _check_stages(recipe: Recipe) -> None:
    """Now, and not hours into the run."""
    for stage in recipe.stages:
        if stage.lay_down != FREELY and recipe.moves == "legal":
            raise RummyError('a stage with lay_down needs moves = "sensible"')
        for rules, players in recipe.settings:
            checked_players(players, stage.changed(rules))


def _first_built_in(recipe: Recipe, ranks: Ranks, random: np.random.Generator) -> Start:
    if (init := recipe.init) is None:
        features = features_for(recipe.rules, DEFAULT_FEATURES)
        return Start(recipe, CardActorCritic(recipe, random, features))
    bot = ranks.on_leader(lambda: read_bot_file(init))
    network = bot.network_for(*recipe.settings[0])
    if recipe.init_goal:
        # Other house rules are left out, so that `init_goal` can pick a network that lacks them.
        knocking = {"going_out"} & set(recipe.rules[0].house_rules)
        network = bot.networks[bot.network_index(recipe.init_goal, recipe.players[0], knocking)]
    network = network.reading(features_for(recipe.rules, network.feature_set))
    patience = bot.patience if recipe.patience is None else recipe.patience
    recipe = recipe.replace(**dataclasses.asdict(network.shape), patience=patience)
    model = CardActorCritic(recipe, random, network.feature_set)
    model.adopt(network)
    return Start(recipe, model, network.runs)


def _first_own(recipe: Recipe, ranks: Ranks, random: np.random.Generator) -> Start:
    if (init := recipe.init) is None:
        version = max(checked_version(None, rules) for rules in recipe.rules)
        model = OwnActorCritic(recipe, random, version, ranks.device)
        # A module may draw its first weights from somewhere that no seed reaches.
        model.network.load(ranks.on_leader(model.network.weights))
        return Start(recipe, model)
    named = NETWORK_AND_PATH.fullmatch(init)
    with about("init"):
        file = ranks.on_leader(lambda: OwnFile.read(bot_path(named["path"] if named else init)))
    recipe = recipe.replace(network_arguments={**file.arguments, **recipe.network_arguments})
    model = OwnActorCritic(recipe, random, file.version, ranks.device)
    model.network.load(file.weights)
    return Start(recipe, model, file.runs)
