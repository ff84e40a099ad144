"""From a record's text to a transcript, by playing it."""

import itertools
import os

from rummy_env._support.checks import brief
from rummy_env._support.files import MAX_TEXT_BYTES, decode_text, read_text
from rummy_env.boundary.base_game import BaseGame, Shuffles
from rummy_env.boundary.knocks import as_attributes, best_melds
from rummy_env.boundary.states import melds_of, pile_of
from rummy_env.engine.offer import offer_is_open
from rummy_env.errors import IllegalMoveError, MalformedMoveError, RummyError
from rummy_env.events import RESHUFFLE, Cards
from rummy_env.notation.card_reading import read_cards
from rummy_env.notation.moves import MOVES, Move, action_of, check_named
from rummy_env.transcripts.entries import Said
from rummy_env.transcripts.header import HOLDS, IS_LEFT_WITH
from rummy_env.transcripts.lines import MOVE, RecordLine, WrittenGame, WrittenRound, on_line
from rummy_env.transcripts.stand_ins import StandIns
from rummy_env.transcripts.transcript import MAX_MOVES, Transcript


def read_transcript(path: str | os.PathLike[str]) -> Transcript:
    text = read_text(path)
    try:
        return _Reader(text, MAX_MOVES).transcript
    except RummyError as error:
        raise type(error)(f"{path}: {error}") from None


def parse_transcript(text: str, max_moves: int) -> Transcript:
    if not isinstance(text, str):
        raise RummyError(f"a record is text, not {brief(text)}")
    data = text[: MAX_TEXT_BYTES + 1].encode(errors="replace")
    return _Reader(decode_text(data, "the record"), max_moves).transcript


