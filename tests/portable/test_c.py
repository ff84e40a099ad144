"""`--to c`: built with gcc, called from Python's ctypes, and compiled for other systems."""

import ctypes
import re
import subprocess

import numpy as np
import pytest

import rummy_agents
import rummy_training
from rummy_agents.export.portable.errors import ERRORS
from rummy_agents.export.portable.interface import STRUCTS
from rummy_env import NUM_ACTIONS, OBSERVATION_SIZES, Game
from rummy_env.engine.rule_fields import RULE_SPECS
from tests.portable.games import positions
from tests.portable.node import program

pytestmark = pytest.mark.slow

STRICT = "-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror"
CODES = {name: code for code, (name, _) in ERRORS.items()}
LIKELIEST = ctypes.c_int64(-1)


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("c")
    rummy_training.export("expert", folder, to="c")
    return folder


class Library:
    """The calls, with each array passed by its address."""

    def __init__(self, folder):
        run(folder, program("gcc"), "-shared", "rummy.o", "-lm", "-o", "librummy.so")
        self._library = ctypes.CDLL(folder / "librummy.so")
        self.weights = np.fromfile(folder / "weights.bin", np.int32)
        size = re.search(r"RUMMY_ROOM_SIZE (\d+)", (folder / "rummy.h").read_text())[1]
        self.room = np.empty(int(size), np.float32)
        self.seen = np.zeros(OBSERVATION_SIZES[-1], np.int8)
        self.mask = np.zeros(NUM_ACTIONS, np.int8)

    def __call__(self, name, *arguments):
        passed = [getattr(each, "ctypes", each) for each in arguments]
        return getattr(self._library, f"rummy_{name}")(*passed)

    def dealt(self, like):
        rules = [spec.number(getattr(like.rules, name)) for name, spec in RULE_SPECS.items()]
        game, seed = np.zeros(1, STRUCTS["game"]), ctypes.c_int64(like.seed)
        assert self("start", game, np.array(rules, np.int32), like.num_players, seed, None) == 0
        return game

    def observe(self, game, seat):
        return self("observe", game, seat, self.seen, len(self.seen), self.mask)

    def act(self, weights=None, room=None):
        weights, room = (self.weights if weights is None else weights), room or len(self.room)
        position = self.seen, len(self.seen), self.mask
        return self(
            "bot_act", weights, len(weights), *position, LIKELIEST, LIKELIEST, self.room, room
        )


@pytest.fixture(scope="module")
def call(folder):
    return Library(folder)


def test_the_example_builds_without_a_warning_and_plays_a_game_that_python_replays(folder):
    run(folder, program("gcc"), *STRICT, "example.c", "rummy.o", "-lm", "-o", "example")
    printed, game = run(folder, "./example"), Game("gin", seed=1)
    for move in re.findall(r"^seat \d: (.*)", printed, re.MULTILINE):
        game.step(move)
    assert printed.endswith("{} to {}\nwinner: seat {}\n".format(*game.scores, game.winner))


def test_the_headers_structures_are_laid_out_as_the_engines_are(folder):
    sizes = [f"sizeof(rummy_{name}) == {kind.itemsize}" for name, kind in STRUCTS.items()]
    offsets = [
        f"offsetof(rummy_{name}, {field}) == {offset}"
        for name, kind in STRUCTS.items()
        for field, (_, offset) in kind.fields.items()
        if name != "game"
    ]
    lines = [f'_Static_assert({claim}, "");' for claim in (*sizes, *offsets)]
    (folder / "layout.c").write_text(
        "\n".join(["#include <stddef.h>", '#include "rummy.h"', *lines])
    )
    run(folder, program("gcc"), "-fsyntax-only", "layout.c")


