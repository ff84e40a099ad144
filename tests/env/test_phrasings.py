"""What people write gives the move that they meant, or the cause, and never another move."""

import random
import re
import unicodedata

import pytest

from rummy_app.table.terminal.short_moves import typed_move
from rummy_env import MOVES, Record, Rules, RummyError, action_id, action_name
from rummy_env.notation.card_reading import read_cards
from tests.env.phrasings import phrasing
from tests.env.playing import deal, finished, play

CAUSE = re.compile("could be an ace or the word 'a'|could mean either pile")
OPENING = """players: Ann, Bob
Ann holds: 4h 5h 6h 9c 9d 8s Jd Qd 2c Ks
upcard: 10d
Ann: draw stock 3s; meld 4h-6h; discard Qd
"""


def assert_meant_or_refused(read, told, meant):
    try:
        answer = read(told.text)
    except RummyError as error:
        answer = str(error)
    assert answer == meant or (not told.plain and CAUSE.search(str(answer))), (told, answer)


def told_game(seed):
    """A game, and for each move its seat's view and a phrasing."""
    chance, game = random.Random(seed), finished(Rules(ace_high=True, max_turns=40), 2, seed)
    positions = list(Record(game).games())
    steps = []
    for before, after, action in zip(positions, positions[1:], game.actions, strict=False):
        seat = before.to_move
        drawn = next(iter({*after.hands[seat]} - {*before.hands[seat]}), None)
        steps.append((before.view(seat), action, phrasing(MOVES[action], chance, drawn)))
    return game, steps


@pytest.mark.parametrize("seed", range(5))
def test_every_move_in_generated_phrasings(seed):
    chance = random.Random(seed)
    for action in [*range(len(MOVES)), *[0, 1] * 50]:
        assert_meant_or_refused(action_id, phrasing(MOVES[action], chance, "7S"), action)


@pytest.mark.parametrize("seed", range(5))
def test_generated_phrasings_at_the_terminal(seed):
    for view, action, told in told_game(seed)[1]:
        assert_meant_or_refused(lambda line, view=view: typed_move(line, view), told, action)


@pytest.mark.parametrize("seed", range(5))
def test_generated_phrasings_in_a_record(seed):
    game, steps = told_game(seed)
    names = [["Ann", "Bob"], ["Seat 1", "Seat 2"], ["Player #1", "Player #2"]][seed % 3]
    header = Record(game, ["Ann", "Bob"]).to_text()
    header = header[: re.search(r"(?m)^(Ann|Bob):", header).start()]
    text = header.replace("Ann", names[0]).replace("Bob", names[1])
    for step, (view, action, told) in enumerate(steps):
        start = f"{text}{names[view.seat]}: "
        if not told.plain:
            assert_meant_or_refused(
                lambda move, start=start: Record.from_text(start + move).actions,
                told,
                tuple(game.actions[: step + 1]),
            )
        text = f"{start}{told.text if told.plain else action_name(action)}\n"
    assert Record.from_text(f"```\n{text}```").actions == tuple(game.actions)


@pytest.mark.parametrize(
    ("written", "cards"),
    [
        ("2c and a 7 of spades", "2C 7S"),
        ("an 8 of clubs", "8C"),
        ("an ace of clubs, a 2c, a K of hearts", "AC 2C KH"),
        ("A King of hearts", "KH"),
        ("a 5 and a 6 of diamonds", "5D 6D"),
        ("4 5 of hearts and a 7 of spades", "4H 5H 7S"),
        ("A 2 3 of clubs", "AC 2C 3C"),
        ("a 2 3 of clubs", "AC 2C 3C"),
        ("a, 2 and 3 of clubs", "AC 2C 3C"),
        ("q k a spades", "QS KS AS"),
        ("A K of spades, 4 9 of hearts", "AS KS 4H 9H"),
        ("4 of hearts, A K of spades", "4H AS KS"),
        ("a 5 9 of clubs, 2 of hearts", "AC 5C 9C 2H"),
        ("spades: a 7 hearts: a clubs: 2", "AS 7S AH 2C"),
        ("a of diamonds, a d, a diamonds, A ♦", "AD AD AD AD"),
        ("a k ♥ 4h", "AH KH 4H"),
        ("a spade 2 spade", "AS 2S"),
    ],
)
def test_an_article_is_told_from_an_ace(written, cards):
    assert " ".join(read_cards(written)) == cards


@pytest.mark.parametrize(
    "written",
    [
        *("a diamond", "A Diamond", "a ♦", "7 club and a spade", "A 7 of spades", "a 2c 3c"),
        *("2C AND A 7 OF SPADES", "a 5 6 7 of clubs", "a 5 and 6 of clubs", "A 2C"),
        *("a k of spades, 4 9 of hearts", "4h a k ♥", "a k ♥, 4 ♠"),
    ],
)
def test_what_could_be_an_article_or_an_ace_is_refused(written):
    with pytest.raises(RummyError, match="could be an ace or the word 'a'"):
        read_cards(written)


