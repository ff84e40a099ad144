"""A bot that is a program: rummy eval "cmd:python starter_bot.py" guide

It reads a line of JSON, and writes one. docs/competition.md lists all that it is told.
"""

import json
import sys

RANKS = "A23456789TJQK"


def company(card, hand):
    """How many cards of the hand could share a meld with this one."""
    rank, suit = RANKS.index(card[0]), card[1]
    near = [c for c in hand if c[1] == suit and abs(RANKS.index(c[0]) - rank) == 1]
    return len(near) + sum(c[0] == card[0] and c != card for c in hand)


def choose(view, knocks):
    moves, hand = view["legal_moves"], view["hand"]
    if view["phase"] == "draw":
        wanted = "draw discard" in moves and company(view["discard_pile"][-1], hand) > 1
        return "draw discard" if wanted else "draw stock"  # in Gin, this also passes
    lay_downs = [*knocks, *(move for move in moves if not move.startswith("discard"))]
    if lay_downs:
        return lay_downs[0]
    cards = [move.split()[1] for move in moves]
    worst = min(cards, key=lambda c: (c == view["taken"], company(c, hand), -RANKS.index(c[0])))
    return f"discard {worst}"


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        print(json.dumps({"ready": message["protocol"] == 1}), flush=True)
    elif message["type"] == "move":
        print(json.dumps({"move": choose(message["view"], message["knocks"])}), flush=True)
