"""The text and the picture."""

import itertools

import numpy as np
import pytest

import rummy_env
from rummy_env import Game, Rules, render_picture, render_text
from rummy_env.rendering import picture
from tests.env.playing import HOUSE, STUCK_HANDS, STUCK_MOVES, STUCK_STOCK, deal, play, positions

HANDS = "4H 5H 6H KS 2C 3D 9S", "9C 9D 9H AS 2S JD QH", "AC 3C 5C 7C JC KC AD"
MOVES = "draw stock; meld 4H 5H 6H; discard KS; draw stock; meld 9C 9D 9H; discard QH; draw discard"


def midgame(*hands):
    return play(deal(*hands, up="8D", stock="QD 4S"), MOVES)


def test_the_text_shows_a_seat_its_own_hand_alone():
    assert render_text(midgame(*HANDS).view(0), names=["Ann", "Bo", "Cy"]).splitlines() == [
        "Basic rules, turn 3",
        "",
        "  Ann  score 6  2C 3D QD 9S",
        "  Bo   score 6  ## ## ## ##",
        "> Cy   score 0  ## ## ## ## ## ## ## ##",
        "",
        "Melds     [4H 5H 6H] [9C 9D 9H]",
        "Discards  8D (KS)",
        "Stock     28 cards",
        "Taken     QH",
        "Last      Cy: draw discard (QH)",
        "",
        "Cy to play",
    ]


def test_the_text_is_ascii_in_80_columns_and_names_every_open_card():
    for game in positions(HOUSE.replace(max_rounds=2), 4, seed=1):
        view = game.view(0)
        text = render_text(view, hands=game.hands)
        assert text.isascii()
        assert max(map(len, text.splitlines())) < 80
        assert all(card in text for card in itertools.chain(*game.hands, view.discard_pile))
        assert all(f"[{' '.join(meld)}]" in text for meld in view.melds)


def test_the_text_says_how_a_game_or_its_last_round_ended():
    def ending(game):
        return render_text(game.view(0)).splitlines()[-1]

    def one_turn(rules):
        return play(deal("KS", "", rules=rules), "draw stock; discard KS")

    run = "AH 2H 3H 4H 5H 6H 7H 8H 9H TH"
    won, led = (
        play(deal(run, "", stock="JH", rules=name), f"draw stock; meld {run} JH")
        for name in ("basic", "match")
    )
    assert ending(won) == "player_0 wins"
    assert "##" not in render_text(won.view(0))
    assert "round 1: player_0 went out, +55" in render_text(led.view(0))
    assert ending(play(deal(*STUCK_HANDS, stock=STUCK_STOCK), STUCK_MOVES)).endswith("stalemate")
    assert "turn limit" in ending(one_turn(Rules(max_turns=1)))
    assert "round limit" in ending(one_turn(Rules(target_score=9, max_turns=1, max_rounds=1)))
    led.forfeit()
    assert "forfeited" in ending(led)


def test_the_picture_shows_other_hands_only_when_given_them():
    one, other = midgame(*HANDS), midgame(*HANDS[:2], "")
    assert (render_picture(one.view(0)) == render_picture(other.view(0))).all()
    shown = [render_picture(game.view(0), hands=game.hands) for game in (one, other)]
    assert (shown[0] != shown[1]).any()


@pytest.mark.parametrize("players", [2, 3, 4])
def test_every_frame_differs_and_has_the_same_size(players):
    games = positions(Rules(max_turns=4), players, seed=1)
    frames = [render_picture(game.view(0), hands=game.hands) for game in games]
    assert {(frame.shape, frame.dtype) for frame in frames} == {((704, 1120, 3), np.dtype("uint8"))}
    assert len({frame.tobytes() for frame in frames}) == len(frames)


def test_the_most_crowded_tables_fit_in_the_picture():
    def tables(cards, longest):
        yield []
        for length in range(3, min(cards, longest) + 1):
            yield from ([length, *rest] for rest in tables(cards - length, length))

    for lengths in tables(29, 13):
        melds = [(index,) * length for index, length in enumerate(lengths)]
        rows = picture.meld_rows(melds)
        assert sorted(itertools.chain(*rows)) == melds
        assert max(map(picture.row_width, rows)) < picture.MELDS_WIDTH


def test_thirteen_melds_fit_with_their_corners_showing():
    rows = picture.meld_rows([(index,) * (3 + (index < 2)) for index in range(13)])
    assert min(map(picture.meld_step, rows)) >= 12


def test_the_render_modes(capsys):
    game = Game(seed=1)
    text = render_text(game.view(0), hands=game.hands)
    envs = {mode: rummy_env.env(render_mode=mode) for mode in (None, "ansi", "rgb_array", "human")}
    for env in envs.values():
        env.reset(seed=1)
    assert capsys.readouterr().out == text + "\n\n"
    assert envs["ansi"].render() == text
    assert (envs["rgb_array"].render() == render_picture(game.view(0), hands=game.hands)).all()
    envs["human"].step(0)
    assert "draw stock" in capsys.readouterr().out
    with pytest.warns(UserWarning, match="render_mode"):
        assert envs[None].render() is None
