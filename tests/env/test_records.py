import pickle
import random
import re

import pytest

from rummy_env import CARD_NAMES, Game, IllegalMoveError, Record, Rules, RummyError
from tests.env.playing import (
    HOUSE,
    SETTINGS,
    any_setting,
    deal,
    eager_action,
    finished,
    play,
    positions,
    throw_away_a_stock_card,
)

TYPED = """
Players: Ann, Bob     # Friday, at the kitchen table
Ann holds: 4h 5h 6h 9c 9d 9s Jd Qd 2c Ks
Upcard: 10d

1. Ann: took 10d, melded 4h-6h, discarded Ks
2. Bob: drew, melded 3c 3d 3s and discarded 8h
3. Ann: draw 3h; lay off 3h low; meld 9c 9d 9s; meld 10d Jd Qd; discard 2c
Bob is left with: Ac Ad 5s 6s Qc Kc Kh
"""


def everything(game):
    views = [game.view(seat) for seat in range(game.num_players)]
    return views, game.state().tolist(), [*game.rounds], [*game.actions], game.truncated


def reread(game, names=None):
    return Record.from_text(Record(game, names).to_text())


def played_on(game, seed, moves=150):
    chance = random.Random(seed)
    for _ in range(moves):
        if not game.is_over:
            game.step(eager_action(game.legal_actions(), chance))
    return game


@pytest.mark.parametrize(("rules", "players"), [*SETTINGS, (HOUSE, 3)])
def test_a_saved_game_comes_back_whole(rules, players, tmp_path):
    game = finished(Rules.load(rules).replace(max_rounds=3), players, 5)
    game.save(tmp_path / "a.rummy", ["Ann", "Bob", "Cy", "Di"][:players])
    loaded = Game.load(tmp_path / "a.rummy")
    assert everything(loaded) == everything(game)
    loaded.save(tmp_path / "b.rummy")
    assert (tmp_path / "b.rummy").read_text() == (tmp_path / "a.rummy").read_text()


@pytest.mark.parametrize("seed", range(40))
def test_any_house_rules_are_recorded(seed):
    game = finished(*any_setting(seed), seed)
    text = Record(game).to_text()
    assert everything(Record.from_text(text).game_at()) == everything(game)
    drawn_only = re.sub(r"(?m)^(seed|stock|reshuffle):.*", "", text)
    assert Record.from_text(drawn_only).game_at().rounds == game.rounds


def test_a_turned_over_stock_is_known_and_so_not_written():
    game = Game(Rules(restock="turn_over"), 2, 1)
    for _ in range(35):
        throw_away_a_stock_card(game)
    assert "turn over" in [event.move for event in game.history]
    assert "reshuffle" not in Record(game).to_text()
    assert everything(reread(game).game_at()) == everything(game)


def test_the_observations_version_is_no_part_of_a_record():
    game = played_on(Game("basic", 2, 1, version=1), 0, 9)
    assert reread(game).game_at().view(0) == game.view(0)


def test_every_step_is_the_game_as_it_stood():
    rules = HOUSE.replace(max_rounds=2, max_turns=60)
    stood = [everything(game) for game in positions(rules, 2, 1)]
    record = reread(finished(rules, 2, 1))
    assert "reshuffle: " in record.to_text()
    assert [everything(game) for game in record.games()] == stood
    assert everything(record.game_at(7)) == stood[7]
    with pytest.raises(RummyError, match="step must be from 0"):
        record.game_at(len(stood))


@pytest.mark.parametrize("moves", [0, 1, 2, 45])
@pytest.mark.parametrize("forfeit", [False, True])
def test_a_chosen_deal_unfinished_or_forfeited(moves, forfeit):
    deck = random.Random(moves).sample(CARD_NAMES, 52)
    game = played_on(Game("match", 3, 9, deck=deck, first_player=moves % 3), 0, moves)
    if forfeit:
        game.forfeit()
    loaded = reread(pickle.loads(pickle.dumps(game.copy()))).game_at()
    assert everything(loaded) == everything(game)
    assert everything(played_on(loaded, 1)) == everything(played_on(game, 1))


def test_the_written_shuffles_count_and_not_the_seed():
    game = finished(HOUSE.replace(max_rounds=2, max_turns=60), 2, 1)
    text = Record(game).to_text()
    drawn_only = re.sub(r"(?m)^(seed|stock|reshuffle):.*", "", text)
    assert everything(Record.from_text(text.replace("seed: 1", "seed: 2")).game_at()) == everything(
        game
    )
    assert Record.from_text(drawn_only).game_at().rounds == game.rounds


def test_a_retry_may_take_another_way_to_the_reshuffle():
    record = reread(finished(Rules(max_turns=80), 2, 1))
    retried = played_on(record.game_at(4), seed=8)
    assert "reshuffle: " in Record(retried).to_text()
    assert everything(reread(retried).game_at()) == everything(retried)


@pytest.mark.parametrize(
    "names",
    [
        ["Ann", "ann"],
        ["stock", "Round 2"],
        ["a, b: c", "#1 [x]"],
        ["seat 1", "Bob"],
        ["Zoë", " 李  "],
    ],
)
def test_names_stay_as_they_are(names):
    game = finished("basic", 2, 3)
    record = reread(game, names)
    assert (list(record.names), record.actions) == (names, tuple(game.actions))


