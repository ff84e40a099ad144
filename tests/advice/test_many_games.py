"""`rummy review` over many records, and `--annotate`."""

import json
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest
from typer.testing import CliRunner

from rummy_agents import GRADES, evaluate, review
from rummy_agents.coach.annotating import without_reviews
from rummy_app.cli import app
from rummy_env import Game, Record, Rules
from tests.table.deals import played_by_bots

KITCHEN = Path(__file__).parents[2] / "examples" / "kitchen.rummy"


def run(*arguments):
    return CliRunner().invoke(app, ["review", *map(str, arguments)])


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    evaluate(["random", "counter"], Rules(max_turns=6), deals=1, record=folder)
    gin = Rules.load("gin").replace(max_rounds=2)
    evaluate(["guide", "counter"], gin, deals=1, record=folder / "gin")
    return folder


@pytest.fixture
def games(played, tmp_path):
    return shutil.copytree(played, tmp_path / "games")


def test_each_players_totals_are_the_sums_of_single_reviews(games):
    result = run(games, games / "gin", "--json")  # a game that is named twice counts once
    summary = json.loads(result.stdout)
    assert (result.exit_code, summary["games"], summary["errors"]) == (0, 4, [])
    reviews = [review(path, seat) for path in games.rglob("*.rummy") for seat in (0, 1)]
    assert len(summary["players"]) == len({(each.name, each.goal) for each in reviews}) == 4
    for player in summary["players"]:
        own = [r for r in reviews if (r.name, r.goal) == (player["name"], player["goal"])]
        rounds = sum(each.moves[-1].round for each in own)
        grades = Counter(move.grade for each in own for move in each.moves)
        assert (player["games"], player["rounds"]) == (2, rounds)
        cost = sum(each.total_cost for each in own) / rounds
        assert player["cost_per_round"] == pytest.approx(cost, abs=1e-4)
        assert player["grades"] == {grade: grades[grade] for grade in GRADES}
    one_seat = json.loads(run(games, "--json", "--seat", "0").stdout)
    assert {player["games"] for player in one_seat["players"]} == {1}


def test_it_goes_on_past_bad_files_and_names_stay_text(tmp_path):
    (tmp_path / "a.rummy").write_text("players: Ann, Bob\nAnn: fly")
    (tmp_path / "b.rummy").write_bytes(bytes(range(256)))
    (tmp_path / "notes.txt").write_text("not a record")
    game = Game(seed=1, first_player=0)
    game.step("draw stock")
    game.save(tmp_path / "c.rummy", ["[/bold] :cat:", "Bob"])
    result = run(tmp_path, tmp_path / "missing.rummy")
    assert result.exit_code == 1
    assert re.search(r"\[/bold\] :cat: +1 +1 ", result.stdout)
    named = [re.search(r"error: .*?(\w+)\.rummy", line)[1] for line in result.stderr.splitlines()]
    assert named == ["a", "b", "missing"]
    (empty := tmp_path / "empty").mkdir()
    assert "there are no .rummy files" in run(empty).stderr


def test_annotated_records_are_the_same_text_and_game_with_each_remark_after_its_turn(games):
    shutil.copy(KITCHEN, games)
    originals, out = {p: p.read_text() for p in games.rglob("*.rummy")}, games / "reviewed"
    for _ in range(2):  # the second time, the copies must not be taken for more games
        result = run(games, "--annotate", out, "--all", "--json")
        assert (result.exit_code, json.loads(result.stdout)["games"]) == (0, 5)
    for path, original in originals.items():
        text, record = (out / path.relative_to(games)).read_text(), Record.load(path)
        assert without_reviews(text) == original == path.read_text()
        assert Record.from_text(text).actions == record.actions
        seats = {0, 1} - {*record.hidden_seats}
        moves = sorted((m for s in seats for m in review(path, s).moves), key=lambda m: m.step)
        remarks = [*re.finditer(rf"(?m)^# review: (.*?): ({'|'.join(GRADES)})\b", text)]
        assert [remark.groups() for remark in remarks] == [(m.move, m.grade) for m in moves]
        for remark, move in [*zip(remarks, moves, strict=True)][::9]:
            steps_before = len(Record.from_text(text[: remark.start()]).actions)
            assert move.step < steps_before <= move.step + 6


def test_one_file_prints_the_same_with_annotate_and_annotating_again_adds_nothing(games):
    path = next(games.glob("*.rummy"))
    assert run(path, "--annotate", games).stdout == run(path).stdout
    once = path.read_text()
    assert "# review: " in once
    assert run(path, "--annotate", games).exit_code == 0
    assert path.read_text() == once


@pytest.mark.parametrize("folders", [["reviewed"], ["."], ["a", "b/c", "."]])
def test_annotated_copies_are_never_counted_as_more_games(games, folders):
    shutil.rmtree(games / "gin")
    shutil.copy(next(games.glob("*.rummy")), games / "played again.rummy")
    before = json.loads(run(games, "--json").stdout)
    assert before["games"] == 3
    for folder in folders:
        assert run(games, "--annotate", games / folder).exit_code == 0
    assert json.loads(run(games, "--json").stdout) == before
    assert json.loads(run(*games.rglob("*.rummy"), "--json").stdout)["games"] == 3


def test_an_annotated_copy_counts_once_its_original_is_gone(games):
    shutil.rmtree(games / "gin")
    run(games, "--annotate", games / "reviewed")
    next(games.glob("*.rummy")).unlink()
    for folder in games, games / "reviewed":
        assert json.loads(run(folder, "--json").stdout)["games"] == 2


def test_annotating_never_replaces_another_game(games, tmp_path):
    first, second = sorted(games.glob("*.rummy"))
    (out := tmp_path / "out").mkdir()
    shutil.copy(second, out / first.name)
    result = run(first, second, "--annotate", out)
    assert (result.exit_code, "is another file" in result.stderr) == (1, True)
    assert (out / first.name).read_text() == second.read_text()
    assert "# review: " in (out / second.name).read_text()


def test_a_move_made_in_anothers_seat_is_charged_to_whoever_made_it(tmp_path):
    game, path = played_by_bots(Rules(max_turns=12)), tmp_path / "relieved.rummy"
    half = len(game.actions) // 2
    movers = [before.to_move for before in Record(game).games()][: len(game.actions)]
    played_by = ["Cy" if step >= half and seat == 0 else None for step, seat in enumerate(movers)]
    path.write_text(Record(game, ["Ann", "Bob"], played_by=played_by).to_text())
    anns = review(path, 0)
    own, cys = ([m.cost for m in anns.moves if m.played_by == by] for by in (None, "Cy"))
    assert min(sum(own), sum(cys)) > 0
    assert anns.total_cost == pytest.approx(sum(own))
    players = json.loads(run(path, path, "--json").stdout)["players"]
    totals = {player["name"]: player["total_cost"] for player in players}
    assert (totals["Ann"], totals["Cy"]) == pytest.approx((sum(own), sum(cys)))
    assert run(path, "--all").stdout.count("played by Cy") == len(cys)
