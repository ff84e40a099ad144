"""The exported file, as another program meets it."""

import hashlib
import json

import numpy as np
import onnx
import onnx.reference
import onnxruntime
import pytest

import rummy_agents
import rummy_env
from rummy_env import (
    ACTION_NAMES,
    LAYOUT,
    NUM_ACTIONS,
    OBSERVATION_SIZE,
    Game,
    RummyError,
    View,
    action_id,
)
from tests.agents.helpers import HOPELESS_HAND, deck_of

INPUTS = "observation", "action_mask"


@pytest.fixture(scope="module")
def session(model_path):
    return onnxruntime.InferenceSession(model_path.read_bytes())


@pytest.fixture(scope="module")
def description(model_path):
    return json.loads(model_path.with_suffix(".json").read_bytes())


@pytest.fixture
def samples(description):
    return {key: np.array([s[key] for s in description["samples"]], np.int8) for key in INPUTS}


def run(session, observation):
    (probabilities,), (value,) = session.run(None, {key: observation[key][None] for key in INPUTS})
    return probabilities, value


def test_it_is_one_valid_file_of_standard_operators(model_path):
    model = onnx.load(model_path, load_external_data=False)
    onnx.checker.check_model(model, full_check=True)
    assert {node.domain for node in model.graph.node} == {""}
    assert not model.functions
    assert not any(tensor.external_data for tensor in model.graph.initializer)
    assert sorted(path.name for path in model_path.parent.iterdir()) == ["bot.json", "bot.onnx"]


def test_its_inputs_and_outputs(session):
    assert [(end.name, end.type, end.shape) for end in session.get_inputs()] == [
        ("observation", "tensor(int8)", ["batch", OBSERVATION_SIZE]),
        ("action_mask", "tensor(int8)", ["batch", NUM_ACTIONS]),
    ]
    assert [(end.name, end.type, end.shape) for end in session.get_outputs()] == [
        ("probabilities", "tensor(float)", ["batch", NUM_ACTIONS]),
        ("value", "tensor(float)", ["batch"]),
    ]


def test_it_plays_a_game_as_the_bot_does(session, bot_path):
    bot = rummy_agents.load(bot_path, deterministic=True)
    env = rummy_env.env(rules=rummy_env.Rules(ace_high=True, max_turns=30), num_players=3)
    env.reset(seed=4)
    for _ in env.agent_iter():
        observation, _, terminated, truncated, _ = env.last()
        action = None
        if not (terminated or truncated):
            action = int(run(session, observation)[0].argmax())
            assert action == bot.act(observation)
        env.step(action)


def test_it_finds_the_way_out_that_neither_sets_first_nor_runs_first_would(session):
    # The sevens must be a set, and the run of hearts must keep its jack from the other jacks.
    hand = "7C 7D 7S 8S 9S TS JH QH KH JS"
    game = Game(deck=deck_of(hand, "AS 3S 5S 2D 4D 6D KD 2H 4H 8C", "JC"), first_player=0)
    while not game.is_over:
        assert game.to_move == 0
        probabilities, _ = run(session, game.observe(0))
        assert probabilities.max() == pytest.approx(1)
        game.step(probabilities.argmax())
    assert game.winner == 0


def test_a_row_does_not_depend_on_its_batch(session, samples):
    together = session.run(None, samples)
    for rows in (slice(0, 0), slice(5, 6), slice(20, 31)):
        apart = session.run(None, {key: samples[key][rows] for key in INPUTS})
        for part, whole in zip(apart, together, strict=True):
            np.testing.assert_allclose(part, whole[rows], atol=1e-5)


def test_illegal_moves_get_zero_even_under_a_narrower_mask(session, samples):
    best = session.run(None, samples)[0].argmax(axis=1)
    samples["action_mask"][np.arange(len(best)), best] = 0
    probabilities, _ = session.run(None, samples)
    assert not probabilities[samples["action_mask"] == 0].any()
    has_move = samples["action_mask"].any(axis=1)
    np.testing.assert_allclose(probabilities.sum(axis=1), has_move, atol=1e-5)


def test_a_mask_with_none_of_the_bots_moves_is_shared_equally(session):
    game = Game(deck=deck_of("2C 3C 4C 5C 6C 9D JD KH 7S QS"), first_player=0)
    game.step("draw stock")
    long_melds = [action_id("meld 2C 3C 4C 5C"), action_id("meld 3C 4C 5C 6C")]
    observation = game.observe(0)
    assert not run(session, observation)[0][long_melds].any()
    observation["action_mask"][:] = np.isin(np.arange(NUM_ACTIONS), long_melds)
    assert run(session, observation)[0][long_melds].tolist() == [0.5, 0.5]


def test_an_empty_mask_gives_zeros(session):
    waiting = Game(deck=deck_of(HOPELESS_HAND), first_player=1).observe(0)
    blank = {key: np.zeros_like(row) for key, row in waiting.items()}
    for observation in (waiting, blank):
        probabilities, value = run(session, observation)
        assert not probabilities.any()
        assert value == 0


def test_a_garbled_observation_gives_no_error_and_no_illegal_move(session):
    random = np.random.default_rng(0)
    observation = random.integers(-128, 128, (20, OBSERVATION_SIZE), np.int8)
    mask = np.zeros((20, NUM_ACTIONS), np.int8)
    mask[:, action_id("draw stock")] = 1
    probabilities, _ = session.run(None, {"observation": observation, "action_mask": mask})
    assert not probabilities[mask == 0].any()


def test_the_standards_own_evaluator_agrees(session, model_path, samples):
    few = {key: rows[::8] for key, rows in samples.items()}
    outputs = onnx.reference.ReferenceEvaluator(str(model_path)).run(None, few)
    for found, expected in zip(outputs, session.run(None, few), strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-5)


def test_the_description_gives_the_layout_and_the_actions(description, model_path):
    assert description["format"] == 1
    assert description["model_sha256"] == hashlib.sha256(model_path.read_bytes()).hexdigest()
    assert description["actions"] == list(ACTION_NAMES)
    offsets = {part["name"]: part["offset"] for part in description["layout"]}
    assert offsets == {name: part.offset for name, part in LAYOUT.items()}


def test_the_samples_are_true_and_cover_every_setting(description, session):
    settings = set()
    for sample in description["samples"]:
        view = View.from_dict(sample["view"])
        settings.add((view.rules.name, view.num_players))
        observation = rummy_env.observation_from_view(view)
        assert all(observation[key].tolist() == sample[key] for key in INPUTS)
        probabilities, value = run(session, observation)
        np.testing.assert_allclose(probabilities, sample["probabilities"], atol=1e-5)
        assert value == pytest.approx(sample["value"], abs=1e-5)
    assert settings >= {(rules, size) for rules in ("basic", "match") for size in (2, 3, 4)}


def test_a_model_for_rummy_v0_refuses_house_rules_and_plays_without_them(model_path):
    bot = rummy_agents.load(model_path)
    assert bot.act(Game(first_player=0, version=1).observe(0)) in (0, 1)
    with pytest.raises(RummyError, match="must_discard needs a model exported with --environment"):
        bot.act(Game({"must_discard": True}, first_player=0).observe(0))
