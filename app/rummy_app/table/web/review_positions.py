"""A record as the positions that the review's board steps through."""

from collections.abc import Iterator

from rummy_app.table.results import why_nobody_went_out
from rummy_app.table.table import Table
from rummy_app.table.web.messages import Message
from rummy_env import MOVES, Record, View
from rummy_env.events import Cards


def positions(record: Record) -> Iterator[Message]:
    """The table before each move, and as each round ended. No round without a move is shown."""
    table = Table(record.game_at(0))
    for step, action in enumerate(record.actions):
        if table.between_rounds:
            table.next_round()
        seat, move = table.game.to_move, MOVES[action]
        assert seat is not None
        view = table.view(seat)
        cards = view.discard_pile[-1:] if move.place == "discard" else move.cards
        event = {"seat": seat, "move": str(move), "cards": cards}
        yield _position(view, table.game.hands, record) | {"step": step, "event": event}
        table.play(seat, action)
        if result := table.mover is None and table.game.rounds[-1]:
            closing = table.view(seat)
            ending = {"went_out": result.went_out, "note": why_nobody_went_out(closing)}
            ending |= {"multiplier": result.multiplier, "winner": closing.winner}
            yield _position(closing, result.hands, record) | {"ending": ending}
    if table.mover is not None:
        yield _position(table.view(table.mover), table.game.hands, record)


def _position(view: View, hands: tuple[Cards, ...], record: Record) -> Message:
    return {
        "round": view.round,
        "turn": view.turn,
        "scores": view.scores,
        # A typed record's unnamed cards have stand-ins, which must not pass for real ones.
        "hands": [None if seat in record.hidden_seats else hand for seat, hand in enumerate(hands)],
        "hand_sizes": view.hand_sizes,
        "melds": view.melds,
        "top": next(reversed(view.discard_pile), None),
        "pile_size": len(view.discard_pile),
        "stock_size": view.stock_size,
    }
