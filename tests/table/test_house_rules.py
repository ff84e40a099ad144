"""House rules at the table, in its messages and in the terminal."""

import dataclasses
import random

import pytest

from rummy_app.table.lineup import Lineup
from rummy_app.table.table import Table
from rummy_app.table.web.setup import Menu
from rummy_env import Game, Rules
from rummy_env.engine.rule_fields import HOUSE_RULES
from rummy_env.rendering.rulebook import bar_to_laying_off, rulebook, summary
from tests.table.client import Client, call, go_out
from tests.table.deals import DEAD_HAND, deal, eleven_cards, last_of_the_stock, one_turn_win

GUIDE = [{"player": "guide"}]


def test_the_panel_offers_each_house_rule_and_the_help_follows_every_value():
    menu = Menu(Lineup(), Rules()).to_dict()
    options = {rule["name"]: rule["options"] for rule in menu["house_rules"]}
    panels = {rules["name"]: rules["panel"] for rules in menu["rules"]}
    assert tuple(options) == HOUSE_RULES
    assert {*panels["basic"], *panels["gin"]} == {*HOUSE_RULES} - {"going_out"}
    for preset in ("basic", "gin"):
        usual = Rules.load(preset).replace(restock="end", wall=0)  # so that no choice is refused
        for name in panels[preset]:
            variants = [usual.replace(**{name: option["value"]}) for option in options[name]]
            assert usual in variants
            if (preset, name) == ("gin", "hand_size"):
                variants.pop()  # ten, which is the usual hand for two
            for words in (summary, rulebook):
                assert len({str(words(rules)) for rules in variants}) == len(variants) > 1


def test_a_table_opens_with_house_rules_over_a_preset(serve):
    server = serve()
    choice = {"rules": "printed", "house_rules": {"hand_size": 3, "restock": "end"}}
    client = Client.host(server, "guide", **choice)
    assert client.view["rules"] == Rules.load("printed").replace(**choice["house_rules"]).to_dict()
    assert client.view["hand_sizes"] == [3, 3]
    words = {name: client.state[name] for name in ("summary", "rulebook", "knocking")}
    assert call(server, "/api/rules", choice) == (200, {"name": "custom", **words})
    for house_rules, reason in [
        ({"hand_size": 11}, "hand_size must be from 3 to 10"),
        ({"must_discard": 1}, "must_discard must be true or false"),
        ({"restock": ["end"]}, "restock"),
        ({"max_turns": 10**9}, "unknown house rule 'max_turns'"),
        ([], "house_rules must be an object"),
    ]:
        status, answer = call(server, "/api/open", {"others": GUIDE, "house_rules": house_rules})
        assert (status, reason in answer["reason"]) == (400, True), answer


def test_a_result_shows_the_doubling(serve, typed):
    client = Client.host(serve(one_turn_win), "guide", rules="printed")
    go_out(client)
    earned = {"melds": 0, "layoffs": 0, "bonus": 0, "hands": 58, "multiplier": 2}
    assert client.game["result"]["earnings"][0] == earned
    screen = typed(one_turn_win("printed"), "t", "auto")
    assert "You went rummy." in screen
    assert "You none 0 0 0 58 x 2 116 116" in " ".join(screen.split())


def test_a_draw_from_a_stock_that_all_know_can_be_undone():
    table = Table(last_of_the_stock(Rules(restock="turn_over")))
    table.play(0, "discard 2S")
    before = table.view(1)
    table.play(1, "draw stock")
    assert table.history[-1].cards == before.stock[:1] == ("7H",)
    table.undo(1)
    assert table.view(1) == before


def test_the_terminal_tells_what_an_empty_stock_led_to(typed):
    screen = typed(last_of_the_stock(Rules(restock="turn_over")), "2s", "pile")
    assert "The discard pile was turned over to make a new stock." in screen
    assert "Stock, from the top" in screen
    assert "The stock ran out" in typed(last_of_the_stock(Rules(restock="end")), "2s")


def test_a_layoff_that_a_house_rule_bars_is_refused_by_that_rule(typed):
    assert "make a meld of your own" in typed(eleven_cards(Rules(meld_first=True)), "l 7h")
    rules = Rules(must_discard=True, hand_size=3)
    screen = typed(deal(["4H 5H 6H", "AC 3C 5C"], "7H", rules=rules), "t", "m 4h-6h", "l 7h", "7h")
    assert "your last card must be discarded" in screen
    assert "You win!" in screen


def test_auto_meld_keeps_a_card_to_discard():
    hands = ["4H 5H 6H 9C 9D 9S 9H 2S 3S 4S", DEAD_HAND]
    table = Table(deal(hands, "7H", moves=["draw discard"], rules=Rules(must_discard=True)))
    table.auto_meld(0)
    assert len(table.view(0).hand) == 1


@pytest.mark.parametrize("restock", ["shuffle", "turn_over", "end"])
def test_the_table_ends_a_round_on_the_engines_own_view(restock):
    chance = random.Random(3)
    for seed in range(6):
        flags = {"must_discard": seed > 2, "meld_first": seed % 2 == 0}
        rules = Rules(restock=restock, hand_size=10, rummy_multiplier=2, max_turns=40, **flags)
        table = Table(Game(rules, 2 + seed % 3, seed))
        while (seat := table.mover) is not None:
            view = table.view(seat)
            assert not (bar_to_laying_off(view) and "layoff" in str(view.legal_moves))
            table.play(seat, chance.choice(table.game.legal_actions()))
        for seat in range(table.game.num_players):
            assert dataclasses.asdict(table.view(seat)) == dataclasses.asdict(table.game.view(seat))
