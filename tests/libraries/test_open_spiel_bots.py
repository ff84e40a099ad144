"""OpenSpiel's bots at our table."""

import dataclasses
import itertools
import pickle
import random
import subprocess
import sys

import pyspiel
import pytest
from pyspiel import gin_rummy as peer

from examples.make_venv import ROOT
from rummy_agents import advise, bot_label, evaluate, load
from rummy_agents.bots.loading import factory_of
from rummy_agents.openspiel import GinRummyBot, OpenSpielBot
from rummy_agents.openspiel.gin_states import PEER_CARDS, PEER_MELDS
from rummy_env import CARD_NAMES, Game, Rules, RummyError

SIMPLE = "openspiel:simple_gin_rummy"
ROUND_OF_GIN = Rules.load("gin").replace(target_score=0)


class Spy(pyspiel.Bot):
    """Keeps each state that it is shown, and plays from a script and then at random."""

    def __init__(self, *script):
        super().__init__()
        self.states, self.script, self.chance = [], list(script), random.Random(0)

    def step(self, state):
        self.states.append(state.clone())
        return self.script.pop(0) if self.script else self.chance.choice(state.legal_actions())

    def make(self, game, player, seed):
        return self


def gin_with(hand, upcard, *stock):
    first = [*hand.split(), *stock, upcard]
    rest = [card for card in CARD_NAMES if card not in first]
    deck = [*hand.split(), *rest[:10], upcard, *stock, *rest[10:]]
    return Game(ROUND_OF_GIN, deck=deck, first_player=0)


def names(cards):
    return [PEER_CARDS[card] for card in cards]


def melds(*wanted):
    by_cards = {frozenset(cards): action for action, cards in PEER_MELDS.items()}
    return [by_cards[frozenset(meld.split())] for meld in wanted]


def assert_shows(state, view):
    assert sorted(names(state.hands()[state.current_player()])) == sorted(view.hand)
    upcard = [] if state.upcard() is None else [state.upcard()]
    assert names([*state.discard_pile(), *upcard])[view.buried :] == list(view.discard_pile)
    assert state.stock_size() == view.stock_size


@pytest.mark.parametrize(
    ("rules", "players"),
    [
        ({"preset": "basic", "target_score": 500, "max_rounds": 2, "max_turns": 45}, 3),
        ({"preset": "printed", "max_rounds": 1, "max_turns": 60}, 4),
        ({"preset": "gin", "max_rounds": 2}, 2),
    ],
)
def test_the_bot_is_shown_the_seats_own_view(rules, players):
    spy, game, others = Spy(), Game(rules, players, seed=3), load("random", 0)
    bot = OpenSpielBot(spy.make, seed=0)
    while not game.is_over:
        if game.to_move:
            game.step(others.act(game.observe(game.to_move)))
            continue
        view, seen = game.view(0), game.observe(0)["observation"]
        game.step(bot.choose(view))
        assert spy.states[-1].view(0) == dataclasses.replace(view, last_round=None)
        assert spy.states[-1].observation_tensor() == seen.tolist()
    # It recalls what it drew, so within a round each information state goes on from the last.
    known = [(state.view(0).round, state.information_state_string()) for state in spy.states]
    for (round_, earlier), (next_round, later) in itertools.pairwise(known):
        assert later.startswith(earlier) or next_round > round_


@pytest.mark.parametrize("adapter", [OpenSpielBot, GinRummyBot])
def test_the_bots_state_does_not_depend_on_the_hidden_cards(adapter):
    view, histories = Game(ROUND_OF_GIN, seed=1, first_player=0).view(0), []
    for deal, seed in (1, 0), (2, 0), (2, 1):
        spy = Spy()
        adapter(spy.make, seed=seed).choose(Game.from_view(view, deal).view(0))
        histories.append(spy.states[0].history())
    assert histories[0] == histories[1] != histories[2]


@pytest.mark.parametrize(("adapter", "rules"), [(OpenSpielBot, "match"), (GinRummyBot, "gin")])
def test_a_bot_that_tracks_the_state_is_told_every_action(adapter, rules):
    bot = adapter(pyspiel.make_stateful_random_bot, seed=0)  # which fails if it has lost track
    rules = {"preset": rules, "max_rounds": 2, "max_turns": 12}
    assert evaluate([bot, "guide"], rules, deals=1).bots[0].games == 2


def test_a_gin_bot_is_shown_the_table_whatever_part_of_the_history_is_known():
    for seed in range(2):
        spy, game = Spy(), Game(ROUND_OF_GIN, seed=seed)
        while not game.is_over and not (view := game.view(game.to_move)).melds:
            told = {key: view.to_dict()[key] for key in ("rules", "phase", "hand", "hand_sizes")}
            told |= {"seat": view.seat, "to_move": view.seat, "melds": [], "taken": view.taken}
            told |= {"discard_pile": view.discard_pile[-2:], "stock_size": view.stock_size}
            for known in type(view).from_dict(told | {"turn": view.turn}), view:
                spy.states.clear()
                move = GinRummyBot(spy.make, seed=seed).choose(known)
                if len(known.legal_moves) > 1:
                    assert_shows(spy.states[0], known)
            game.step(move)


def test_a_gin_bot_plays_on_past_open_spiels_limit_of_upcards():
    game = Game(ROUND_OF_GIN, seed=0)
    for _ in range(peer.MAX_NUM_DRAW_UPCARD_ACTIONS + 3):
        spy, view = Spy(peer.DRAW_UPCARD_ACTION), game.view(game.to_move)
        spy.script.append(PEER_CARDS.index(view.hand[0]))
        bot = GinRummyBot(spy.make)
        for expected in "draw discard", f"discard {view.hand[0]}":
            game.step(move := bot.choose(game.view(view.seat)))
            assert move == expected
        assert_shows(spy.states[0], view)


