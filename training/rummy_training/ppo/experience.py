"""The learner's decisions, and what each turned out to be worth."""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor

from rummy_agents.analysis.options import MAX_TOKENS
from rummy_agents.bots.sampling import Choices, in_rows
from rummy_env.engine.backends.devices import backend_of
from rummy_training.ppo.advantages import NO_DECISION, write_advantages, write_outcomes
from rummy_training.ppo.hidden import PRIVILEGED_SIZE, READING_TARGETS


class Experience(NamedTuple):
    """The learner's decisions, a row for each. A forced move is not a decision."""

    inputs: tuple[Tensor, ...]
    """What the network read."""
    slot_mask: Tensor
    """bool [decision, slot]: the slots that hold a move."""
    privileged: Tensor
    """The critic's extra inputs, which describe hidden cards."""
    reading_targets: Tensor
    """What the hand-reading head should predict for each token."""
    slots: Tensor
    """The slot that was sampled."""
    log_probs: Tensor
    values: Tensor
    """The critic's estimate of the return."""
    banked: Tensor
    """The part of the round's outcome that the seat already had."""
    advantages: Tensor
    """NaN where nothing has followed the decision yet."""
    scales: Tensor
    """The typical size of an advantage at the decision's setting."""
    targets: Tensor
    """What the objective's values should have been: `returns`, but for a reward of one's own."""

    @classmethod
    def empty(cls, size: int, like: Choices) -> "Experience":
        """Room for decisions by the network that `like` was made for, on the same device."""
        empty = backend_of(like.options).empty
        inputs: tuple[Any, ...] = like.inputs
        return cls(
            tuple(each.new_empty((size, *each.shape[1:])) for each in inputs),
            empty((size, in_rows(like.options).shape[1]), "bool"),
            empty((size, PRIVILEGED_SIZE), "float32"),
            empty((size, MAX_TOKENS, READING_TARGETS), "int8"),
            empty(size, "int64"),
            *(empty(size, "float32") for _ in range(6)),
        )

    def between(self, start: int, stop: int | None = None) -> "Experience":
        """A view of some rows."""
        return self._map(lambda tensor: tensor[start:stop])

    def gathered(self, rows: Tensor, device: torch.device) -> "Experience":
        """A copy of some rows, on the device that learns from them."""
        return self._map(lambda tensor: tensor.index_select(0, rows).to(device))

    @property
    def returns(self) -> Tensor:
        return self.values + self.advantages

    @property
    def nbytes(self) -> int:
        return sum(tensor.nbytes for tensor in (*self.inputs, *self[1:]))

    def _map(self, function: Callable[[Tensor], Tensor]) -> "Experience":
        return Experience(tuple(map(function, self.inputs)), *map(function, self[1:]))


class Trajectories:
    """Links each decision to the same seat's previous one, and a round's last to its outcome."""

    def __init__(
        self, capacity: int, num_games: int, num_players: int, device: torch.device
    ) -> None:
        self.count = 0
        self._decisions = torch.arange(capacity, device=device)
        self._previous = torch.full((capacity,), NO_DECISION, device=device)
        self._outcomes = torch.full((capacity,), torch.nan, dtype=torch.float32, device=device)
        self._latest = torch.full((num_games, num_players), NO_DECISION, device=device)
        self._run = backend_of(self._latest).run

    def extend(self, games: Tensor, seats: Tensor) -> None:
        new = slice(self.count, self.count + len(games))
        self._previous[new] = self._latest[games, seats]
        self._latest[games, seats] = self._decisions[new]
        self.count = new.stop

    def close(self, round_ended: Tensor, outcomes: Tensor) -> None:
        """Record the outcomes of the rounds that have just ended.

        Args:
            round_ended: bool [game]
            outcomes: float32 [game, seat]: what the round was worth, read only where it ended.
        """
        self._run(write_outcomes, self._latest, round_ended, outcomes, self._outcomes)

    def write_advantages(self, experience: Experience, gae_lambda: float) -> None:
        played, links = experience.between(0, self.count), (self._latest, self._previous)
        values, advantages = played.values + played.banked, played.advantages
        self._run(write_advantages, *links, values, self._outcomes, gae_lambda, advantages)
        # Each setting has its own scale, since one round decides less of a match.
        played.scales[:] = advantages.square().nanmean().sqrt() + 1e-4


class Takings:
    """Follows a reward of the user's own through a rollout.

    A decision's return is what its seat has been paid by the game's end, less what it had been paid
    already. So these are the trajectories of points, with a game in place of a round.
    """

    def __init__(
        self, capacity: int, num_games: int, num_players: int, device: torch.device
    ) -> None:
        self._trajectories = Trajectories(capacity, num_games, num_players, device)
        self._values, self._banked = torch.empty((2, capacity), dtype=torch.float32, device=device)
        self.totals = torch.zeros((num_games, num_players), dtype=torch.float32, device=device)
        """[game, seat]: all that was paid in this rollout."""

    def extend(self, games: Tensor, seats: Tensor, values: Tensor) -> None:
        new = slice(self._trajectories.count, self._trajectories.count + len(games))
        self._values[new], self._banked[new] = values, self.totals[games, seats]
        self._trajectories.extend(games, seats)

    def pay(self, rewards: Tensor, game_ended: Tensor) -> None:
        self.totals += rewards
        self._trajectories.close(game_ended, self.totals)

    def write_advantages(self, experience: Experience, gae_lambda: float) -> None:
        """Replace the objective's values and advantages, so that the policy follows these."""
        count = self._trajectories.count
        experience.values[:count] = self._values[:count]
        experience.banked[:count] = self._banked[:count]
        self._trajectories.write_advantages(experience, gae_lambda)