class _Reader:
    def __init__(self, text: str, max_moves: int) -> None:
        written = WrittenGame(text, max_moves)
        names, self._labels = written.players.names, written.players.labels
        self._game = game = BaseGame(written.rules, len(names), written.seed)
        self._hidden: set[int] = set()
        self._forfeited = False
        self._played_by: list[str | None] = []
        deals: dict[int, tuple[tuple[int, ...], int]] = {}
        restocks: dict[tuple[int, int], tuple[int, ...]] = {}
        for number, written_round in enumerate(written.rounds, 1):
            with on_line(written_round.line):
                if game.is_over or len(game.rounds) < number - 1:
                    cause = "the game is over" if game.is_over else "the last has not ended"
                    raise IllegalMoveError(f"no round can begin, because {cause}")
            self._number, self._cards = number, StandIns(game._state)
            first = self._deal(written_round)
            self._play(written_round)
            deals[number] = tuple(self._cards.deck), first
            restocks |= {(number, turn): tuple(c) for turn, c in self._cards.restocks.items()}
        self.transcript = Transcript(
            rules=written.rules,
            names=names,
            seed=written.seed,
            shuffles=Shuffles(deals, restocks),
            actions=tuple(game.actions),
            forfeited=self._forfeited,
            hidden_seats=tuple(sorted(self._hidden)),
            text=text if self._hidden else None,
            ends_before_a_deal=not game.is_over and 0 < len(game.rounds) == len(written.rounds),
            substitutes=tuple(self._played_by) if any(self._played_by) else (),
        )

    def _deal(self, written: WrittenRound) -> int:
        """Lay out the named cards, and return who begins."""
        state = self._game._state
        for entry in written.deal:
            with on_line(entry.line):
                if entry.kind == "stock":
                    self._cards.stack(read_cards(entry.text))
                elif entry.kind == "upcard":
                    (card,) = _counted(read_cards(entry.text), 1, "the upcard is")
                    self._cards.place(card, int(state["pile"][0]), "the upcard")
                elif entry.kind == HOLDS:
                    self._show_hand(entry, ())
        if written.play and "upcard" not in (entry.kind for entry in written.deal):
            with on_line(written.play[0].line):
                raise RummyError("name the card that was turned up first, as in 'upcard: 5H'")
        movers = [e.seat for e in written.deal + written.play if e.kind in ("first", MOVE)]
        first = movers[0] if movers and movers[0] is not None else int(state["starter"])
        state["starter"] = state["to_move"] = self._game.to_move = first
        self._note_hidden(more_than=1)
        return first

    def _play(self, written: WrittenRound) -> None:
        game = self._game
        for index, entry in enumerate(written.play):
            with on_line(entry.line):
                if len(game.rounds) >= self._number:
                    ended = "the game" if game.is_over else f"round {self._number}"
                    raise IllegalMoveError(f"{ended} is already over")
                if entry.kind != MOVE:
                    self._reshuffle(entry)
                    continue
                if entry.seat != (seat := int(self._game._state["to_move"])):
                    raise IllegalMoveError(f"it is {self._labels[seat]}'s turn")
                said = Said.read(entry.text)
                self._cards.give(seat, said.played)  # if it cannot hold them, the engine says why
            if not (game.rules.knocking and melds_of(game._state)):  # a knock names them at once
                if game.rules.knocking and said.lays_down and game.phase == "play":
                    self._name_the_knock(seat, written.play[index:], written.left)
                elif entry is written.play[-1]:  # it may score the hands, so they come first
                    self._show_hands(written.left, seat, said.played)
            with on_line(entry.line):
                self._move(seat, said, entry.text)
            self._played_by += [entry.by] * (len(game.actions) - len(self._played_by))
        if len(game.rounds) < self._number:
            self._note_hidden(more_than=0)

    def _name_the_knock(self, seat: int, rest: list[RecordLine], left: list[RecordLine]) -> None:
        """Read ahead to the knock's end, since the whole hand decides whether a meld is legal."""
        entries, label = [], self._labels[seat]
        for entry in itertools.takewhile(lambda entry: entry.seat == seat, rest):
            with on_line(entry.line):
                entries.append(Said.read(entry.text))
                if missing := [c for c in entries[-1].played if not self._cards.give(seat, [c])]:
                    raise IllegalMoveError(f"{missing[0]} is not in {label}'s hand")
        played = tuple(card for said in entries for card in said.played)
        if len(entries) < len(rest):
            with on_line(rest[len(entries)].line):
                raise IllegalMoveError(
                    f"{label}'s knock ends the round, and the defender of a knock makes no moves"
                )
        self._show_hands(left, seat, played, melds_untold=entries[-1].is_whole_knock)
        if self._cards.held_by(seat):
            with on_line(rest[0].line):
                raise RummyError(
                    f"the knock depends on cards that are not named: add '{label} {IS_LEFT_WITH}: "
                    "...', with every card that is not written as melded or discarded"
                )

    def _move(self, seat: int, said: Said, text: str) -> None:
        game, moves = self._game, said.moves
        unnamed = [other for other in range(game.num_players) if self._cards.held_by(other)]
        if said.call:
            game.step(str(said.call))
        elif not moves:
            self._forfeited = True
            game.forfeit()
        elif moves[0].verb == "layoff" and text != str(moves[0]):
            check_named(text, (), melds_of(game._state))
        for move in moves:
            if move.verb == "draw":
                self._draw(move, text)
            elif move.verb == "layoff" and not move.place and move.cards:
                self._lay_off(move.cards[0])
            else:
                game.step(action_of(move, text))
        if len(game.rounds) == self._number:
            self._hidden.update(unnamed)
            if unnamed and game.rounds[-1].went_out is not None:
                line = f"{self._labels[unnamed[0]]} {IS_LEFT_WITH}: ..."
                raise RummyError(f"the score depends on cards that are not named: add '{line}'")
        elif game._events()[-1].move == RESHUFFLE:
            self._cards.reshuffled()

    def _draw(self, move: Move, text: str) -> None:
        state = self._game._state
        # A draw that names no pile is from the stock, unless it names the top discard.
        names_the_discard = move.cards == pile_of(state)[-1:]
        place = move.place or ("discard" if move.cards and names_the_discard else "stock")
        if place == "stock" and state["turn"] == 1 and offer_is_open(as_attributes(state)):
            raise IllegalMoveError(
                f"cannot draw from the stock while {pile_of(state)[-1]} is on offer: write "
                f"'{self._labels[state['to_move']]}: pass', and so for each player who declined it"
            )
        pile = "stock" if place == "stock" else "pile"
        top = int(state[pile][state[f"{pile}_size"] - 1])
        self._game.step(action_of(Move("draw", move.cards, place), text))
        if move.cards:
            self._cards.place(move.cards[0], top, f"the top card of the {pile}")
        self._note_hidden(more_than=1)

    def _lay_off(self, card: str) -> None:
        """Lay off a card whose place is not given."""
        game = self._game
        legal = (MOVES[action] for action in game.legal_actions())
        fitting = [str(move) for move in legal if move.verb == "layoff" and card in move.cards]
        if len(fitting) > 1:
            raise MalformedMoveError(f"that could be {', or '.join(fitting)}: say which")
        if not fitting and game.phase == "play" and card in game.hands[game.to_move or 0]:
            raise IllegalMoveError(f"cannot lay off {card}: no meld can take it now")
        # With none that fits, the engine refuses any place, and gives the cause.
        game.step(fitting[0] if fitting else f"layoff {card} set")

    def _reshuffle(self, entry: RecordLine) -> None:
        if [event.move for event in self._game._events()[-1:]] != [RESHUFFLE]:
            raise IllegalMoveError("the pile is shuffled only when a turn begins with no stock")
        self._cards.stack(read_cards(entry.text))

    def _show_hands(
        self, left: list[RecordLine], mover: int, played: Cards, melds_untold: bool = False
    ) -> None:
        for hand in left:
            with on_line(hand.line):
                if hand.seat != mover:
                    self._show_hand(hand, ())
                elif not (melds_untold and self._names_only_deadwood(hand, played)):
                    self._show_hand(hand, played)

    def _names_only_deadwood(self, entry: RecordLine, played: Cards) -> bool:
        """Whether a line leaves out the melds of a hand that is known, and lists the rest."""
        assert entry.seat is not None
        if self._cards.held_by(entry.seat):
            return False
        kept = [card for card in self._game.hands[entry.seat] if card not in played]
        return sorted(read_cards(entry.text)) == sorted(best_melds(kept, self._game.rules).unmelded)

    def _show_hand(self, entry: RecordLine, about_to_play: Cards) -> None:
        assert entry.seat is not None
        label, size = self._labels[entry.seat], len(self._game.hands[entry.seat])
        cards = _counted(read_cards(entry.text), size - len(about_to_play), f"{label} {entry.kind}")
        for card in cards:
            if (cards + about_to_play).count(card) > 1 or not self._cards.give(entry.seat, [card]):
                raise RummyError(
                    f"{label} cannot hold {card}: it is named twice, or lies elsewhere"
                )

    def _note_hidden(self, more_than: int) -> None:
        """Mark as hidden each seat that holds more than this many unnamed cards.

        A single one is harmless while the round lasts, since a later move may name it. With two,
        the record can no longer tell which of them the seat got first.
        """
        seats = range(self._game.num_players)
        self._hidden.update(seat for seat in seats if len(self._cards.held_by(seat)) > more_than)


def _counted(cards: Cards, count: int, subject: str) -> Cards:
    if len(cards) != count:
        named = "1 is" if len(cards) == 1 else f"{len(cards)} are"
        raise RummyError(f"{subject} {count} card{'s' * (count != 1)}, but {named} named")
    return cards
