"""Which moves are legal: one at a time, all as a mask, or one at random."""

from rummy_env._support.arrays import Array, Row
from rummy_env.engine.actions import (
    DISCARD,
    DRAW_DISCARD,
    DRAW_STOCK,
    LAYOFF_HIGH,
    LAYOFF_LOW,
    LAYOFF_SET,
    MELD_SET,
    NUM_ACTIONS,
    PLACES,
    RUN_ACTIONS,
    SET_SHAPES,
    SHORTEST_RUN,
    is_discard,
    is_draw,
    is_meld,
    is_run_meld,
)
from rummy_env.engine.bits import (
    CARDS,
    ONE_SUIT,
    fold_aces,
    nth_card,
    run_starts,
    set_ranks,
    with_high_aces,
    write_plane,
)
from rummy_env.engine.chance import below
from rummy_env.engine.instructions import clear, popcount, scratch, trailing_zeros
from rummy_env.engine.jit import inlined, inner
from rummy_env.engine.knock import is_knocking, knocking_moves, leads_to_knock, mover_can_knock
from rummy_env.engine.melds import fits_high, fits_low, fits_set, table_of
from rummy_env.engine.offer import offer_was_declined
from rummy_env.engine.rule_fields import KNOCK
from rummy_env.engine.state import DRAW, OVER, PLAY, State


@inner
def _may_lay(game: State, hand: int, count: int) -> bool:
    """Whether laying down this many cards leaves the discard that the rules may call for."""
    return not game.must_discard or count < popcount(hand)


@inner
def _discardable(game: State) -> int:
    hand = game.hands[game.to_move]
    return int(hand if game.rediscard or hand == game.taken else hand & ~game.taken)


@inlined
def single_card_moves(game: State) -> tuple[int, int, int, int]:
    """The cards that the mover may discard, and lay off on a set, above a run and below one."""
    hand = game.hands[game.to_move]
    table = table_of(game, game.to_move)
    discards = _discardable(game)
    spare = 0 if table.locked or not _may_lay(game, hand, 1) else hand
    on_sets, under = spare & fits_set(table), spare & fits_low(table)
    above = spare & fold_aces(fits_high(table))
    if is_knocking(game):
        return (
            knocking_moves(game, DISCARD, discards),
            knocking_moves(game, LAYOFF_SET, on_sets),
            knocking_moves(game, LAYOFF_HIGH, above),
            knocking_moves(game, LAYOFF_LOW, under),
        )
    return discards, on_sets, above, under


@inlined
def list_melds(game: State, melds: Array) -> int:
    """Put the mover's meld actions at the front of `melds`, and count them: 45 at most."""
    if game.going_out != KNOCK:
        return _list_held_melds(game, melds)
    if not mover_can_knock(game):
        return 0
    count = 0
    for index in range(_list_held_melds(game, melds)):
        if leads_to_knock(game, melds[index]):
            melds[count] = melds[index]
            count += 1
    return count


@inlined
def _list_held_melds(game: State, melds: Array) -> int:
    hand = game.hands[game.to_move]
    count = 0
    ranks = set_ranks(hand) & ONE_SUIT
    while ranks:
        first = MELD_SET + SET_SHAPES * trailing_zeros(ranks)
        for action in range(first, first + SET_SHAPES):
            if not (PLACES[action] & ~hand) and _may_lay(game, hand, popcount(PLACES[action])):
                melds[count] = action
                count += 1
        ranks &= ranks - 1

    starts = run_starts(with_high_aces(hand, game.ace_high))
    length = SHORTEST_RUN
    while starts and _may_lay(game, hand, length):
        remaining = starts
        while remaining:
            melds[count] = RUN_ACTIONS[length, trailing_zeros(remaining)]
            count += 1
            remaining &= remaining - 1
        starts &= starts >> 1  # the starts of runs one card longer
        length += 1
    return count


@inlined
def is_legal(game: State, action: int) -> bool:
    if game.phase == OVER or not 0 <= action < NUM_ACTIONS:
        return False
    if action == DRAW_DISCARD and offer_was_declined(game):
        return False
    if game.phase == DRAW or is_draw(action):
        return bool(game.phase == DRAW and is_draw(action))
    if is_discard(action) and not is_knocking(game):  # the usual move, spared the work below
        return bool(_discardable(game) & PLACES[action])
    if not is_meld(action):
        return bool(
            single_card_moves(game)[(action - DISCARD) // CARDS] & fold_aces(PLACES[action])
        )
    hand = game.hands[game.to_move]
    usable = with_high_aces(hand, game.ace_high) if is_run_meld(action) else hand
    if (PLACES[action] & ~usable) or not _may_lay(game, hand, popcount(PLACES[action])):
        return False
    return game.going_out != KNOCK or leads_to_knock(game, action)


@inlined
def write_mask(game: State, seat: int, mask: Row) -> None:
    clear(mask)
    if seat != game.to_move:
        return
    if game.phase == DRAW:
        mask[DRAW_STOCK] = 1
        mask[DRAW_DISCARD] = not offer_was_declined(game)
    elif game.phase == PLAY:
        discards, on_sets, above, under = single_card_moves(game)
        write_plane(mask, DISCARD, discards)
        write_plane(mask, LAYOFF_SET, on_sets)
        write_plane(mask, LAYOFF_HIGH, above)
        write_plane(mask, LAYOFF_LOW, under)
        melds = scratch()
        for index in range(list_melds(game, melds)):
            mask[melds[index]] = 1


@inlined
def random_action(game: State, random: int) -> int:
    """A uniform choice among the legal moves, made from bitboards: scanning a mask is slower."""
    if game.phase == DRAW:
        return DRAW_STOCK if offer_was_declined(game) else below(random, DISCARD)
    blocks, melds = single_card_moves(game), scratch()
    count = list_melds(game, melds)
    for cards in blocks:
        count += popcount(cards)
    choice = below(random, count)
    first = DISCARD
    for cards in blocks:
        if choice < popcount(cards):
            return first + nth_card(cards, choice)
        choice -= popcount(cards)
        first += CARDS
    return int(melds[choice])
