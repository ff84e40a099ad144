"""A bot with `choose(view)` plays wherever bots are taken, and so may forfeit or exit."""

import copy
import pickle

import numpy as np
import pytest

from rummy_agents import SoloEnv, SoloVectorEnv, advise, evaluate, load
from rummy_agents.arena import games as arena
from rummy_agents.bots.protocol import Forfeit, actions_of, reads_views
from rummy_agents.bots.seating import SeatedBot
from rummy_env import Game, IllegalMoveError, MalformedMoveError, Record, Rules, RummyError, View
from tests.agents.readers import Leaver, Quitter, Reader, Witness, assert_true_history
from tests.table.deals import may_knock

GIN = Rules.load("gin").replace(target_score=30)
MATCH = Rules.load("match").replace(target_score=150, max_turns=30, max_rounds=3)


@pytest.fixture(autouse=True)
def _no_views_yet():
    Witness.views.clear()


class Says:
    def __init__(self, *moves):
        self.moves = list(moves)

    def choose(self, view):
        return self.moves.pop(0)


class Wrapper:
    def __init__(self, inner):
        self.inner = inner

    def __getattr__(self, name):
        return getattr(self.inner, name)


def test_which_bots_read():
    class Both(Reader):
        def act(self, observation):
            return 0

    class Reading(Wrapper):
        def choose(self, view):
            return 0

    reading = [Reader(), Wrapper(Reader()), Reading(load("guide"))]
    others = [load("guide"), Wrapper(load("guide")), Both()]
    for bot in reading + others:
        assert reads_views(bot) == SeatedBot(bot).reads_views == (bot in reading)


def test_an_answer_is_text_or_a_number_and_is_checked_but_not_played():
    game = may_knock()
    assert actions_of(Says("pass"), game) == actions_of(Says(np.int64(0)), game) == [0]
    game.step("draw discard")
    assert len(actions_of(Says("knock 5H"), game)) == 4
    for move, error in [(0, IllegalMoveError), ("fold", MalformedMoveError), (None, RummyError)]:
        with pytest.raises(error):
            actions_of(Says(move), game)
    assert len(game.actions) == 1


@pytest.mark.parametrize(("rules", "players"), [(MATCH, 3), (GIN, 2)])
def test_the_arena_shows_the_views_of_the_very_games_that_it_plays(monkeypatch, rules, players):
    monkeypatch.setattr(arena, "_GAMES_AT_ONCE_UNBATCHED", 3)  # so that rows are dealt again
    rival, reader, expected, wins = load("counter", deterministic=True), Reader(), [], 0
    tally = arena.play_deals(SeatedBot(Witness), SeatedBot(rival), rules, players, np.arange(2))
    for seed, seat in np.ndindex(2, players):
        game = Game(rules, players, seed)
        while not game.is_over:
            expected += [game.view(seat)] if game.to_move == seat else []
            for action in actions_of(reader if game.to_move == seat else rival, game):
                game.step(action)
        wins += game.winner == seat
    assert sorted(map(repr, Witness.views)) == sorted(map(repr, expected))
    assert max(view.round for view in expected) > 1
    assert any(view.knocks for view in expected) == rules.knocking
    assert tally.wins[0].sum() == wins


def test_a_forfeit_loses_one_game_and_its_cause_is_kept(tmp_path, caplog):
    quitter, rival = evaluate([Quitter, "guide"], deals=3, record=tmp_path).bots
    assert (quitter.win_rate, rival.win_rate, rival.stalemate_rate) == (0, 1, 0)
    assert caplog.messages == ["bot Quitter forfeited a game: too hard\nfor me"]
    paths = [*tmp_path.iterdir()]
    assert len(paths) == 6
    for path in paths:
        assert path.read_text().endswith("Quitter: forfeit\n# Forfeited: too hard for me\n")
        assert Record.load(path).game_at().rounds[-1].ending == "forfeit"
    tally = arena.play_deals(SeatedBot("guide"), SeatedBot(Quitter), Rules(), 3, np.arange(2))
    assert tally.forfeits == tally.swapped().forfeits[::-1] == ({}, {"too hard\nfor me": 6})
    assert tally.wins.sum(axis=1).tolist() == [6, 0]


