"""The bots that a table may seat."""

import itertools
import string
from collections.abc import Collection, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Literal

import rummy_agents
from rummy_agents.bots.loading import Factory, factory_of
from rummy_agents.bots.protocol import Forfeit, actions_of
from rummy_app.table.thinking import BotError, Thinker, resolve
from rummy_env import Game, Rules, RummyError
from rummy_env._support.checks import unknown

DEFAULT_BOT = "medium"
HINT_BOT = "expert"
STAND_IN = "guide"
"""Plays for a person who is out of time or away, and for a bot that has failed."""

PERSON = "person"
FRIEND = "friend"


@dataclass(frozen=True)
class Entry:
    """A bot on offer. Players see `name`; `spec` may be a path, and stays on the server."""

    name: str
    spec: str
    group: Literal["difficulty", "points", "rule", "own"]
    deterministic: bool = False

    @cached_property
    def factory(self) -> Factory:
        """Read once, so a file that a training run is still writing cannot change a game."""
        return factory_of(self.spec, self.deterministic)

    @cached_property
    def thinker(self) -> Thinker:
        return Thinker()

    @property
    def title(self) -> str:
        return self.name if self.group == "own" else self.name.capitalize()


class BotPlayer:
    """One bot in one seat of one game."""

    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self._bot: rummy_agents.Bot | None = None

    def think(self, game: Game) -> Future[list[int]]:
        """As `choose`, but a user's bot runs on another thread, under a time limit."""
        if self.entry.group == "own":
            # A copy, since the table may move on while a slow bot waits for its thread.
            return self.entry.thinker.submit(partial(self.choose, game.copy()))
        return resolve(Future(), self.choose, game)  # quicker than a thread's start

    def choose(self, game: Game) -> list[int]:
        """A legal move's actions. The bot is loaded at its first, so that dealing never waits."""
        try:
            if self._bot is None:
                self._bot = self.entry.factory(None)
                if hasattr(self._bot, "reset"):
                    self._bot.reset()
            return actions_of(self._bot, game)
        except Forfeit as cause:
            raise BotError(f"it gave up: {cause}") from cause
        except (Exception, SystemExit) as error:  # a user's bot may raise anything
            raise BotError(f"{type(error).__name__}: {error}") from error


class Lineup:
    """The shipped bots, and those named at start-up. Nothing else can be seated."""

    def __init__(self, chosen: Sequence[str] = (), hint_bot: str = HINT_BOT) -> None:
        self.entries = {
            **{name: Entry(name, name, "difficulty") for name in rummy_agents.DIFFICULTIES},
            **{name: Entry(name, name, "rule") for name in rummy_agents.RULE_BOTS},
            "scorer": Entry("scorer", "scorer", "points"),
        }
        self.chosen = [self._add(spec) for spec in chosen or [DEFAULT_BOT]]
        self.adviser = BotPlayer(replace(self[hint_bot], deterministic=True))
        self.stand_in = BotPlayer(self[STAND_IN])

    @cached_property
    def _coach(self) -> rummy_agents.Coach | None:
        entry = self.adviser.entry
        return rummy_agents.Coach(entry.spec) if entry.group == "difficulty" else None

    def coach_for(self, rules: Rules, num_players: int) -> rummy_agents.Coach | None:
        """The bot that gives the hints, if it has learned what moves cost in such a game."""
        return self._coach if self._coach and self._coach.can_judge(rules, num_players) else None

    def reviewer_for(self, rules: Rules, num_players: int) -> rummy_agents.Coach:
        if coach := self.coach_for(rules, num_players):
            return coach
        raise RummyError(f"{self.adviser.entry.name} has not learned to review such a game")

    def titled(self, name: str) -> Entry | None:
        """The bot that a table would call by this name, with or without a number."""
        titles = (name, name.rstrip(string.digits).strip())
        return next((e for t in titles for e in self.entries.values() if e.title == t), None)

    def __getitem__(self, name: object) -> Entry:
        if not isinstance(name, str) or name not in self.entries:
            raise unknown("bot", name, self.entries)
        return self.entries[name]

    def opponents(self, count: int) -> list[Entry]:
        """The chosen bots in turn, for that many seats."""
        return [self.chosen[seat % len(self.chosen)] for seat in range(count)]

    def warm_up(self, for_gin: bool = True) -> None:
        """Load and compile now, so that a bad bot is refused at once and no move waits."""
        for entry in self.chosen:
            entry.factory(None)
        game = Game(Rules(target_score=1, max_turns=1), first_player=0)
        sampling = BotPlayer(self[self.adviser.entry.name])  # which has a kernel of its own
        for bot in (self.adviser, sampling, self.stand_in):
            bot.choose(game)
        game.step("draw stock")
        if coach := self.coach_for(game.rules, game.num_players):
            coach.review(game)
        game.step(f"discard {game.hands[0][0]}")  # which deals a second round
        if for_gin:  # whose networks read features of their own
            BotPlayer(self[HINT_BOT]).choose(Game("gin"))

    def _add(self, spec: str) -> Entry:
        for entry in self.entries.values():
            if entry.spec == (spec if entry.group == "own" else spec.strip().lower()):
                return entry
        name = label = rummy_agents.bot_label(spec)
        copies = 1
        while name in (*self.entries, PERSON, FRIEND):
            copies += 1
            name = f"{label} ({copies})"
        self.entries[name] = Entry(name, spec, "own")
        return self.entries[name]


def told_apart(names: Sequence[str], taken: Collection[str] = ()) -> list[str]:
    """The names, with a number after any that is shared, so that none is another's or `taken`."""
    used = {*names, *taken}

    def numbered(name: str) -> str:
        numbers = itertools.count(2 if name in taken else 1)
        label = next(label for number in numbers if (label := f"{name} {number}") not in used)
        used.add(label)
        return label

    def is_shared(name: str) -> bool:
        return names.count(name) > 1 or name in taken or f"{name} 1" in taken

    return [numbered(name) if is_shared(name) else name for name in names]
