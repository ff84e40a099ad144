"""What the deal screen offers, and checking what was chosen on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rummy_app.table.lineup import FRIEND, PERSON, Lineup
from rummy_app.table.web.guests import Guest
from rummy_app.table.web.messages import (
    MAX_NAME_LENGTH,
    MAX_RECORD_BYTES,
    PACES,
    Message,
    OpenRequest,
    RetryRequest,
    RulesChoice,
    SeatChoice,
    SettingsChange,
)
from rummy_app.table.web.seating import Seat, Seating
from rummy_env import PRESETS, Game, Rules
from rummy_env._support.checks import one_of
from rummy_env.engine.rule_fields import HOUSE_RULES, RULE_SPECS
from rummy_env.rendering import rulebook
from rummy_env.rules import checked_players

MATCH_COUNTDOWN = 45

_GIN_ONLY = ("knock_limit", "undercut_bonus")
_CLASSIC_ONLY = ("rummy_multiplier", "must_discard", "meld_first")
_PANEL_WORDS = {
    "hand_size": ("Hand size", "Cards dealt to each player"),
    "ace_points": ("An ace counts", "Points, when it is left in a hand"),
    "rummy_multiplier": ("Going rummy scores", "Your whole hand in one turn"),
    "must_discard": ("Discard to go out", "Your last card cannot be laid down"),
    "meld_first": ("Meld before laying off", "You need a meld of your own first"),
    "restock": ("If the stock runs out", "The pile can refill it"),
    "going_out": ("A round ends", "With an empty hand, or with a knock"),
    "knock_limit": ("Knock limit", "The most deadwood that may knock"),
    "undercut_bonus": ("Undercut bonus", "When a knock fails"),
    "wall": ("Cards never drawn", "The round is void when only these are left"),
    "first_offer": ("Offer the first upcard", "Each player may take it, or pass"),
}
"""Each house rule's label and meaning, as a player would put them."""

_CHOICE_WORDS: dict[str, dict[object, str]] = {
    "rummy_multiplier": {1: "No extra", 2: "Double", 3: "Triple"}
    | {times: f"{times} times" for times in range(4, 11)},
    "restock": {"shuffle": "Shuffle", "turn_over": "Turn over", "end": "End round"},
    "knock_limit": {0: "Gin only"},
    "wall": {0: "None"},
}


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

    def changed_by(self, change: SettingsChange) -> "Settings":
        return replace(self, **change.model_dump(include=set(vars(self)), exclude_none=True))


@dataclass(frozen=True)
class Setup:
    rules: Rules
    seating: Seating
    settings: Settings
    is_retry: bool = False


class Menu:
    """All that a browser may choose from, fixed when the server starts."""

    def __init__(self, lineup: Lineup, rules: Rules, num_players: int = 2) -> None:
        self.lineup = lineup
        self._rules = {**PRESETS, rules.name: rules}
        self._usual_rules = rules.name
        self._num_players = checked_players(num_players, rules)

    def to_dict(self) -> Message:
        return {
            "rules": [
                {
                    "name": name,
                    **rules_in_words(rules),
                    "countdown": Settings.usual_for(rules).countdown,
                    "house_rules": {rule: getattr(rules, rule) for rule in HOUSE_RULES},
                    "panel": _panel(rules),
                    "players": [2] if rules.knocking else [2, 3, 4],
                }
                for name, rules in self._rules.items()
            ],
            "house_rules": [_house_rule(name) for name in HOUSE_RULES],
            "bots": [
                {"name": entry.name, "title": entry.title, "group": entry.group}
                for entry in self.lineup.entries.values()
            ],
            "usual": {
                "rules": self._usual_rules,
                "players": self._num_players,
                "opponents": [entry.name for entry in self.lineup.opponents(3)],
            },
            "offers": ["people", "review", "coach"],
            "paces": list(PACES),
            "max_name_length": MAX_NAME_LENGTH,
            "max_record_bytes": MAX_RECORD_BYTES,
        }

    def rules(self, choice: RulesChoice) -> Rules:
        name = self._usual_rules if choice.rules is None else choice.rules
        changes = {one_of("house rule", k, HOUSE_RULES): v for k, v in choice.house_rules.items()}
        return self._rules[one_of("rules", name, self._rules)].replace(**changes)

    def read(self, request: OpenRequest) -> Setup:
        rules = self.rules(request)
        checked_players(len(request.others) + 1, rules)
        host = Guest()
        seats = [Seat(request.name, host), *(self._seat(other, host) for other in request.others)]
        seating = Seating(seats, host, spare_bot=self.lineup.chosen[0])
        return Setup(rules, seating, Settings.usual_for(rules).changed_by(request))

    def retry(self, game: Game, names: Sequence[str], request: RetryRequest) -> Setup:
        """A bot that is on offer keeps its seat, and the usual opponent takes any other."""
        host, spare = Guest(), self.lineup.chosen[0]
        seats = [Seat(bot=self.lineup.titled(name) or spare) for name in names]
        assert game.to_move is not None
        seats[game.to_move] = Seat(request.name, host)
        settings = Settings(countdown=0).changed_by(request)
        return Setup(game.rules, Seating(seats, host, spare), settings, is_retry=True)

    def _seat(self, choice: SeatChoice, host: Guest) -> Seat:
        if choice.player == PERSON:
            return Seat(choice.name, host)
        if choice.player == FRIEND:
            return Seat(bot=self.lineup.chosen[0], for_friend=True)
        return Seat(bot=self.lineup[choice.player])


def rules_in_words(rules: Rules) -> Message:
    return {
        "summary": rulebook.summary(rules),
        "rulebook": rulebook.rulebook(rules),
        "knocking": rules.knocking,
    }


def _panel(rules: Rules) -> list[str]:
    """The house rules that mean something in this game. `going_out` would make it the other."""
    if rules.knocking:
        others = [name for name in HOUSE_RULES if name not in (*_GIN_ONLY, *_CLASSIC_ONLY)]
        offered = [*_GIN_ONLY, *others]
    else:
        offered = [name for name in HOUSE_RULES if name not in _GIN_ONLY]
    return [name for name in offered if name != "going_out"]


def _house_rule(name: str) -> Message:
    """A field of the house-rules panel: every value that it may take, with its label."""
    spec = RULE_SPECS[name]
    values = [spec.value(number) for number in range(spec.low, spec.high + 1)]
    words = _CHOICE_WORDS.get(name, {})
    options = [{"value": value, "label": words.get(value, _label(value))} for value in values]
    if spec.default not in values:
        options.insert(0, {"value": spec.default, "label": "Usual"})
    label, meaning = _PANEL_WORDS.get(name, (_label(name), spec.meaning))
    return {"name": name, "label": label, "meaning": meaning, "options": options}


def _label(value: object) -> str:
    return str(value).replace("_", " ").capitalize()
