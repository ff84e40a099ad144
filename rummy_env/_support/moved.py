"""The one table of names that have moved since a release, for old imports and old pickles."""

import importlib
import sys
from types import ModuleType
from typing import Any

# An old module, and where its contents went. Names that went elsewhere have lines of their own.
MOVED = {
    "rummy_env.recycler": "rummy_env._support.buffers",
    "rummy_env.recycler:Recycler": "rummy_env._support.buffers:BufferPool",
    "rummy_agents.advice": "rummy_agents.coach.advice",
    "rummy_agents.bot": "rummy_agents.bots.protocol",
    "rummy_agents.bot_file": "rummy_agents.bots.learned.bot_file",
    "rummy_agents.evaluation": "rummy_agents.arena.evaluation",
    "rummy_agents.learned_bot": "rummy_agents.bots.learned.bot",
    "rummy_agents.loading": "rummy_agents.bots.loading",
    "rummy_agents.network": "rummy_agents.bots.learned.network",
    "rummy_agents.opponents": "rummy_agents.gym.opponents",
    "rummy_agents.published": "rummy_agents.arena.published",
    "rummy_agents.rule_bot": "rummy_agents.bots.rules.bot",
    "rummy_agents.seating": "rummy_agents.bots.seating",
    "rummy_agents.solo": "rummy_agents.gym.solo",
    "rummy_agents.solo_vector": "rummy_agents.gym.solo_vector",
    "rummy_agents.bots.bot_file": "rummy_agents.bots.learned.bot_file",
    "rummy_agents.bots.cost_head": "rummy_agents.bots.learned.cost_head",
    "rummy_agents.bots.goals": "rummy_agents.bots.learned.goals",
    "rummy_agents.bots.header": "rummy_agents.bots.learned.header",
    "rummy_agents.bots.learned_bot": "rummy_agents.bots.learned.bot",
    "rummy_agents.bots.network": "rummy_agents.bots.learned.network",
    "rummy_agents.bots.network_bot": "rummy_agents.bots.learned.network_bot",
    "rummy_agents.bots.onnx_bot": "rummy_agents.bots.learned.onnx_bot",
    "rummy_agents.bots.routing": "rummy_agents.bots.learned.routing",
    "rummy_agents.bots.rule_bot": "rummy_agents.bots.rules.bot",
    "rummy_agents.bots.rule_play": "rummy_agents.bots.rules.classic",
    "rummy_agents.bots.stored": "rummy_agents.bots.learned.stored",
    "rummy_env.base_game": "rummy_env.boundary.base_game",
    "rummy_env.batch_arguments": "rummy_env.boundary.batch_arguments",
    "rummy_env.card_reading": "rummy_env.notation.card_reading",
    "rummy_env.cards": "rummy_env.notation.cards",
    "rummy_env.moves": "rummy_env.notation.moves",
    "rummy_env.refusals": "rummy_env.boundary.refusals",
    "rummy_env.rehearsal": "rummy_env.boundary.rehearsal",
    "rummy_env.saved_states": "rummy_env.boundary.saved_states",
    "rummy_env.states": "rummy_env.boundary.states",
    "rummy_env.versions": "rummy_env.boundary.versions",
    "rummy_training.exporting": "rummy_agents.export",
}


class _MovedModule(ModuleType):
    """Stands where a module was, and imports its successor when asked for a name."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # tools ask every module for these
            raise AttributeError(name)
        place = MOVED.get(f"{self.__name__}:{name}", f"{MOVED[self.__name__]}:{name}")
        module, _, new_name = place.partition(":")
        return getattr(importlib.import_module(module), new_name)


def keep_old_paths(package: str) -> None:
    """Make the package's old modules importable again."""
    for old in MOVED:
        parent, _, name = old.rpartition(".")
        if parent == package and ":" not in name:
            sys.modules[old] = _MovedModule(old, f"Moved to {MOVED[old]}.")
            setattr(sys.modules[package], name, sys.modules[old])
