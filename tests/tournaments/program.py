"""A program that plays at random by its seed, with a habit that its first argument names."""

import json
import os
import random
import subprocess
import sys
import time

habit = sys.argv[1]


def note(**values):
    with open(f"{habit}-{os.getpid()}.notes", "a") as notes:  # noqa: PTH123
        print(json.dumps(values), file=notes)


def misbehave():
    if habit == "crash" or (habit == "flaky" and seed % 4 == 0):
        sys.exit("out of ideas")
    if habit == "exit":
        sys.exit(0)
    if habit == "signal":
        os.kill(os.getpid(), 9)
    if habit == "parent":
        note(child=subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"]).pid)
    if habit in ("hang", "parent"):
        time.sleep(600)
    if habit == "chatty":
        print("x" * 70_000, file=sys.stderr)
        print("hmm", message, '{"best": 1}', "[", sep="\n")
        sys.stdout.buffer.write(b"\xff{\nthinking... ")
    if habit == "company":
        note()
        while sum(name.endswith(".notes") for name in os.listdir()) < 2:  # noqa: PTH208
            time.sleep(0.01)


if habit == "slow-start":
    time.sleep(1.5)
while habit == "deaf":
    print('{"ready": true, "move": "draw stock"}\n{"move": 2}', flush=True)
for line in sys.stdin:
    message = json.loads(line)
    if habit == "diary":
        note(**message)
    if message["type"] == "start":
        chance = random.Random(seed := message["seed"])
        print(json.dumps({"ready": habit != "unready"}))
        continue
    misbehave()
    moves = message["view"]["legal_moves"]
    good = [*message["knocks"], *(m for m in moves if m.startswith(("meld", "layoff")))]
    wrong = {"illegal": "discard AC", "words": "resign!", "null": None, "misspelt": "draw stock"}
    key = "mvoe" if habit == "misspelt" else "move"
    print(json.dumps({key: wrong.get(habit, chance.choice(good or moves))}))
