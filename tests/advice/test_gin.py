"""Advice and review under Gin's rules, where a knock is one move."""

import dataclasses
import json
import random
import re

import numpy as np
import pytest
from typer.testing import CliRunner

from rummy_agents import Coach, advise, load, read_bot_file, review
from rummy_agents.bots.learned.cost_head import Costs, head_layers
from rummy_agents.coach.appraisal import appraise
from rummy_agents.coach.knock_reasons import KnockReasons
from rummy_app.cli import app
from rummy_app.commands.described_position import PositionFlags
from rummy_env import Game, IllegalMoveError, Record, Rules, RummyError, action_id
from rummy_env.notation.cards import bitboard
from tests.env import plain_rummy as plain
from tests.env.playing import any_gin_setting, deal, gin_positions, play, throw_away_a_stock_card
from tests.env.test_gin import GIN, RUBBISH, THREE_MELDS, drawn
from tests.env.test_hidden_cards import mix_hidden_cards

NAMES = ["Ann", "Bob"]


@pytest.fixture(scope="module")
def bot_path(tmp_path_factory):
    """`expert` with random costs, for which all that the rules decide must hold just the same."""
    file, chance, networks = read_bot_file("expert"), np.random.default_rng(1), []
    for network in file.networks:
        weights = {}
        for name, (outputs, inputs) in head_layers(network.shape, network.feature_set).items():
            weights[f"{name}.weight"] = chance.normal(0, 0.02, (outputs, inputs)).astype(np.float32)
            weights[f"{name}.bias"] = np.zeros(outputs, np.float32)
        networks.append(dataclasses.replace(network, costs=Costs(weights, {})))
    path = tmp_path_factory.mktemp("bot") / "random-costs.safetensors"
    dataclasses.replace(file, networks=tuple(networks)).save(path)
    return path


@pytest.fixture(scope="module")
def coach(bot_path):
    return Coach(bot_path)


def judged(coach, game):
    return coach.judge(game.view(game.to_move), NAMES)


def costs(judgement):
    return {verdict.move: verdict.cost for verdict in judgement.moves}


def at_the_wall(last="5H", **changes):
    """Seat 0 has drawn the last card that the wall allows, and may knock."""
    hand = f"{THREE_MELDS} {last}"
    stock = [card for card in plain.DECK if card not in f"{hand} {RUBBISH} KC QC"][:28]
    game = deal(
        hand, RUBBISH, up="KC", stock=" ".join([*stock, "QC"]), rules=GIN.replace(**changes)
    )
    play(game, "pass; pass")
    for _ in range(28):
        throw_away_a_stock_card(game)
    return play(game, "draw stock")


@pytest.mark.parametrize("bot", ["guide", "counter", "holder", "random", "expert", None])
def test_advice_gives_whole_knocks_and_discards(bot, bot_path):
    game = drawn(f"{THREE_MELDS} 5H")
    advice = advise(game.view(0), bot or bot_path)
    discards = {f"discard {card}" for card in game.hands[0]}
    assert {ranked.move for ranked in advice.moves} == discards | {"knock KH", "knock 5H"}
    assert sum(ranked.probability for ranked in advice.moves) == pytest.approx(1)
    expected = {"guide": "knock KH", "counter": "knock KH", "holder": "discard KH"}
    assert advice.moves[0].move == expected.get(bot, advice.moves[0].move)
    begun = advise(play(game, "meld 2C 3C 4C").view(0), bot or bot_path)
    assert {ranked.move for ranked in begun.moves} == {"knock KH", "knock 5H"}
    assert sum(ranked.probability for ranked in begun.moves) == pytest.approx(1)


