"""The module that ships, under Node, against Python."""

import base64
import dataclasses
import json
import random

import numpy as np
import pytest

import rummy_agents
from rummy_agents import RULE_BOTS, BotFile
from rummy_agents.bots.protocol import actions_of
from rummy_app.table.knocking import chosen_move
from rummy_env import ACTION_NAMES, NUM_ACTIONS, IllegalMoveError, Record, observation_from_view
from tests.export.bots import random_bot
from tests.portable.games import positions
from tests.portable.node import answer

TOLERANCE = 0.001
SHORT_KEYS = "rules", "seat", "phase", "hand", "hand_sizes", "melds", "discard_pile"


def numbers(text):
    return np.frombuffer(base64.b64decode(text), np.int8)


def as_json(value):
    return json.loads(json.dumps(value))


def moves_to_try(game, chance):
    """Mostly refused ones, and among those mostly ones with cards that the mover holds."""
    hand = game.hands[game.to_move or 0] or ("AS",)
    forms = "discard {}", "layoff {} set", "layoff {} high", "layoff {} low", "knock {}", "gin {}"
    held = [name for name in ACTION_NAMES if name[:4] == "meld" and {*name.split()[1:]} <= {*hand}]
    tries = [form.format(card) for form in forms for card in chance.sample(hand, min(len(hand), 3))]
    return [*tries, *held, *chance.sample(ACTION_NAMES, 3), "pass", 0, 1]


def tried(game, move):
    try:
        game.copy().step(move)
    except IllegalMoveError as error:
        return str(error)
    return game.actions_for(move)


def played(number):
    """What Node is asked, each position as the mover sees it, and copies to compare in full."""
    chance, seen, copies = random.Random(number), [], {}
    for step, game in enumerate(positions(number)):
        if not game.is_over:
            seen.append(game.observe(game.to_move))
        if chance.random() < 0.03 or (game.rules.knocking and game.legal_actions()[-1:] > [210]):
            copies[step] = game.copy()
    if forfeits := not game.is_over and number % 2 == 0:
        game.forfeit()
    copies[len(game.actions)] = game
    question = {"rules": game.rules.to_dict(), "players": game.num_players, "seed": str(game.seed)}
    question["tries"] = {step: moves_to_try(copy, chance) for step, copy in copies.items()}
    question |= {"actions": game.actions, "forfeits": forfeits}
    return question, seen[: len(game.actions)], copies


def check_bots(bot, seen, told):
    batch = {key: np.stack([each[key] for each in seen]) for key in seen[0]}
    for key, rows in batch.items():
        assert np.array_equal([numbers(each[key]) for each in told], rows)
    probabilities, values = bot.predict(batch)
    theirs = np.zeros((len(told), NUM_ACTIONS))
    for row, each in zip(theirs, told, strict=True):
        for action, chance in each["probabilities"]:
            row[action] = chance
    assert np.abs(theirs - probabilities).max() < TOLERANCE
    assert np.abs([each["value"] for each in told] - values).max() < TOLERANCE
    best = probabilities[np.arange(len(told)), [each["best"] for each in told]]
    assert (best > probabilities.max(axis=1) - TOLERANCE).all()
    for place, name in enumerate(RULE_BOTS):
        moves = rummy_agents.load(name, deterministic=True).act_batch(batch)
        assert [each["by_rule"][place] for each in told] == moves.tolist()


def check_in_full(game, moves, told):
    for seat in range(game.num_players):
        assert told["views"][seat] == as_json(game.view(seat).to_dict())
        assert np.array_equal(
            numbers(told["observations"][seat]), game.observe(seat)["observation"]
        )
    knocks = game.view(game.to_move or 0).knocks
    assert told["knocks"] == as_json(list(knocks.items()))
    assert told["tried"] == [tried(game, move) for move in moves]
    record = Record.from_text(told["record"])
    assert (record.rules, record.names[1]) == (game.rules, 'Zoë, "1" # holds:')
    assert record.game_at().view(0) == game.view(0)
    assert told["record"].startswith("format: 1\n")
    played_by = tuple(None if step % 3 else 'A:  "b" #' for step in range(len(game.actions)))
    assert Record.from_text(told["substituted"]).played_by == played_by


def check_games(package, bot, numbers):
    """Returns how many positions were compared."""
    games, bot = [played(number) for number in numbers], rummy_agents.load(bot)
    answers = answer(package, "replay.js", [question for question, *_ in games])
    for (question, seen, copies), told in zip(games, answers, strict=True):
        check_bots(bot, seen, told["brief"])
        for step, game in copies.items():
            check_in_full(game, question["tries"][step], told["full"][str(step)])
        end = told["end"]
        assert [each["scores"] for each in end["rounds"]] == [[*r.scores] for r in game.rounds]
        assert (end["winner"], end["truncated"]) == (game.winner, game.truncated)
    return sum(len(seen) for _, seen, _ in games)


def test_games_and_bots_are_pythons(package_of):
    assert check_games(package_of("expert"), "expert", range(30)) > 2000


@pytest.mark.slow
def test_they_are_in_a_hundred_thousand_positions(package_of):
    starts = range(30, 1030, 100)
    counts = [check_games(package_of("expert"), "expert", range(n, n + 100)) for n in starts]
    assert sum(counts) >= 100_000


@pytest.mark.parametrize(
    "bot", ["easy", "scorer", random_bot(3)], ids=["patient", "points", "deep"]
)
def test_so_are_other_kinds_of_bot(package_of, bot, tmp_path):
    if isinstance(bot, BotFile):
        bot.save(bot := tmp_path / "mine.safetensors")
    assert check_games(package_of(bot), bot, range(1, 7)) > 200


def test_a_position_gives_the_observation_and_the_move_that_python_gives(package_of):
    bot, chance, cases = rummy_agents.load("expert", deterministic=True), random.Random(0), []
    for number in range(45):
        for game in positions(number, most=150):
            if game.is_over or (chance.random() > 0.1 and game.legal_actions()[-1] < 210):
                continue
            view = game.view(game.to_move)
            move = chosen_move(game, lambda trial: actions_of(bot, trial))
            cases.append((view.to_dict(), game.observe(game.to_move), move))
            if chance.random() < 0.3 and not view.stock:
                short = {key: value for key, value in view.to_dict().items() if key in SHORT_KEYS}
                top = dataclasses.replace(view, discard_pile=view.discard_pile[-1:]).to_dict()
                more = {key: top[key] for key in ("discard_pile", "stock_size", "taken")}
                cases += [
                    (each, observation_from_view(each), None) for each in (short, short | more)
                ]
    answers = answer(package_of("expert"), "positions.js", [case[0] for case in cases])
    for (position, seen, move), told in zip(cases, answers, strict=True):
        assert isinstance(told, dict), (told, position)
        assert all(np.array_equal(numbers(told[key]), seen[key]) for key in seen), position
        assert move in (None, told["move"])
    assert {"pass", "knock", "gin", "meld"} <= {move.split()[0] for *_, move in cases if move}
