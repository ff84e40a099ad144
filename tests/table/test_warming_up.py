import subprocess
import sys

PLAY_AFTER_WARMING_UP = """
from rummy_app.table.coaching import hint
from rummy_app.table.lineup import Lineup
from rummy_env import Game
from rummy_env.engine.backends.cache import KernelCache

lineup = Lineup()
lineup.warm_up()
load = KernelCache.load_overload
KernelCache.load_overload = lambda cache, *how: print(cache._py_func) or load(cache, *how)
for rules in ("basic", "gin"):
    game = Game(rules, seed=1)
    while not game.rounds:
        game.step(hint(lineup, game, ["Ann", "Bea"]).move)
"""


def test_no_move_waits_for_a_kernel():
    done = subprocess.run(
        [sys.executable, "-c", PLAY_AFTER_WARMING_UP], capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("", "")
