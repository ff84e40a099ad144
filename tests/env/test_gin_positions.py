"""Gin's views and observations: read back, dealt from, given in part, and impossible."""

import collections
import contextlib
import itertools
import json
import random

import pytest

from rummy_env import BatchEnv, Game, RummyError, View, observation_from_view, split_observation
from tests.env import plain_rummy as plain
from tests.env.playing import any_gin_setting, deal, gin_positions, play, same_observation
from tests.env.test_gin import GIN, RUBBISH, THREE_MELDS, drawn
from tests.env.test_positions import damage
from tests.env.test_views import ON_THE_TABLE, check_round_trip

SHORT_GIN = GIN.replace(max_rounds=3), 2
POSITION = {
    "rules": "gin",
    "phase": "play",
    "hand": "7D 7H 7S 9S TS JS 5H KH",
    "hand_sizes": [8, 10],
    "melds": ["2C 3C 4C"],
    "discard_pile": "KC",
}
NO_MELDS = {"hand": f"{THREE_MELDS} 5H KH", "hand_sizes": [11, 10], "melds": []}
AT_A_DRAW = NO_MELDS | {"phase": "draw", "hand": f"{THREE_MELDS} 5H", "hand_sizes": [10, 10]}


def setting(seed):
    return any_gin_setting(seed) if seed else SHORT_GIN


def telling_positions(seed):
    """Every position of the offer, the first turn and a knock, the last, and a few others."""
    for index, game in enumerate(gin_positions(*setting(seed), seed)):
        view = game.view(0)
        if (
            view.turn == 1
            or game.is_over
            or (view.melds and view.rules.knocking)
            or index % 19 == 0
        ):
            yield game


SEEDS = [*range(16), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(16, 120))]


@pytest.mark.parametrize("seed", SEEDS)
def test_every_seats_view_reads_back_and_deals_a_game_that_can_go_on(seed):
    for game in telling_positions(seed):
        for seat in range(game.num_players):
            check_round_trip(game, seat)
            dealt = Game.from_view(game.view(seat), seed)
            assert dealt._state["starter"] == game._state["starter"]
            assert game.is_over or dealt.legal_actions()


@pytest.mark.parametrize("seed", SEEDS)
def test_every_seats_observation_deals_games_that_agree(seed):
    for game in telling_positions(seed):
        for seat in range(game.num_players * (not game.is_over)):
            seen, view = game.observe(seat), game.view(seat)
            batch = BatchEnv.from_observation(seen, 3, seed)
            assert (batch.observe(0)["observation"] == seen["observation"]).all()
            assert batch.restore(batch.records)["action_mask"].any(axis=1).all()
            dealt = Game.from_observation(seen, seed)
            assert same_observation(dealt.observe(0), seen)
            assert dealt.view(0).is_offered == view.is_offered
            assert View.from_dict(dealt.view(0).to_dict()).legal_moves == view.legal_moves
            if view.turn <= 2:
                starter = (dealt._state["starter"] + seat) % game.num_players
                assert starter == game._state["starter"]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_position_may_be_given_with_its_latest_events_or_none(seed):
    for game in telling_positions(seed):
        if game.is_over:
            continue
        view = game.view(game.to_move)
        full = view.to_dict()
        short = View.from_dict({key: full[key] for key in (*ON_THE_TABLE, "taken", "turn")})
        assert short.knocks == view.knocks
        for count in range(min(len(view.history), 4) + 1):
            latest = full["history"][len(view.history) - count :]
            if any(event["seat"] is None for event in latest):
                break
            top = {"discard_pile": full["discard_pile"][-1:]} if count % 2 else {}
            cut = View.from_dict(full | top | {"history": latest})
            assert (cut.is_offered, cut.turn) == (view.is_offered, view.turn)
            assert View.from_dict(cut.to_dict()) == cut
            dealt = Game.from_view(cut, seed)
            for seat in range(game.num_players):
                assert dealt.view(seat).is_offered == view.is_offered


