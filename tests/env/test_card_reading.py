"""Cards as people write them."""

import unicodedata

import pytest

from rummy_env import CARD_NAMES, Game, RummyError, View, card_id, render_text
from rummy_env.notation.card_reading import read_cards
from tests.env.playing import positions

HAND = ("2S", "3S", "4S", "TC", "TH", "KD")


@pytest.mark.parametrize(
    "name",
    [
        *("TD", "td", "10D", "10d", "10♦", "t♢", " 10 ♦\ufe0f ", "D10", "♦T", "0D", "10-D", "🃊"),
        *("Ten of Diamonds", "10_of_diamonds", "diamond 10", "TenDiamonds", "\uff34\uff24"),
        {"rank": 10, "suit": "d"},
        {"value": "10", "suit": "DIAMONDS"},
    ],
)
def test_a_card_in_any_spelling(name):
    assert CARD_NAMES[card_id(name)] == "TD"


def test_every_card_by_its_unicode_character_and_by_that_characters_name():
    for character in map(chr, range(0x1F0A1, 0x1F0DF)):
        name = unicodedata.name(character, "")
        if " OF " in name and "KNIGHT" not in name:
            assert card_id(character) == card_id(name.removeprefix("PLAYING CARD"))


@pytest.mark.parametrize(
    "name", ["", "1D", "11D", "7", "7HH", "20H", "kings", "joker", "🂬", 7, None, ["7H"]]
)
def test_what_is_no_card(name):
    with pytest.raises(RummyError, match=r"is not a card: .*write a rank"):
        card_id(name)


@pytest.mark.parametrize(
    "written",
    [
        "2s3s4sTcThKd",
        "2♠3♠4♠ 10♣10♥ K♦",
        "♠2♠3♠4♣10♥10♦K",
        "S2 S3 S4 CT HT DK",
        ["S02", "S03", "S04", "C10", "H10", "DK"],
        "[2S 3S 4S] TC TH (KD)",
        "('2S', '3S', '4S', 'TC', 'TH', 'KD')",
        "2S-3S-4S-TC-TH-KD",
        "2S 3S 4S | TC / TH; KD.",
        "2 of spades, three of spades, the 4 of Spades, T of clubs, ten hearts and K diamond",
        "2, 3 and 4 of spades, 10 of clubs, 10 of hearts, K D",
        "♠234 ♣10 ♥10 ♦K",
        "Spades: 2 3 4\nClubs: 10\nHearts: 10\nDiamonds: K",
        "234s Tch Kd",
        "2s s3 4♠ 10 c, HT 🃎",
        "🂢🂣🂤🃚🂺🃎",
        ["2S 3S 4S", "TC", "TH KD"],
    ],
)
def test_a_hand_in_any_spelling(written):
    assert read_cards(written) == HAND


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("4H-6H 9C", "'4H-6H' could be two cards or a run"),
        ("9C 9 TD", "'9' is not a card: it has no suit"),
        ("4H5", "unclear which suit goes with which rank"),
        ("hearts 4 5 spades", "unclear which suit goes with which rank"),
        ("12H", "programs number aces and court cards in different ways"),
        ([3, 4], "programs number cards in different ways"),
        ("AKQ.T98.432.7", "does not say in which order its suits come"),
        ("4H joker", "no jokers"),
        (["4H", ""], "'' is not a card"),
        (7, "expected cards"),
        pytest.param("4H" * 500_000, "limit of 4,000 characters", id="long"),
        pytest.param(["4H"] * 500_000, "more than a deck", id="many"),
    ],
)
def test_what_is_ambiguous_is_refused_with_the_cause(written, cause):
    with pytest.raises(RummyError, match=cause):
        read_cards(written)


def test_a_deck_is_read_in_the_same_ways():
    suit_first = "".join(name[::-1] for name in CARD_NAMES)
    assert Game(seed=1, deck=suit_first).hands == Game(seed=1, deck=CARD_NAMES).hands


def test_what_render_text_prints_reads_back():
    for game in list(map(Game.copy, positions("basic", 2, seed=4)))[:-1:3]:
        view = game.view(game.to_move)
        before, _, rest = render_text(view).partition("\nMelds")
        melds, _, rest = rest.partition("\nDiscards")
        (own_row,) = (row for row in before.splitlines() if row.startswith(">"))
        printed = {
            "hand": own_row.rpartition("  ")[2],
            "melds": melds,
            "discard_pile": rest.partition("\nStock")[0],
        }
        assert View.from_dict(view.to_dict() | printed) == view
