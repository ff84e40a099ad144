"""Chosen deals and small bots that several test modules use."""

import numpy as np

from rummy_agents import BotFile, load
from rummy_agents.bots.learned.bot_file import Network
from rummy_agents.bots.learned.network import Shape
from rummy_env import CARD_NAMES, split_observation

# Ten cards that go out on the first turn, whatever is drawn, and ten that meld nothing.
FINISHED_HAND = "AC 2C 3C 4C 5D 6D 7D 9H TH JH"
HOPELESS_HAND = "AS 3S 5S 7S 9S JS KD 2H 4H 8C"


def deck_of(*parts):
    """A deck that begins with these hands, turned-up card and top of the stock."""
    first = " ".join(parts).split()
    return first + [card for card in CARD_NAMES if card not in first]


def first_legal(observation):
    return int(np.flatnonzero(observation["action_mask"])[0])


def turn_of(observation):
    """Which turn of the round it is."""
    hundreds, rest = split_observation(observation["observation"])["turn"].tolist()
    return 100 * hundreds + rest


class Diarist:
    """A bot with memory and no `reset`. It plays as `guide`, and keeps what it was shown."""

    def __init__(self, seed=None):
        self.seed = seed
        self.seen = []
        self._guide = load("guide", deterministic=True)

    def act(self, observation):
        self.seen.append(observation)
        return self._guide.act(observation)


class ForgetfulDiarist(Diarist):
    """The same with `reset`, which opens a new diary."""

    def __init__(self, seed=None):
        super().__init__(seed)
        self.diaries = []

    def reset(self):
        self.seen = []
        self.diaries.append(self.seen)


def recording(kind):
    """A factory of these bots, and the list of those that it has made."""
    made = []

    def factory(seed):
        made.append(kind(seed))
        return made[-1]

    return factory, made


def is_one_seat_of_one_round(diary):
    """Whether the observations follow one hand from its first turn, with no turn missed."""
    players = int(split_observation(diary[0]["observation"])["num_players"][0])
    turns = [turn_of(observation) for observation in diary]
    steps = set(np.diff(turns).tolist())
    hands = np.array([split_observation(each["observation"])["hand"] for each in diary])
    gained = (np.diff(hands, axis=0) > 0).sum(axis=1)
    return turns[0] <= players and steps <= {0, players} and (gained <= 1).all()


def untrained_bot_file(seed=0):
    """A learned bot with random weights."""
    rng, shape, weights = np.random.default_rng(seed), Shape(8, 8, 1), {}
    for layer, size in shape.layers().items():
        weights[f"{layer}.weight"] = rng.normal(0, 0.2, size).astype(np.float32)
        weights[f"{layer}.bias"] = np.zeros(size[0], np.float32)
    return BotFile((Network(shape, weights, (("round", 2),), ()),))
