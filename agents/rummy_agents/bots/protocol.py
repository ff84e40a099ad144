"""What a bot is."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol, TypeGuard, runtime_checkable

import numpy as np

from rummy_agents.bots.forwarding import plays_by
from rummy_agents.bots.sampling import NO_SEED
from rummy_env import (
    NUM_ACTIONS,
    OBSERVATION_SIZES,
    Game,
    IllegalMoveError,
    Observation,
    RummyError,
    View,
)
from rummy_env._support.arrays import Array, DeviceArray, kind_of
from rummy_env._support.checks import checked_seed
from rummy_env._support.seeding import next_seed
from rummy_env.engine import layout
from rummy_env.engine.backends.devices import backend_for_input, backend_of
from rummy_env.notation.moves import action_number
from rummy_env.observation import version_of

_SCALED = (
    "'observation' has been scaled or changed: a bot needs the environment's own whole numbers, "
    "not those made ready for a network"
)


@runtime_checkable
class Bot(Protocol):
    """Anything that picks a move from an observation.

    A bot may also have `act_batch(observations)`, which takes a row for each position and keeps no
    memory, and `reset()`, which is called before each game.
    """

    def act(self, observation: Observation) -> int:
        """The number of a move that the observation's `action_mask` allows.

        Args:
            observation: The mover's `observation` [entry] and `action_mask` [action], both int8.
        """


@runtime_checkable
class ViewBot(Protocol):
    """A bot that reads a view in place of an observation. It too may have `reset()`."""

    def choose(self, view: View) -> str | int:
        """A move as `Game.step` takes it: its text, which may be a whole knock, or its number.

        Args:
            view: All that the mover knows, with this round's history and the legal moves.
        """


class Forfeit(RummyError):  # noqa: N818
    """What a bot raises to give a game up. The message is the cause."""


def reads_views(bot: object) -> TypeGuard[ViewBot]:
    """Whether a bot plays by `choose(view)`. One that has `act` as well plays by that.

    Args:
        bot: A loaded bot.
    """
    return plays_by(bot, "choose", rather_than="act")


def actions_of(bot: Any, game: Game) -> list[int]:
    """Ask a bot of either kind for the mover's next move. The game is left as it is.

    Args:
        bot: A loaded bot. Whatever it raises is passed on.
        game: The bot is shown only what the mover knows of it.

    Returns:
        Legal actions, to be played in turn: one, or several for a whole knock.

    Raises:
        MalformedMoveError: If the answer is no move.
        IllegalMoveError: If the position does not allow it.
    """
    if game.to_move is None:
        raise IllegalMoveError("cannot move: the game is over")
    if reads_views(bot):
        return legal_actions_for(game, bot.choose(game.view(game.to_move)))
    return legal_actions_for(game, action_number(bot.act(game.observe(game.to_move))))


def legal_actions_for(game: Game, move: str | int) -> list[int]:
    """The actions that `game.step(move)` would play, or else the refusal that it would raise."""
    actions = game.actions_for(move)
    if actions[0] not in game.legal_actions():
        game.copy().step(move)
    return actions


class BatchBot:
    """The shipped bots' common part: checking input, and playing one position as a batch."""

    _plays_on_gpu = False  # if not, rows on a GPU are copied to the host and back

    def __init__(self, name: str, seed: int | None, deterministic: bool) -> None:
        self.name = name
        self.deterministic = deterministic
        self._random = None if seed is None else np.random.default_rng(checked_seed(seed))

    def act(self, observation: Observation) -> int:
        """A legal action for one position.

        Args:
            observation: The mover's `observation` [entry] and `action_mask` [action].
        """
        return int(self._act(self._choose_one, *checked_rows(observation, batched=False))[0])

    def act_batch(self, observations: Observation) -> Array:
        """A legal action for each row of a batch.

        Args:
            observations: The movers' `observation` [row, entry] and `action_mask` [row, action].

        Returns:
            [row]: the actions. For tensors on a GPU, they are a tensor there.
        """
        return self._act(self._choose, *checked_rows(observations, batched=True))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"

    def _act(
        self, choose: Callable[[Array, Array], Array], observations: DeviceArray, masks: DeviceArray
    ) -> Array:
        backend = backend_of(observations)
        if not self._plays_on_gpu:
            observations, masks = backend.host(observations), backend.host(masks)
        actions: Array = backend.array(choose(observations, masks))
        if (actions < 0).any():
            raise RummyError(
                f"{self.name} has no move to make: the seat is waiting, the game is over, "
                "or the observation did not come from the environment"
            )
        return actions

    def _choose(self, observations: Array, masks: Array) -> Array:
        """An action for each row, negative where there is none."""
        raise NotImplementedError

    def _choose_one(self, observations: Array, masks: Array) -> Array:
        """The same for just one row, which a bot may have a quicker way to play."""
        return self._choose(observations, masks)

    def _next_seed(self) -> int:
        return NO_SEED if self.deterministic else next_seed(self._random)


def checked_rows(observation: Observation, *, batched: bool) -> tuple[Array, Array]:
    """Check a bot's input, since the kernels that read it check no bounds.

    Args:
        observation: A dict of `observation` and `action_mask`, as numbers of any type.
        batched: Whether each has a row for each position, or is just one position.

    Returns:
        The observations [row, entry] and masks [row, action] as int8, on the device that they
        came from. One position gives one row.
    """
    if not isinstance(observation, Mapping) or not {"observation", "action_mask"} <= {*observation}:
        raise RummyError("a bot needs a dict with 'observation' and 'action_mask'")
    backend = backend_for_input(observation["observation"])
    rows = np.shape(observation["observation"])[:1] if batched else ()

    def checked(key: str, size: int) -> DeviceArray:
        array = backend.given(observation[key])
        if (shape := tuple(array.shape)) != (*rows, size) or kind_of(array) not in "biuf":
            raise RummyError(
                f"'{key}' must be numbers of shape {(*rows, size)}, not {array.dtype} {shape}"
            )
        return backend.array(array.reshape(-1, size))

    given_shape = np.shape(observation["observation"])
    size = OBSERVATION_SIZES[version_of(given_shape[-1] if given_shape else 0)]
    seen, masks = checked("observation", size), checked("action_mask", NUM_ACTIONS)
    int8 = backend.xp.int8
    if masks.dtype != int8:
        if not (masks >= 0).all():
            raise RummyError("'action_mask' must hold 1 for a legal action, and 0 for any other")
        masks = masks > 0
    if seen.dtype != int8 and not ((seen >= 0) & (seen <= 127) & (seen == seen.round())).all():
        raise RummyError(_SCALED)
    # An observation that was scaled to 0..1 and then cast to integers passes that test. It gives
    # itself away by having legal moves at a table of fewer than two players.
    seatless = seen[:, layout.NUM_PLAYERS] < 2
    if seatless.any() and masks[seatless].any():
        raise RummyError(_SCALED)
    return backend.array(seen, "int8"), backend.array(masks, "int8")
