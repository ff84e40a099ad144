import ast
import dataclasses
import inspect
import itertools
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from rummy_env import Rules, RummyError
from rummy_env._support.files import shipped
from rummy_training import Recipe
from rummy_training.runs.resuming import resumed_recipe

SHIPPED = sorted(path.stem for path in (shipped("configs") / "recipes").glob("*.toml"))


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_recipe_survives_being_stored(name):
    recipe = Recipe.load(name)
    assert Recipe.load(recipe.to_dict()) == recipe


@pytest.mark.parametrize("name", [name for name in SHIPPED if name.startswith("expert")])
def test_expert_trains_mostly_on_itself_and_never_on_its_yardsticks(name):
    recipe = Recipe.load(name)
    yardsticks = {"guide"} if name == "expert-gin" else {"counter", "holder"}
    assert recipe.opponents.keys() <= {"past", "guide", "counter", "holder"} - yardsticks
    assert sum(recipe.opponents.values()) < 0.5


def test_every_key_is_documented():
    page = (Path(__file__).parents[2] / "docs" / "reference.md").read_text(encoding="utf-8")
    assert [key.name for key in dataclasses.fields(Recipe) if f"`{key.name}`" not in page] == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("lerning_rate = 0.1", "unknown recipe key 'lerning_rate': did you mean 'learning_rate'?"),
        ("players = 5", "five or more seats are not supported"),
        ("players = []", "players must not be empty"),
        ("rules = 'bassic'", "did you mean 'basic'?"),
        ("rules = { ace_hihg = true }", "did you mean 'ace_high'?"),
        ("minutes = 0", "minutes must be from"),
        ("minutes = nan", "minutes must be from"),
        (f"minutes = {10**400}", "minutes must be from"),
        ("minutes = 'ten'", "minutes must be a number"),
        ("minutes = 1\nsteps = 5", "in minutes or in steps, not both"),
        ("width = 1.5", "width must be a whole number"),
        ("critic_sees_hands = 1", "must be true or false"),
        ("optimizer = 'mun'", "did you mean 'muon'?"),
        ("opponents = 'guide'", "a table of bots and shares"),
        ("opponents = { guide = 0.7, past = 0.7 }", "add up to more than 1"),
        ("players = [2, 3]\ngames = 1", "one for each setting"),
        ("format = 1000", "upgrade rummy-env"),
        ("width = true", "width must be a whole number"),
        ("init = 3", "init must be a bot's name or path"),
        ("", "holds no recipe"),
        ("\n# minutes = 5\n", "holds no recipe"),
        ("width = ", "not valid TOML"),
    ],
)
def test_a_bad_recipe_is_refused_with_its_file_and_cause(tmp_path, text, cause):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(RummyError, match=r"mine\.toml.*" + re.escape(cause)):
        Recipe.load(tmp_path / "mine.toml")


def test_every_key_has_its_help_beside_it():
    body = ast.parse(inspect.getsource(Recipe)).body[0].body
    helped = [
        key.target.id
        for key, following in itertools.pairwise(body)
        if isinstance(key, ast.AnnAssign) and isinstance(following, ast.Expr)
    ]
    assert helped == [key.name for key in dataclasses.fields(Recipe)]


def test_a_file_with_only_its_format_asks_for_the_defaults(tmp_path):
    (tmp_path / "mine.toml").write_text("format = 1")
    assert Recipe.load(tmp_path / "mine.toml") == Recipe()


def test_the_demo_is_the_default_recipe_with_two_minutes():
    assert Recipe.load("demo") == Recipe.load("default").replace(minutes=2)


@pytest.mark.parametrize("name", ["default", "demo"])
def test_a_run_from_before_a_shipped_recipe_was_tuned_resumes_under_its_name(name):
    began = Recipe(minutes=2, seed=3)
    assert resumed_recipe(began, name, {"seed": 3, "minutes": 5}) == began.replace(minutes=5)
    with pytest.raises(RummyError, match="keeps its recipe"):
        resumed_recipe(began.replace(clip=0.3), name, {"seed": 3})