def test_line_endings_case_and_blank_lines_make_no_difference():
    game = finished(HOUSE.replace(max_rounds=2), 2, 3)
    text = Record(game).to_text()
    for other in (
        text.upper(),
        text.lower(),
        text.replace("\n", "\r"),
        "\ufeff" + text.replace("\n", " \r\n\r\n"),
    ):
        assert everything(Record.from_text(other).game_at()) == everything(game)


def test_a_game_typed_from_one_chair(tmp_path):
    record = Record.from_text(TYPED)
    assert (record.names, record.hidden_seats) == (("Ann", "Bob"), (1,))
    assert record.game_at().scores == (9 * 2 + 3 + 25 + 43, 6)
    assert record.to_text() == TYPED
    record.save(tmp_path / "a.rummy")
    with pytest.raises(RummyError, match="does not name all of Bob's cards"):
        Game.load(tmp_path / "a.rummy")


def test_a_seat_sees_the_same_when_the_other_hands_are_left_out():
    game = finished(Rules(max_turns=70), 3, 2)
    text = re.sub(r"(?m)^(seed|stock|reshuffle|player_[12] holds):.*", "", Record(game).to_text())
    record = Record.from_text(re.sub(r"(?m)^(player_[12]: draw stock) ..", r"\1", text))
    assert record.hidden_seats == (1, 2)
    pairs = list(zip(record.games(), Record(game).games(), strict=True))[:-1]
    assert all(typed.view(0) == real.view(0) for typed, real in pairs)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("discarded Ks", "discarded Kd", "line 6: cannot discard KD: KD is not in the hand"),
        ("discarded 8h", "discarded 9c", "line 7: cannot discard 9C: 9C is not in the hand"),
        ("took 10d", "took 10c", "line 6: the top card of the pile is TD, not TC"),
        ("draw 3h", "draw 3c", "line 8: the top card of the stock cannot be 3C"),
        ("3h low", "3h", "line 8: that could be layoff 3H set, or layoff 3H low"),
        ("3h low", "2c", "line 8: cannot lay off 2C: no meld can take it"),
        ("2. Bob", "2. Ann", "line 7: it is Bob's turn"),
        ("2. Bob", "2. Bobb", "line 7: unknown player or heading 'bobb': did you mean 'bob'"),
        ("2c Ks", "2c", "line 3: Ann holds 10 cards, but 9 are named"),
        ("2c Ks", "2c 2c", "line 3: Ann cannot hold 2C"),
        ("Upcard: 10d", "Upcard: 9d", "line 4: the upcard cannot be 9D"),
        ("Upcard: 10d", "", "line 6: name the card that was turned up"),
        ("Upcard: 10d", "Upcard 10d", "line 4: 'Upcard 10d' has no colon"),
        ("Bob is left", "# Bob is left", "line 8: the score depends on cards that are not named"),
        ("Kc Kh", "Kc Ks", "line 9: Bob cannot hold KS"),
        ("Kc Kh", "Kc Kh\nround 2", "line 10: no round can begin, because the game is over"),
        ("2. Bob", "reshuffle: Ks\nBob", "line 7: the pile is shuffled only when"),
        ("\nPlayers", "format: 3\nPlayers", "line 1: the record has format 3"),
        ("\nPlayers", "rules: house.toml\nPlayers", "line 1: unknown rules 'house.toml'"),
        ("Ann, Bob", '["Ann", "\\u001b[2J"]', "line 2: the list of names is not valid JSON"),
        ("Ann, Bob", "Ann, \x1b[2J", "line 2: .* holds a control character"),
        (TYPED, "", "it holds no game"),
    ],
)
def test_a_fault_is_refused_with_its_line(old, new, message):
    assert old in TYPED
    with pytest.raises(RummyError, match=message):
        Record.from_text(TYPED.replace(old, new))


def test_limits_come_before_any_move_is_played():
    illegal = TYPED.replace("discarded Ks", "discarded Kd")
    with pytest.raises(IllegalMoveError):
        Record.from_text(illegal, max_moves=11)
    with pytest.raises(RummyError, match="limit of 10 moves"):
        Record.from_text(illegal, max_moves=10)
    with pytest.raises(RummyError, match="limit of 1 MB"):
        Record.from_text(illegal + "\n" * 10**6)


def test_a_game_with_no_known_deal_is_refused(tmp_path):
    game = play(deal("KS", "", up="2C"), "draw discard; discard KS")
    with pytest.raises(RummyError, match="its deal is not known"):
        Game.from_view(game.view(0), 1).save(tmp_path / "a.rummy")
    assert not list(tmp_path.iterdir())


def test_a_game_pickled_before_records_is_saved_unless_its_deck_was_chosen():
    def as_an_early_pickle(game):
        saved, early = game.__getstate__(), object.__new__(Game)
        early.__setstate__({k: v for k, v in saved.items() if k not in ("_shuffles", "_names")})
        return early

    for first in range(3):
        game = played_on(Game("match", 3, 4, first_player=first), 0, 300)
        assert everything(reread(as_an_early_pickle(game)).game_at()) == everything(game)
    with pytest.raises(RummyError, match="its deal is not known"):
        Record(as_an_early_pickle(deal("KS", "")))