@pytest.mark.parametrize(("rules", "players"), [(GIN, 2), (Rules(first_offer=True), 3)])
def test_declining_is_a_pass_and_the_draw_after_it_is_forced(rules, players, coach, bot_path):
    game = Game(rules, players, seed=1, first_player=0)
    for _ in range(players):
        view = game.view(game.to_move)
        assert {ranked.move for ranked in advise(view, bot_path).moves} == {"pass", "draw discard"}
        judgement = coach.judge(view)
        assert judgement.of(0) == judgement.of("pass")
        assert "stock" not in " ".join(verdict.reason for verdict in judgement.moves)
        game.step("pass")
    (forced,) = coach.judge(game.view(0)).moves
    assert (forced.move, forced.cost) == ("draw stock", 0)
    assert forced.reason == "Everyone has declined the upcard, so this draw is from the stock."
    with pytest.raises(IllegalMoveError, match="only once"):
        coach.judge(game.view(0)).of("pass")


@pytest.mark.parametrize("target_score", [0, 100])
def test_a_knock_costs_more_for_more_deadwood(coach, target_score):
    judgement = judged(coach, drawn(f"{THREE_MELDS} 5H", target_score=target_score))
    assert costs(judgement)["knock 5H"] > costs(judgement)["knock KH"]
    assert judgement.of("knock 5H").reason == (
        "This leaves 10 deadwood, where knocking with K♥ leaves 5."
    )
    with pytest.raises(IllegalMoveError, match="leaves 22 deadwood"):
        judgement.of("knock 2C")


def test_gin_is_best_and_wins_a_single_round(coach, bot_path):
    judgement = judged(coach, drawn(f"{THREE_MELDS} 8S"))
    assert [move for move, cost in costs(judgement).items() if not cost] == ["gin KH"]
    assert judgement.of("discard KH").reason == (
        "Gin scores 25 points and all the deadwood in the other hand, and cannot be undercut."
    )
    single = drawn(f"{THREE_MELDS} 8S", target_score=0)
    assert judged(coach, single).chance == advise(single.view(0), bot_path).value == 1
    assert judged(coach, drawn(f"{THREE_MELDS} 8S", target_score=25)).chance == 1


def test_gin_that_melds_every_card_is_offered_by_its_first_meld(coach, bot_path):
    game = drawn("2C 3C 4C 7D 7H", "KD", card="7S", hand_size=5, must_discard=False)
    assert judged(coach, game).best.startswith("meld")
    assert advise(game.view(0), "counter").moves[0].move.startswith("meld")
    assert sum(each.probability for each in advise(game.view(0), bot_path).moves) == pytest.approx(
        1
    )


def test_at_the_wall_a_discard_is_worth_what_a_void_round_is(coach):
    judgement = judged(coach, at_the_wall(target_score=0))
    assert judgement.best == "knock QC"
    verdict = judgement.of("discard 5H")
    assert verdict.cost == judgement.chance > 0
    assert verdict.reason == (
        "The stock is at the wall, so a discard leaves the round void. "
        "You can knock with 5 deadwood."
    )
    hopeless = judged(coach, at_the_wall("KH", knock_limit=0))
    assert (hopeless.chance, set(costs(hopeless).values())) == (0.5, {0})


def test_a_review_has_one_entry_for_a_knock_however_it_is_made(coach):
    start = drawn(f"{THREE_MELDS} 5H", target_score=0)
    whole = coach.review(play(start.copy(), "knock 5H")).moves
    assert [(each.step, each.move) for each in whole] == [
        (0, "pass"),
        (2, "draw stock"),
        (3, "knock 5H"),
    ]
    reordered = "meld 9S TS JS; meld 2C 3C 4C; meld 7D 7H 7S; discard 5H"
    assert coach.review(play(start.copy(), reordered)).moves == whole
    assert coach.review(play(start, "meld 9S TS JS")).moves[-1].move == "meld 9S TS JS"

    holding_back = drawn("AC 2C 3C 7D 7H 7S 9S TS JS QS", target_score=0)
    play(holding_back, "meld 7D 7H 7S; meld 9S TS JS QS; discard KH")
    last = coach.review(holding_back).moves[-1]
    assert (last.move, last.best, last.cost > 0) == ("knock KH", "gin KH", True)
    assert last.reason == "This leaves 6 deadwood, where going gin with K♥ leaves none."


