"""A model endpoint on loopback that gives the replies it was handed, and then repeats the last."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from time import monotonic
from types import SimpleNamespace


def reply(body, status=200, **headers):
    return status, body, {name.replace("_", "-"): str(value) for name, value in headers.items()}


def chat(content, **usage):
    text = content if isinstance(content, str) else json.dumps(content)
    return reply({"model": "mock-20260101", "choices": [{"message": {"content": text}}], "usage": usage})


def error(status, message="no", **headers):
    return reply({"error": {"code": status, "message": message}}, status, **headers)


DRIP = reply(None)
"""Never finishes, and keeps the connection alive with spaces."""


@contextmanager
def mock(*replies):
    """A reply may also be a function of the request's body. Yields `.url` and the `.requests` so far."""
    requests, closing = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append(SimpleNamespace(path=self.path, headers=self.headers, body=body, at=monotonic()))
            given = replies[min(len(requests), len(replies)) - 1]
            status, content, headers = given(body) if callable(given) else given
            with suppress(OSError):
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                while content is None and not closing.wait(0.02):
                    self.wfile.write(b" ")
                self.wfile.write(content if isinstance(content, bytes) else json.dumps(content).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}/api/v1", requests=requests)
        finally:
            closing.set()
            server.shutdown()
