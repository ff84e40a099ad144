"""What a hinted move is working toward. It names only cards that the seat can see."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from rummy_agents.analysis.hand import completers, outlook
from rummy_agents.analysis.info_state import InfoState, read_info_state
from rummy_agents.coach.plans import TAKE, discard_of
from rummy_agents.coach.wording import each_card, faces, kind_of, listed
from rummy_env import View, action_id, best_melds, observation_from_view
from rummy_env.engine.actions import DRAW_DISCARD, PLACES, is_draw, is_lay_down
from rummy_env.engine.bits import fold_aces
from rummy_env.engine.deadwood import arrange
from rummy_env.engine.melds import after_laying
from rummy_env.events import Cards
from rummy_env.notation.cards import bitboard, names_in
from rummy_env.notation.knocks import PASS, read_call

_MOST_PAIRS = 2
_MOST_SWAPPED = 2
"""More cards than these outside melds could make one of their own."""


class Aim(NamedTuple):
    text: str
    lit: Cards
    """The cards of the hand that it is about."""


def aim_of(view: View, turn: Sequence[str]) -> Aim:
    """`turn` is the hinted move, and those that follow it as far as they can be known."""
    text, cards = _aim(view, turn)
    return Aim(f"Aim: {text}.", names_in(cards & bitboard(view.hand)))


def _aim(view: View, turn: Sequence[str]) -> tuple[str, int]:
    before = read_info_state(observation_from_view(view)["observation"].tolist())
    is_taking = turn[0] == TAKE
    cards = before.hand | (before.top if is_taking else 0)
    if (call := read_call(turn[-1])) and call.verb != PASS:
        shown = best_melds(names_in(cards & ~bitboard([call.discard])), view.rules)
        way = f"knock with {shown.deadwood} deadwood" if shown.deadwood else "go gin"
        return f"{way} this turn", bitboard(sum(shown.melds, ()))
    after = _after(before, turn)
    if not after.hand:
        return "empty your hand this turn, and go out", cards
    if is_taking:
        kept = [card for card in names_in(cards) if card != discard_of(turn)]
        for meld in best_melds(kept, view.rules).melds:
            if view.discard_pile[-1] in meld:
                return f"make the {kind_of(meld)} {faces(meld)}", bitboard(meld)
    return _waiting(after, view)


def _after(position: InfoState, turn: Sequence[str]) -> InfoState:
    """The hand and the table once these moves are made, less any card from the stock."""
    hand, table = position.hand, position.table
    for action in (action_id(move) for move in turn if move != PASS):
        if action == DRAW_DISCARD:
            hand |= position.top
        elif not is_draw(action):
            hand &= ~fold_aces(int(PLACES[action]))
            table = after_laying(table, action) if is_lay_down(action) else table
    return position._replace(hand=hand, table=table)


def _waiting(after: InfoState, view: View) -> tuple[str, int]:
    """What a hand that has ended its turn hopes to draw."""
    rules = view.rules
    arranged = arrange(after.hand, after.table, rules.ace_points)
    spare = int(arranged.unmelded)
    melded, pairs = after.hand & ~spare, _best_pairs(spare, after)
    if not rules.knocking and (winning := outlook(after.hand, after.table, after.unseen).winning):
        odds = f"{winning.bit_count()} of the {after.unseen.bit_count()} unseen cards"
        odds = "any card" if winning == after.unseen else odds
        return f"go out with your next draw; {odds} would do it", sum(pairs) or melded or spare
    if pairs:
        melds = (f"a {kind_of(names)} from {faces(names)}" for names in map(names_in, pairs))
        return f"make {', or '.join(melds)}", sum(pairs)
    if not melded or spare.bit_count() > _MOST_SWAPPED:
        return f"find a partner or a place for {listed(spare, 'or')}", spare
    if not spare:
        return "keep your melds whole until you can go out", melded
    return f"swap {listed(spare)} for what adds to your melds", melded


def _best_pairs(spare: int, position: InfoState) -> list[int]:
    """Separate pairs that lack one card, those that the most unseen cards complete first."""

    def outs(pair: int) -> int:
        return int(completers(pair, position.table.ace_high) & position.unseen).bit_count()

    chosen: list[int] = []
    for pair in sorted(map(sum, combinations(each_card(spare), 2)), key=outs, reverse=True):
        if outs(pair) and not (pair & sum(chosen)):
            chosen.append(pair)
    return chosen[:_MOST_PAIRS]
