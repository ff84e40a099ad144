"""A bot that is a program in any language. docs/competition.md gives the protocol."""

import dataclasses
import json
import random
import shlex
import shutil
import sys
from typing import Any

from rummy_agents.bots.outside.process import ChildProcess, Fault
from rummy_env import Event, RummyError, View
from rummy_env._support.checks import brief, checked_seed

PROTOCOL = 1
CLOCK = 10.0
LOADING = 30.0


class ProgramBot:
    """A program that reads each position as a line of JSON, and writes its move as another.

    It is started when first needed, and again after a fault. It ends with this object.

    Args:
        command: The program and its arguments, quoted as for a shell, though none is used.
        seed: Decides the seed that each game gives the program.
        clock: The seconds that it may take for a move.
        loading: The seconds that it may take to be ready for a game.
    """

    def __init__(
        self,
        command: str,
        seed: int | None = None,
        *,
        clock: float = CLOCK,
        loading: float = LOADING,
    ) -> None:
        self.command = command_line(command)
        self._clock, self._loading = clock, loading
        self._seeds = random.Random(checked_seed(seed))
        self._process: ChildProcess | None = None
        self._last: View | None = None

    def reset(self) -> None:
        """The next view is of a new game."""
        self._last = None

    def choose(self, view: View) -> str | int:
        """The program's move.

        Args:
            view: The mover's. If it does not follow from the last, a new game is begun.

        Raises:
            RummyError: If the program ends, takes too long or answers with no move.
        """
        try:
            if not _follows(view, self._last):
                self.begin(view, self._seeds.getrandbits(31))
            return self.move(view)
        except Fault as fault:
            last_words = self.stop().splitlines()[-1:]
            said = "".join(f", after printing {line[-200:]!r}" for line in last_words)
            raise RummyError(f"{fault}{said}") from None

    def begin(self, view: View, seed: int) -> None:
        """Tell the program of a new game, and wait until it is ready."""
        self._process = self._process or ChildProcess(self.command)
        self._last = dataclasses.replace(view, history=())
        table = {"seat": view.seat, "players": view.num_players, "rules": view.rules.to_dict()}
        message = {"type": "start", "protocol": PROTOCOL, **table, "seed": seed}
        if (ready := self._ask(message, "ready", self._loading)) is not True:
            raise Fault("load", f'it answered "ready" with {brief(ready)}')

    def move(self, view: View) -> str | int:
        """The program's move in the game that `begin` began."""
        news = dataclasses.replace(view, history=new_events(view, self._last))
        self._last = view
        position = news.to_dict()
        message = {
            "type": "move",
            "events": position.pop("history"),
            "view": position,
            "knocks": view.knocks,
            "clock": self._clock,
        }
        move = self._ask(message, "move", self._clock)
        if type(move) not in (str, int):
            raise Fault("unreadable", f"a move is text or a whole number, not {brief(move)}")
        return move  # type: ignore[no-any-return]

    def stop(self) -> str:
        """End the program, if it is running. Returns the last that it printed."""
        process, self._process, self._last = self._process, None, None
        return process.stop() if process else ""

    def __getstate__(self) -> dict[str, Any]:
        """A copy starts a program of its own."""
        return vars(self) | {"_process": None, "_last": None}

    def _ask(self, message: dict[str, Any], key: str, seconds: float) -> Any:
        if (process := self._process) is None:  # another thread has stopped it
            raise Fault("exit", "it was stopped")
        return process.ask(f"{json.dumps(message)}\n".encode(), key, seconds)


def command_line(command: str) -> list[str]:
    """A command's words, if the first is a program that can be run."""
    try:
        if sys.platform == "win32":  # where a backslash is part of a path
            words = [word.strip('"') for word in shlex.split(command, posix=False)]
        else:
            words = shlex.split(command)
    except ValueError as error:
        raise RummyError(f"cannot read the command {brief(command)}: {error}") from None
    if not words or "\0" in command:
        raise RummyError(f"{brief(command)} is not a command, such as 'node my_bot.js'")
    if (program := shutil.which(words[0])) is None:
        raise RummyError(
            f"there is no program {words[0]!r} to run: a script needs its interpreter before it, "
            "as in 'cmd:python my_bot.py'"
        )
    return [program, *words[1:]]


def new_events(view: View, last: View | None) -> tuple[Event, ...]:
    """The events that the seat's last view lacked. Sending only those keeps long rounds quick."""
    return view.history[len(last.history) :] if last and last.round == view.round else view.history


def _follows(view: View, last: View | None) -> bool:
    """Whether the view may be a later one of the same seat in the same game."""
    if last is None or (view.seat, view.rules) != (last.seat, last.rules):
        return False
    if view.round != last.round:
        return view.round > last.round
    told = len(last.history)
    return len(view.history) > told and view.history[:told] == last.history
