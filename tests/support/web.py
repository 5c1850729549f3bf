"""Publishers on loopback that write down what they see."""

import contextlib
import select
import selectors
import socket
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import pairwise

TDMREP = "/.well-known/tdmrep.json"


@dataclass
class Visit:
    """One request, as the server saw it."""

    host: str
    start: float
    sockets_open: int  # to any site of the web, this one included
    method: str = ""
    path: str = ""
    headers: dict = field(default_factory=dict)  # names in lower case, bytes read as Latin-1
    end: float | None = None
    sent: int = 0  # bytes of the body that the client let us write


@dataclass
class Reply:
    body: bytes | str | Iterable[bytes] = b""  # an iterable is streamed, with no Content-Length
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    raw: bytes | None = None  # sent instead of all the rest; b"" hangs up


def redirect(to, status=302):
    return Reply(status=status, headers={"Location": to})


class Site:
    """`site[path]` is a Reply, a body, or a function of the Visit that returns one."""

    def __init__(self, web, host, port, tls):
        self.web, self.host, self.tls = web, host, tls
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        self.listener = socket.create_server((host, port), family=family)
        self.port = self.listener.getsockname()[1]
        self.routes: dict[str, Reply | bytes | str | Callable] = {}
        self.visits: list[Visit] = []

    def __getitem__(self, path):
        return self.routes[path]

    def __setitem__(self, path, reply):
        self.routes[path] = reply

    def url(self, path="/"):
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{'https' if self.tls else 'http'}://{host}:{self.port}{path}"

    @property
    def paths(self):
        """Without tdmrep.json, which is asked for once a day whatever a test is about."""
        return [path for path in self.all_paths if path != TDMREP]

    @property
    def all_paths(self):
        return [visit.path for visit in self.visits]

    def visits_to(self, path):
        return [visit for visit in self.visits if visit.path == path]

    def reply_to(self, visit):
        reply = self.routes.get(visit.path, Reply(status=404))
        reply = reply(visit) if callable(reply) else reply
        return reply if isinstance(reply, Reply) else Reply(reply)


class Web:
    def __init__(self, latency=0.0, clock=time.time):
        self.latency, self.clock = latency, clock
        self.visits: list[Visit] = []
        self.sites: list[Site] = []
        self._open = set()
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._selector = selectors.DefaultSelector()
        self._acceptor = threading.Thread(target=self._accept, daemon=True)
        self._acceptor.start()

    def site(self, host=None, port=0, tls=None):
        """A new site, by default on a loopback address of its own. `tls` is an SSLContext."""
        number = len(self.sites)
        site = Site(self, host or f"127.1.{number // 250}.{number % 250 + 1}", port, tls)
        self.sites.append(site)
        self._selector.register(site.listener, selectors.EVENT_READ, site)
        return site

    @property
    def most_sockets_open(self):
        return max(visit.sockets_open for visit in self.visits)

    def forget(self):
        for holder in (self, *self.sites):
            holder.visits.clear()

    def close(self):
        self._closing.set()
        self._acceptor.join()
        self._selector.close()
        for site in self.sites:
            site.listener.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _accept(self):
        while not self._closing.is_set():
            for key, _ in self._selector.select(0.05):
                connection, _ = key.fileobj.accept()
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                with self._lock:
                    self._open.add(connection)
                visit = self._begin_visit(key.data, connection)
                threading.Thread(
                    target=self._serve, args=(key.data, connection, visit), daemon=True
                ).start()

    def _begin_visit(self, site, connection):
        with self._lock:
            others = sum(not _hung_up(other) for other in self._open - {connection})
        visit = Visit(site.host, self.clock(), others + 1)
        self.visits.append(visit)
        site.visits.append(visit)
        return visit

    def _serve(self, site, connection, visit):
        try:
            with contextlib.suppress(OSError, ValueError), connection.dup() as plain:
                plain.settimeout(60)
                stream = site.tls.wrap_socket(plain, server_side=True) if site.tls else plain
                with stream, stream.makefile("rb") as incoming:
                    # Closing is left to the client, so that a kept socket shows.
                    while self._converse(site, stream, incoming, visit) and incoming.peek(1):
                        visit = self._begin_visit(site, connection)
        finally:
            visit.end = visit.end or self.clock()
            with self._lock:
                self._open.remove(connection)
                connection.close()

    def _converse(self, site, stream, incoming, visit):
        """Answer one request. True if the connection could carry another."""
        visit.method, visit.path, _ = incoming.readline().decode("latin-1").split()
        while line := incoming.readline().rstrip(b"\r\n"):
            name, _, value = line.decode("latin-1").partition(":")
            visit.headers[name.lower()] = value.strip(" ")
        reply = site.reply_to(visit)
        if _hung_up(stream, reply.delay + self.latency):
            return False
        if reply.raw is not None:
            visit.end = self.clock()
            stream.sendall(reply.raw)
            return False
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        headers = {"Content-Type": "text/html; charset=utf-8"} | reply.headers
        if isinstance(body, bytes):
            headers.setdefault("Content-Length", len(body))
        lines = [f"{name}: {value}" for name, value in headers.items() if value is not None]
        head = "\r\n".join([f"HTTP/1.1 {reply.status} -", *lines, "", ""]).encode("latin-1")
        if not isinstance(body, bytes):
            stream.sendall(head)
            for chunk in body:
                stream.sendall(chunk)
                visit.sent += len(chunk)
            return False
        visit.end = self.clock()
        stream.sendall(head + body)
        visit.sent = len(body)
        return True


def _hung_up(connection, wait=0.0):
    poll = select.poll()
    poll.register(connection, select.POLLRDHUP)
    return bool(poll.poll(wait * 1000))


def gaps(visits):
    """From the end of each visit to the start of the next."""
    return [after.start - before.end for before, after in pairwise(visits)]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.005)
    return result