@pytest.mark.parametrize(
    ("turn", "moves"),
    [
        ("draw; meld 2d 3d 4d; lay off a 5 of diamonds", "meld 2D 3D 4D; layoff 5D high"),
        ("draws; melds a 2 and 3 of diamonds", "meld AD 2D 3D"),
        ("draws a card, lays off 7h to 4h-6h", "layoff 7H high"),
        ("draws; lays off 7h 8h and 3h on 4h-6h", "layoff 7H high; layoff 8H high; layoff 3H low"),
        ("draws; lays off 7h to 4 to 6 of hearts", "layoff 7H high"),
        ("draws; lays off 7h to 8h", "layoff 7H high; layoff 8H high"),
        ("draws; melds 7c 7d 7s; lays off 7h on the sevens", "meld 7C 7D 7S; layoff 7H set"),
        ("draws; melds 7c 7d 7s; lays off 7h on the 6h", "meld 7C 7D 7S; layoff 7H high"),
        ("draws 2h from the pile and discards 9s", "discard 9S"),
    ],
)
def test_a_turn_that_draws_from_the_stock(turn, moves):
    played = Record.from_text(f"{OPENING}Bob: {turn}").actions[3:]
    assert "; ".join(map(action_name, played)) == f"draw stock; {moves}"


@pytest.mark.parametrize("draw", ["picks up Qd", "takes", "draws Qd", "drew the Qd from the pile"])
def test_a_turn_that_takes_the_discard(draw):
    assert action_name(Record.from_text(f"{OPENING}Bob: {draw}").actions[3]) == "draw discard"


@pytest.mark.parametrize(
    ("turn", "cause"),
    [
        ("draw from the pile; discard 9s", "it could mean either pile"),
        ("took a card; discard 9s", "it could mean either pile"),
        ("picks up; discards 9s", "it could mean either pile"),
        ("picks up 2h", "the top card of the pile is QD, not 2H"),
        ("draws; lays off 8h to 4h-6h", "8H does not fit on '4h-6h'"),
        ("draws; lays off 7h on 8h-10h", "no meld on the table holds 8H 9H TH"),
        ("draws; lays off 7h on 4h 5h 6h and 3h", "no meld on the table holds 4H 5H 6H 3H"),
        ("draws; lays off 7h to 8h and 3h", "7H does not fit on '8h and 3h'"),
        ("draws; lays off 7h on the run", "name the meld by its cards"),
        ("draws; lays off 7h as high", "name one card before 'high'"),
    ],
)
def test_a_turn_in_doubt_is_refused(turn, cause):
    with pytest.raises(RummyError, match=f"line 5: .*{cause}"):
        Record.from_text(f"{OPENING}Bob: {turn}")


def test_a_game_takes_no_other_card_than_the_one_named():
    game = deal("KS", "", up="2C")
    with pytest.raises(RummyError, match="cannot take 3S: 2C is on top"):
        game.step("picks up 3s")
    assert "2C" in play(game, "picks up 2c").hands[0]


@pytest.mark.parametrize(
    "names",
    [
        ("Seat 1", "Seat 2"),
        ("seat 1", "Seat 0"),
        ("Seat 1", "Bob"),
        ("Player #1", "Player #2"),
        ("Ann", "Zoë #2"),
        ("#1", "#2"),
        ("2", "1"),
        ("1. Ann", "2. Bob"),
        ("First", "Seed"),
    ],
)
def test_each_player_gets_their_own_cards_whatever_they_are_called(names):
    text = f"{OPENING}Bob: take; discard 9s  #2 was better"
    expected = Record.from_text(text)
    record = Record.from_text(re.sub("Ann|Bob", lambda name: names[name[0] == "Bob"], text))
    assert (record.names, record.actions) == (names, expected.actions)
    assert record.game_at().hands == expected.game_at().hands

    game = finished("basic", 2, 3)
    assert Record.from_text(Record(game, names).to_text()).game_at().hands == game.hands


def test_seat_numbers_are_not_mixed_with_names_that_look_like_them():
    text = OPENING.replace("Ann, Bob", "Seat 1, Seat 2").replace("Ann", "seat 0")
    assert "9C" in Record.from_text(f"{text}seat 1: draw").game_at().hands[0]
    with pytest.raises(RummyError, match="line 5: unknown player or heading 'seat 2'"):
        Record.from_text(f"{text}Seat 2: draw")


def test_a_number_after_the_last_name_may_be_a_remark():
    assert Record.from_text(OPENING.replace("Bob", "Bob #2") + "Bob: draw").names == ("Ann", "Bob")


@pytest.mark.parametrize("name", ["Zoë", "Zoë #1"])
@pytest.mark.parametrize(("listed", "used"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_an_accent_may_be_composed_or_not(name, listed, used):
    listed, used = unicodedata.normalize(listed, name), unicodedata.normalize(used, name)
    record = Record.from_text(OPENING.replace("Ann", listed, 1).replace("Ann", used.upper()))
    assert (record.names, len(record.actions)) == ((listed, "Bob"), 3)


@pytest.mark.parametrize("paste", ["```text\n{}```", "~~~\n{}~~~\n", "```{}Bob: draw```"])
@pytest.mark.parametrize("mark", ["", "- ", "> "])
def test_a_paste_from_a_chat(paste, mark):
    text = paste.format(OPENING.replace("\nAnn", f"\n{mark}Ann"))
    assert Record.from_text(text).actions[:3] == Record.from_text(OPENING).actions
