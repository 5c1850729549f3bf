"""The line's one socket: opened to an address that the guard allows, and closed before the next."""

import asyncio
import os
import select
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Self
from urllib.parse import urlsplit

from scrapy import signals
from scrapy.crawler import Crawler

from aubebot.common import limits
from aubebot.common.addresses import host_of, origin_of
from aubebot.line import stalls, tls
from aubebot.line.address_book import AddressBook, family_of
from aubebot.line.fetch import Exchange, NoConnection, Stop
from aubebot.line.resolver import Resolver
from aubebot.line.run import Run
from aubebot.store import ledger

Objection = Callable[[str], Stop | None]  # to connecting to an IP address

_KEPT_SECONDS = 1  # well under the time after which servers drop an idle connection
# Each of several addresses first gets a short try: its share of the time, within these bounds.
_SHORTEST_TRY_SECONDS = 0.25
_LONGEST_TRY_SECONDS = 1


@dataclass(eq=False)
class Connection:
    origin: str
    address: str
    sock: socket.socket
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    keep: bool = False  # set by the user, when another request may follow on it

    def is_quiet(self) -> bool:
        """Whether the server has neither closed it nor sent anything since its last answer."""
        poll = select.poll()
        poll.register(self.sock, select.POLLIN)
        has_unread = bool(self.reader._buffer)  # type: ignore[attr-defined]
        return not (has_unread or self.reader.at_eof() or self.writer.is_closing() or poll.poll(0))

    def close(self) -> None:
        self.writer.transport.abort()
        _hang_up(self.sock)


