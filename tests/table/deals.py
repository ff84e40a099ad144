"""Chosen positions, in card notation."""

import rummy_agents
from rummy_env import CARD_NAMES, Game

# Nothing here melds, and no card of it fits the melds of the hands below.
DEAD_HAND = "AC 3C 5C JC KC AD 3D 5D JD KD"


def deal(hands, upcard, stock="", moves=(), rules="basic", first_player=0):
    """A game with these hands and this top of the stock, after `moves`."""
    named = " ".join([*hands, upcard, stock]).split()
    deck = named + [card for card in CARD_NAMES if card not in named]
    game = Game(rules, len(hands), seed=7, deck=deck, first_player=first_player)
    for move in moves:
        game.step(move)
    return game


def two_turn_win(rules="basic", num_players=2):
    """Seat 0 has two melds and a pair. The pile's 7H extends its run; the stock brings a queen."""
    hands = ["4H 5H 6H 9C 9D 9S 9H QH QS 2S", DEAD_HAND]
    return deal(hands, "7H", stock="7S QD", rules=rules)


def one_turn_win(rules="basic", num_players=2):
    """Seat 0 goes out by taking the 7H and laying everything down."""
    others = [DEAD_HAND, "2C 4C 6C 8C TC 2D 4D 6D 8D TD", "AH 3H 8H TH QH AS 6S 8S TS QS"]
    return deal(["4H 5H 6H 9C 9D 9S 9H 2S 3S 4S", *others][:num_players], "7H", rules=rules)


def eleven_cards(rules="basic", num_players=2):
    """Seat 0 has drawn, and the other seat has laid down all that it can without going out."""
    hands = ["7H 8H TC TD JS QS KS AH 2C QD", "4H 5H 6H 9C 9D 9S 3D 4D 5D KC"]
    moves = ["draw stock", "meld 4H 5H 6H", "meld 9C 9D 9S", "meld 3D 4D 5D", "discard KC"]
    return deal(hands, "6S", "JH 3S", [*moves, "draw stock"], rules, first_player=1)


def crowded(rules="basic", num_players=4):
    """Eight melds, the most that four hands can make. Seat 0 has drawn the 7H, which fits three."""
    hands = [
        "4H 5H 6H KC KD KS 2H",
        "8H 9H TH 3C 3D 3S 2S",
        "7C 7D 7S TS JS QS 5S",
        "4C 5C 6C 9D TD JD 2C",
    ]
    moves = []
    for hand, drawn in zip(hands, ["QC", "AD", "AS", "8S"], strict=True):
        cards = hand.split()
        melds = [f"meld {' '.join(cards[start : start + 3])}" for start in (0, 3)]
        moves += ["draw stock", *melds, f"discard {drawn}"]
    return deal(hands, "JC", "QC AD AS 8S 7H", [*moves, "draw stock"], rules)


def ace_fits_both_ends(rules="match", num_players=2):
    """The hearts from 2 to K are one run, and seat 0, which has drawn, holds their ace."""
    hands = ["JH QH KH AH 2C 5C 8C 4D 7D TD", "2H 3H 4H 5H 6H 7H 8H 9H TH 6S"]
    moves = ["draw stock", "meld 2H 3H 4H 5H 6H 7H 8H 9H TH", "discard 6S", "draw stock"]
    moves += [f"layoff {card} high" for card in ("JH", "QH", "KH")]
    return deal(hands, "9S", "3S QS", moves, rules, first_player=1)


def fourth_round(rules, num_players):
    """A match of four rounds, one move from the end of the last."""
    game = Game(rules.replace(target_score=1000, max_rounds=4), num_players, seed=5)
    bot = rummy_agents.load("guide", seed=0)
    while not game.is_over:
        last = game.copy()
        game.step(bot.act(game.observe(game.to_move)))
    return last


def last_of_the_stock(rules, num_players=2):
    """Each seat has discarded all that it drew, and seat 0 has just drawn the stock's last card."""
    game = deal(["4H 5H 6H 9C 9D 9S 9H QH QS 2S", DEAD_HAND], "7H", rules=rules)
    while True:
        seat, held = game.to_move, game.hands[game.to_move]
        game.step("draw stock")
        if not game.view(seat).stock_size:
            return game
        game.step(f"discard {({*game.hands[seat]} - {*held}).pop()}")


def twelve_melds(rules, num_players=4):
    """Four hands of ten have each laid three sets. Seat 0 has drawn the AS, and holds the KC."""
    ranks, spares = ["A23", "456", "789", "TJQ"], ["KC", "KD", "KH", "KS"]
    sets = [[f"{rank}C {rank}D {rank}H" for rank in own] for own in ranks]
    hands = [" ".join([*own, spare]) for own, spare in zip(sets, spares, strict=True)]
    moves = []
    for own, drawn in zip(sets, ["3S", "4S", "5S", "6S"], strict=True):
        moves += ["draw stock", *(f"meld {cards}" for cards in own), f"discard {drawn}"]
    return deal(hands, "2S", "3S 4S 5S 6S AS", [*moves, "draw stock"], rules)


# Three melds and 5 deadwood.
KNOCKERS_HAND = "2C 3C 4C 7D 7H 7S 9S TS JS 5H"
# A set, two cards that fit those runs, and 35 more.
DEFENDERS_HAND = "KC KD KH 5C QS 2D 4D 9H TD JH"


def may_knock(rules="gin", num_players=2, upcard="AD", defender=DEFENDERS_HAND):
    """Seat 0 is offered the upcard, and can knock with it or with the stock's QH."""
    return deal([KNOCKERS_HAND, defender], upcard, "QH 8D", rules=rules)


def may_go_gin(rules="gin", num_players=2):
    return may_knock(rules, upcard="8S")


def will_be_undercut(rules="gin", num_players=2):
    """The other hand is left with the AH, once it has laid off the 5C and the 6C."""
    return may_knock(rules, defender="KC KD KH 3D 4D 5D 6D 5C 6C AH")


def bot_will_knock(rules="gin", num_players=2):
    """Seat 0 is offered the 7C. If it passes, a bot takes it for gin."""
    return deal([DEFENDERS_HAND, KNOCKERS_HAND], "7C", rules=rules)


def at_the_wall(rules="gin", num_players=2):
    """Each seat has discarded all that it drew, and seat 0 has drawn the last card that it may."""
    game = deal([DEFENDERS_HAND, KNOCKERS_HAND], "7C", moves=["pass", "pass"], rules=rules)
    while True:
        seat, held = game.to_move, game.hands[game.to_move]
        game.step("draw stock")
        if game.view(seat).stock_size == game.rules.wall:
            return game
        game.step(f"discard {({*game.hands[seat]} - {*held}).pop()}")


def played_by_bots(rules="basic", num_players=2, seed=4):
    """A whole game, in which seat 0 plays at random and so makes mistakes."""
    game = Game(rules, num_players, seed, first_player=0)
    bots = [rummy_agents.load(name, seed=1) for name in ("random", "guide", "guide", "guide")]
    while not game.is_over:
        game.step(bots[game.to_move].act(game.observe(game.to_move)))
    return game
