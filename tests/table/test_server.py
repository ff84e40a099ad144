"""The server's address, and connections that never finish what they began."""

import contextlib
import signal
import socket
import subprocess
import sys
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest

from rummy_app.table.lineup import Lineup
from rummy_app.table.web import strangers
from rummy_app.table.web.rooms import Rooms
from rummy_app.table.web.server import TableServer
from rummy_app.table.web.setup import Menu
from rummy_env import Rules
from tests.table.client import Client, call
from tests.table.serving import PATIENCE_SECONDS

HALF_A_HEAD = b"GET /api/menu HTTP/1.1\r\nHost: localhost\r\n"
HALF_A_BODY = b"POST /api/open HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{"
SOCKET_WITH_NO_TICKET = (
    b"GET /api/seat HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)
UNFINISHED = [b"", HALF_A_HEAD, HALF_A_BODY, SOCKET_WITH_NO_TICKET]

WITH_FEW_FILES = """
import resource, signal
resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts without it
from rummy_app.table.web import strangers
strangers.PATIENCE_SECONDS = 3600  # so that only the limit on their number can help
from rummy_app.cli import main
main()
"""


def stalled(server, sent):
    address = urlsplit(server.url)
    line = socket.create_connection((address.hostname, address.port), PATIENCE_SECONDS)
    line.sendall(sent)
    return line


def test_stalled_connections_are_closed(serve, monkeypatch):
    monkeypatch.setattr(strangers, "PATIENCE_SECONDS", 0.2)
    server = serve()
    for sent in [*UNFINISHED, HALF_A_HEAD + b"\r\n" + HALF_A_HEAD]:
        with contextlib.suppress(ConnectionError), stalled(server, sent) as line:
            while line.recv(4096):  # which raises TimeoutError if the line stays open
                pass
    monkeypatch.undo()
    assert call(server, "/api/menu")[0] == 200


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit on files")
def test_more_stalled_connections_than_files_block_nobody_and_ctrl_c_is_quiet():
    arguments = ["play", "--no-browser", "--port", "0", "--bot", "guide"]
    command = [sys.executable, "-c", WITH_FEW_FILES, *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, **pipes) as process, contextlib.ExitStack() as stack:
        stack.callback(process.kill)
        server = SimpleNamespace(url=process.stdout.readline().split()[5])
        player = Client.host(server, "person")
        for _ in range(14):  # 280 in all, a few at a time so that the backlog holds them
            for sent in UNFINISHED * 5:
                stack.enter_context(stalled(server, sent))
            assert call(server, "/api/menu")[0] == 200
        player.do("uncover")
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=PATIENCE_SECONDS)[0] == ""
        assert process.returncode == 0


def invited_to(host):
    with TableServer(Rooms(Menu(Lineup(), Rules())), host) as server:
        assert server.url.startswith("http://127.0.0.1:")
        assert {urlsplit(url).port for url in server.invite_urls} <= {urlsplit(server.url).port}
        return [urlsplit(url).hostname for url in server.invite_urls]


def test_friends_get_an_address_only_when_the_host_is_opened():
    assert invited_to("127.0.0.1") == []
    assert invited_to("0.0.0.0")[0] not in ("0.0.0.0", "127.0.0.1")


@pytest.mark.parametrize(
    ("adapter", "address"),
    [
        ("vboxnet0", "192.168.56.1"),
        ("Ethernet 2", "192.168.56.1"),
        ("VMware Network Adapter VMnet8", "192.168.80.2"),
        ("vEthernet (WSL)", "192.168.32.7"),
        ("utun3", "10.0.0.2"),
    ],
)
def test_a_real_adapter_comes_before_a_virtual_one(monkeypatch, adapter, address):
    adapters = {adapter: address, "lo": "127.0.0.1", "Wi-Fi": "10.0.0.23"}
    addresses = {
        name: [SimpleNamespace(family=socket.AF_INET, address=ip)] for name, ip in adapters.items()
    }
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(
        psutil, "net_if_stats", lambda: dict.fromkeys(adapters, SimpleNamespace(isup=True))
    )
    assert invited_to("0.0.0.0") == ["10.0.0.23", address]
