"""Dealing chosen cards, and playing games out."""

import random

from rummy_env import CARD_NAMES, MOVES, Game, Rules, best_melds

SETTINGS = [(rules, players) for rules in ("basic", "match") for players in (2, 3, 4)]
# Short matches in which every kind of point counts.
HOUSE = Rules(True, False, meld_points=1, layoff_points=4, out_bonus=7, target_score=60)


def any_setting(seed):
    """Rules with every field drawn at random, for a short game, and a number of players."""
    chance = random.Random(seed)
    choices = {
        "ace_high": [False, True],
        "rediscard": [False, True],
        "meld_points": [0, 2],
        "layoff_points": [0, 3],
        "out_bonus": [0, 25],
        "target_score": [0, 0, 40],
        "max_turns": [20, 60],
        "max_rounds": [2],
        "hand_size": [0, 3, 3, 4, 6, 10],
        "ace_points": [1, 11, 50],
        "rummy_multiplier": [1, 2, 10],
        "must_discard": [False, True],
        "meld_first": [False, True],
        "restock": ["shuffle", "turn_over", "end"],
    }
    rules = Rules(**{name: chance.choice(values) for name, values in choices.items()})
    return rules, chance.randint(2, 4)


def any_gin_setting(seed):
    """The same with Gin's fields drawn too. Most knock, and with small hands, so that many can."""
    (rules, players), chance = any_setting(seed), random.Random(-seed)
    wall = chance.choice([0, 2, 10]) if rules.restock == "end" else 0
    rules = rules.replace(wall=wall, first_offer=chance.random() < 0.7)
    if seed % 4 == 3:
        return rules, players
    return rules.replace(
        going_out="knock",
        knock_limit=chance.choice([0, 5, 10, 10]),
        undercut_bonus=chance.choice([0, 25, 127]),
        hand_size=chance.choice([0, 3, 4, 4, 5, 7]),
        rummy_multiplier=1,
        meld_first=False,
    ), 2


def deck_of(*hands, up="", stock="", size=0):
    """A deck that deals these cards. Whatever is not named is filled in from the rest."""
    size = size or (10 if len(hands) == 2 else 7)
    named = " ".join([*hands, up, stock]).split()
    rest = [card for card in CARD_NAMES if card not in named]
    deck = []
    for cards, count in [*((hand, size) for hand in hands), (up, 1)]:
        assert len(cards.split()) <= count
        deck += cards.split() + [rest.pop(0) for _ in range(count - len(cards.split()))]
    return deck + stock.split() + rest


def deal(*hands, up="", stock="", rules="basic"):
    """A game with these hands, which seat 0 begins."""
    deck = deck_of(*hands, up=up, stock=stock, size=Rules.load(rules).hand_size)
    return Game(rules, len(hands), 1, deck=deck, first_player=0)


def play(game, moves):
    for move in moves.split(";"):
        game.step(move)
    return game


def offered(game, verb):
    return {move for move in game.legal_moves() if move.startswith(verb)}


def throw_away_a_stock_card(game):
    """Play a whole turn that leaves the hand as it was, and return the card drawn."""
    seat, before = game.to_move, set(game.hands[game.to_move])
    game.step("draw stock")
    (card,) = set(game.hands[seat]) - before
    game.step(f"discard {card}")
    return card


def eager_action(legal, chance):
    """Random, but keen to lay cards down: uniform play seldom finishes a round."""
    laying = [action for action in legal if MOVES[action].verb in ("meld", "layoff")]
    return chance.choice(laying if laying and chance.random() < 0.9 else legal)


def positions(rules, players, seed):
    """One game, yielded at its deal and after each move."""
    game, chance = Game(rules, players, seed), random.Random(seed)
    yield game
    while not game.is_over:
        game.step(eager_action(game.legal_actions(), chance))
        yield game


def finished(rules, players, seed):
    *_, game = positions(rules, players, seed)
    return game


def same_observation(one, other):
    return one.keys() == other.keys() and all(
        one[key].shape == other[key].shape and (one[key] == other[key]).all() for key in one
    )


# Two hands that lay down 18 cards which nothing else fits, and keep one card each.
STUCK_HANDS = "2C 2D 2S 3C 3D 3S 9C 9D 9H KC", "AH 2H 3H 4H 5H 6H 7H 8H 9S KD"
STUCK_STOCK = "QC QD"
STUCK_MOVES = """
    draw stock; meld 2C 2D 2S; meld 3C 3D 3S; meld 9C 9D 9H; discard QC;
    draw stock; meld AH 2H 3H 4H 5H 6H 7H 8H; layoff 9S set; discard QD"""


def tidy_action(game, chance):
    """Random, but keen to cut its deadwood: no other random play ever reaches a knock."""
    legal, hand = game.legal_actions(), game.hands[game.to_move]
    if game.phase == "draw" or chance.random() < 0.1 or MOVES[legal[-1]].verb != "discard":
        return eager_action(legal, chance)
    unmelded = best_melds(hand, game.rules).unmelded
    spare = [action for action in legal if MOVES[action].cards[0] in unmelded]
    return max(spare or legal, key=lambda action: (action - 2) % 13 + 6 * chance.random())


def gin_positions(rules, players, seed):
    """As `positions`, for games that are to reach knocks."""
    game, chance = Game(rules, players, seed), random.Random(seed)
    yield game
    while not game.is_over:
        game.step(tidy_action(game, chance))
        yield game
