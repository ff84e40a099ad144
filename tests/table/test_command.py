"""`rummy play`, with the shipped bots. Nothing here depends on how they play."""

import re
import socket
import subprocess
import sys
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from rummy_app.cli import app
from tests.table.client import Client, call

WITHOUT_TORCH = "import sys; sys.modules['torch'] = None; from rummy_app.cli import main; main()"


def run(*arguments, typed=None):
    return CliRunner().invoke(app, ["play", *arguments], input=typed)


@pytest.mark.slow
def test_it_serves_on_loopback_without_torch():
    arguments = ["play", "--no-browser", "--port", "0", "--rules", "match", "--players", "3"]
    command = [sys.executable, "-c", WITHOUT_TORCH, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
            server = SimpleNamespace(url=url)
            usual = call(server, "/api/menu")[1]["usual"]
            assert usual == {"rules": "match", "players": 3, "opponents": ["medium"] * 3}
            client = Client.host(server, "easy", "hard", pace="instant", countdown=0)
            client.until(lambda: client.game["can_move"] or client.view["phase"] == "over")
            assert {message["type"] for message in client.messages} == {"state"}  # no bot failed
            assert client.view["phase"] == "over" or client.hint() in client.view["legal_moves"]
        finally:
            process.terminate()


def test_the_terminal_survives_stray_bytes_and_the_end_of_input(tmp_path):
    result = run(
        "--terminal", "--bot", "random", "--record", str(tmp_path), typed=b"\xff\xfe\nhint\n"
    )
    assert result.exit_code == 0
    assert "is not a move or a command" in result.output
    assert "Hint: draw" in result.output


def test_a_busy_port_gets_a_plain_message():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run("--port", str(port), "--no-browser")
    assert result.exit_code == 1
    assert result.output == f"error: port {port} is in use: choose another with --port\n"


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["--bot", "exprt"], "did you mean 'expert'?"),
        (["--bot", "missing.safetensors", "--terminal"], "no bot file or run folder"),
        (["--players", "5"], "from 2 to 4"),
        (["--rules", "canasta"], "unknown rules"),
        (["--rules", "gin", "--players", "3"], "Gin, is for two players"),
        (["--port", "70000"], "the port must be from 0 to 65,535"),
        (["--record", "games"], "--record needs --terminal"),
        (["--host", " "], "the host is empty"),
    ],
)
def test_bad_options_are_refused_by_name(arguments, reason):
    result = run("--no-browser", "--port", "0", *arguments)
    assert (result.exit_code, reason in result.output) == (1, True), result.output