def test_a_bot_that_observes_may_forfeit_too():
    class Shy:
        def act(self, observation):
            raise Forfeit("no thanks")

    assert evaluate(["random", Shy()], deals=2).bots[0].win_rate == 1
    with pytest.raises(RummyError, match="bot Shy would forfeit: no thanks"):
        advise(Game(first_player=0).view(0), Shy())


@pytest.mark.parametrize(
    ("bot", "message"),
    [
        (Leaver, r"bot Leaver failed: SystemExit\(0\) \(readers.py, line \d+\)"),
        (Says("discard KS"), "bot Says played an illegal move: cannot discard KS: a turn begins"),
        (Says("pass"), "bot Says played an illegal move: cannot pass: these rules have no first"),
        (Says("fold"), "bot Says did not give a move: 'fold' is not a move"),
    ],
)
def test_any_other_failure_is_an_error_that_names_the_bot(bot, message):
    with pytest.raises(RummyError, match=message):
        evaluate([bot, "guide"], deals=1)
    with pytest.raises(RummyError, match=message):
        advise(Game(first_player=0).view(0), bot)


def solo_steps(env, count, seed=0):
    """The rewards, terminations and observations of `guide` in the learner's seat."""
    guide, is_vector = load("guide", deterministic=True), isinstance(env, SoloVectorEnv)
    seen = env.reset(seed=seed)[0] if seed is not None else env._observe()[0]
    for _ in range(count):
        action = guide.act_batch(seen) if is_vector else guide.act(seen)
        seen, reward, ended, cut, _ = env.step(action)
        yield reward, ended, seen["observation"]
        if not is_vector and (ended or cut):
            seen = env.reset()[0]


ENVS = [SoloEnv, lambda *args, **options: SoloVectorEnv(3, *args, max_episode_steps=25, **options)]


@pytest.mark.parametrize("make", ENVS)
def test_in_gymnasium_a_reader_plays_as_the_bot_that_it_copies(make):
    guide, rules = load("guide", deterministic=True), Rules(max_turns=20)
    played = [*solo_steps(make([Witness, guide], rules), 60)]
    np.testing.assert_equal(played, [*solo_steps(make([guide, guide], rules), 60)])
    assert np.any([ended for _, ended, _ in played])
    for view in Witness.views[::5]:
        assert_true_history(view)


@pytest.mark.parametrize("make", ENVS)
def test_in_gymnasium_a_reader_passes_and_knocks_and_survives_a_copy(make):
    env = make(Witness, GIN)
    assert len([*solo_steps(env, 10)]) == 10
    twins = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    played = [*solo_steps(env, 50, None)]
    for twin in twins:
        np.testing.assert_equal([*solo_steps(twin, 5, None)], played[:5])
    assert any(view.knocks for view in Witness.views)
    assert not any(view.melds for view in Witness.views)  # a knock is asked for once
    for view in Witness.views[::5]:
        assert_true_history(view)


@pytest.mark.parametrize("make", ENVS)
def test_an_opponents_forfeit_pays_the_learner_even_where_illegal_moves_raise(make):
    env = make(Quitter, on_illegal="raise")
    rewards, ended, _ = map(np.array, zip(*solo_steps(env, 12), strict=True))
    assert ended.any()
    np.testing.assert_array_equal(rewards, ended)
    with pytest.raises(IllegalMoveError):
        env.step(np.full(env.action_space.shape, 562))


def test_advice_comes_from_the_view_as_it_was_told():
    position = {
        "rules": "gin",
        "phase": "play",
        "hand": "2C 3C 4C 7D 7H 7S 9S TS JS AD 5H",
        "hand_sizes": [11, 10],
        "melds": [],
        "discard_pile": "KD",
        "stock_size": 20,
    }
    assert advise(position, Witness).moves[0].move == "knock 5H"
    assert Witness.views == [View.from_dict(position)]

    class Slow(Witness):
        def choose(self, view):
            self.views.append(view)
            return view.legal_moves[-1]  # a meld while there is one

    first, *rest = advise(position, Slow).moves
    assert (first.move, first.probability, {move.probability for move in rest}) == (
        "knock 5H",
        1,
        {0},
    )
    assert {view.discard_pile for view in Witness.views} == {("KD",)}
    assert advise(may_knock().view(0), Says("pass")).moves[0].move == "pass"
