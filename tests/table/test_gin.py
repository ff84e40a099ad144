"""Gin at the table, in its messages and in the terminal."""

import pytest

from rummy_app.table.coaching import remark
from rummy_app.table.knocking import chosen_move
from rummy_app.table.lineup import Lineup
from rummy_app.table.web.review_positions import positions
from rummy_app.table.web.setup import Menu
from rummy_env import Record, Rules, RummyError, action_id
from rummy_env.rendering.rulebook import summary
from tests.table.client import Client, call, cards_named
from tests.table.deals import (
    DEFENDERS_HAND,
    KNOCKERS_HAND,
    at_the_wall,
    bot_will_knock,
    deal,
    may_go_gin,
    may_knock,
    two_turn_win,
    will_be_undercut,
)
from tests.table.serving import table_lineup

GIN = Rules.load("gin")


def words(screen):
    return " ".join(screen.replace("│", " ").split())


def test_gin_is_for_two(serve):
    others = [{"player": "guide"}] * 2
    answer = call(serve(), "/api/open", {"rules": "gin", "others": others})
    assert answer == (400, {"reason": "knocking, as in Gin, is for two players, not 3"})
    with pytest.raises(RummyError, match="two players, not 4"):
        Menu(Lineup(), GIN, 4)


def test_a_summary_names_the_undercut_only_where_there_can_be_one():
    assert summary(GIN.replace(undercut_bonus=10)).endswith("an undercut earns 10")
    gin_only = GIN.replace(undercut_bonus=10, knock_limit=0)
    assert summary(gin_only) == "First to 100 points, gin only, aces low"


def test_a_round_by_messages_shows_only_the_seats_own_cards(serve):
    client = Client.host(serve(may_knock), "guide", rules="gin")
    assert client.game["offered"]
    client.play("draw discard")
    holding = client.game["holding"]
    assert (holding["unmelded"], holding["deadwood"]) == (["AD", "5H"], 6)
    assert holding["discards"][0] == {"card": "5H", "deadwood": 1, "knock": "knock 5H"}
    assert {"card": "7D", "deadwood": 20, "knock": None} in holding["discards"]
    assert "AD" not in cards_named(holding["discards"])  # it was just taken
    assert "leaves 20 deadwood" in client.refusal("move", move="knock 7D")
    assert "until you knock" in client.refusal("auto_meld")
    client.send("hint")
    assert client.next("hint")["cards"] == ["5H"]
    assert not cards_named(client.messages) & {*DEFENDERS_HAND.split()}

    client.play("knock 5H")
    assert client.game["result"]["sum"] == "deadwood 35 - 1 = 34"
    assert client.game["result"]["hands"][1]["layoffs"] == ["5C", "QS"]
    assert client.game["holding"]["deadwood"] == 1


def test_a_bots_knock_is_one_change(serve):
    client = Client.host(serve(bot_will_knock), "guide", rules="gin")
    assert client.hint() == "pass"
    client.play("pass")
    client.until(lambda: client.game["result"])
    *before, last = (message["game"] for message in client.messages if "game" in message)
    assert not cards_named(before) & {*KNOCKERS_HAND.split()}
    assert (last["knock"]["move"], last["knock"]["after"]) == ("gin 5H", 2)
    assert last["result"]["sum"] == "deadwood 50 + bonus 25 = 75"


def test_the_countdown_passes_for_a_player_and_then_gives_a_fresh_turn(serve):
    client = Client.host(serve(may_knock), "person", rules="gin", countdown=1)
    assert client.game["holding"] is None  # the hand is covered
    client.do("uncover")
    client.until(lambda: client.view["to_move"] == 1)
    assert [event["move"] for event in client.view["history"]] == ["pass"]
    assert client.game["played_by"][0]["stand_in"]
    assert client.game["countdown"] == {"left": 1, "running": False}


@pytest.mark.parametrize("begun", [[], ["meld 2C 3C 4C"]])
def test_the_countdown_makes_a_whole_knock_or_finishes_one(serve, begun):
    def drawn(*_):
        game = may_knock()
        for move in ("draw discard", *begun):
            game.step(move)
        return game

    client = Client.host(serve(drawn), "guide", rules="gin", countdown=1)
    client.until(lambda: client.game["result"])
    *before, last = (message["game"] for message in client.messages if "game" in message)
    assert {len(game["view"]["melds"]) for game in before} == {len(begun)}
    assert (last["knock"]["move"], last["played_by"][-1]["stand_in"]) == ("knock 5H", True)


