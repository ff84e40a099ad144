"""A player made from any function from prompt to reply."""

import copy
import json
import os
from collections.abc import Callable
from typing import Any, Self

from rummy_agents.bots.outside.prompt import offered_moves, prompt_again, prompt_for
from rummy_agents.bots.protocol import Forfeit
from rummy_env import RummyError, View, find_move
from rummy_env._support.checks import brief, whole_number
from rummy_env._support.writing import checked_file_path, writing_to
from rummy_env.rendering.arguments import check_view
from rummy_env.rendering.captions import counted

LOG_FORMAT = 1
_MAX_RETRIES = 100


class TextBot:
    """Plays by asking a language model, or anything else that answers a prompt in text.

    Each prompt stands alone, so `ask` needs no memory, and all seats and games share one.

    Args:
        ask: Called as `ask(prompt)`, and returns the reply. Whatever it raises is passed on.
        retries: How often a refused reply is answered with the cause, before the bot forfeits.
        log: A file to which each prompt and its reply are added, as a line of JSON.
        name: What results call the bot.
    """

    def __init__(
        self,
        ask: Callable[[str], str],
        retries: int = 2,
        *,
        log: str | os.PathLike[str] | None = None,
        name: str = "text",
    ) -> None:
        if not callable(ask):
            raise RummyError(f"ask must be a function from prompt to reply, not {brief(ask)}")
        self.ask, self.name = ask, name
        self.retries = whole_number("retries", retries, 0, _MAX_RETRIES)
        self.log = None if log is None else checked_file_path(log).absolute()
        self._add_to_log("")  # so that a bad path is refused before any model is paid

    def choose(self, view: View) -> str:
        """The move that the reply settles on.

        Args:
            view: That of the seat to move.

        Raises:
            Forfeit: If no reply gives a legal move. It has the cause of the last refusal.
        """
        prompt = asked = self.prompt(view)
        moves = offered_moves(view)
        for attempt in range(1, self.retries + 2):
            reply = self.ask(asked)
            try:
                move = find_move(reply, moves)
            except RummyError as error:
                cause = str(error)
                self._note(view, attempt, asked, reply, {"move": None, "refused": cause})
                asked = prompt_again(prompt, cause)
            else:
                self._note(view, attempt, asked, reply, {"move": move, "refused": None})
                return move
        raise Forfeit(f"no legal move in {counted(self.retries + 1, 'attempt')}: {cause}")

    def prompt(self, view: View) -> str:
        """The first prompt for a position. A subclass may word its own.

        Args:
            view: That of the seat to move.
        """
        check_view(view)
        if not view.legal_moves:
            raise RummyError(f"{self.name} has no move to make: it is not seat {view.seat}'s turn")
        return prompt_for(view, offered_moves(view))

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """A copy for another seat shares `ask`, which may hold a whole model or a connection."""
        twin = memo[id(self)] = copy.copy(self)
        memo[id(self.ask)] = self.ask
        vars(twin).update(copy.deepcopy(vars(self), memo))
        return twin

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"

    def _note(
        self, view: View, attempt: int, prompt: str, reply: object, outcome: dict[str, str | None]
    ) -> None:
        if self.log:
            place = {"seat": view.seat, "round": view.round, "turn": view.turn, "attempt": attempt}
            entry = {"format": LOG_FORMAT, "bot": self.name, **place, "prompt": prompt}
            said = reply if isinstance(reply, str) else brief(reply)
            self._add_to_log(json.dumps(entry | {"reply": said} | outcome) + "\n")

    def _add_to_log(self, line: str) -> None:
        if self.log:
            with writing_to(self.log):
                self.log.parent.mkdir(parents=True, exist_ok=True)
                # One unbuffered write, so that lines from several processes do not mix.
                with self.log.open("ab", buffering=0) as file:
                    file.write(line.encode())