@pytest.mark.parametrize(
    "changes",
    [{"init": "easy"}, {"network": "a:B"}, {"reward": "points"}, {"rules": ["basic", "match"]}],
)
def test_the_tuning_is_only_for_learning_single_rounds_from_nothing(changes):
    tuned = Recipe.load("default")
    assert Recipe.load("default", {"players": 4}) == tuned.replace(players=4) != Recipe(players=4)
    assert Recipe.load("default", changes) == Recipe(**changes)
    assert Recipe.load("demo", changes) == Recipe(minutes=2, **changes)
    assert Recipe.load(tuned, changes) == tuned.override(changes)


def test_a_run_that_was_tuned_for_a_match_through_the_recipe_s_path_resumes():
    began, path = Recipe.load("demo").replace(rules="match"), shipped("configs") / "recipes"
    assert resumed_recipe(began, path / "demo.toml", {"rules": "match"}) == began


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("name", ["default", "easy"])
def test_setting_a_preset_gives_its_rules_under_the_other_changes(name, order):
    changes = dict([("rules.out_bonus", 7), ("Rules.Preset", "Match")][::order])
    recipe = Recipe.load(name, changes)
    assert recipe == Recipe.load(name, {"rules": {"preset": "match", "out_bonus": 7}})
    assert recipe.rules[0].target_score == 100
    assert resumed_recipe(recipe, None, changes) == recipe


def test_a_preset_is_refused_if_it_is_unknown_or_would_drop_other_rules_that_were_given():
    with pytest.raises(RummyError, match="did you mean 'match'"):
        Recipe().override({"rules.preset": "mach"})
    with pytest.raises(RummyError, match="give only one"):
        Recipe().override({"rules": "printed", "rules.preset": "match"})
    assert Recipe().override({"rules": "match", "rules.preset": "match"}) == Recipe(rules="match")


def test_a_recipe_made_in_python_is_checked_too():
    assert Recipe(seed=np.int64(3), clip=np.float32(0.5)) == Recipe(seed=3, clip=0.5)
    with pytest.raises(RummyError, match=r"^width must be from 1 to 1,024, not 0"):
        dataclasses.replace(Recipe(), width=0)


def test_a_recipe_pickled_before_a_key_was_added_gets_its_default():
    older = Recipe(width=8)
    del vars(older)["opponents"], vars(older)["clip"]
    assert pickle.loads(pickle.dumps(older)).to_dict() == Recipe(width=8).to_dict()


def test_exporting_waits_for_neither_pydantic_nor_torch():
    program = "import sys, rummy_training; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"rummy_training.recipe", "torch"} & set(loaded)


def test_an_unknown_name_is_refused_with_the_nearest():
    with pytest.raises(RummyError, match="did you mean 'demo'"):
        Recipe.load("dmeo")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_recipe_reads_the_same_however_it_was_saved(tmp_path, encoding):
    text = (
        " RULES = ' Match '\r\nOptimizer = 'ADAM'\r\n[Opponents]\r\nPast = 0.5\r\nGuide = 0.25\r\n"
    )
    (tmp_path / "mine.toml").write_bytes(text.encode(encoding))
    clean = {"rules": "match", "optimizer": "adam", "opponents": {"past": 0.5, "guide": 0.25}}
    assert Recipe.load(tmp_path / "mine.toml") == Recipe.load(clean)


def test_a_recipe_finds_the_rule_file_beside_it(tmp_path):
    (tmp_path / "house.toml").write_text("out_bonus = 7")
    (tmp_path / "mine.toml").write_text("rules = 'house.toml'")
    assert Recipe.load(tmp_path / "mine.toml").rules == (Rules(out_bonus=7),)


def test_a_new_budget_replaces_the_old():
    recipe = Recipe.load("demo").replace(steps=5, seed=None)
    assert (recipe.minutes, recipe.steps, recipe.seed) == (None, 5, Recipe.load("demo").seed)


def test_resuming_starts_a_program_only_if_the_user_gives_that_very_command():
    began = Recipe(opponents={"cmd:python bot.py": 1})
    assert resumed_recipe(began, None, {"opponents": began.opponents}) == began
    with pytest.raises(RummyError, match="a file alone never runs its code"):
        resumed_recipe(began, None, {})
    with pytest.raises(RummyError, match="keeps its recipe"):
        resumed_recipe(began, None, {"opponents": {"cmd:python other/bot.py": 1}})
