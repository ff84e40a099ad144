"""Talking to the server as the page does, without a browser."""

import http.client
import json
import re
from urllib.parse import urlsplit

from websockets.sync.client import connect

from tests.table.serving import PATIENCE_SECONDS


def call(server, route, body=None, headers=None):
    """The status and body of one HTTP request. A dict is sent as JSON."""
    link = http.client.HTTPConnection(urlsplit(server.url).netloc, timeout=PATIENCE_SECONDS)
    data = json.dumps(body) if isinstance(body, dict) else body
    link.request("GET" if body is None else "POST", route, data, headers or {})
    response = link.getresponse()
    content = response.read()
    link.close()
    is_json = response.getheader("Content-Type") == "application/json"
    return response.status, json.loads(content) if is_json else content


def socket_url(server):
    return server.url.replace("http", "ws") + "api/seat"


def cards_named(message):
    """Every card in a message, wherever it stands, in notation or as the coach writes it."""
    text = re.sub("10(?=[♣♦♥♠])", "T", json.dumps(message, ensure_ascii=False))
    return set(re.findall(r"\b[A2-9TJQK][CDHS]\b", text.translate(str.maketrans("♣♦♥♠", "CDHS"))))


class Client:
    def __init__(self, server, ticket):
        self.ticket = ticket
        self.state = None
        self.messages = []
        self._opening = connect(socket_url(server), proxy=None, max_queue=None)
        self.socket = self._opening.__enter__()
        self.socket.send(json.dumps(ticket))
        self.receive()

    @classmethod
    def host(cls, server, *others, **choices):
        setup = {"others": [{"player": player} for player in others], **choices}
        status, ticket = call(server, "/api/open", setup)
        assert status == 201, ticket
        return cls(server, ticket)

    @classmethod
    def friend(cls, server, host, name="Bea"):
        status, ticket = call(server, "/api/join", {"code": host.ticket["code"], "name": name})
        assert status == 201, ticket
        return cls(server, ticket)

    @property
    def game(self):
        return self.state["game"]

    @property
    def view(self):
        return self.game["view"]

    def close(self):
        self._opening.__exit__(None, None, None)

    def receive(self):
        message = json.loads(self.socket.recv(PATIENCE_SECONDS))
        self.messages.append(message)
        if message["type"] == "state":
            self.state = message
        return message

    def until(self, condition):
        while not condition():
            self.receive()

    def next(self, kind):
        while (message := self.receive())["type"] != kind:
            assert message["type"] != "refused", message
        return message

    def send(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind, "version": self.state["version"], **fields}))

    def do(self, kind, **fields):
        """Make a request that changes the game, and wait for the change."""
        version = self.state["version"]
        self.send(kind, **fields)
        while self.next("state")["version"] == version:
            pass

    def play(self, *moves):
        for move in moves:
            self.do("move", move=move)

    def refusal(self, kind, **fields):
        self.send(kind, **fields)
        return self.next("refused")["reason"]

    def hint(self):
        self.send("hint", explain=True)
        return self.next("hint")["move"]


def pair(server, *bots, **choices):
    host = Client.host(server, "friend", *bots, **choices)
    friend = Client.friend(server, host)
    host.do("deal")
    friend.until(lambda: friend.game)
    return host, friend


def drop(friend, host, seat=1):
    friend.close()
    host.until(lambda: host.state["seats"][seat]["away"])


def go_out(client):
    client.play("draw discard")
    client.do("auto_meld")