def test_the_costs_of_a_knocks_actions_add_up_to_the_knocks(coach, bot_path):
    game = drawn(f"{THREE_MELDS} 5H")
    whole, total = judged(coach, game).of("knock 5H").cost, 0
    for action in game.actions_for("knock 5H"):
        total += appraise(read_bot_file(bot_path), game._records, GIN).costs[0, action]
        game.step(action)
    assert total == pytest.approx(whole, abs=1e-4)


@pytest.mark.parametrize("seed", range(12))
def test_under_any_gin_rules_every_move_can_be_played_and_a_review_agrees(coach, seed):
    rules, players = any_gin_setting(seed)
    *_, game = gin_positions(rules.replace(max_turns=12), players, seed)
    record, chance = Record(game), random.Random(seed)
    for reviewed in coach.review(record).moves:
        before = record.game_at(reviewed.step)
        judgement = coach.judge(before.view(0), record.names)
        assert judgement.chance == pytest.approx(reviewed.chance, abs=2e-4)
        assert judgement.moves[0] == judgement.of(judgement.best)
        assert judgement.moves[0].cost == 0
        for verdict in judgement.moves:
            assert 0 <= verdict.cost <= judgement.chance <= 1
            before.copy().step(verdict.move)
        if rules.restock == "end":
            twin = before.copy()
            mix_hidden_cards(twin._state, 0, chance)
            one, other = (appraise(coach._file, g._records, rules).costs for g in (before, twin))
            np.testing.assert_array_equal(one, other)


def reasons(game):
    view = game.view(0)
    return KnockReasons(game.observe(0)["observation"], game.rules, "Bob", view.is_offered)


def at_a_draw(hand, top):
    """Bob has taken the first upcard, and discarded `top`."""
    game = deal(hand, f"{top} 6D", up="6S", rules=GIN)
    return play(game, f"pass; draw discard; discard {top}")


FAR = "2C 3C 4C 7D 7H 9S TS KD QH 5H"  # 58 deadwood


@pytest.mark.parametrize(
    ("hand", "top", "better", "reason"),
    [
        (f"{THREE_MELDS} 5H", "8S", "discard", "Taking 8♠ gives you gin."),
        (f"{THREE_MELDS} KH", "2D", "discard", "Taking 2♦ lets you knock with 2 deadwood."),
        (FAR, "7S", "discard", r"Taking 7♠ cuts your deadwood from 58 to 34; an unseen card cuts"),
        (
            FAR,
            "KC",
            "discard",
            "With K♣ you can wait on 7 cards that complete a meld; without it, on 5.",
        ),
        (FAR, "KC", "stock", "K♣ does not lower your deadwood of 58; an unseen card cuts it by"),
        (FAR, "8C", "stock", "8♣ cuts your deadwood by only 2; an unseen card cuts it by"),
        (FAR, "AD", "stock", "A♦ makes no meld, and taking it shows a card of your hand."),
    ],
)
def test_reasons_for_draws(hand, top, better, reason):
    worse = "stock" if better == "discard" else "discard"
    said = reasons(at_a_draw(hand, top)).against(*(action_id(f"draw {p}") for p in (worse, better)))
    assert said.startswith(reason)


def test_reasons_for_knocking_and_for_waiting():
    said, king = reasons(drawn(f"{THREE_MELDS} 5H")), bitboard(["KH"])
    assert said.for_knocking(5, king) == (
        "Knocking with 5 deadwood wins the round unless it is undercut. "
        "If you discard K♥ and wait, only 5 of the 40 unseen cards would give you gin."
    )
    assert said.for_waiting(5, king, is_last_turn=False) == (
        "Discarding K♥ leaves 5 cards that give you gin. "
        "Bob could undercut a knock by getting down to 5 deadwood, "
        "and score 25 points and the difference."
    )


def written(face):
    return face[:-1].replace("10", "T") + "CDHS"["♣♦♥♠".index(face[-1])]


def after_a_draw(hand):
    return min(plain.deadwood([c for c in hand if c != card], GIN) for card in hand)


