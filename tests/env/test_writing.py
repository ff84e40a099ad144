"""Saving to names that are no plain file. Every whole file is written as a game's is."""

import os
from pathlib import Path

import pytest

from rummy_env import Game, RummyError

GAME = Game(seed=1)
needs_posix = pytest.mark.skipif(os.name != "posix", reason="makes links or pipes")


@pytest.fixture(autouse=True)
def in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", [".", "..", "/", "old", "new/", "new/.", "new/..", Path()])
def test_a_folder_is_refused(name):
    Path("old").mkdir()
    with pytest.raises(RummyError, match="that is a folder, so add a name for the file"):
        GAME.save(name)
    assert list(Path().rglob("*")) == [Path("old")]


@pytest.mark.parametrize("name", ["", "a\0b", None, 3, b"game.rummy"])
def test_what_is_no_name_is_refused(name):
    with pytest.raises(RummyError, match="expected the name of a file to write"):
        GAME.save(name)


@needs_posix
@pytest.mark.parametrize("name", ["file/game.rummy", "loop", "x" * 300, "\ud800"], ids=ascii)
def test_a_name_that_the_system_refuses(name):
    Path("file").touch()
    Path("loop").symlink_to("loop")
    with pytest.raises(RummyError, match="cannot write"):
        GAME.save(name)
    assert sorted(path.name for path in Path().iterdir()) == ["file", "loop"]
    assert Path("loop").is_symlink()


@needs_posix
@pytest.mark.parametrize("exists", [True, False])
def test_a_link_stays_and_its_file_is_written(exists):
    link, target = Path("links/latest.rummy"), Path("games/first.rummy")
    link.parent.mkdir()
    link.symlink_to(".." / target)
    if exists:
        Game(seed=2).save(target)
    GAME.save(link)
    assert link.is_symlink()
    assert Game.load(target).seed == 1


@needs_posix
def test_a_pipe_is_written_to_and_not_replaced():
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as reader:
        GAME.save("pipe")
        assert "seed: 1\n" in reader.read()
    assert Path("pipe").is_fifo()
