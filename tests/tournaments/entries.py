"""Entrants, and ways to read what a tournament left."""

import dataclasses
import gc
import json
import os
import shlex
import sys
import time
from pathlib import Path

import psutil

from rummy_agents import load
from rummy_agents.bots.protocol import Forfeit
from rummy_env import Game, Rules

EXAMPLES = Path(__file__).parents[2] / "examples"
SHORT = Rules(hand_size=4, max_turns=12)


def program(habit):
    path = Path(__file__).with_name("program.py")
    return f"cmd:{shlex.join([sys.executable, '-IS', '-u', str(path), habit])}"


def results(out="t"):
    return [json.loads(line) for line in Path(out, "results.jsonl").read_text().splitlines()]


def notes(habit):
    """What each process with this habit noted, by its id."""
    return {
        int(path.stem.rpartition("-")[2]): [*map(json.loads, path.read_text().splitlines())]
        for path in Path().glob(f"{habit}-*.notes")
    }


def untimed(standings):
    bots = [
        dataclasses.replace(bot, seconds_per_move=None, slowest_move=None) for bot in standings.bots
    ]
    return dataclasses.replace(standings, bots=tuple(bots))


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Reader:
    """Knocks when it can, and notes its views and any game that its interpreter holds."""

    def __init__(self, seed):
        self.games_found = sum(isinstance(each, Game) for each in gc.get_objects())

    def choose(self, view):
        print("thinking")
        os.write(1, b'{"move": 2}\n')
        with Path(f"reader-{os.getpid()}.notes").open("a") as file:
            print(json.dumps({"games": self.games_found, "view": view.to_dict()}), file=file)
        return [*view.knocks, *view.legal_moves][0]


class Wrapper:
    def __init__(self, seed):
        self.act = load("guide", seed).act


class Forgetful:
    def choose(self, view):
        print(view.legal_moves[0])


class Faulty:
    def __init__(self, habit):
        self.habit = habit

    def act(self, observation):
        if self.habit == "resign":
            raise Forfeit("no luck")
        if self.habit == "exit":
            sys.exit(0)
        if self.habit == "hang":
            time.sleep(600)
        return {"float": 0.5}[self.habit]
