"""Gin's records, as we write them and as people do, and its tables as text and pictures."""

import random
import re

import pytest

from rummy_env import Game, Record, RummyError, action_id, action_name, render_picture, render_text
from rummy_env.notation.knocks import read_call
from tests.env.phrasings import call_phrasing
from tests.env.playing import any_gin_setting, gin_positions, play, throw_away_a_stock_card
from tests.env.test_gin import GIN, THREE_MELDS, drawn
from tests.env.test_phrasings import assert_meant_or_refused
from tests.env.test_records import everything

NAMES = ["Ann", "Bob"]
DEFENCE = "5C 6C 7C QS KS 8D 9D TD AH 2H"
OPENING = f"""rules: gin
players: Ann, Bob
Ann holds: {THREE_MELDS} 5H
upcard: KC
Ann: passes
Bob: passes
"""
ANN_DRAWS = f"{OPENING}Ann: draws KH"
BOB_DRAWS = f"{ANN_DRAWS}; discards KH\nBob: draws"
BOB_LEFT = f"\nBob is left with: {DEFENCE}"


def knocked(seed):
    """A game of any Gin rules in which half of the knocks are made as one move."""
    chance = random.Random(seed)
    for game in gin_positions(*any_gin_setting(seed), seed):
        if game.is_over:
            break
        if (knocks := game.view(game.to_move).knocks) and chance.random() < 0.5:
            game.step(chance.choice([*knocks]))
    return game


@pytest.mark.parametrize("seed", range(40))
def test_any_gin_rules_are_recorded(seed):
    game = knocked(seed)
    text = Record(game).to_text()
    assert everything(Record.from_text(text).game_at()) == everything(game)
    drawn_only = re.sub(r"(?m)^(seed|stock|reshuffle):.*", "", text)
    assert Record.from_text(drawn_only).game_at().rounds == game.rounds


def test_a_game_may_be_saved_at_any_point_of_the_offer_and_the_knock():
    for game in Record(play(drawn(f"{THREE_MELDS} 5H"), "knock KH; pass")).games():
        assert everything(Record.from_text(Record(game).to_text()).game_at()) == everything(game)


@pytest.mark.parametrize(
    ("last", "moves", "written", "remark"),
    [
        ("5H", "knock KH", "knock KH", "knocked and was undercut. Deadwood: Ann 5, Bob 3"),
        ("AS", "knock KH", "knock KH", "knocked. Deadwood: Ann 1, Bob 3. Scores: Ann 2, Bob 0"),
        ("8S", "knock KH", "gin KH", "went gin"),
        ("8S", *["meld 2C 3C 4C; meld 7D 7H 7S; meld 9S TS JS; discard KH"] * 2, "knocked and"),
    ],
)
def test_what_is_written(last, moves, written, remark):
    text = Record(play(drawn(f"{THREE_MELDS} {last}", DEFENCE), moves), NAMES).to_text()
    assert "rules: gin\n" in text
    assert f"Ann: pass\nBob: pass\nAnn: draw stock KH; {written}\n# Ann {remark}" in text


def test_a_knock_with_a_choice_of_melds_always_stands_for_the_same_ones():
    """Stored records say only `knock KH`, so the choice between equals may never change."""
    game = play(drawn("2C 3C 4C 2D 3D 4D 2H 3H 4H 9S", "KD"), "knock KH")
    melds = "meld 2C 3C 4C; meld 2D 3D 4D; meld 2H 3H 4H"
    assert "; ".join(map(action_name, game.actions[3:-1])) == melds
    game = play(drawn("2C 3C 4C 5C 5D 5H 5S 9S TS JS", "KD"), "gin KH")
    melds = "meld 5D 5H 5S; meld 2C 3C 4C 5C; meld 9S TS JS"
    assert "; ".join(map(action_name, game.actions[3:-1])) == melds


def test_classic_rules_are_never_written_as_changes_to_gin():
    rules = GIN.replace(going_out="empty", knock_limit=0, undercut_bonus=0)
    assert "gin" not in Record(Game(rules, seed=1)).to_text()


@pytest.mark.parametrize("seed", range(3))
def test_generated_phrasings(seed):
    chance = random.Random(seed)
    for call in ["pass", "knock 5C", "knock AS", "gin 8D", "gin TH"] * 40:
        assert_meant_or_refused(
            lambda text: str(read_call(text)), call_phrasing(call, chance), call
        )
    actions = Record.from_text(f"{ANN_DRAWS}; knock KH{BOB_LEFT}").actions
    for _ in range(20):
        passing, knock = call_phrasing("pass", chance), call_phrasing("knock KH", chance)
        start = ANN_DRAWS.replace("passes", passing.text) + chance.choice(["; ", ", ", " and "])
        assert_meant_or_refused(
            lambda text, start=start: Record.from_text(start + text + BOB_LEFT).actions,
            knock,
            actions,
        )


@pytest.mark.parametrize(
    "ending",
    [
        ", discards KH and knocks",
        "; knocks; discard KH",
        "; meld 7d 7h 7s; knocks with KH",
        "; knock KH\nAnn is left with: 5H",
        f"; knock KH\nAnn is left with: {THREE_MELDS} 5H",
    ],
)
def test_a_knock_as_people_write_it(ending):
    assert Record.from_text(ANN_DRAWS + ending + BOB_LEFT).game_at().scores == (0, 27)