def test_with_no_history_the_first_upcard_is_on_offer_unless_the_view_says_otherwise():
    for change, offered in [
        ({}, True),
        ({"history": [{"seat": 1, "move": "Passes"}]}, True),
        ({"legal_moves": ["draw stock"]}, False),
        ({"turn": 2}, False),
        ({"stock_size": 25}, False),
    ]:
        position = POSITION | AT_A_DRAW | change
        game = Game.from_view(position, seed=1)
        game.step(0)
        assert View.from_dict(position).is_offered == (game.history[-1].kind == "pass") == offered


def test_a_first_draw_from_the_stock_is_never_taken_for_a_pass():
    view = View.from_dict(POSITION | NO_MELDS | {"history": [{"seat": 0, "move": "draw stock"}]})
    assert ([event.move for event in view.history], view.turn) == (["draw stock"], 1)


def test_a_knock_with_no_history_is_of_this_turn():
    parts = split_observation(observation_from_view(POSITION | {"turn": 9})["observation"])
    assert (parts["has_melded"][0], parts["laid_earlier"][0]) == (1, 0)
    assert View.from_dict(POSITION).knocks == {"knock KH": 5, "knock 5H": 10}


def test_a_knockers_unseen_cards_are_dealt_evenly_among_those_that_can_finish():
    game = drawn(f"{THREE_MELDS} 2H", "AD 3D 5D 9D JD KD 3H 4H 8H QH", knock_limit=2)
    view = play(game, "meld 2C 3C 4C; meld 7D 7H 7S; meld 9S TS JS").view(1)
    unseen = set(plain.DECK) - {*view.hand, *view.discard_pile, *itertools.chain(*view.melds)}
    finishing = {"AC", "AH", "AS", "2D", "2H", "2S", "5C", "7C", "8S", "QS"}
    hands = {pair for pair in map(frozenset, itertools.combinations(unseen, 2)) if pair & finishing}
    records = BatchEnv.from_observation(game.observe(1), 60_000, seed=1).records
    counts = collections.Counter(records["hands"][:, 1].tolist())
    assert len(counts) == len(hands) == 265
    assert all(abs(count - 60_000 / 265) < 65 for count in counts.values())
    dealt = {frozenset(Game.from_view(view, seed).hands[0]) for seed in range(200)}
    assert len(dealt) > 120
    assert dealt <= hands


def test_a_knock_that_is_forfeited_reads_back():
    game = play(drawn(f"{THREE_MELDS} 5H"), "meld 2C 3C 4C")
    game.forfeit()
    for seat in range(2):
        check_round_trip(game, seat)
        assert View.from_dict(game.view(seat).to_dict() | {"history": []}).phase == "over"


def events(*moves):
    return {"history": [{"seat": seat, "move": move} for seat, move in moves]}


WAITING = {"seat": 1, "to_move": 0, "hand": RUBBISH}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"hand": "7D 7H 7S 9S TS QS 5H KH"}, "only in a knock, but that leaves 34 deadwood"),
        ({"hand": "7D 7H 7S 9S TS JS 5H KH", "rules": {"preset": "gin", "knock_limit": 0}}, "gin"),
        ({"hand": "7D 7H 7S 9S TS QS 5H KH"} | events((0, "meld 2C 3C 4C")), "leaves 34 deadwood"),
        (WAITING | {"shown": ["KH KS QC 9C 8S JH", ""]}, "no unseen cards let the mover finish"),
        (NO_MELDS | {"hand_sizes": [11, 7], "melds": ["QC QD QH"]}, "seat 1 has laid cards down"),
        (
            {"phase": "draw", "hand": "7D 7H 7S 9S TS JS 5H", "hand_sizes": [7, 10]},
            "none lies there when a turn begins",
        ),
        (AT_A_DRAW | {"stock_size": 2}, "stock is down to 2, but the round is void"),
        (NO_MELDS | {"stock_size": 1}, "stock is down to 1"),
        (NO_MELDS | {"stock_size": 2, "taken": "KH"}, "at the wall, so this turn's card came from"),
        ({"hand_sizes": [8, 7, 7]}, "hand_sizes: knocking, as in Gin, is for two players, not 3"),
        (AT_A_DRAW | events((1, "pass")) | {"turn": 3}, "only the first upcard may be declined"),
        (AT_A_DRAW | events((1, "pass"), (0, "pass"), (1, "pass")), "and only once"),
        (AT_A_DRAW | events((1, "pass")) | {"rules": "basic"}, "no first offer"),
        (AT_A_DRAW | events((0, "pass"), (0, "pass")), "seat 1 was to move"),
        (
            NO_MELDS | {"discard_pile": []} | events((0, "pass"), (1, "pass"), (0, "take KH")),
            "everyone has declined",
        ),
        (events((0, "knock 5C")), "several events: give its melds"),
        (events((1, "meld 2C 3C 4C"), (1, "discard KC"), (0, "draw stock")), "ends the round"),
    ],
)
def test_an_impossible_position_is_refused_with_the_cause(change, cause):
    for read in (View.from_dict, Game.from_view, observation_from_view):
        with pytest.raises(RummyError, match=cause):
            read(POSITION | change)


