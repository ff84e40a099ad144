"""What the deal screen offers, and checking what was chosen on it."""

from dataclasses import dataclass

from rummy_app.table import rulebook
from rummy_app.table.lineup import FRIEND, PERSON, Lineup
from rummy_app.table.web.messages import (
    MAX_NAME_LENGTH,
    Message,
    allow_only,
    field,
    person_name,
)
from rummy_app.table.web.seats import Guest, Seat
from rummy_env import PRESETS, Rules, RummyError
from rummy_env._support.checks import brief, one_of, whole_number
from rummy_env.rules import checked_players

PACES = {"slow": 1.5, "normal": 0.9, "fast": 0.4, "instant": 0.0}
"""Seconds before each move of a bot."""
MATCH_COUNTDOWN = 45
MAX_COUNTDOWN = 600


@dataclass(frozen=True)
class Settings:
    """What the host may change at any time."""

    countdown: int
    """Seconds for a turn, or 0 for no limit."""
    hints: bool = True
    pace: str = "normal"

    @classmethod
    def usual_for(cls, rules: Rules) -> "Settings":
        return cls(MATCH_COUNTDOWN if rules.target_score else 0)

    def changed_by(self, message: Message) -> "Settings":
        seconds = message.get("countdown", self.countdown)
        return Settings(
            countdown=whole_number("countdown", seconds, 0, MAX_COUNTDOWN),
            hints=field(message, "hints", bool, self.hints),
            pace=one_of("pace", message.get("pace", self.pace), PACES),
        )


@dataclass(frozen=True)
class Setup:
    rules: Rules
    seats: list[Seat]
    settings: Settings
    host: Guest


class Menu:
    """All that a browser may choose from, fixed when the server starts."""

    def __init__(self, lineup: Lineup, rules: Rules, num_players: int = 2) -> None:
        self.lineup = lineup
        self._rules = {**PRESETS, rules.name: rules}
        self._usual_rules = rules.name
        self._num_players = checked_players(num_players)

    def to_dict(self) -> Message:
        return {
            "rules": [
                {
                    "name": name,
                    "summary": rulebook.summary(rules),
                    "rulebook": rulebook.rulebook(rules),
                    "countdown": Settings.usual_for(rules).countdown,
                }
                for name, rules in self._rules.items()
            ],
            "bots": [
                {"name": entry.name, "title": entry.title, "group": entry.group}
                for entry in self.lineup.entries.values()
            ],
            "usual": {
                "rules": self._usual_rules,
                "players": self._num_players,
                "opponents": [entry.name for entry in self.lineup.opponents(3)],
            },
            "paces": list(PACES),
            "max_name_length": MAX_NAME_LENGTH,
        }

    def read(self, message: Message) -> Setup:
        allow_only(message, ("name", "rules", "others", "countdown", "hints", "pace"))
        rules = self._rules[one_of("rules", message.get("rules", self._usual_rules), self._rules)]
        others = field(message, "others", list)
        checked_players(len(others) + 1)
        host = Guest()
        seats = [Seat(person_name(message), host), *(self._seat(other, host) for other in others)]
        return Setup(rules, seats, Settings.usual_for(rules).changed_by(message), host)

    def _seat(self, choice: object, host: Guest) -> Seat:
        if not isinstance(choice, dict):
            raise RummyError(f"each of the other seats must be an object, not {brief(choice)}")
        allow_only(choice, ("player", "name"))
        player = field(choice, "player", str)
        if player == PERSON:
            return Seat(person_name(choice), host)
        if player == FRIEND:
            return Seat(bot=self.lineup.chosen[0], for_friend=True)
        return Seat(bot=self.lineup[player])
