"""What someone at a real table knows: the top discard, and some cards that the others took."""

import collections
import json

import pytest

from rummy_env import (
    CARD_NAMES,
    Game,
    Rules,
    RummyError,
    View,
    observation_from_view,
    render_picture,
    render_text,
    split_observation,
)
from tests.env.playing import positions

TOP_ONLY = {
    "rules": "basic",
    "phase": "draw",
    "hand": "2S 3S 4S TC TH KD AC",
    "hand_sizes": [7, 7, 7],
    "melds": [],
    "discard_pile": "8H",
    "stock_size": 20,
}


def parts_of(view):
    return split_observation(observation_from_view(view)["observation"])


def named(plane):
    return [CARD_NAMES[card] for card in plane.nonzero()[0]]


def test_the_view_and_the_observation_hold_just_what_is_known():
    view, parts = View.from_dict(TOP_ONLY), parts_of(TOP_ONLY)
    assert (view.discard_pile, view.buried, view.stock_size, view.turn) == (("8H",), 10, 20, 11)
    assert (named(parts["pile"]), parts["pile"].max(), parts["stock_size"]) == (["8H"], 1, 20)
    assert View.from_dict(json.loads(json.dumps(view.to_dict()))) == view


def test_unknown_cards_are_drawn_face_down_and_read_back():
    view = View.from_dict(TOP_ONLY)
    pile = "## " * 10 + "(8H)"
    assert f"Discards  {pile}\n" in render_text(view)
    assert View.from_dict(TOP_ONLY | {"discard_pile": pile, "stock_size": None}) == view
    whole = View.from_dict(TOP_ONLY | {"stock_size": None})
    assert (render_picture(view) != render_picture(whole)).any()


def test_the_top_card_must_be_named_before_a_draw():
    with pytest.raises(RummyError, match="lies face up: name it"):
        View.from_dict(TOP_ONLY | {"discard_pile": []})


def test_a_dealt_game_buries_every_unseen_card_as_often():
    view, buried = View.from_dict(TOP_ONLY | {"shown": ["", "", "QD"]}), collections.Counter()
    for seed in range(600):
        game = Game.from_view(view, seed)
        *under, top = game.view(0).discard_pile
        assert (top, len(under), game.hands[0]) == ("8H", 10, view.hand)
        assert "QD" in game.hands[2]
        buried.update(under)
    assert len(buried) == 43
    assert all(abs(count - 600 * 10 / 43) < 45 for count in buried.values())


def test_what_a_seat_took_needs_no_history():
    view = View.from_dict(TOP_ONLY | {"shown": ["", "QD 5C", ""]})
    assert [named(plane) for plane in parts_of(view)["shown"]] == [[], ["5C", "QD"], [], []]
    assert View.from_dict(json.loads(json.dumps(view.to_dict()))) == view


@pytest.mark.parametrize(("rules", "players"), [("basic", 2), ("match", 4)])
def test_any_real_position_may_be_given_by_its_top_card_and_latest_events(rules, players):
    rules = Rules.load(rules).replace(max_turns=70, max_rounds=1)
    for index, game in enumerate(positions(rules, players, seed=9)):
        if game.is_over:
            break
        full = game.view(0).to_dict()
        latest = full["history"][len(full["history"]) - index % 7 :]
        if any(event["move"] == "reshuffle" for event in latest):
            latest = full["history"]
        else:
            latest = [event | {"passed": None} for event in latest] if index % 2 else latest
        view = View.from_dict(full | {"discard_pile": full["discard_pile"][-1:], "history": latest})
        assert list(view.discard_pile) == full["discard_pile"][view.buried :]
        assert View.from_dict(view.to_dict()) == view
        # Nothing made up reaches a bot.
        parts, true = parts_of(view), split_observation(game.observe(0)["observation"])
        for name in ("pile", "passed", "discarded", "shown"):
            assert not parts[name][true[name] == 0].any()
        dealt = Game.from_view(view, index)
        placed = [*sum(dealt.hands + view.melds, ()), *dealt.view(0).discard_pile]
        assert sorted(placed + named(dealt.state()[-52:])) == sorted(CARD_NAMES)