def test_a_gin_bot_knocks_with_its_own_melds():
    game = gin_with("AC 2C 3C 4C 4D 4H 4S 9S TS KD", "JS")
    own = "AC 2C 3C 4C", "4D 4H 4S", "9S TS JS"
    for laid in own, ("AC 2C 3C", "4C 4D 4H 4S", "9S TS JS"):
        script = peer.DRAW_UPCARD_ACTION, peer.KNOCK_ACTION, PEER_CARDS.index("KD"), *melds(*laid)
        bot, played = GinRummyBot(Spy(*script, peer.PASS_ACTION).make), game.copy()
        while not played.is_over:
            played.step(bot.choose(played.view(0)))
        assert tuple(map(" ".join, played.rounds[0].melds)) == laid
        assert (bot.decisions, bot.overruled) == (2, 0)


def test_a_gin_bot_that_would_throw_the_upcard_back_leaves_it():
    game = gin_with("AC 2C 3C 5D 7H 9S JC KD QH 6S", "KS")
    bot = GinRummyBot(Spy(peer.DRAW_UPCARD_ACTION, *[PEER_CARDS.index("KS")] * 2).make)
    assert bot.choose(game.view(0)) == "draw stock"
    game.step("draw discard")
    assert bot.choose(game.view(0)) in ("discard JC", "discard KD", "discard QH")
    assert (bot.decisions, bot.overruled) == (2, 2)


def test_a_gin_bot_that_was_dealt_a_knock_still_makes_it():
    game, bot = gin_with("AC 2C 3C 4D 4H 4S 9S TS JS 5H", "KD", "KH"), load(SIMPLE)
    while not game.is_over:
        game.step("pass" if game.to_move else bot.choose(game.view(0)))
    assert (game.rounds[0].hands[0], bot.overruled) == (("5H",), 1)


def test_simple_gin_rummy_plays_as_it_does_in_open_spiel():
    there = pyspiel.load_game("gin_rummy")
    native = [pyspiel.make_simple_gin_rummy_bot(there.get_parameters(), seat) for seat in (0, 1)]
    alike = 0
    for seed in range(12):
        deck = random.Random(seed).sample(CARD_NAMES, 52)
        game, bots = Game(ROUND_OF_GIN, deck=deck, first_player=0), [load(SIMPLE), load(SIMPLE)]
        while not game.is_over:
            game.step(bots[game.to_move].choose(game.view(game.to_move)))
        if any(bot.overruled for bot in bots):
            continue
        state, cards = there.new_initial_state(), map(PEER_CARDS.index, deck)
        for bot in native:
            bot.restart()
        while state.current_phase() not in (peer.LAYOFF, peer.WALL):
            mover = state.current_player()
            state.apply_action(next(cards) if mover < 0 else native[mover].step(state))
        assert [sorted(names(hand)) for hand in state.hands()] == [*map(sorted, game.hands)]
        alike += 1
    assert alike >= 10


@pytest.mark.parametrize(
    ("name", "rules", "players"),
    [("ismcts:2", "match", 3), ("ismcts:2", "gin", 2), ("uniform_random", "basic", 4)],
)
def test_a_named_bot_repeats_from_its_seed(name, rules, players):
    def moves(seed):
        bot = pickle.loads(pickle.dumps(factory_of(f"openspiel:{name}")))(seed)
        game = Game({"preset": rules, "max_turns": 12, "max_rounds": 1}, players, seed=0)
        while not game.is_over:
            game.step(bot.choose(game.view(game.to_move)))
        return game.actions

    assert moves(1) == moves(1) != moves(2)
    assert bot_label(f"openspiel:{name}") == f"openspiel:{name}"


def test_a_gin_bot_gives_advice():
    view = {"rules": "gin", "phase": "play", "hand_sizes": [11, 10], "melds": []}
    view |= {"hand": "AC 2C 3C 4D 4H 4S 9S TS JS 5H KD", "discard_pile": ["7D", "8C"]}
    assert advise(view, SIMPLE).moves[0].move == "knock KD"


@pytest.mark.parametrize(
    ("bot", "rules", "message"),
    [
        ("openspiel:simple_gin", "gin", "did you mean 'simple_gin_rummy'"),
        ("openspiel:", "gin", "Choose from ismcts"),
        ("openspiel:ismcts:1", "gin", "simulations must be from 2"),
        (SIMPLE, "basic", "plays only Gin"),
        (SIMPLE, {"preset": "gin", "ace_high": True}, "with a changed ace_high"),
        (GinRummyBot(Spy(peer.KNOCK_ACTION).make), "gin", "action 55 is not legal"),
    ],
)
def test_what_cannot_play_is_refused_with_the_cause(bot, rules, message):
    game = Game(rules, seed=0)
    with pytest.raises(RummyError, match=message):
        load(bot).choose(game.view(game.to_move))


@pytest.mark.slow
def test_a_command_names_the_missing_extra():
    code = "import sys; sys.modules['pyspiel'] = None; from rummy_app.cli import main; main()"
    command = [sys.executable, "-c", code, "eval", SIMPLE, "guide", "--rules=gin"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert 'pip install "rummy-env[openspiel]"' in done.stderr


@pytest.mark.slow
def test_the_benchmark_runs():
    command = [sys.executable, ROOT / "benchmarks" / "simple_gin_rummy.py", "guide", "--deals=3"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "of 6 matches" in printed
