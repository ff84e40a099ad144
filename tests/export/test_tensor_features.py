"""The features as tensors are the features that the kernels compute."""

import numpy as np
import onnxruntime
import pytest

import rummy_agents
from rummy_agents import LearnedBot
from rummy_agents.analysis.info_state import NO_MOVE
from rummy_agents.analysis.options import MAX_TOKENS, SLOTS
from rummy_agents.export.check import HOUSE_SETTINGS, SETTINGS, real_positions
from rummy_agents.features import FEATURE_SETS
from rummy_agents.features.v1 import layout
from rummy_agents.features.v1.onnx.analysis import analysis
from rummy_agents.features.v1.onnx.context import context
from rummy_agents.features.v1.onnx.tokens import tokens
from rummy_agents.graph.info_state import TensorInfoState
from rummy_agents.graph.options import options
from rummy_agents.graph.tensor import Graph, where
from rummy_env import CARD_NAMES, NUM_ACTIONS, OBSERVATION_SIZE, OBSERVATION_SIZES, Game, Rules
from tests.agents.test_house_rules import crowded_game
from tests.export.bots import random_bot

CUSTOM_SETTINGS = [
    (Rules(ace_high=True, max_turns=30), 2),
    (Rules(rediscard=False, target_score=40), 4),
    (Rules(ace_high=True, target_score=10_000, out_bonus=4000), 3),
]
PATIENCES = None, 0, 3
COLUMNS = [plane for plane in layout.Planes._fields for _ in range(layout.PER_PLANE)]
COLUMNS += layout.Flags._fields + layout.Facts._fields


def run_model(model, positions):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options)
    chunks = [
        session.run(None, {key: rows[start : start + 16] for key, rows in positions.items()})
        for start in range(0, len(positions["observation"]), 16)
    ]
    return [np.concatenate(output) for output in zip(*chunks, strict=True)]


def crowded_positions(games):
    """Hands dealt from a few ranks or suits, where sets, runs and both ends of the ace compete."""
    random, seen = np.random.default_rng(0), []
    for number in range(games):
        favoured = ["QKA23", "789", "5678", "JQKA", "S", "KA2H"][number % 6]
        deck = random.permutation(CARD_NAMES).tolist()
        deck.sort(key=lambda card: not set(card) & set(favoured))
        game = Game(Rules(ace_high=number % 5 > 0), 2, number, deck=deck)
        player = rummy_agents.load("random", seed=number)
        while not game.is_over and len(game.actions) < 12:
            seen.append(game.observe(game.to_move))
            game.step(player.act(seen[-1]))
    return {key: np.stack([each[key] for each in seen]) for key in seen[0]}


@pytest.fixture(scope="module")
def features_model():
    graph = Graph()
    position = TensorInfoState(graph.input("observation", np.int8, OBSERVATION_SIZE))
    mask = graph.input("action_mask", np.int8, NUM_ACTIONS)
    outputs = {
        "tokens": (tokens(position), (MAX_TOKENS, layout.TOKEN_SIZE)),
        "context": (context(position), (layout.CONTEXT_SIZE,)),
    }
    for patience in PATIENCES:
        actions, allowed = options(position, mask, patience)
        slots = where(allowed, actions, NO_MOVE)
        outputs[f"options {patience}"] = slots, (MAX_TOKENS, SLOTS)
    return graph.model(outputs).SerializeToString()


def assert_same_features(model, positions):
    cards, whole, *slots = run_model(model, positions)
    for patience, found in zip(PATIENCES, slots, strict=True):
        expected = FEATURE_SETS[1].of(*positions.values(), patience, even_if_forced=True)
        np.testing.assert_array_equal(found, expected.options, f"patience {patience}")
    differing = np.flatnonzero((cards != expected.tokens).any(axis=(0, 1)))
    assert [COLUMNS[column] for column in differing] == []
    np.testing.assert_allclose(whole, expected.context, atol=1e-5)


@pytest.mark.parametrize("settings", [SETTINGS, CUSTOM_SETTINGS], ids=["presets", "custom"])
def test_in_real_games(features_model, settings):
    positions = real_positions(LearnedBot(random_bot(), seed=1), settings, 900, seed=1)
    assert_same_features(features_model, positions)


def test_in_crowded_hands(features_model):
    assert_same_features(features_model, crowded_positions(150))


@pytest.mark.slow
def test_in_many_more_positions(features_model):
    bot = LearnedBot(random_bot(), seed=2)
    assert_same_features(features_model, real_positions(bot, SETTINGS + CUSTOM_SETTINGS, 15_000, 2))
    assert_same_features(features_model, crowded_positions(600))


def test_the_public_analysis():
    graph = Graph()
    position = TensorInfoState(graph.input("observation", np.int8, OBSERVATION_SIZES[1]), 1)
    parts = analysis(position, graph.input("action_mask", np.int8, NUM_ACTIONS))
    settings = SETTINGS[-2:] + HOUSE_SETTINGS[1:3]
    positions = real_positions(rummy_agents.load("guide", 0), settings, 300, version=1)
    expected = rummy_agents.analyse(positions)
    outputs = {
        f"analysis {name}": (part, wanted.shape[1:])
        for name, part, wanted in zip(expected._fields, parts, expected, strict=True)
    }
    found = run_model(graph.model(outputs).SerializeToString(), positions)
    for name, part, wanted in zip(outputs, found, expected, strict=True):
        np.testing.assert_allclose(part, wanted, atol=1e-5, err_msg=name)


def test_version_2_under_house_rules():
    graph, features = Graph(), FEATURE_SETS[2]
    position = TensorInfoState(graph.input("observation", np.int8, OBSERVATION_SIZES[1]), 1)
    actions, allowed = options(position, graph.input("action_mask", np.int8, NUM_ACTIONS), None)
    cards, whole = features.as_graph(position)
    outputs = {
        "tokens": (cards, (MAX_TOKENS, features.token_size)),
        "context": (whole, (features.context_size,)),
        "options": (where(allowed, actions, NO_MOVE), (MAX_TOKENS, SLOTS)),
    }
    model = graph.model(outputs).SerializeToString()

    seen, bot = [], rummy_agents.load("guide", seed=0)
    for game in map(crowded_game, range(50)):
        while not game.is_over:
            seen.append(game.observe(game.to_move))
            game.step(bot.act(seen[-1]))
    crowded = {key: np.stack([each[key] for each in seen]) for key in seen[0]}
    real = real_positions(LearnedBot(random_bot(), seed=1), HOUSE_SETTINGS, 400, version=1)
    for positions in (crowded, real):
        expected = features.of(*positions.values(), None, even_if_forced=True)
        for found, wanted in zip(run_model(model, positions), expected[:3], strict=True):
            np.testing.assert_allclose(found, wanted, atol=1e-5)
    assert expected.tokens.any(axis=(0, 1))[layout.TOKEN_SIZE :].all()
    assert expected.context.any(axis=0)[layout.CONTEXT_SIZE :].all()
