"""Shuffling and dealing."""

from rummy_env.engine.bits import CARDS, bit
from rummy_env.engine.chance import below, scramble
from rummy_env.engine.jit import inner
from rummy_env.engine.rule_fields import TURN_OVER, RuleFields
from rummy_env.engine.state import DRAW, MAX_PLAYERS, NOBODY, PLAYING, State


@inner
def hand_size(rules: RuleFields, num_players: int) -> int:
    return rules.hand_size or (10 if num_players == 2 else 7)


@inner
def stock_is_known(restock: int, reshuffled: int) -> bool:
    """Whether the stock is a pile that was turned over, in an order that everyone saw."""
    return restock == TURN_OVER and reshuffled != 0


@inner
def start_game(game: State, seed: int) -> None:
    """Deal a new game into a state that already holds its rules."""
    game.seed = seed
    game.round = 0
    game.winner = NOBODY
    game.truncated = False
    for seat in range(MAX_PLAYERS):
        game.scores[seat] = 0
    game.starter = below(scramble(seed, game.round), game.num_players)
    start_round(game)


@inner
def start_round(game: State) -> None:
    """Deal the next round. Its cards depend only on the seed and the round's number."""
    if game.round:
        game.starter = (game.starter + 1) % game.num_players
    game.round += 1
    game.shuffle_seed = scramble(game.seed, game.round)
    for card in range(CARDS):
        game.stock[card] = card
    game.stock_size = CARDS
    shuffle_stock(game)
    deal_from_stock(game)


@inner
def deal_from_stock(game: State) -> None:
    """Deal from a full stock: each whole hand in seat order, then the turned-up card."""
    for seat in range(MAX_PLAYERS):
        game.hands[seat] = game.shown[seat] = 0
        game.round_scores[seat] = game.meld_scores[seat] = game.layoff_scores[seat] = 0
        game.hand_values[seat] = game.has_melded[seat] = game.first_laid[seat] = 0
        for card in range(CARDS):
            game.discarded[seat, card] = game.passed[seat, card] = 0
    for seat in range(game.num_players):
        for _ in range(hand_size(game, game.num_players)):
            game.hands[seat] |= bit(pop_stock(game))
    game.pile[0] = pop_stock(game)
    game.pile_size = 1
    game.sets = game.runs = game.run_lows = game.run_highs = game.taken = game.reshuffled = 0
    game.bonus, game.multiplier = 0, 1
    game.turn = 1
    game.to_move = game.starter
    game.phase = DRAW
    game.ending = PLAYING


@inner
def pop_stock(game: State) -> int:
    game.stock_size -= 1
    return int(game.stock[game.stock_size])


@inner
def shuffle_stock(game: State) -> None:
    stock = game.stock
    for last in range(game.stock_size - 1, 0, -1):
        other = below(scramble(game.shuffle_seed, last), last + 1)
        stock[last], stock[other] = stock[other], stock[last]
    game.shuffle_seed = scramble(game.shuffle_seed, game.stock_size)


@inner
def restock(game: State) -> None:
    """Make a new stock of the discard pile, all but its top card."""
    game.stock_size = game.pile_size - 1
    game.reshuffled = 0
    for depth in range(game.stock_size):
        place = game.stock_size - 1 - depth if game.restock == TURN_OVER else depth
        game.stock[place] = game.pile[depth]
        game.reshuffled |= bit(game.pile[depth])
    game.pile[0] = game.pile[game.stock_size]
    game.pile_size = 1
    if game.restock != TURN_OVER:
        shuffle_stock(game)