@pytest.mark.parametrize(
    "ending",
    [
        ", knocks with QD\nBob is left with: 5C 6C 7C 8D 9D TD QS QC QH 2H",
        "; melds 5c-7c; melds 8d-10d; melds qs qc qh; discards QD\nBob is left with: 2H",
        "; melds 5c-7c\nBob: knocks with QD\nBob is left with: 8D 9D TD QS QC QH 2H",
    ],
)
def test_a_hidden_hand_knocks(ending):
    record = Record.from_text(BOB_DRAWS + ending)
    (result,) = record.game_at().rounds
    assert (record.hidden_seats, result.hands[1], result.scores) == ((1,), ("2H",), (0, 3))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            OPENING.replace("Ann: passes", "Ann: draw stock"),
            "5: .* KC is on offer: write 'Ann: pass'",
        ),
        (
            OPENING.replace("Bob: passes", "Bob: draws 2d"),
            "6: .* KC is on offer: write 'Bob: pass'",
        ),
        (f"{OPENING}Ann: takes KC", "7: .*everyone has declined"),
        (f"{OPENING}Ann: pass", "7: .*only once"),
        (f"{OPENING}Ann: knock 5H", "7: .*begins with a draw"),
        (f"{ANN_DRAWS}; knocks with 5{BOB_LEFT}", "7: .*name the discard"),
        (f"{ANN_DRAWS}; knocks{BOB_LEFT}", "7: .*name the discard"),
        (f"{ANN_DRAWS}; knocks with 2D{BOB_LEFT}", "7: 2D is not in Ann's hand"),
        (f"{ANN_DRAWS}; goes gin KH{BOB_LEFT}", "7: .*leaves 5 deadwood, and gin needs none"),
        (f"{ANN_DRAWS}; knock KH", "7: .*add 'Bob is left with"),
        (f"{ANN_DRAWS}; knock KH\nAnn is left with: 2C{BOB_LEFT}", "8: .*10 cards, but 1"),
        (f"{BOB_DRAWS}; knock QD", "8: the knock depends on cards that are not named"),
        (f"{BOB_DRAWS}; meld 5c-7c", "8: the knock depends on cards that are not named"),
        (f"{BOB_DRAWS}; meld 5c-7c; discard QD\nAnn: draw", "9: Bob's knock ends the round"),
        (f"{ANN_DRAWS}; knock KH\nBob: lays off 5C{BOB_LEFT}", "8: Ann's knock ends the round"),
        (f"{BOB_DRAWS}; knock QD{BOB_LEFT}", "8: .*leaves 23 deadwood"),
        (
            f"{ANN_DRAWS}; knock KH\nBob: lays off QS".replace(
                "upcard", f"Bob holds: {DEFENCE}\nupcard"
            ),
            "9: .*the defender of a knock makes no moves",
        ),
        (ANN_DRAWS.replace("gin", "basic"), "5: .*no first offer"),
    ],
)
def test_a_record_in_doubt_is_refused_with_its_line(text, cause):
    with pytest.raises(RummyError, match=f"line {cause}"):
        Record.from_text(text)


@pytest.mark.parametrize("call", ["pass", "knock 5C", "gin 5C"])
def test_a_call_has_no_number_of_its_own(call):
    with pytest.raises(RummyError, match="depend on the position"):
        action_id(call)


def test_the_table_as_text():
    game = drawn(f"{THREE_MELDS} 5H", DEFENCE)
    text = render_text(game.view(0), names=NAMES)
    assert "> Ann  score 0  [7D 7H 7S] [2C 3C 4C] [9S TS JS] 5H KH  deadwood 15\n" in text
    assert text.count("deadwood") == 1
    assert render_text(play(game.copy(), "meld 2C 3C 4C").view(1)).endswith("to finish the knock")
    assert render_text(play(game, "knock KH").view(0), names=NAMES).endswith("""
Last      round 1: Bob undercut, +27
Knock     Ann: [7D 7H 7S] [2C 3C 4C] [9S TS JS] 5H, deadwood 5
Defence   Bob: [5C 6C 7C] [8D 9D TD] AH 2H, lays off QS KS, deadwood 3
Points    Bob: 25 for the undercut + 5 - 3 = 27

Bob to take or pass""")
    assert "Points" not in render_text(play(game, "pass").view(0))


def test_gin_and_the_wall_as_text():
    game = play(drawn(f"{THREE_MELDS} 8S", DEFENCE, target_score=0), "gin KH")
    text = render_text(game.view(1), names=NAMES)
    assert "Ann  score 48  gin\n" in text
    assert "Ann: 25 for gin + 23 = 48" in text
    game = play(Game(GIN.replace(target_score=0), seed=3), "pass; pass")
    while not game.is_over:
        throw_away_a_stock_card(game)
    assert render_text(game.view(0)).endswith("No winner: void at the wall")


def test_the_picture_tells_a_knock_and_no_hidden_card():
    views = [drawn(f"{THREE_MELDS} 5H", other).view(0) for other in (DEFENCE, "AD 3D")]
    assert (render_picture(views[0]) == render_picture(views[1])).all()

    results = [
        play(drawn(f"{THREE_MELDS} 5H", DEFENCE, target_score=0, undercut_bonus=bonus), "knock KH")
        for bonus in (25, 10)
    ]
    one, other = (render_picture(game.view(0))[241:491, 312:] for game in results)
    assert (one != other).any()  # the sum, which is written by the melds
