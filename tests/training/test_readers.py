"""Training against bots that read views."""

from rummy_training import train
from tests.agents.readers import Witness, assert_true_history
from tests.training.runs import log_rows, recipe_file

READERS = {f"tests.agents.readers:{name}": 0.25 for name in ("Witness", "Quitter")}


def test_a_reader_is_shown_true_histories_and_a_forfeit_ends_one_game(tmp_path):
    Witness.views.clear()
    recipe = recipe_file(tmp_path, opponents=READERS, rules="gin", steps=1500)
    train(recipe, out=tmp_path / "run")
    assert any(view.knocks for view in Witness.views)
    assert max(view.turn for view in Witness.views) > 8  # longer than one rollout
    for view in Witness.views[::10]:
        assert_true_history(view)
    games = [
        int(float(row["games/tests.agents.readers:Quitter"])) for row in log_rows(tmp_path / "run")
    ]
    assert min(games) > 0