def after_an_undercut(**changes):
    game = drawn(f"{THREE_MELDS} 5H", "5C 6C 7C QS KS 8D 9D TD AH 2H", **changes)
    return json.loads(json.dumps(play(game, "knock KH").view(0).to_dict()))


def test_a_knock_as_json():
    assert after_an_undercut()["last_round"]["knock"] == {
        "kind": "undercut",
        "scorer": 1,
        "bonus": 25,
        "melds": [["5C", "6C", "7C"], ["8D", "9D", "TD"]],
        "layoffs": ["QS", "KS"],
        "unmelded": ["AH", "2H"],
    }


@pytest.mark.parametrize("target_score", [0, 100])
def test_a_last_round_that_does_not_add_up_is_refused(target_score):
    view = after_an_undercut(target_score=target_score)
    last = view["last_round"]
    for change, cause in [
        ({"knock": last["knock"] | {"kind": "gin"}}, "knock's kind is 'gin', but .* 'undercut'"),
        ({"knock": None}, "knock is None"),
        ({"hand_values": [5, 23]}, r"hand_values is \(5, 23\), but .* \(5, 3\)"),
        ({"went_out": 1}, "went_out"),
    ]:
        with pytest.raises(RummyError, match=cause):
            View.from_dict(view | {"last_round": last | change})
    with pytest.raises(RummyError, match="leaves 5 deadwood, and a knock needs 4 or less"):
        View.from_dict(view | {"rules": view["rules"] | {"knock_limit": 4}})


def test_a_batch_refuses_records_that_gin_cannot_reach():
    batch = BatchEnv(1, "gin")
    knocking = play(drawn(f"{THREE_MELDS} 5H"), "meld 2C 3C 4C")._records
    assert batch.restore(knocking)["action_mask"].any()
    classic = deal(
        "2C 3C 4C KD QH JS 9D 8H 7S 6D",
        "",
        rules=GIN.replace(going_out="empty", knock_limit=0, undercut_bonus=0),
    )
    for moves, cause in [
        ("draw discard; meld 2C 3C 4C", "cannot be finished"),
        ("discard KD", "outside a knock"),
    ]:
        records = play(classic, moves)._records.copy()
        for rule in ("going_out", "knock_limit", "undercut_bonus"):
            records[rule] = knocking[rule]
        with pytest.raises(RummyError, match=cause):
            batch.restore(records)


@pytest.mark.parametrize("trials", [400, pytest.param(6000, marks=pytest.mark.slow)])
def test_a_damaged_view_is_refused_or_is_a_position_that_can_be_played(trials):
    views = [game.view(seat) for game in telling_positions(0) for seat in range(2)]
    chance, accepted = random.Random(trials), 0
    for _ in range(trials):
        values, game = chance.choice(views).to_dict(), None
        damage(values, chance)
        with contextlib.suppress(RummyError):
            game = Game.from_view(values, seed=1)
        accepted += game is not None
        if game is not None and not game.is_over:
            BatchEnv.from_games([game])  # which checks the whole record
            game.step(chance.choice(game.legal_actions()))
    assert 0.05 < accepted / trials < 0.5
