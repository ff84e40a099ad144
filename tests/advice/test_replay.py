import json

import pytest
from PIL import Image
from typer.testing import CliRunner

from rummy_app.cli import app
from rummy_app.replays import frames_of, step_after
from rummy_env import Game, Record
from tests.env.playing import HOUSE, finished
from tests.env.test_gin_records import ANN_DRAWS, BOB_LEFT
from tests.env.test_records import TYPED


def rummy(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments)])


@pytest.fixture
def typed(tmp_path):
    (tmp_path / "typed.rummy").write_text(TYPED)
    return tmp_path / "typed.rummy"


def test_eval_keeps_the_very_games_that_it_counted(tmp_path):
    command = "eval", "holder", "guide", "--players", 3, "--deals", 4, "--json"
    plain, recorded = rummy(*command), rummy(*command, "--record", tmp_path)
    assert recorded.stdout == plain.stdout
    records = [Record.load(path) for path in tmp_path.iterdir()]
    wins = [record.game_at().winner == record.names.index("holder") for record in records]
    assert len(wins) == 12
    assert sum(wins) / 12 == pytest.approx(json.loads(plain.stdout)["bots"][0]["win_rate"])
    rummy(*command, "--record", tmp_path, "--seed", 1)
    assert len(list(tmp_path.iterdir())) == 24


def test_a_seat_is_shown_no_other_hand_until_the_end(tmp_path):
    game = finished("basic", 2, 3)
    game.save(tmp_path / "a.rummy")
    other_hand = " ".join(Game("basic", 2, 3).hands[0])
    assert other_hand in rummy("replay", tmp_path / "a.rummy").stdout
    shown = rummy("replay", tmp_path / "a.rummy", "--seat", 1).stdout
    assert other_hand not in shown
    assert shown.count("--- Move") == len(game.actions)


def test_stand_ins_stay_face_down(typed):
    *before, end = rummy("replay", typed).stdout.split("---")[1:]
    assert all("## ##" in position for position in before)
    assert "AC QC KC AD KH 5S 6S" in end
    assert "does not name all of Bob's cards" in rummy("replay", typed, "--seat", 1).stderr


def test_a_gif_has_a_frame_for_each_move(typed, tmp_path):
    assert rummy("replay", typed, "--gif", tmp_path / "a.gif").exit_code == 0
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == 1 + 11
    assert "ends in .gif" in rummy("replay", typed, "--gif", typed).stderr
    assert typed.read_text() == TYPED


def test_the_keys():
    frames = frames_of(Record(finished(HOUSE.replace(target_score=999, max_rounds=2), 2, 3)), None)
    last, second = len(frames) - 1, [frame.view.round for frame in frames].index(2)
    typed = "", "b", "R", "end", " 9 ", "9" * 5000, "what", "q"
    assert [step_after(key, 5, frames) for key in typed] == [6, 4, second, last, 9, last, 5, None]


def test_a_deal_that_a_record_does_not_reach_stays_face_down():
    record = Record.from_text(f"{ANN_DRAWS}; knock KH{BOB_LEFT}")
    last, dealt = frames_of(record, None)[-1], record.game_at()
    assert (last.hands, last.view.discard_pile) == ([None, None], ())
    assert last.view.last_round.knock
    assert "25 for the undercut" in last.text()
    assert last.image().size
    saved = Record.from_text(Record(dealt).to_text())
    assert frames_of(saved, None)[-1].hands == list(dealt.hands)
