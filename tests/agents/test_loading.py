"""`load`, in all its forms."""

import inspect
import sys

import numpy as np
import pytest

from rummy_agents import DIFFICULTIES, RULE_BOTS, Bot, LearnedBot, bot_label, evaluate, load
from rummy_agents.bots import loading
from rummy_agents.bots.labels import distinct_labels
from rummy_agents.bots.rules.bot import RuleBot
from rummy_env import BatchEnv, RummyError
from tests.agents.helpers import Diarist, first_legal, untrained_bot_file


@pytest.fixture(scope="module")
def positions():
    batch = BatchEnv(200)
    batch.reset(seed=0)
    return batch.step(batch.random_actions())[0]


def chances(bot, positions):
    return bot.predict(positions)[0]


@pytest.mark.parametrize("name", RULE_BOTS)
def test_a_rule_bot_by_name_in_any_case(name):
    for spelling in name, f" {name.upper()} ":
        bot = load(spelling)
        assert (type(bot), bot.name, bot_label(spelling)) == (RuleBot, name, name)


@pytest.mark.parametrize("name", DIFFICULTIES)
def test_a_difficulty_is_the_shipped_file_of_its_name(name, tmp_path, monkeypatch, positions):
    for seed, each in enumerate(DIFFICULTIES):
        untrained_bot_file(seed).save(tmp_path / "checkpoints" / f"{each}.safetensors")
    monkeypatch.setattr(loading, "shipped", lambda folder: tmp_path / folder)
    expected = LearnedBot(untrained_bot_file(DIFFICULTIES.index(name)))
    assert np.allclose(
        chances(load(name.title()), positions), chances(expected, positions), atol=0.01
    )


@pytest.mark.parametrize(
    ("given", "label"),
    [
        ("runs/first try/bot.safetensors", "first try"),
        ("runs/first try", "first try"),
        ("runs/first try/", "first try"),
        ("strong.safetensors", "strong"),
        ("bare", "bare"),
    ],
)
def test_a_bot_file_or_a_run_folder(workshop, positions, given, label):
    for path in "runs/first try/bot.safetensors", "strong.safetensors", "bare/bot.safetensors":
        untrained_bot_file().save(path)
    expected = chances(LearnedBot(untrained_bot_file()), positions)
    for bot in load(given), load(workshop / given):
        assert bot.name == label
        assert np.allclose(chances(bot, positions), expected, atol=0.01)


def test_a_name_comes_before_a_folder_of_that_name(workshop):
    untrained_bot_file().save("guide/bot.safetensors")
    assert isinstance(load("guide"), RuleBot)
    assert isinstance(load("./guide"), LearnedBot)


def test_a_factory_in_the_current_folder_is_called_with_the_seed(workshop):
    bot = load("my_bots:Mine", seed=41)
    assert (type(bot).__name__, bot.seed) == ("Mine", 41)


def test_a_factory_or_a_bot_may_be_given_as_itself():
    assert load(Diarist, seed=3).seed == 3
    bot = Diarist()
    assert load(bot) is bot


class Reader:
    def __init__(self, seed=None):
        self.seed = seed

    def choose(self, view):
        return view.legal_moves[0]


def test_a_bot_may_have_choose_alone():
    assert load(bot := Reader()) is bot
    assert load(Reader, seed=3).seed == 3


def test_a_program_is_named_without_its_folders_unless_they_tell_it_apart():
    bots = "cmd:/usr/bin/node a/bot.js", "cmd:python ann/bot.py", "cmd:python bo/bot.py", "guide"
    assert distinct_labels(bots) == [
        "node bot.js",
        "python ann/bot.py",
        "python bo/bot.py",
        "guide",
    ]
    assert distinct_labels([bots[1], bots[1]]) == ["python bot.py"] * 2


@pytest.mark.parametrize("command", ["mine", "mine@home", "play model.onnx", "./my bot"])
def test_a_program_is_not_taken_for_a_factory_or_a_file(command):
    assert loading.factory_of(f"cmd:{command}").args == (command,)
    assert loading.location_of(f"cmd:{command}") is None


class Forwarding:
    def __init__(self, inner):
        self.inner = inner

    def __getattr__(self, name):
        return getattr(self.inner, name)


def test_a_bot_may_forward_through_getattr(monkeypatch):
    def as_from_python_3_12(protocol, value):
        if protocol is Bot:
            return inspect.getattr_static(value, "act", None) is not None
        return usual(protocol, value)

    usual = type(Bot).__instancecheck__
    monkeypatch.setattr(type(Bot), "__instancecheck__", as_from_python_3_12)
    bot = Forwarding(load("guide"))
    assert not isinstance(bot, Bot)
    assert load(bot) is bot
    assert load(lambda seed: bot) is bot


class SelfCopying(Diarist):
    def __deepcopy__(self, memo):
        return SelfCopying()


@pytest.mark.parametrize("kind", [Diarist, SelfCopying])
def test_a_forwarding_bot_with_memory_is_copied_whole(kind):
    bot = Forwarding(Forwarding(kind()))
    twin = loading.factory_of(bot)(0)
    assert [type(twin), type(twin.inner), type(twin.inner.inner)] == [Forwarding, Forwarding, kind]
    assert evaluate([bot, "random"], deals=3).bots[0].win_rate > 0.5
    assert bot.seen == []


def test_a_wrappers_own_act_is_not_bypassed_by_a_forwarded_act_batch():
    class Spoiled(Forwarding):
        act = staticmethod(first_legal)

    assert evaluate([Spoiled(load("holder")), "guide"], deals=5).bots[0].win_rate == 0


@pytest.mark.parametrize("name", ["random", "mine.safetensors"])
def test_the_seed_fixes_the_moves_and_a_deterministic_bot_needs_none(workshop, positions, name):
    untrained_bot_file().save("mine.safetensors")

    def moves(**settings):
        return load(name, **settings).act_batch(positions).tolist()

    assert moves(seed=1) == moves(seed=1) != moves(seed=2)
    assert moves(seed=1, deterministic=True) == moves(seed=2, deterministic=True)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("exprt", "unknown bot 'exprt': did you mean 'expert'"),
        ("", "unknown bot ''"),
        ("runs/none", "there is no bot file or run folder at runs"),
        ("none.safetensors", "there is no bot file or run folder at none.safetensors"),
        (".", "is not a run folder: it has no bot.safetensors"),
        ("my_bots.py", "write module:factory, such as my_bots:Bot"),
        (sys.executable, "is not a safetensors file"),
        ("nowhere:make", "cannot load nowhere:make: ModuleNotFoundError"),
        ("my_bots:missing", "cannot load my_bots:missing: AttributeError"),
        ("my_typos:make", "cannot load my_typos:make: SyntaxError"),
        ("my_bots:seedless", r"my_bots:seedless\(seed\) failed: TypeError"),
        ("my_bots:no_bot", r"returned 7, which has no act\(observation\)"),
        ("cmd: ", "cmd: needs a command"),
        (None, "None is not a bot"),
        (["guide"], r"\['guide'\] is not a bot"),
    ],
)
def test_what_is_no_bot_is_refused_with_the_cause(workshop, given, message):
    with pytest.raises(RummyError, match=message):
        load(given)


def test_a_bad_seed_is_refused():
    with pytest.raises(RummyError, match="seed must be from 0"):
        load("guide", seed=-1)
