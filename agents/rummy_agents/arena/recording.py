"""Keeping a pairing's games as records."""

import itertools
import re
import warnings
from collections.abc import Mapping
from pathlib import Path

from rummy_agents.bots.seating import GIVE_UP
from rummy_env import Game, Record, Rules, RummyError
from rummy_env._support.arrays import Array
from rummy_env._support.writing import write_atomically, writing_to
from rummy_env.transcripts.remarks import as_remark
from rummy_env.transcripts.transcript import MAX_NAME


class Recorder:
    """Collects a batch's moves, and writes each game that ends. Earlier records are left alone.

    Args:
        folder: Where to write. It is made if need be.
        lone: The name of the bot that has one seat.
        rival: The name of the bot that has the others.
        rules: The games'.
        num_players: The seats at each table.
        seeds: [deal]: the seed of each deal, from which its games are played again to be written.
    """

    def __init__(
        self, folder: Path, lone: str, rival: str, rules: Rules, num_players: int, seeds: Array
    ) -> None:
        with writing_to(folder):
            folder.mkdir(parents=True, exist_ok=True)
        self._lone, self._rival = (
            re.sub(r"[^\w-]", "-", n)[: MAX_NAME // 4] for n in (lone, rival)
        )
        pairing = f"{self._lone}-v-{self._rival}"
        stems = itertools.chain([pairing], (f"{pairing}.{n}" for n in itertools.count(2)))
        self._stem = next(stem for stem in stems if not any(folder.glob(f"{stem}-deal-*")))
        self._folder, self._rules, self._seeds = folder, rules, seeds
        self._num_players = num_players
        self._actions: dict[int, list[int]] = {}

    def moved(self, games: Array, actions: Array) -> None:
        """Note one action for each of `games`, which are rows of the batch."""
        for game, action in zip(games.tolist(), actions.tolist(), strict=True):
            self._actions.setdefault(game, []).append(action)

    def finish(self, games: Array, deals: Array, seats: Array, forfeits: Mapping[int, str]) -> None:
        """Write the games that have ended.

        Args:
            games: Their rows in the batch.
            deals: The deal of each.
            seats: The lone bot's seat in each.
            forfeits: By row, the cause in those that a bot gave up.
        """
        digits = len(str(len(self._seeds)))
        for row, deal, seat in zip(games.tolist(), deals.tolist(), seats.tolist(), strict=True):
            game = Game(self._rules, self._num_players, int(self._seeds[deal]))
            for action in self._actions.pop(row):
                if action == GIVE_UP:
                    game.forfeit()
                else:
                    game.step(action)
            cause = as_remark(f"Forfeited: {forfeits[row]}") + "\n" if row in forfeits else ""
            path = self._folder / f"{self._stem}-deal-{deal + 1:0{digits}}-seat-{seat}.rummy"
            try:
                text = Record(game, self._names(seat)).to_text() + cause
            except RummyError as error:  # one endless game must not cost the evaluation
                warnings.warn(f"{path} was not written: {error}", stacklevel=1)
            else:
                write_atomically(path, text.encode())

    def _names(self, lone_seat: int) -> list[str]:
        seats = range(self._num_players)
        names = [self._lone if seat == lone_seat else self._rival for seat in seats]
        return [name if names.count(name) == 1 else f"{name} {s}" for s, name in enumerate(names)]
