"""A record as the positions that the review's board steps through."""

from collections.abc import Iterator

from rummy_app.table.knocking import arranged, is_mid_knock, whole_knock
from rummy_app.table.results import knock_sum, shown_hands, why_nobody_went_out
from rummy_app.table.table import Table
from rummy_app.table.web.messages import Message
from rummy_env import Record, RoundResult, View
from rummy_env.events import Cards


def positions(record: Record) -> Iterator[Message]:
    """The table before each move, and as each round ended. No round without a move is shown.

    A knock is one move, at the step of its first action.
    """
    table, actions = Table(record.game_at(0)), record.actions
    while (step := len(table.game.actions)) < len(actions):
        if table.between_rounds:
            table.next_round()
        seat = table.game.to_move
        assert seat is not None
        view = table.view(seat)
        position = _position(view, table.game.hands, record)
        for action in actions[step:]:
            table.play(seat, action)
            if not is_mid_knock(table.game):
                break
        played = whole_knock(table.view(seat)) or table.history[len(view.history)]
        event = {"seat": seat, "move": played.move, "cards": played.cards}
        yield position | {"step": step, "event": event, "played_by": record.played_by[step]}
        if table.mover is None:
            closing, result = table.view(seat), table.game.rounds[-1]
            yield _position(closing, result.hands, record) | {"ending": _ending(closing, result)}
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
        "holdings": _holdings(view, hands, record) if view.rules.knocking else None,
        "melds": view.melds,
        "top": next(reversed(view.discard_pile), None),
        "pile_size": len(view.discard_pile),
        "stock_size": view.stock_size,
    }


def _ending(closing: View, result: RoundResult) -> Message:
    return {
        "went_out": result.went_out,
        "note": why_nobody_went_out(closing),
        "multiplier": result.multiplier,
        "winner": closing.winner,
        "knock": result.knock.kind if result.knock else None,
        "scorer": result.knock.scorer if result.knock else None,
        "sum": knock_sum(result),
    }


def _holdings(view: View, hands: tuple[Cards, ...], record: Record) -> list[Message | None]:
    if view.phase == "over" and view.last_round:
        held = shown_hands(view.last_round, view.rules)
    else:
        held = [arranged(hand, view.rules) for hand in hands]
    return [None if seat in record.hidden_seats else vars(hand) for seat, hand in enumerate(held)]
