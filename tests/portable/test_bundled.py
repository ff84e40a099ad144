"""The package as a page's developer uses it: installed, typed, bundled by Vite, and in a worker."""

import contextlib
import re
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from rummy_env import Game
from tests.portable.node import program
from tests.table.browser.conftest import launched_chromium

pytestmark = pytest.mark.slow

EXAMPLE = Path(__file__).parents[2] / "examples" / "vite"


def npm(folder, *arguments):
    command = [program("npm"), "--ignore-scripts", "--no-audit", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.fixture(scope="module")
def project(tmp_path_factory, package_of):
    folder = tmp_path_factory.mktemp("vite") / "example"
    shutil.copytree(EXAMPLE, folder, ignore=shutil.ignore_patterns("node_modules"))
    # As a copy, like a package from a registry, which Vite treats differently from a link.
    for arguments in (["install", "--install-links", package_of("expert")], ["run", "build"]):
        done = npm(folder, *arguments)
        assert done.returncode == 0, done.stdout + done.stderr
    return folder


@contextlib.contextmanager
def vite(project, mode):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = [program("node"), "node_modules/vite/bin/vite.js", mode, "--host", "127.0.0.1"]
    command += ["--port", str(port), "--strictPort", "--base", "/games/rummy/"]
    with subprocess.Popen(command, cwd=project, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert any("127.0.0.1" in line for line in server.stdout)
            yield f"http://127.0.0.1:{port}/games/rummy/"
        finally:
            server.kill()


@pytest.mark.parametrize("mode", ["preview", "dev"])
def test_the_example_plays_a_match_and_fetches_one_network(project, mode):
    with vite(project, mode) as address, launched_chromium() as browser:
        context = browser.new_context()
        page, fetched = context.new_page(), []
        context.on("request", lambda request: fetched.append(request.url))
        page.goto(address)
        expect(page.locator("#moves")).to_contain_text("final scores")
        printed = page.locator("#moves").inner_text()
    game = Game("gin", seed=1)
    for move in re.findall(r"^seat \d: (.*)", printed, re.MULTILINE):
        game.step(move)
    assert game.is_over
    assert printed.endswith("final scores: {} to {}\n".format(*game.scores))
    assert len({url for url in fetched if url.endswith(".bin")}) == 1


def test_its_types_catch_a_mistake(project):
    mistake = project / "mistake.ts"
    mistake.write_text('import { Game } from "rummy-expert";\nnew Game({ players: "two" });\n')
    printed = npm(project, "exec", "tsc").stdout
    mistake.unlink()
    assert re.fullmatch(
        r"mistake\.ts\(2,.*'string' is not assignable to type 'number'.*\n", printed
    )