class Connector:
    @classmethod
    def of(cls, crawler: Crawler) -> Self:
        """One a run, since Scrapy makes a handler for each scheme."""
        if "aubebot_connector" not in vars(crawler):
            vars(crawler)["aubebot_connector"] = cls(crawler)
        connector: Self = vars(crawler)["aubebot_connector"]
        return connector

    def __init__(self, crawler: Crawler) -> None:
        run = Run.of(crawler)
        self.resolver = Resolver()
        self._book = AddressBook(partial(ledger.last_address, run.db))
        self._connect_seconds = min(limits.CONNECT_SECONDS, run.policy.request_seconds)
        self._kept: tuple[Connection, asyncio.TimerHandle] | None = None
        self._drop_kept_sockets: set[str] = set()  # origins
        crawler.signals.connect(self._close_kept, signals.spider_closed)

    @asynccontextmanager
    async def connected(
        self, url: str, objection: Objection, exchange: Exchange
    ) -> AsyncIterator[Connection]:
        """Unless it is to be kept, the socket is closed by the time that the block is left."""
        connection = self._take_kept(url, objection)
        exchange.on_kept_socket = connection is not None
        try:
            connection = connection or await self._open(url, objection, exchange)
            exchange.address = connection.address
            exchange.source_address = connection.sock.getsockname()[0]
            yield connection
        finally:
            if connection:
                self._keep_or_close(connection)
            self._learn(url, exchange)

    def _learn(self, url: str, exchange: Exchange) -> None:
        if exchange.address and exchange.status:
            self._book.note_answer(host_of(url), exchange.address)
        elif exchange.on_kept_socket:
            self._drop_kept_sockets.add(origin_of(url))
        elif exchange.address:
            self._book.note_failure(exchange.address)

    def _keep_or_close(self, connection: Connection) -> None:
        if connection.keep and connection.origin not in self._drop_kept_sockets:
            timer = asyncio.get_running_loop().call_later(_KEPT_SECONDS, self._close_kept)
            self._kept = connection, timer
        else:
            connection.close()

    def _take_kept(self, url: str, objection: Objection) -> Connection | None:
        if self._kept:
            connection, timer = self._kept
            is_usable = connection.origin == origin_of(url) and connection.is_quiet()
            if is_usable and objection(connection.address) is None:
                timer.cancel()
                self._kept, connection.keep = None, False
                return connection
            self._close_kept()
        return None

    def _close_kept(self) -> None:
        if self._kept:
            (connection, timer), self._kept = self._kept, None
            timer.cancel()
            connection.close()

    async def _open(self, url: str, objection: Objection, exchange: Exchange) -> Connection:
        parts = urlsplit(url)
        host, secure = parts.hostname or "", parts.scheme == "https"
        exchange.waiting_for = "resolver"
        addresses = _allowed(await self.resolver.addresses(host), objection)
        exchange.waiting_for = "timeout"
        sock, exchange.address = await self._connect(
            host, parts.port or (443 if secure else 80), self._book.in_order(host, addresses)
        )
        exchange.waiting_for = None
        try:
            # asyncio closes its socket a moment after it is told to: ours is shut down at once.
            reader, writer = await asyncio.open_connection(
                sock=sock.dup(),
                ssl=tls.context() if secure else None,
                server_hostname=host if secure else None,
                limit=limits.HEADER_BYTES,
            )
        except BaseException as error:
            _hang_up(sock)
            if secure and isinstance(error, OSError):
                raise Stop("failed", tls.explain(error), transient=True) from None
            raise
        return Connection(origin_of(url), exchange.address, sock, reader, writer)

    async def _connect(
        self, host: str, port: int, addresses: list[str]
    ) -> tuple[socket.socket, str]:
        """A short try for each address, then the time that is left for those that were silent."""
        loop = asyncio.get_running_loop()
        deadline = loop.time() + self._connect_seconds
        share = self._connect_seconds / (len(addresses) + 1)
        short_try = min(max(share, _SHORTEST_TRY_SECONDS), _LONGEST_TRY_SECONDS)
        errors: dict[str, OSError] = {}
        queue = list(addresses)
        while queue and (left := deadline - loop.time()) > 0:
            ip = queue.pop(0)
            is_last_try = ip in errors or not queue
            seconds = left / (len(queue) + 1) if is_last_try else min(short_try, left)
            try:
                return await _connect_to(ip, port, seconds), ip
            except OSError as error:
                self._book.note_failure(ip)
                errors[ip] = error
                if isinstance(error, TimeoutError) and not is_last_try:
                    queue.append(ip)
        self.resolver.forget(host)  # it may have moved
        raise _no_connection(f"{host} port {port}", list(errors.values()))


def _allowed(addresses: list[str], objection: Objection) -> list[str]:
    stops = [objection(ip) for ip in addresses]
    allowed = [ip for ip, stop in zip(addresses, stops, strict=True) if stop is None]
    for stop in filter(None, stops):
        if stop.outcome == "excluded" or not allowed:  # no going round by another address
            raise stop
    return allowed


async def _connect_to(ip: str, port: int, seconds: float) -> socket.socket:
    sock = socket.socket(family_of(ip))
    try:
        sock.setblocking(False)
        # Or the request would wait a round trip behind the last message of the TLS handshake.
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        async with stalls.timeout(seconds):
            await asyncio.get_running_loop().sock_connect(sock, (ip, port))
    except BaseException:
        sock.close()
        raise
    return sock


def _no_connection(target: str, errors: list[OSError]) -> Stop:
    """The most telling failure: a machine without IPv6 has no route to half of all addresses."""
    refused = [error for error in errors if isinstance(error, ConnectionError)]
    silent = [error for error in errors if isinstance(error, TimeoutError)]
    kind: NoConnection = "refused" if refused else "timeout" if silent else "route"
    number = (refused or silent or errors)[0].errno
    reason = f"cannot connect to {target}: {os.strerror(number) if number else 'timed out'}"
    return Stop("failed", reason, transient=True, no_connection=kind)


def _hang_up(sock: socket.socket) -> None:
    with sock, suppress(OSError):  # the server may have reset it already
        sock.shutdown(socket.SHUT_RDWR)
