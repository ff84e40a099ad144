"""A player who follows every hint is never surprised by the next one."""

import functools
import re

import pytest

import rummy_agents
from rummy_agents.coach.grades import FAULTS
from rummy_agents.coach.plans import TAKE, rest_of_turn
from rummy_agents.coach.wording import face
from rummy_app.table import coaching
from rummy_env import Game, Rules
from tests.env.playing import any_gin_setting, any_setting
from tests.table.client import cards_named
from tests.table.deals import DEAD_HAND, deal, may_go_gin, one_turn_win, two_turn_win
from tests.table.serving import table_lineup

COACH = rummy_agents.Coach()
NAMES = ["You", "Bob", "Cy", "Di"]
PRESETS = [(Rules.load(name), 2) for name in ("basic", "match", "gin")]


@functools.cache
def lineup(hint_bot):
    return table_lineup(hint_bot=hint_bot)


def hint(game, hint_bot="expert"):
    return coaching.hint(lineup(hint_bot), game, NAMES[: game.num_players])


def coachs_move(game):
    return COACH.judge(game.view(game.to_move)).best


def own_positions(game, seed):
    """Seat 0's in the first round. The caller moves at each."""
    other = rummy_agents.load("medium", seed=seed)
    while not game.rounds:
        if game.to_move:
            game.step(other.act(game.observe(game.to_move)))
        else:
            yield game.view(0)


def follow_hints(rules, players, seed):
    game, at_the_draw, taken_before, taken = Game(rules, players, seed), None, None, None
    for view in own_positions(game, seed):
        said, judged = hint(game), COACH.judge(view)
        assert judged.of(said.move).grade not in FAULTS
        assert said.lit
        assert {*said.lit} <= {*view.hand}
        assert cards_named(said.aim) <= {*view.hand, *view.discard_pile[-1:]}
        verb, _, card = said.move.partition(" ")
        if verb == "discard" and card == taken:
            assert "put it straight back" in at_the_draw.reason
        if view.phase == "draw":
            at_the_draw, taken_before = said, taken
            taken = view.discard_pile[-1] if said.move == TAKE else None
        elif verb == "discard" and len(view.hand) > 1:
            if taken and card != taken:
                assert f"Then discard {face(card)}" in at_the_draw.reason
            if card == taken_before != taken:
                assert f"You took {face(card)} last turn" in said.reason
            may_lay_down = any(move.startswith(("meld", "layoff")) for move in view.legal_moves)
            if may_lay_down and not rules.knocking:
                assert re.search("Hold back for now: .|The round is about to end", said.reason)
        game.step(said.move)


@pytest.mark.parametrize("setting", [*PRESETS, any_setting(1), any_gin_setting(1)])
def test_hints_form_one_plan_with_an_aim(setting):
    follow_hints(*setting, seed=2)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(30))
def test_hints_form_one_plan_under_any_rules(seed):
    for setting in *PRESETS, any_setting(seed), any_gin_setting(seed):
        follow_hints(*setting, seed)


def where_the_bot_would_put_a_card_back(seed):
    game = Game("basic", 2, seed)
    for view in own_positions(game, seed):
        turn = rest_of_turn(game, coachs_move)
        if turn[0] == TAKE and turn[-1] == f"discard {view.discard_pile[-1]}":
            return game, view.discard_pile[-1]
        game.step(turn[0])
    pytest.fail("the bot puts no card back in this game")


def test_a_hint_keeps_a_card_that_the_bot_would_put_back_if_that_is_no_fault():
    game, card = where_the_bot_would_put_a_card_back(36)
    turn = rest_of_turn(game, lambda trial: hint(trial).move)
    assert turn[0] == TAKE
    assert turn[-1] != f"discard {card}"
    assert hint(game).reason.endswith(f"Then discard {face(turn[-1].split()[1])}.")


def test_or_else_it_draws_from_the_stock():
    game, card = where_the_bot_would_put_a_card_back(173)
    assert hint(game)[:2] == (
        "draw stock",
        f"If you took {face(card)}, it would only go straight back.",
    )


def test_or_else_both_hints_say_that_the_card_goes_back():
    game, card = where_the_bot_would_put_a_card_back(81)
    assert hint(game).reason.startswith(f"Take {face(card)} and put it straight back: ")
    game.step(TAKE)
    assert hint(game).move == f"discard {card}"
    assert hint(game).reason.startswith("Put back the card that you took. ")


@pytest.mark.parametrize(
    ("game", "aim", "lit"),
    [
        (two_turn_win(), "make the run 4♥ 5♥ 6♥ 7♥", "4H 5H 6H"),
        (
            one_turn_win(),
            "empty your hand this turn, and go out",
            " ".join(one_turn_win().hands[0]),
        ),
        (may_go_gin(), "go gin this turn", "2C 3C 4C 7D 7H 7S 9S TS JS"),
        (
            deal(["5H 6H QS QH 2C 9C 7D TD 4S 8S", DEAD_HAND], "AH"),
            "make a run from 5♥ 6♥, or a set from Q♥ Q♠",
            "5H 6H QH QS",
        ),
        (
            deal(["4H 5H 6H 9C 9D 9S 2S 3S QH QS", DEAD_HAND], "7C", "TC"),
            "make a set from Q♥ Q♠, or a run from 2♠ 3♠",
            "QH QS 2S 3S",
        ),
        (
            deal(["4H 5H 6H 7H 9C 9D 9S 9H QH QS", DEAD_HAND], "2C"),
            "go out with your next draw; 2 of the 41 unseen cards would do it",
            "QH QS",
        ),
    ],
)
def test_a_hint_says_what_it_is_working_toward_and_lights_those_cards(game, aim, lit):
    for hint_bot in "expert", "counter":  # the second has learned no costs, so gives no reason
        said = hint(game, hint_bot)
        assert (said.aim, {*said.lit}) == (f"Aim: {aim}.", {*lit.split()})


def test_the_terminal_gives_the_aim_too(typed):
    assert "Aim: make the run 4♥ 5♥ 6♥ 7♥.\n" in typed(two_turn_win(), "hint", hint_bot="expert")