def test_the_figures_in_reasons_between_discards_are_true():
    """They are counted again by the plain referee."""
    met = set()
    for index, game in enumerate(gin_positions(GIN.replace(max_rounds=2), 2, seed=2)):
        view = game.view(0)
        if view.to_move != 0 or view.phase != "play" or view.melds or index % 3 == 0:
            continue
        taken = {e.cards[0] for e in view.history if e.move == "draw discard"}
        unseen = set(plain.DECK) - {*view.hand, *view.discard_pile, *taken}
        discards = [action_id(move) for move in view.legal_moves if move.startswith("discard")]
        for worse, better in random.Random(index).sample(
            [*zip(discards, discards[::-1], strict=True)], 2
        ):
            said = reasons(game).against(worse, better) or ""
            for card, count in re.findall(r"iscarding (\S+) leaves (\d+)", said):
                assert plain.deadwood([c for c in view.hand if c != written(card)], GIN) == int(
                    count
                )
                met.add("deadwood")
            if found := re.match(
                r"Keeping \S+ leaves (\d+) .* you (gin|knock); keeping (\S+)", said
            ):
                kept = [card for card in view.hand if card != written(found[3])]
                limit = {"gin": 0, "knock": 10}[found[2]]
                assert sum(after_a_draw([*kept, c]) <= limit for c in unseen) == int(found[1])
                met.add(found[2])
    assert met >= {"deadwood", "knock"}


def test_a_reason_counts_the_cards_that_give_gin():
    game = drawn("2C 3C 4C 5C 7D 7H 7S 9S TS 6C", "KD QD", card="KH")
    assert reasons(game).against(action_id("discard 9S"), action_id("discard KH")) == (
        "Keeping 9♠ leaves 2 cards that give you gin; keeping K♥ leaves none."
    )


def test_flags_for_gin():
    def advice(**flags):
        position, assumed = PositionFlags(rules="gin", **flags).position()
        answer = advise(position, "counter")
        return [each.move for each in answer.moves], " ".join([*answer.assumed, *assumed])

    moves, assumed = advice(hand=FAR, pile="KC")
    assert (moves, "the first upcard is on offer" in assumed) == (["pass", "draw discard"], True)
    for later in ({"stock": 20}, {"stock": 31, "they_took": ["6S"]}):
        assert advice(hand=FAR, pile="KC", **later) == (["draw stock", "draw discard"], "")
    moves, assumed = advice(hand="5H KH", melds=["2C 3C 4C; 7D 7H 7S; 9S TS JS"], pile="KC")
    assert (moves, "must finish the knock" in assumed) == (["knock KH", "knock 5H"], True)
    for flags, cause in [
        ({"hand": "5H", "melds": ["2C 3C 4C; 7D 7H 7S; 9S TS JS"]}, "still hold belong in --hand"),
        ({"hand": "5H 6H"}, "--hand has 2 cards, but it holds 10"),
        ({"hand": FAR, "players": 3}, "for two players"),
        ({"hand": FAR, "stock": 2}, "which is the wall"),
    ]:
        with pytest.raises(RummyError, match=cause):
            advice(pile="KC", **flags)


def test_the_commands(bot_path, tmp_path):
    game, bot = Game(GIN.replace(max_rounds=1), seed=1), load("counter", seed=1)
    while not game.is_over:
        game.step(bot.act(game.observe(game.to_move)))
    game.save(tmp_path / "a.rummy")
    seat = game.rounds[0].went_out
    arguments = ["review", str(tmp_path / "a.rummy"), "--seat", str(seat), "--bot", str(bot_path)]
    last = json.loads(CliRunner().invoke(app, [*arguments, "--json"]).stdout)["moves"][-1]
    assert last == dataclasses.asdict(review(game, seat, bot_path).moves[-1])
    assert re.fullmatch("(knock|gin) ..", last["move"])
    assert last["move"] in CliRunner().invoke(app, [*arguments, "--all"]).stdout
    flags = ["--rules", "gin", "--hand", f"{THREE_MELDS} 5H KH", "--pile", "KC", "--stock", "9"]
    answer = CliRunner().invoke(app, ["advise", *flags, "--bot", "guide"])
    assert answer.stdout.startswith("guide plays: knock KH")
