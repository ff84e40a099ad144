"""A plain file server on loopback."""

import contextlib
import functools
import threading
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote


class _Handler(SimpleHTTPRequestHandler):
    def parse_request(self):
        # A browser may have connected ahead of time.
        return super().parse_request() and not self.server.is_down

    def log_request(self, code, size=None):
        path = Path(self.translate_path(self.path))
        if code == HTTPStatus.OK:
            self.server.sent.append(path / "index.html" if path.is_dir() else path)
        elif code == HTTPStatus.NOT_FOUND:
            self.server.missing.append(self.path)

    def log_error(self, *_):
        pass


class Host(ThreadingHTTPServer):
    """Serves a site from two folders above it. It notes the files `sent` and those `missing`."""

    request_queue_size = 64

    def __init__(self, site):
        root = site.parents[1]
        super().__init__(("127.0.0.1", 0), functools.partial(_Handler, directory=root))
        self.sent, self.missing, self.is_down = [], [], False
        self.path = f"/{quote(site.relative_to(root).as_posix())}/"
        self.url = f"http://127.0.0.1:{self.server_port}{self.path}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def go_down(self):
        self.is_down = True
        self.shutdown()
        self.server_close()


@contextlib.contextmanager
def hosted(site):
    host = Host(site)
    try:
        yield host
    finally:
        host.go_down()
