import numpy as np
import pytest
import torch

import rummy_agents
from rummy_agents.analysis.info_state import NO_MOVE
from rummy_agents.features import FEATURE_SETS
from rummy_env import NUM_ACTIONS, BatchEnv, Game
from rummy_env.engine.backends.cpu import CPU
from rummy_training import Recipe, train
from rummy_training.ppo.card_network import CardActorCritic
from rummy_training.ppo.hidden import PRIVILEGED_SIZE, READING_TARGETS, write_hidden
from rummy_training.ppo.models import first_model
from rummy_training.ppo.muon import orthogonalised
from rummy_training.ranks import Ranks
from tests.learned.positions import deck_with, positions
from tests.training.runs import TINY, log_rows


def new_model(**keys):
    return CardActorCritic(
        Recipe(**{"width": 8, "summary_width": 8} | keys), np.random.default_rng(0)
    )


def as_tensors(*arrays):
    return [*map(torch.from_numpy, arrays)]


def test_a_short_seeded_run_really_learns(tmp_path):
    recipe = {"width": 32, "summary_width": 32, "games": 128, "minibatches": 8, "threads": 1}
    recipe |= {"eval_deals": 0}
    untrained = train(recipe, steps=1, seed=1, out=tmp_path / "untrained")
    trained = train(recipe, steps=250_000, seed=1, out=tmp_path / "trained")

    def win_rate(run):
        return rummy_agents.evaluate([run.folder, "guide"], deals=300, seed=5).bots[0].win_rate

    assert win_rate(untrained) < 0.2
    assert win_rate(trained) > 0.6


@pytest.mark.parametrize(
    ("rules", "players", "reward"),
    [("basic", 2, "win"), ("match", 4, "win"), ("match", 3, "points")],
)
def test_torch_and_torch_free_play_agree(rules, players, reward):
    model = new_model(width=16, summary_width=24, depth=2, temperature=1, reward=reward)
    model.layers["moves"].weight.data *= 100
    model.layers["value"].weight.data *= 30
    seen = positions(rules, players)
    probabilities, values = rummy_agents.LearnedBot(model.bot_file(())).predict(seen)

    tokens, context, options, _ = FEATURE_SETS[1].of(
        seen["observation"], seen["action_mask"], None, even_if_forced=True
    )
    with torch.no_grad():
        output = model(as_tensors(tokens, context), torch.zeros(len(tokens), PRIVILEGED_SIZE))
    options = options.reshape(len(tokens), -1)[:, : output.logits.shape[1]]
    logits = output.logits.masked_fill(torch.tensor(options == NO_MOVE), -torch.inf)
    expected = np.zeros((len(tokens), NUM_ACTIONS + 1))
    np.put_along_axis(expected, options, logits.softmax(1).numpy(), axis=1)
    np.testing.assert_allclose(probabilities, expected[:, :-1], atol=1e-4)
    foreseen = output.own_value.sigmoid() if reward == "win" else 100 * output.own_value
    np.testing.assert_allclose(values, foreseen, rtol=1e-4, atol=1e-4)
    assert values.std() > 0.01


def test_the_critics_privileged_inputs_never_reach_the_policy():
    model, seen = new_model(), positions("basic", 2)
    tokens, context, *_ = FEATURE_SETS[1].of(seen["observation"], seen["action_mask"], None)
    blind, told = (
        model(as_tensors(tokens, context), torch.full((len(tokens), PRIVILEGED_SIZE), fill))
        for fill in (0.0, 1.0)
    )
    assert torch.equal(blind.logits, told.logits)
    assert torch.equal(blind.own_value, told.own_value)
    assert not torch.equal(blind.critic_value, told.critic_value)


def test_a_primed_critic_favours_the_better_hand_and_leaves_the_policy_alone():
    hands = "2S 3S 4S 8S 8D 8H QS QD 4H 5H", "AC 3C 5C 7C 9C JC KC 2D 6H 9H"
    games = [Game(deck=deck_with(*hands, "KD", "TH"), first_player=seat) for seat in (0, 1)]
    batch = BatchEnv.from_games(games)
    privileged = np.zeros((2, PRIVILEGED_SIZE), np.float32)
    targets = np.zeros((2, 11, READING_TARGETS), np.int8)
    CPU.run(write_hidden, batch.records, privileged, targets, games=np.arange(2))
    seen = batch.observe()
    inputs = as_tensors(*FEATURE_SETS[1].of(seen["observation"], seen["action_mask"], None).inputs)

    def first_output(prior):
        recipe, ranks = Recipe(critic_prior=prior), Ranks(torch.device("cpu"))
        model = first_model(recipe, ranks, np.random.default_rng(0)).model
        return model(inputs, torch.from_numpy(privileged))

    plain, primed = first_output(0), first_output(0.4)
    ahead, behind = primed.critic_value.sigmoid()
    assert behind < 0.3 < 0.7 < ahead
    assert plain.critic_value.abs().max() < 0.1
    assert torch.equal(plain.logits, primed.logits)


def test_the_reading_targets_are_about_the_next_hand():
    game = Game(
        deck=deck_with(
            "AC 3C 5C 7C 9C JC KC 2D 6H 9H", "2S 3S 4S 8S 8D 8H QS QD 4H 5H", "KD", "QH"
        ),
        first_player=0,
    )
    game.step("draw stock")
    batch = BatchEnv(1)
    batch.restore({name: game._records[name] for name in batch.records.dtype.names})
    targets = np.zeros((1, 11, READING_TARGETS), np.int8)
    privileged = np.zeros((1, PRIVILEGED_SIZE), np.float32)
    CPU.run(write_hidden, batch.records, privileged, targets, games=np.array([0]))
    hand = game.view(0).to_dict()["hand"]
    assert [card for card, melds in zip(hand, targets[0, :, 1], strict=True) if melds] == [
        "6H",
        "QH",
    ]
    assert not targets[0, :, 2].any()  # either still leaves two cards loose


@pytest.mark.parametrize(
    ("layer", "fits"), [("card", False), ("moves", False), ("critic_value", True)]
)
def test_only_weights_that_a_bot_file_holds_must_fit_one(layer, fits):
    model = new_model(temperature=0.25)
    model.layers[layer].weight.data[0] = -30_000 if layer == "moves" else -70_000
    assert model.can_be_saved() == fits
    assert (max(w.abs().max() for w in model.snapshot(0.25).values()) < 65_504) == fits


def test_muon_evens_out_singular_values():
    matrix = torch.tensor(np.random.default_rng(0).normal(size=(12, 5)) * [9, 3, 1, 0.3, 0.1])
    singular = torch.linalg.svdvals(orthogonalised(torch.stack([matrix, 100 * matrix])))
    assert 0.6 < singular.min() <= singular.max() < 1.3


@pytest.mark.parametrize(
    "changes",
    [
        {"rules": ["basic", "match"], "players": [2, 3, 4]},
        {"rules": {"max_turns": 1}},
        {"rules": {"preset": "match", "target_score": 1, "max_rounds": 1}},
        {"opponents": {}},
        {"opponents": {"random": 1}, "games": 1, "minibatches": 50, "steps": 100},
        {"optimizer": "adam", "train_share": 1, "critic_sees_hands": False, "patience": 0},
    ],
)
def test_unusual_recipes_train_a_bot_that_plays(tmp_path, changes):
    report = train(TINY | changes, out=tmp_path)
    assert report.progress == 1
    assert log_rows(tmp_path)[-1]["steps"] == str(report.steps)
    assert rummy_agents.evaluate([tmp_path, "guide"], "match", 3, deals=1).bots[0].games == 3
