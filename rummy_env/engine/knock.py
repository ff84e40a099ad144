"""Going out by a knock: which moves lead to one, and what it scores."""

from rummy_env._support.arrays import Array
from rummy_env.engine.actions import DISCARD, PLACES
from rummy_env.engine.bits import fold_aces, lowest_card
from rummy_env.engine.deadwood import NO_LAY_DOWN, arrange, can_knock, next_lay_down
from rummy_env.engine.jit import inner
from rummy_env.engine.melds import TableMelds, after_laying, cleared, table_of
from rummy_env.engine.rule_fields import KNOCK, RuleFields
from rummy_env.engine.scoring import award, hand_points
from rummy_env.engine.state import WENT_OUT, State

KNOCK_KINDS = "knock", "gin", "undercut"
_PLAIN_KNOCK, _GIN, _UNDERCUT = range(3)


@inner
def is_knocking(game: State) -> bool:
    """Whether the mover has begun a knock, and so has to finish it."""
    return bool(game.going_out == KNOCK and (game.sets | game.runs))


@inner
def barred_card(game: State) -> int:
    return 0 if game.rediscard else int(game.taken)


@inner
def mover_can_knock(game: State) -> bool:
    hand, table = game.hands[game.to_move], table_of(game, game.to_move)
    return can_knock(hand, table, game.ace_points, barred_card(game), game.knock_limit)


@inner
def leads_to_knock(game: State, action: int) -> bool:
    """Whether the turn can still end in a knock after this meld or lay-off."""
    hand = game.hands[game.to_move] & ~fold_aces(PLACES[action])
    table = after_laying(table_of(game, game.to_move), action)
    return can_knock(hand, table, game.ace_points, barred_card(game), game.knock_limit)


@inner
def knocking_moves(game: State, first_action: int, cards: int) -> int:
    """Of the cards for one block of discards or lay-offs, those that a knock in progress allows."""
    hand, remaining = game.hands[game.to_move], cards
    while remaining:
        card = remaining & -remaining
        remaining ^= card
        if first_action == DISCARD:
            allowed = hand_points(hand ^ card, game.ace_points) <= game.knock_limit
        else:
            allowed = leads_to_knock(game, first_action + lowest_card(card))
        if not allowed:
            cards ^= card
    return cards


@inner
def shows_a_meld(hand: int, table: TableMelds, ace_points: int) -> bool:
    return bool(table.sets | table.run_lows) or arrange(hand, table, ace_points).unmelded != hand


@inner
def list_lay_downs(hand: int, table: TableMelds, ace_points: int, actions: Array) -> int:
    """Put the melds and lay-offs that leave the least deadwood in `actions`, and count them."""
    best, count = arrange(hand, table, ace_points), 0
    while True:
        action = next_lay_down(hand, best, table)
        if action == NO_LAY_DOWN:
            return count
        actions[count] = action
        count += 1
        hand &= ~fold_aces(int(PLACES[action]))
        table = after_laying(table, action)


@inner
def open_to_defender(table: TableMelds, knockers_hand: int) -> TableMelds:
    """The melds that the defender may lay off on: none, against gin."""
    return table if knockers_hand else cleared(table)


@inner
def defenders_hand(game: State) -> tuple[int, TableMelds]:
    """After the mover's knock: the other hand, and the melds that are open to it."""
    table = open_to_defender(table_of(game, game.to_move), game.hands[game.to_move])
    return game.hands[1 - game.to_move], table


@inner
def score_deadwood(game: State) -> None:
    """Count the deadwood of a round that has ended, and pay for its knock, if it had one."""
    knocker, defender = game.to_move, 1 - game.to_move
    table = table_of(game, knocker)
    if game.ending != WENT_OUT:
        for seat in range(game.num_players):
            hand = game.hands[seat]
            game.hand_values[seat] = arrange(hand, cleared(table), game.ace_points).deadwood
        return
    table = open_to_defender(table, game.hands[knocker])
    own = hand_points(game.hands[knocker], game.ace_points)
    theirs = arrange(game.hands[defender], table, game.ace_points).deadwood
    game.hand_values[knocker], game.hand_values[defender] = own, theirs
    undercut, points = knock_points(game, own, theirs)
    game.bonus = 0 if own else game.out_bonus
    award(game, defender if undercut else knocker, points)


@inner
def knock_points(rules: RuleFields, own: int, theirs: int) -> tuple[bool, int]:
    """Whether the defender's deadwood undercuts the knocker's, and what the scorer gets."""
    if own > 0 and theirs <= own:
        return True, int(rules.undercut_bonus + own - theirs)
    return False, int((0 if own else rules.out_bonus) + theirs - own)


@inner
def is_undercut(game: State) -> bool:
    """Whether a round that has been counted ended in a knock which the defender scores."""
    if game.going_out != KNOCK or game.ending != WENT_OUT:
        return False
    return knock_points(game, game.hand_values[game.to_move], game.hand_values[1 - game.to_move])[0]


@inner
def knock_outcome(game: State) -> tuple[int, int, int]:
    """Of a knock that has been counted: its place in KNOCK_KINDS, the scorer, and the bonus."""
    if is_undercut(game):
        return _UNDERCUT, 1 - game.to_move, game.undercut_bonus
    return _PLAIN_KNOCK if game.hands[game.to_move] else _GIN, game.to_move, game.bonus
