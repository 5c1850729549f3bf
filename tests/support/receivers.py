"""An SMTP server and a webhook on loopback that keep what they are sent."""

import email.policy
import json
import socket
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.controller import Controller

SECRET = "s3cret-t0ken"


class Mailbox:
    def __init__(self, port):
        self.url = f"mailto://127.0.0.1:{port}?from=robot@paper.example&to=desk@paper.example"
        self.mails = []

    async def handle_DATA(self, server, session, envelope):
        self.mails.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@contextmanager
def mailbox():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    box = Mailbox(port)
    server = Controller(box, "127.0.0.1", port, server_hostname="localhost", ready_timeout=60)
    server.start()
    try:
        yield box
    finally:
        server.stop()


class Webhook(ThreadingHTTPServer):
    """`posts` are those that it accepted. While `answering` is clear, it hangs."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.status, self.posts, self.arrivals = 200, [], []
        self.answering = threading.Event()
        self.answering.set()

    def url(self, scheme="json"):
        return f"{scheme}://127.0.0.1:{self.server_port}/{SECRET}"

    @property
    def bodies(self):
        return [post["message"] for post in self.posts]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        post = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.arrivals.append(time.time())
        if not self.server.answering.is_set():
            self.server.answering.wait()
            return
        if self.server.status == 200:
            self.server.posts.append(post)
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(self.path.encode())

    def log_message(self, *_):
        pass


@contextmanager
def webhook():
    with Webhook() as hook:
        threading.Thread(target=hook.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield hook
        finally:
            hook.answering.set()
            hook.shutdown()