def test_a_hint_to_meld_every_card_is_a_gin_that_the_page_can_play():
    game = deal(
        ["2C 3C 4C 7D 7H 7S 9S TS JS QS", DEFENDERS_HAND.replace("QS", "QH")],
        "8S",
        moves=["draw discard"],
        rules=GIN.replace(must_discard=False),
    )
    melds = map(action_id, ["meld 2C 3C 4C", "meld 7D 7H 7S", "meld 8S 9S TS JS QS"])
    assert chosen_move(game, lambda _: [next(melds)]) in ("gin 8S", "gin QS")


def test_a_reviews_positions_tell_a_knock_as_one_move():
    game = will_be_undercut(GIN.replace(target_score=0))
    for move in ("draw discard", "knock 5H"):
        game.step(move)
    taken, knocked, last = positions(Record(game))
    assert (taken["event"]["move"], knocked["event"]["move"]) == ("draw discard", "knock 5H")
    assert (last["ending"]["knock"], last["ending"]["scorer"]) == ("undercut", 1)
    assert last["holdings"][1]["layoffs"] == ("5C", "6C")


def test_the_coach_remarks_on_a_knock_as_a_whole():
    game = may_go_gin(GIN.replace(target_score=75))  # which gin would reach
    game.step("draw discard")
    said = remark(table_lineup(hint_bot="expert"), game, game.actions_for("knock JS"), ["A", "B"])
    assert (said.move, said.best) == ("knock JS", "gin 5H")


def test_the_terminal_counts_deadwood_and_knocks(typed):
    screen = words(typed(may_knock(), "t", "undo", "p", "d", "k"))
    assert "Your hand [7D 7H 7S] [2C 3C 4C] [9S TS JS] 5H Deadwood 5 (knock with 10" in screen
    assert "You passed. Guide passed." in screen
    assert "You can knock QH leaves 5 knock 5H leaves 10" in screen
    assert "You knocked, discarding QH." in screen
    assert "Lay-offs 5C QS Deadwood 2D 4D TD 9H JH = 35" in screen
    assert "You scored for the knock: deadwood 35 - 5 = 30." in screen
    assert "melded" not in screen


@pytest.mark.parametrize(
    ("game", "lines", "told"),
    [
        (may_go_gin, ["t", "gin"], "You scored for gin: deadwood 50 + bonus 25 = 75."),
        (will_be_undercut, ["t", "k 5h"], "an undercut: deadwood 1 - 1 + bonus 25 = 25."),
        (bot_will_knock, ["hint", "pass"], "Guide took 7C. Guide went gin, discarding 5H."),
        (may_knock, ["t", "hint"], "Hint: knock 5H"),
        (may_knock, ["t", "meld 7", "knock"], "You melded 7D 7H 7S."),
        (may_knock, ["t", "meld 7"], "Laying down binds you to knock, unless you undo."),
        (at_the_wall, ["meld k"], "your melds stay in your hand until you knock"),
        (at_the_wall, [], "Last turn: a discard leaves the round void."),
        (may_knock, ["help"], "A knocker who has less deadwood scores the difference."),
        (may_knock, ["d"], "first take AD, or pass"),
        (may_knock, ["knock"], "first take AD, or pass"),
        (may_knock, ["p", "knock"], "draw a card first"),
        (may_knock, ["p", "t"], "everyone has declined that card"),
        (may_knock, ["t", "pass"], "only the first upcard may be declined"),
        (may_knock, ["t", "gin"], "that leaves 1 deadwood, and gin needs none"),
        (may_knock, ["t", "knock ad"], "it was just taken"),
        (may_knock, ["t", "knock 1x"], "'1x' is not a card"),
        (may_knock, ["t", "auto"], "your melds stay in your hand until you knock"),
        (two_turn_win, ["t", "knock"], "these rules have no knocking"),
    ],
)
def test_what_the_terminal_says(typed, game, lines, told):
    assert told in words(typed(game(), *lines))


def test_the_wall_voids_a_round(typed):
    game = at_the_wall()
    screen = words(typed(game, game.hands[0][0]))
    assert "The stock is down to its last 2 cards, so no hand is counted." in screen
    assert "Guide Melds [7D 7H 7S] [2C 3C 4C] [9S TS JS] Deadwood 5H = 5" in screen


def test_a_classic_game_can_have_a_first_offer(typed):
    screen = words(typed(two_turn_win(Rules(first_offer=True)), "p", "d"))
    assert "the first upcard is offered" in screen
    assert "You passed. Guide passed." in screen
    assert "You drew 7S from the stock." in screen
