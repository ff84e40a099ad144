import io

import pytest
from rich.console import Console

import rummy_agents
from rummy_app.table import thinking
from rummy_app.table.terminal.session import Session
from rummy_env import Game, Record, Rules
from tests.env.playing import deal
from tests.table.client import cards_named
from tests.table.deals import DEAD_HAND, one_turn_win, two_turn_win
from tests.table.serving import table_lineup


def test_a_round_in_notation(typed):
    moves = ["Draw Discard", " meld 6h 4h 5♥ ", "layoff 7H high", "meld 9C, 9D, 9S, 9H"]
    screen = typed(one_turn_win(), *moves, "meld 2S 3S 4S")
    assert "You laid off 7H." in screen
    assert ["You", "none", "20", "3", "25", "58", "106", "106"] in map(
        str.split, screen.split("\n")
    )
    assert DEAD_HAND in screen
    assert screen.endswith("You win!\n")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("drow stock", "is not a move or a command"),
        ("draw stock discard", "write 'draw stock' or 'draw discard'"),
        ("discard 1X", "'1X' is not a card"),
        ("discard 4H", "a turn begins with a draw"),
        ("4h", "a turn begins with a draw"),
        ("take KD", "cannot take KD: 7H is on top"),
        ("meld 9", "draw a card first"),
        ("auto", "draw a card first"),
        ("undo", "nothing to undo"),
        ("[/bold]", "'[/bold]' is not a move"),
    ],
)
def test_a_mistake_asks_again(typed, line, reason):
    screen = typed(one_turn_win(), line, "", "draw discard", "auto")
    assert reason in screen
    assert screen.endswith("You win!\n")


def test_a_round_in_short_moves(typed):
    screen = typed(one_turn_win(), "t", "meld 4h-6h", "l 7h", "meld 9cds", "lay off 9h", "m 3")
    assert "You melded 2S 3S 4S." in screen
    assert screen.endswith("You win!\n")


@pytest.mark.parametrize("discard", ["2s", "two of spades", "S2", "d 2s", "2♠"])
@pytest.mark.parametrize("draw", ["d", "Draw"])
def test_a_letter_draws_and_a_card_discards(typed, draw, discard):
    screen = typed(two_turn_win(), draw, discard)
    assert "You drew 7S from the stock." in screen
    assert "You discarded 2S." in screen


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("meld 9", "You melded 9C 9D 9S."),
        ("meld nines", "You melded 9C 9D 9S."),
        ("meld 7c", "You melded 7C 8C 9C."),
        ("meld 9c", "could be meld 9C 9D 9S, or meld 7C 8C 9C"),
        ("meld 4", "could be meld 3H 4H 5H, or meld 4H 5H 6H, or meld 3H 4H 5H 6H"),
        ("meld k", "nothing that you can lay down fits 'meld k'"),
        ("layoff 9c", "nothing that you can lay down fits"),
    ],
)
def test_a_short_meld_is_played_only_if_just_one_fits(typed, line, answer):
    screen = typed(deal("9C 9D 9S 7C 8C 3H 4H 5H 6H KS", "", up="QD"), "t", line)
    assert answer in screen
    assert ("You melded" in screen) == answer.startswith("You")


def test_hint_undo_and_looking_around(typed):
    screen = typed(two_turn_win(), "hint", "draw discard", "auto", "undo", "sort", "pile", "help")
    assert "Hint: draw discard" in screen
    after_undo = screen.partition("Taken back.")[2]
    assert "2S 4H 5H 6H 9C 9D 9H 9S QH QS" in after_undo
    assert "Pile, from the top  7H" in after_undo
    assert "Aces are low" in after_undo


def test_the_other_hand_stays_hidden_until_the_round_ends(typed):
    screen = typed(two_turn_win(), "draw stock", "discard 2S", "pile", "quit", bots=["holder"])
    assert "You drew 7S from the stock." in screen
    assert len(cards_named(screen) & set(DEAD_HAND.split())) <= 1  # its discard
    assert screen.endswith("You left the table.\n")


@pytest.mark.parametrize("players", [2, 4])
def test_a_whole_match_by_following_the_hints(monkeypatch, tmp_path, players):
    screen = io.StringIO()
    game = Game(Rules.load("match").replace(target_score=60), players, seed=3)

    def answer(prompt):
        if "rematch" in prompt:
            return ""
        last_line = screen.getvalue().splitlines()[-1]
        return last_line.removeprefix("Hint: ") if last_line.startswith("Hint: ") else "hint"

    monkeypatch.setattr("builtins.input", answer)
    Session(game, table_lineup(), Console(file=screen, width=120), tmp_path).play()
    *_, totals, _saved, farewell = screen.getvalue().splitlines()
    assert totals.split() == ["Total", *map(str, game.scores)]
    assert max(game.scores) >= 60
    assert "win" in farewell


def test_a_match_that_runs_out_of_rounds_says_so(typed):
    game = one_turn_win(Rules.load("match").replace(max_rounds=1))
    screen = typed(game, "help", "draw discard", "auto")
    assert "nobody has won after round 1 ends with no winner" in screen
    assert screen.endswith("Nobody wins: the match stops after round 1.\n")


@pytest.mark.parametrize("bot", ["tests.table.bots:Broken", "tests.table.bots:Stuck"])
def test_a_failing_bot_is_replaced(typed, monkeypatch, bot):
    monkeypatch.setattr(thinking, "MAX_THINKING_SECONDS", 0.2)
    screen = typed(two_turn_win(), "draw stock", "discard 2S", bots=[bot])
    assert "so the guide bot takes its seat" in " ".join(screen.split())
    assert "Turn 3" in screen


def test_a_game_is_saved_and_reviewed_and_a_rematch_is_a_new_game(typed, tmp_path):
    lines = "t", "5h", "quit"
    typed(two_turn_win(), "hint", "quit")
    assert not list(tmp_path.iterdir())  # nothing was played
    screen = typed(two_turn_win(), *lines)
    (unfinished,) = tmp_path.iterdir()
    assert f"saved as {unfinished}" in screen
    assert Game.load(unfinished).history[1].move == "discard 5H"

    screen = typed(one_turn_win(), "t", "auto", "Review", "what", "rematch", hint_bot="expert")
    (won,) = (path for path in tmp_path.iterdir() if Game.load(path).winner == 0)
    assert Record.load(won).names == ("You", "Guide")
    assert f"{100 * rummy_agents.review(won).total_cost:.1f} points of winning chance" in screen
    assert "Your hand" in screen.partition("winning chance")[2]


def test_a_match_can_be_reviewed_between_rounds(typed):
    screen = typed(one_turn_win("match"), "t", "auto", "review", "", hint_bot="expert")
    assert screen.index("Your match, as expert sees it") < screen.index("Round 2")


def test_hints_give_reasons_and_the_coach_remarks_only_when_asked(typed):
    moves = "t", "5h"  # which breaks a run
    screen = typed(two_turn_win(), "hint", "coach", *moves, hint_bot="expert")
    judgement = rummy_agents.Coach().judge(two_turn_win().view(0), ["You", "Guide"])
    assert f"Hint: {judgement.best}\n{judgement.of(judgement.best).reason}" in screen
    assert "was better. Discarding 5♥" in screen
    assert "was better" not in typed(two_turn_win(), *moves, hint_bot="expert")


def test_a_game_that_cannot_be_saved_still_ends_well(typed, tmp_path):
    tmp_path.rmdir()
    tmp_path.write_text("a file in the folder's place")
    screen = typed(one_turn_win(), "t", "auto")
    assert "The game was not saved: cannot write" in screen
    assert screen.endswith("You win!\n")
