"""A plain file server on loopback."""

import contextlib
import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote


class _Handler(SimpleHTTPRequestHandler):
    def log_request(self, code, size=None):
        self.server.answers.append((self.translate_path(self.path), code))

    def log_error(self, *_):
        pass


class Host(ThreadingHTTPServer):
    """Serves a site from two folders above it. `answers` has each file asked for, and its status."""

    request_queue_size = 64

    def __init__(self, site):
        root = site.parents[1]
        super().__init__(("127.0.0.1", 0), functools.partial(_Handler, directory=root))
        self.answers = []
        self.path = f"/{quote(site.relative_to(root).as_posix())}/"
        self.url = f"http://127.0.0.1:{self.server_port}{self.path}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def go_down(self):
        self.shutdown()
        self.server_close()


@contextlib.contextmanager
def hosted(site):
    host = Host(site)
    try:
        yield host
    finally:
        host.go_down()