def test_it_keeps_no_state_and_needs_next_to_nothing(folder):
    symbols = [line.split()[-2:] for line in run(folder, "nm", "rummy.o").splitlines()]
    needed = {name for kind, name in symbols if kind == "U"}
    assert needed <= {"exp", "expf", "log", "memcpy", "memmove", "memset", "_GLOBAL_OFFSET_TABLE_"}
    assert all(name.startswith("rummy_") for kind, name in symbols if kind == "T")
    sections = re.findall(r"^(\.\S+) +[1-9]", run(folder, "size", "-A", "rummy.o"), re.MULTILINE)
    assert ".text" in sections
    assert [name for name in sections if re.match(r"\.t?(data|bss)(?!\.rel\.ro)", name)] == []


def test_from_another_language_it_plays_as_python_does(call):
    bot, count = rummy_agents.load("expert"), 0
    for number in range(30):
        theirs = call.dealt(next(positions(number)))
        for game in positions(number):
            if game.actions:
                assert call("step", theirs, game.actions[-1], None, None) >= 0
            if game.is_over:
                continue
            seen = game.observe(game.to_move)
            assert call.observe(theirs, game.to_move) == 0
            assert np.array_equal(call.seen[: len(seen["observation"])], seen["observation"])
            assert np.array_equal(call.mask, seen["action_mask"])
            chances = bot.predict({key: row[None] for key, row in seen.items()})[0][0]
            assert chances[call.act()] > chances.max() - 0.001
            count += 1
    assert count > 2000


def test_a_bad_argument_gets_its_code_and_changes_nothing(call):
    like = Game("gin", seed=1)
    game = call.dealt(like)
    call.observe(game, like.to_move)
    before, misaligned = game.tobytes(), ctypes.c_void_p(game.ctypes.data + 1)
    results = [
        ("bad_pointer", call("step", None, 0, None, None)),
        ("bad_pointer", call("step", misaligned, 0, None, None)),
        ("bad_pointer", call("observe", game, 0, call.seen, -1, call.mask)),
        ("not_a_game", call("step", np.zeros_like(game), 0, None, None)),
        ("bad_action", call("step", game, NUM_ACTIONS, None, None)),
        ("bad_action", call("step", game, -1, None, None)),
        ("bad_seat", call.observe(game, 2)),
        ("bad_observation", call("observe", game, 0, call.seen, OBSERVATION_SIZES[0], call.mask)),
        ("not_a_bot", call.act(weights=call.weights[:-1])),
        ("small_room", call.act(room=10)),
    ]
    assert [(name, CODES[name]) for name, _ in results] == results
    assert game.tobytes() == before


def test_damaged_games_and_weights_get_a_result_and_no_crash(call):
    chance, results = np.random.default_rng(0), set()
    for number in range(3000):
        game, weights = call.dealt(Game(("match", "gin")[number % 2], seed=number)), call.weights
        damaged = game.view(np.uint8)
        damaged[chance.integers(len(damaged), size=20)] = chance.integers(256, size=20)
        if number % 10 == 0:
            weights = weights.copy()
            weights[chance.integers(2, 400, size=5)] = chance.integers(-(2**31), 2**31, size=5)
        for _ in range(20):
            results.add(call.observe(game, int(game["to_move"][0])))
            results.add(call("step", game, action := call.act(weights), None, None))
            results.add(min(action, 0))
    assert {0, CODES["not_a_game"], CODES["damaged"]} <= results
    assert {result for result in results if result < 0} <= set(ERRORS)


@pytest.mark.parametrize(
    ("target", "name", "at", "mark"),
    [
        ("arm64-apple-ios", "rummy.o", 0, "cffaedfe0c000001"),  # Mach-O, arm64
        ("aarch64-linux-android", "rummy.o", 16, "0100b700"),  # an ELF object, arm64
        ("armv7a-linux-androideabi", "rummy.o", 16, "01002800"),  # an ELF object, arm
        ("x86_64-pc-windows-msvc", "rummy.obj", 0, "6486"),  # COFF, x64
    ],
)
def test_an_object_is_produced_for_another_system_but_not_run(tmp_path, target, name, at, mark):
    rummy_training.export("easy", tmp_path, to="c", target=target)
    code = (tmp_path / name).read_bytes()
    assert code[at:].startswith(bytes.fromhex(mark))
    assert b"rummy_bot_act" in code
