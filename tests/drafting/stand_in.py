"""A stand-in for a language model's server, on a free port of this computer."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

HANG = object()


def chat(content, finish_reason="stop"):
    return 200, {"choices": [{"message": {"content": content}, "finish_reason": finish_reason}]}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.received.append((self.headers, body["messages"][0]["content"]))
        server.bodies.append(body)
        reply = server.replies.pop(0) if len(server.replies) > 1 else server.replies[0]
        if reply is HANG:
            server.closing.wait()
            return
        status, content = reply
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Location", f"{server.url}/elsewhere")
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *details):
        pass


@pytest.fixture(name="server")
def server_fixture(monkeypatch):
    """Gives its `replies` in turn, and then the last one again."""
    for name in ("URL", "MODEL", "KEY"):
        monkeypatch.delenv(f"TENSHOT_LLM_{name}", raising=False)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        server.replies, server.received, server.closing = [], [], threading.Event()
        server.bodies = []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()
