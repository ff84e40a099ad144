from examples.playout_bot import PlayoutBot
from rummy_env import action_name
from tests.env.playing import deal


def test_it_takes_a_card_that_makes_a_meld_and_keeps_its_melds():
    game, bot = deal("4H 5H 9C 9D 9S JS QS KS 2C 7D", "", up="6H"), PlayoutBot(seed=1)
    assert action_name(bot.act(game.observe(0))) == "draw discard"
    game.step("draw discard")
    while game.to_move == 0:
        game.step(bot.act(game.observe(0)))
    assert game.view(0).discard_pile[-1] in ("2C", "7D")
