"""Bots that read views, at both tables."""

import pytest

from rummy_app.table.coaching import bare_hint
from rummy_app.table.lineup import Lineup
from tests.agents.readers import Witness, assert_true_history
from tests.table.client import Client
from tests.table.deals import bot_will_knock, may_knock, two_turn_win

WITNESS = "tests.agents.readers:Witness"


def test_a_reader_knocks_in_the_terminal(typed):
    Witness.views.clear()
    screen = typed(bot_will_knock(), "pass", bots=[WITNESS])
    assert "gin" in screen
    assert "failed" not in screen
    assert [[event.move for event in view.history] for view in Witness.views] == [
        ["pass"],
        ["pass", "draw discard"],
    ]


def test_a_reader_knocks_in_the_browser(serve):
    Witness.views.clear()
    client = Client.host(serve(bot_will_knock, bots=[WITNESS]), WITNESS, rules="gin")
    client.play("pass")
    client.until(lambda: client.view["phase"] == "over")
    assert client.game["knock"]["move"] == "gin 5H"
    assert [view.seat for view in Witness.views] == [1, 1]
    assert_true_history(Witness.views[-1])


def test_a_reader_gives_hints():
    game, lineup = may_knock(), Lineup([WITNESS], WITNESS)
    game.step("draw discard")
    assert bare_hint(lineup, game).move == "knock 5H"


@pytest.mark.parametrize(
    ("bot", "cause"), [("Quitter", "gave up: too hard"), ("Leaver", "Exit: 0")]
)
def test_a_bot_that_gives_up_or_exits_is_replaced(typed, bot, cause):
    game = two_turn_win()
    for _ in range(2):
        game.step("draw stock")
        game.step(game.legal_moves()[0])
    discard = f"discard {game.hands[0][0]}"
    screen = " ".join(
        typed(game, "draw stock", discard, bots=[f"tests.agents.readers:{bot}"]).split()
    )
    assert cause in screen
    assert "so the guide bot takes its seat" in screen
