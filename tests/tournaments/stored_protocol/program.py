"""A program that was written for version 1 of the protocol. Never change it.

It gives each kind of answer, and keeps what it is told in a file for each game.
"""

import json
import sys
from pathlib import Path


def answer(view, knocks):
    moves = view["legal_moves"]
    if view["phase"] == "draw":
        return "draw discard" if view["turn"] % 3 == 0 and "draw discard" in moves else 0
    lay_downs = [move for move in moves if not move.startswith("discard")]
    highest = max(moves, key=lambda move: "A23456789TJQK".find(move[-2]))
    return [*knocks, *lay_downs, highest][0]


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        heard = Path(f"{sys.argv[1]}-seat-{message['seat']}.jsonl")
        reply = {"ready": message["protocol"] == 1}
    else:
        reply = {"move": answer(message["view"], message["knocks"])}
    with heard.open("a", encoding="utf-8") as file:
        file.write(line)
    print(json.dumps(reply), flush=True)
