"""Stock Firefox and WebKitGTK, which Playwright cannot drive, through the W3C's two protocols.

Each has `open(url)`, `evaluate(expression)` and `perform(source)`, for a W3C source of actions.
"""

import http.client
import itertools
import json
import os
import shutil
import socket
import subprocess
import time

from websockets.sync.client import connect

from tests.table.browsing import go_without
from tests.table.serving import PATIENCE_SECONDS


class Firefox:
    """It speaks WebDriver BiDi itself, so it needs no geckodriver, which Debian 12 lacks."""

    def __init__(self, stack, folder):
        path, port = _program("firefox-esr", "firefox", package="firefox-esr"), _free_port()
        options = ["--headless", "--no-remote", "--window-size=1280,800", "--profile", folder]
        _start(stack, [path, *options, f"--remote-debugging-port={port}"])
        wait_until(lambda: _is_listening(port), "Firefox did not start")
        url = f"ws://127.0.0.1:{port}/session"
        self._socket = stack.enter_context(connect(url, proxy=None, open_timeout=PATIENCE_SECONDS))
        self._ids = itertools.count()
        self._call("session.new", capabilities={})
        self._tab = self._call("browsingContext.create", type="tab")["context"]

    def open(self, url):
        self._call("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def evaluate(self, expression):
        script = {"expression": f"JSON.stringify({expression})", "awaitPromise": False}
        answer = self._call("script.evaluate", target={"context": self._tab}, **script)
        assert answer["type"] == "success", answer
        return json.loads(answer["result"].get("value", "null"))

    def perform(self, source):
        self._call("input.performActions", context=self._tab, actions=[source])

    def _call(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        answer = json.loads(self._socket.recv(PATIENCE_SECONDS))
        assert answer["type"] == "success", answer
        return answer["result"]


class WebKit:
    """WebKitWebDriver starts a MiniBrowser, which needs a screen."""

    def __init__(self, stack, folder):
        driver, self._port = _program("WebKitWebDriver", package="webkit2gtk-driver"), _free_port()
        xvfb = [_program("Xvfb", package="xvfb"), "-displayfd", "1", "-screen", "0", "1400x900x24"]
        display = _start(stack, xvfb, stdout=subprocess.PIPE).stdout.readline().strip()
        settings = {"DISPLAY": f":{display}", "HOME": str(folder)}
        _start(stack, [driver, f"--port={self._port}"], env=os.environ | settings)
        wait_until(lambda: _is_listening(self._port), "WebKitWebDriver did not start")
        self._session = "/session"
        self._session += "/" + self._call("", capabilities={})["sessionId"]
        stack.callback(self._call, "", "DELETE")
        self._call("/window/rect", width=1280, height=800)

    def open(self, url):
        self._call("/url", url=url)

    def evaluate(self, expression):
        return self._call("/execute/sync", script=f"return {expression}", args=[])

    def perform(self, source):
        self._call("/actions", actions=[source])

    def _call(self, route, method="POST", **body):
        link = http.client.HTTPConnection("127.0.0.1", self._port, timeout=PATIENCE_SECONDS)
        link.request(method, self._session + route, json.dumps(body))
        response = link.getresponse()
        answer = json.load(response)["value"]
        link.close()
        assert response.status == 200, answer
        return answer


def wait_until(condition, failure):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, failure
        time.sleep(0.1)


def _program(*names, package):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or go_without(f"this test needs {names[0]}: apt install {package}")


def _start(stack, command, **options):
    process = stack.enter_context(subprocess.Popen(command, text=True, **options))
    stack.callback(process.terminate)
    return process


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
