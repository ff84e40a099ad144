"""The table in the page says what the server's would, on the same deals and requests."""

import asyncio
import json
import random

import pytest

import rummy_agents
from rummy_app.table.knocking import chosen_move
from rummy_app.table.lineup import BotPlayer, Lineup
from rummy_app.table.web import requests
from rummy_app.table.web.guests import Connection
from rummy_app.table.web.messages import MAX_COUNTDOWN, OpenRequest, RulesChoice
from rummy_app.table.web.rooms import Rooms
from rummy_app.table.web.setup import Menu, rules_in_words
from rummy_env import Game, Record, Rules, RummyError
from tests.site.in_node import answer

MOST_REQUESTS = 150
NAMES = ["", " Ann  Lee ", "You", "Guide", "Guide 1", "<b>#1: x"]


@pytest.fixture(scope="module")
def menu():
    lineup = Lineup(["expert"])
    # So that a seed plays the same game each time.
    for name, entry in lineup.entries.items():
        vars(entry)["factory"] = lambda _, name=name: rummy_agents.load(name, seed=1)
    lineup.stand_in = BotPlayer(lineup["guide"])
    return Menu(lineup, Rules())


def any_choice(menu, chance):
    """A preset, and any values for up to five of the house rules on its panel."""
    offered = menu.to_dict()
    options = {rule["name"]: rule["options"] for rule in offered["house_rules"]}
    preset = chance.choice(offered["rules"])
    names = chance.sample(preset["panel"], chance.randrange(6))
    house_rules = {name: chance.choice(options[name])["value"] for name in names}
    return {"rules": preset["name"], "house_rules": house_rules}


def any_setup(menu, chance):
    while True:
        bots = chance.choices(["expert", *rummy_agents.RULE_BOTS], k=chance.randint(1, 3))
        setup = any_choice(menu, chance) | {
            "name": chance.choice(NAMES),
            "others": [{"player": bot} for bot in bots],
            "pace": "instant",
            "countdown": MAX_COUNTDOWN,
        }
        try:
            menu.read(OpenRequest.read(setup))
        except RummyError:
            continue
        return setup


def any_request(room, chance):
    """Mostly a good move, so that games end. `wait` lets the countdown run out."""
    table, version = room.table, {"version": room.version}
    if table.between_rounds:
        return {"type": chance.choice(["ready", "next_round", "undo"]), **version}
    view = table.view(0)
    good = chosen_move(table.game, room.lineup.stand_in.choose)
    whole_moves = [move for move in view.legal_moves if move.startswith(("draw", "discard"))]
    any_move = chance.choice(whole_moves if room.rules.knocking else view.legal_moves)
    others = [
        *({"type": kind, **version} for kind in ("undo", "auto_meld", "hint", "ready")),
        {"type": "move", "move": any_move, **version},
        {"type": "move", "move": good, "version": room.version - 1},
        {"type": "settings", "hints": chance.random() < 0.8},
        "wait",
    ]
    return chance.choice(others + len(others) * [{"type": "move", "move": good, **version}])


class Tab(Connection):
    def __init__(self):
        super().__init__()
        self.messages = []

    def send(self, message):
        if message["type"] != "notice":  # a copy of the state's own, for earlier releases' pages
            self.messages.append(json.loads(json.dumps(message)))


async def on_the_server(menu, seed):
    """What the page's table must be given to play the same game, and the server's messages."""
    chance, tab, made = random.Random(seed), Tab(), []
    setup = any_setup(menu, chance)
    rooms = Rooms(menu, lambda rules, players: Game(rules, players, seed=seed))
    room = rooms.open(OpenRequest.read(setup))
    room.connect(room.seating.host, tab)
    while True:
        while room.mover is not None and room.moving_guest is None:
            await asyncio.sleep(0)
        if room.table.is_over or len(made) == MOST_REQUESTS:
            break
        made.append(any_request(room, chance))
        try:
            if made[-1] == "wait":
                room.stand_in("ran out of time")
            else:
                await requests.handle(room, room.seating.host, made[-1])
        except RummyError as error:
            tab.send({"type": "refused", "reason": str(error)})
    room.countdown.set(None)
    actions = list(room.table.game.actions)
    return {"setup": setup, "seed": seed, "actions": actions, "requests": made}, tab.messages


def comparable(message):
    """Less the ids, the times and the coach, and with a record as what it holds."""
    if message["type"] != "state":
        return message
    game = message["game"] | {"id": None, "seconds": None}
    game["countdown"] = game["countdown"] | {"left": game["countdown"]["left"] is not None}
    if game["record"]:
        record = Record.from_text(game["record"])
        game["record"] = record.rules, record.names, record.actions, record.played_by
    return message | {"code": None, "coached": None, "game": game}


def compare(site, menu, seeds):
    """Returns the messages."""
    games, expected = zip(*(asyncio.run(on_the_server(menu, seed)) for seed in seeds), strict=True)
    for game, theirs, ours in zip(games, expected, answer(site, "replay.mjs", games), strict=True):
        for number, (their, our) in enumerate(zip(theirs, ours, strict=True)):
            assert comparable(our) == comparable(their), (game["seed"], game["setup"], number)
    return [message for messages in expected for message in messages]


def test_a_few_games_send_the_same_messages(site, menu):
    messages = compare(site, menu, range(6))
    assert {message["type"] for message in messages} == {"state", "hint", "refused"}
    games = [message["game"] for message in messages if message["type"] == "state"]
    for part in ("record", "knock", "plays", "can_undo", "offered", "standing_in"):
        assert any(game[part] for game in games), part


@pytest.mark.slow
def test_many_games_send_the_same_messages(site, menu):
    compare(site, menu, range(100, 160))


def test_any_rules_are_put_in_the_same_words_or_refused_alike(site, menu):
    chance = random.Random(0)
    choices = [any_choice(menu, chance) for _ in range(400)]
    refusals = 0
    for choice, said in zip(choices, answer(site, "describe.mjs", choices), strict=True):
        try:
            rules = menu.rules(RulesChoice.read(choice))
            expected = {"name": rules.name, **rules_in_words(rules)}
        except RummyError as error:
            expected, refusals = {"refused": str(error)}, refusals + 1
        assert said == expected, choice
        assert list(said.get("rulebook", ())) == list(expected.get("rulebook", ()))
    assert refusals > 0
