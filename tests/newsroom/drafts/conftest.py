import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.newsroom.desk.conftest import client_of  # noqa: F401
from tests.newsroom.drafts.support import GOOD, HANG, completion
from tests.newsroom.samples import TIDAL, add


class Chat(BaseHTTPRequestHandler):
    """Gives the server's `answers` in turn, and the last one for ever."""

    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.asked.append((self.path, self.headers["Authorization"], body))
        answer = server.answers[min(len(server.asked), len(server.answers)) - 1]
        answer = answer() if callable(answer) else answer
        if answer is HANG:
            self.rfile.read(1)
            server.hung_up.set()
            return
        status, text, *headers = completion(answer) if isinstance(answer, str) else answer
        self.send_response(status)
        for name, value in [("Location", "/elsewhere"), *headers]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def model():
    with ThreadingHTTPServer(("127.0.0.1", 0), Chat) as server:
        server.asked, server.answers, server.hung_up = [], [GOOD], threading.Event()
        server.env = {
            "AUBEBOT_LLM_URL": f"http://127.0.0.1:{server.server_port}/v1",
            "AUBEBOT_LLM_MODEL": "small",
            "AUBEBOT_LLM_KEY": "s3cret",
        }
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def db(robot):
    """Story 1 is the tidal turbine's."""
    for item in TIDAL:
        add(robot.db, **item, story_id=1)
    return robot.db
