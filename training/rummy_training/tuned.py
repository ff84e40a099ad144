"""Where the `default` and `demo` recipes' tuning applies, and what they are elsewhere."""

from collections.abc import Mapping

from rummy_training.recipe import Recipe, RecipeLike

_TUNED = "default", "demo"


def new_recipe(config: RecipeLike | None, changes: Mapping[str, object]) -> Recipe:
    """A new run's recipe.

    The tuning leans on a critic that counts loose cards. That is all there is to a single round,
    but where points count, a bot that trusts it is slow to learn to lay down.
    """
    config = "default" if config is None else config
    recipe = Recipe.load(config).override(changes)
    from_nothing = not recipe.init and not recipe.network
    if from_nothing and all(goal == "round" for goal, _ in recipe.goals):
        return recipe
    is_named = isinstance(config, str) and config.strip().lower() in _TUNED
    plain = untuned(config) if is_named else None
    return plain.override(changes) if plain else recipe


def untuned(config: RecipeLike) -> Recipe | None:
    """If this is a tuned recipe, its budget alone. In earlier releases that is all it had."""
    recipe = Recipe.load(config)
    return Recipe(minutes=recipe.minutes) if recipe in map(Recipe.load, _TUNED) else None
