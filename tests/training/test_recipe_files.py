import json
import re
from pathlib import Path

import pytest

from rummy_env import Rules, RummyError
from rummy_training import Recipe

# Written by the last release before `extends`: every key's default, and then for each command the
# keys of its recipe that differ from those.
DEFAULTS, *RELEASED = map(
    json.loads, Path(__file__).with_name("released_recipes.jsonl").read_text().splitlines()
)


def written(folder, **files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / f"{name}.toml").write_text(text)
    return folder / "mine.toml"


@pytest.mark.parametrize("command", RELEASED, ids=lambda c: f"{c['config']} {c['changes']}")
def test_a_released_command_trains_the_recipe_that_it_did(command):
    released = Recipe(**DEFAULTS["defaults"] | command["recipe"])
    assert Recipe.load(command["config"], command["changes"]) == released


def test_each_layer_overrides_those_before_it(tmp_path):
    keys = ["seed", "width", "depth", "games", "minibatches"]

    def setting(value):
        return "".join(f"{key} = {value}\n" for key in keys[value - 1 :])

    when = "[when.single_rounds]\n"
    mine = written(
        tmp_path,
        base=setting(1) + when + setting(2),
        mine="extends = 'base.toml'\n" + setting(3) + when + setting(4),
    )
    recipe = Recipe.load(mine, {"minibatches": 5})
    assert [getattr(recipe, key) for key in keys] == [1, 2, 3, 4, 5]
    recipe = Recipe.load(mine, {"rules": "match"})
    assert [getattr(recipe, key) for key in keys] == [1, 1, 3, 3, 3]


def test_a_child_s_rules_decide_which_of_its_parent_s_tables_apply():
    assert Recipe.load({"extends": "demo", "rules": "match"}) == Recipe(rules="match", minutes=2)


def test_a_child_s_budget_and_opponents_replace_its_parent_s():
    recipe = Recipe.load({"extends": "expert", "minutes": 1, "opponents": {"easy": 0.5}})
    assert (recipe.minutes, recipe.steps, recipe.opponents) == (1, None, {"easy": 0.5})


def test_each_file_finds_what_lies_beside_itself(tmp_path):
    written(tmp_path / "lab", base="extends = 'root.toml'", root="rules = 'house.toml'")
    written(tmp_path / "lab", house="out_bonus = 7")
    mine = written(tmp_path, mine="extends = 'lab/base.toml'", house="out_bonus = 8")
    assert Recipe.load(mine).rules == (Rules(out_bonus=7),)


def test_names_and_conditions_are_read_in_any_case(tmp_path):
    text = "Extends = ' Demo '\n[When.'Single_Rounds  AND from_nothing']\nWidth = 8"
    assert Recipe.load(written(tmp_path, mine=text)) == Recipe.load("demo").replace(width=8)


@pytest.mark.parametrize(
    ("mine", "base", "cause"),
    [
        ("extends = 'mine.toml'", "", "mine.toml extends itself"),
        ("extends = 'base.toml'", "extends = './mine.toml'", "mine.toml extends itself"),
        ("extends = 'gone.toml'", "", "gone.toml: No such file"),
        ("extends = 'dmeo'", "", "mine.toml: unknown recipe 'dmeo': did you mean 'demo'?"),
        ("extends = ['demo', 'easy']", "", "extends must be one recipe's name or file"),
        ("extends = 'base.toml'", "", "base.toml holds no recipe"),
        ("extends = 'base.toml'", "width = 0", "base.toml: width must be from"),
        ("extends = 'base.toml'", "format = 1000", "upgrade rummy-env"),
        ("[when.single_round]\nwidth = 8", "", "did you mean 'single_rounds'?"),
        ("when = 'single_rounds'", "", "when must hold tables"),
        ("[when]\nwidth = 8", "", "when must hold tables"),
        ("[when.from_nothing]\nrules = 'match'", "", "cannot set rules"),
        ("rules = 'match'\n[when.single_rounds]\nwidht = 8", "", "did you mean 'width'?"),
    ],
)
def test_a_bad_parent_or_table_is_refused_with_its_cause(tmp_path, mine, base, cause):
    with pytest.raises(RummyError, match=re.escape(cause)):
        Recipe.load(written(tmp_path, mine=mine, base=base))


def test_a_stored_format_2_recipe_keeps_its_meaning():
    stored = Path(__file__).parents[1] / "project" / "stored"
    expected = Recipe.load(stored / "recipe.toml").replace(seed=77, width=24)
    assert Recipe.load(stored / "recipe-2.toml") == expected
    assert Recipe.load(stored / "recipe-2.toml", {"rules": "basic"}).depth == 5
