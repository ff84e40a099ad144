"""`--to js`, and what the portable exports have in common."""

import gzip
import json
import re

import pytest

import rummy_training
from rummy_agents.export.portable import module
from rummy_agents.export.portable.folder import LISTING, write_folder
from rummy_env import RummyError
from rummy_env.engine.backends.cache import source_digest
from rummy_env.engine.scoring import hand_points
from tests.export.bots import random_bot
from tests.portable.node import node


def test_the_module_was_built_from_these_kernels():
    built_from = module.BUILT_FROM.read_text().strip()
    assert built_from == module.sources_digest(), "a kernel has changed: run `make wasm`"


def test_a_constant_that_a_kernel_reaches_is_part_of_its_digest(monkeypatch):
    from rummy_env.engine.backends import cache

    before = module.sources_digest(), source_digest(hand_points)
    monkeypatch.setitem(hand_points.__globals__, "_EIGHTS", 0)
    cache._summary.cache_clear()
    after = module.sources_digest(), source_digest(hand_points)
    cache._summary.cache_clear()
    assert not set(before) & set(after)


def test_the_packages_own_tests_pass(package_of):
    assert re.search(
        r"# pass [1-9]", node(package_of("expert"), "--test-reporter=tap", "package.test.js")
    )


def test_the_example_in_its_readme_plays(package_of):
    package = package_of("expert")
    example = re.search(r"```js\n(.*?)```", (package / "README.md").read_text(), re.DOTALL)[1]
    example = example.replace("./index.js", (package / "index.js").as_uri())
    printed = node(package, "--input-type=module", "--eval", example)
    assert re.fullmatch(r"\[ \d+, \d+ \] [01]\n(discard|meld) .*\n", printed)


def test_it_has_no_dependencies_and_little_code(package_of):
    package = package_of("expert")
    assert "dependencies" not in json.loads((package / "package.json").read_text())
    assert sum(len(gzip.compress(path.read_bytes())) for path in package.glob("*.js")) < 100_000


def test_a_damaged_network_is_refused_by_name(tmp_path):
    paths = rummy_training.export("easy", tmp_path, to="js")
    network = next(path for path in paths if path.suffix == ".bin")
    network.write_bytes(network.read_bytes()[:-100])
    script = 'const { rummy } = await import("./package.js"); await rummy.loadBot("easy")'
    printed = node(tmp_path, "--input-type=module", "--eval", f"{script}.catch(console.log)")
    assert re.match(rf"RummyError: cannot load .*{network.name}", printed)


def test_a_bot_may_not_take_a_rule_bots_name(tmp_path):
    random_bot().save(tmp_path / "Guide.safetensors")
    rummy_training.export(tmp_path / "Guide.safetensors", tmp_path / "js", to="js")
    script = 'console.log((await import("./package.js")).rummy.BOTS[0])'
    assert node(tmp_path / "js", "--input-type=module", "--eval", script) == "learned-Guide\n"


def test_an_export_replaces_an_earlier_one_and_leaves_the_rest(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    rummy_training.export("expert", tmp_path, to="js")
    written = rummy_training.export("easy", tmp_path, to="js")
    files = {path for path in tmp_path.rglob("*") if path.is_file()}
    assert files == {*written, tmp_path / "notes.txt", tmp_path / LISTING}


def test_it_overwrites_and_removes_nothing_that_no_export_wrote(tmp_path):
    out = tmp_path / "project"
    out.mkdir()
    for path in (out / "package.json", tmp_path / "outside.txt"):
        path.write_text("mine")
    with pytest.raises(RummyError, match=r"would overwrite .*package\.json"):
        rummy_training.export("easy", out, to="js")
    assert [path.name for path in out.iterdir()] == ["package.json"]
    (out / LISTING).write_text(json.dumps({"files": ["../outside.txt"]}))
    write_folder(out, {"new.txt": b""})
    assert (tmp_path / "outside.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("bot", "options", "cause"),
    [
        ("guide", {"to": "js"}, "not a learned bot"),
        ("mine:network@run", {"to": "js"}, "network of your own.* export it to ONNX"),
        ("mine:network@run", {"to": "c"}, "network of your own.* export it to ONNX"),
        ("easy", {"to": "java"}, "unknown format"),
        ("easy", {"to": "js", "target": "arm64-apple-ios"}, "--target is for --to c"),
        ("easy", {"to": "js", "environment": "rummy-v1"}, "--environment is for ONNX"),
        ("easy", {"to": "c", "target": "iphone"}, "unknown target .* arm64-apple-ios"),
        ("easy", {"to": "c", "target": "s390x-unknown-linux-gnu"}, "unknown target"),
        ("easy", {}, "for a folder add --to js"),
    ],
)
def test_a_bad_export_names_its_cause_and_writes_nothing(tmp_path, bot, options, cause):
    with pytest.raises(RummyError, match=cause):
        rummy_training.export(bot, tmp_path / "out", **options)
    assert not list(tmp_path.iterdir())


def test_a_file_is_no_place_for_a_folder(tmp_path):
    (tmp_path / "out").touch()
    with pytest.raises(RummyError, match="it is a file"):
        rummy_training.export("easy", tmp_path / "out", to="c")
