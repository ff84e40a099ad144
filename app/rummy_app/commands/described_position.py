"""A position from the flags of `rummy advise`. What they leave out is worked out from the rest."""

import re
from dataclasses import dataclass
from typing import Any

from rummy_env import Rules, RummyError
from rummy_env._support.checks import about, brief, one_of, whole_number
from rummy_env.engine.deal import hand_size
from rummy_env.events import Cards
from rummy_env.notation.card_reading import read_cards, read_pile
from rummy_env.positions.melds import read_melds
from rummy_env.rules import checked_players

_PHASES = ("draw", "play")
_IN_HAND = "Melds that you still hold belong in --hand."


@dataclass(frozen=True)
class PositionFlags:
    """The flags as typed. The one who asks is seat 0, and is to move."""

    hand: str | None = None
    pile: str | None = None
    melds: list[str] | None = None
    sizes: str | None = None
    players: int | None = None
    stock: int | None = None
    they_took: list[str] | None = None
    taken: str | None = None
    phase: str | None = None
    scores: str | None = None
    rules: str | None = None

    def position(self) -> tuple[dict[str, Any], list[str]]:
        """A view's JSON values, and what had to be assumed for them."""
        if self.hand is None:
            raise RummyError("--hand is missing: give your cards, as in --hand '4H 5H 6H 9C ...'")
        if self.pile is None:
            raise RummyError("--pile is missing: give the top discard, or 'none' if it is empty")
        rules = Rules.load(self.rules or "basic")
        with about("--hand"):
            hand = read_cards(self.hand)
        with about("--pile"):
            _, pile = read_pile(self.pile)
        with about("--melds"):
            melds = [meld for text in self.melds or () for meld in read_melds(text, rules)]
        melded = tuple(card for meld in melds for card in meld)
        sizes = self._hand_sizes(rules, len(hand), len(melded))
        drawn = sum(sizes) + len(melded) > len(sizes) * hand_size(rules, len(sizes))
        with about("--they-took"):
            shown, assumed = self._shown(len(sizes), on_table=(*melded, *pile))
        if rules.knocking and melds:
            assumed.append(f"You have laid these melds down, and must finish the knock. {_IN_HAND}")
        values = {
            "rules": rules,
            "phase": self.phase or _PHASES[drawn],
            "hand": hand,
            "hand_sizes": sizes,
            "melds": melds,
            "discard_pile": self.pile,
            "stock_size": self.stock,
            "shown": shown,
            "taken": self.taken,
            "scores": None if self.scores is None else _numbers("--scores", self.scores),
        }
        return values, assumed

    def _hand_sizes(self, rules: Rules, held: int, melded: int) -> list[int]:
        if self.sizes is not None:
            sizes = _numbers("--sizes", self.sizes)
            if len(sizes) < 2 or sizes[0] != held or self.players not in (None, len(sizes)):
                raise RummyError(
                    f"--sizes needs a number for each player, beginning with your own {held} cards"
                )
            return sizes
        players = checked_players(2 if self.players is None else self.players, rules)
        dealt = hand_size(rules, players)
        if not melded and held in (dealt, dealt + 1):
            return [held] + [dealt] * (players - 1)
        if rules.knocking and not melded:
            raise RummyError(
                f"--hand has {held} cards, but it holds {dealt}, or {dealt + 1} after the draw. "
                + _IN_HAND
            )
        if rules.knocking:
            if held + melded != dealt + 1:
                raise RummyError(
                    f"--melds is for a knock that you have begun, when it and --hand have "
                    f"{dealt + 1} cards, not {held + melded}. {_IN_HAND}"
                )
            return [held, dealt]
        if not melded:
            raise RummyError(
                f"--hand has {held} cards, but with {players} players and no melds it holds "
                f"{dealt}, or {dealt + 1} after the draw: check it, or give --players or --melds"
            )
        phase = "play" if self.taken or held > dealt else self.phase
        if players > 2 or phase is None:
            raise RummyError(
                f"with melds on the table, give every hand's size, yours first: --sizes {held},N"
                + ",N" * (players - 2)
            )
        other = 2 * dealt + _PHASES.index(one_of("phase", phase, _PHASES)) - held - melded
        if other < 1:
            raise RummyError("--hand and --melds hold so many cards that the other hand has none")
        return [held, other]

    def _shown(self, players: int, on_table: Cards) -> tuple[list[list[str]], list[str]]:
        """What each seat took and still holds: not what it has since melded or discarded."""
        shown: list[list[str]] = [[] for _ in range(players)]
        assumed = []
        for text in self.they_took or ():
            named = re.match(r"\s*(\d{1,3})\s*:", text)
            seat = whole_number("the seat", int(named[1]), 1, players - 1) if named else 1
            listed = text[named.end() :] if named else text
            if re.search(r"(?<!\w)\d+\s*:", listed):  # the seat's number would pass for a rank
                raise RummyError("give the flag once for each seat, with the seat's number first")
            cards = read_cards(listed)
            shown[seat] += [card for card in cards if card not in (*on_table, *shown[seat])]
            if cards and not named and players > 2:
                assumed.append(
                    f"The next player is the one who took {' '.join(cards)}. "
                    f"For the one after, write --they-took 2:{cards[0]}."
                )
        return shown, assumed


def _numbers(flag: str, text: str) -> list[int]:
    words = re.findall(r"[^\s,;/()\[\]]+", text)
    if not all(re.fullmatch(r"\d{1,15}", word) for word in words):
        raise RummyError(f"{flag} takes whole numbers, as in {flag} 10,7, not {brief(text)}")
    return [int(word) for word in words]
