"""The download handler: one request at a time, on the line's one socket.

It sends exactly the header bytes that the ledger recorded, and has no proxy, cookie jar or silent
second try.
"""

from asyncio import IncompleteReadError
from functools import partial

import h11
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response

from aubebot.common import limits
from aubebot.common.addresses import host_of, origin_of
from aubebot.line import decoding, other_components
from aubebot.line.answer import Head, read_body, read_head
from aubebot.line.connection import Connection, Connector
from aubebot.line.fetch import CAPTURED, Exchange, Fetch, Stop, fetch_of
from aubebot.line.guard import not_public
from aubebot.line.redirects import REDIRECTS
from aubebot.line.run import Run
from aubebot.line.scheduler import Scheduler

_CUT_SHORT = "the answer was cut short"
_NAMES_AHEAD = 6


class OneSocketHandler(BaseDownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._run = Run.of(crawler)
        self._connector = Connector.of(crawler)

    async def download_request(self, request: Request) -> Response:
        run, fetch = self._run, fetch_of(request)
        exchange = fetch.exchange
        assert exchange, "no record, no request"
        if run.fault:
            raise Stop("postponed", run.fault)
        other_components.check_unchanged(request, run.stats)  # since the ledger recorded it
        message, objection = _as_bytes(request), partial(self._objection, request)
        seconds = run.policy.request_seconds
        self._look_up_next_names()
        try:
            async with (
                run.wire.in_use(seconds),
                self._connector.connected(request.url, objection, exchange) as connection,
            ):
                connection.writer.write(message)
                run.wire.settled.set()
                head, body = await _receive(request, exchange, connection)
        except TimeoutError:
            exchange.timed_out = True
            raise _timed_out(exchange, seconds) from None
        except OSError as error:
            broken = f"the connection failed: {error.strerror or type(error).__name__}"
            raise Stop("failed", broken, transient=True) from None
        except IncompleteReadError:
            raise Stop("failed", _CUT_SHORT, transient=True) from None
        headers = Headers()
        for name, value in exchange.raw_headers:
            headers.appendlist(name, value)
        body = _decoded(body, head, fetch, exchange)
        return Response(request.url, head.status, headers, body, request=request)

    def _look_up_next_names(self) -> None:
        """Not an excluded one: even its name server should not hear from us."""
        urls = Scheduler.of(self.crawler).upcoming(_NAMES_AHEAD)
        is_excluded = self._run.exclusions.covering
        self._connector.resolver.look_ahead(host_of(url) for url in urls if not is_excluded(url))

    def _objection(self, request: Request, ip: str) -> Stop | None:
        if self._run.exclusions.covers_ip(ip):
            return Stop("excluded", f"the operator has excluded {ip}")
        if not self._run.guard.allows(ip, request.url, fetch_of(request).typed_origin):
            return Stop("forbidden", not_public(f"{host_of(request.url)} ({ip})"))
        return None


def _as_bytes(request: Request) -> bytes:
    target = request.url.removeprefix(origin_of(request.url))
    headers = [(name, value) for name, values in request.headers.items() for value in values]
    try:
        head = h11.Request(method=request.method, target=target, headers=headers)
        return h11.Connection(h11.CLIENT).send(head) + request.body
    except (h11.LocalProtocolError, ValueError):
        raise Stop("failed", "the address or a header cannot be sent as it is") from None


async def _receive(
    request: Request, exchange: Exchange, connection: Connection
) -> tuple[Head, bytes]:
    fetch, body = fetch_of(request), bytearray()
    if exchange.keep_raw:
        exchange.raw_body = body  # also what came before a timeout
        if tls := connection.writer.get_extra_info("ssl_object"):
            # Public only from Python 3.13.
            exchange.certificates = [c.public_bytes() for c in tls._sslobj.get_verified_chain()]
    head = await read_head(connection.reader)
    exchange.status, exchange.raw_head, exchange.raw_headers = head.status, head.raw, head.headers
    if exchange.is_success and not fetch.body_limit.wants_type(exchange.media_type):
        exchange.cut_short = True
        return head, b""
    framing = head.framing(request.method)
    async for data in read_body(connection.reader, framing):
        body += data
        exchange.size = len(body)
        if len(body) > _limit(fetch, exchange):
            _over_limit(fetch, exchange)
            return head, bytes(body)
    if framing != "close":
        we_asked = request.headers.get("Connection") == b"keep-alive"
        connection.keep = we_asked and head.allows_another_request
    elif exchange.is_success and not body and _compressions(head):
        raise IncompleteReadError(b"", None)  # even an empty text compresses to some bytes
    return head, bytes(body)


def _timed_out(exchange: Exchange, seconds: float) -> Stop:
    awaited = {"resolver": "answer from DNS", "timeout": "connection"}
    late = f"no {awaited.get(exchange.waiting_for or '', 'whole answer')} within {seconds:g} s"
    # A server that began to answer was read, however slowly.
    return Stop(
        "failed", late, transient=exchange.status is None, no_connection=exchange.waiting_for
    )


def _limit(fetch: Fetch, exchange: Exchange) -> int:
    return fetch.body_limit.max_bytes if exchange.is_success else limits.ERROR_PAGE_BYTES


def _over_limit(fetch: Fetch, exchange: Exchange) -> None:
    if exchange.is_success and not fetch.body_limit.cut:
        raise Stop(
            "failed", f"the body is larger than {fetch.body_limit.max_bytes / limits.MIB:g} MiB"
        )
    exchange.cut_short = True


def _compressions(head: Head) -> list[bytes]:
    return decoding.compressions(head.listed(b"content-encoding"))


def _decoded(body: bytes, head: Head, fetch: Fetch, exchange: Exchange) -> bytes:
    try:
        body = _decompressed(body, _compressions(head), fetch, exchange)
        # A gzipped file served as it lies. Evidence keeps such a file as a browser would get it.
        if body.startswith(decoding.GZIP_MAGIC) and fetch.kind not in CAPTURED:
            body = _decompressed(body, [b"gzip"], fetch, exchange)
    except decoding.Corrupt:
        if exchange.is_success:
            raise Stop("failed", "the body does not match its Content-Encoding") from None
        return b""
    return body


def _decompressed(body: bytes, names: list[bytes], fetch: Fetch, exchange: Exchange) -> bytes:
    limit = _limit(fetch, exchange)
    body, ended = decoding.decode(body, names, limit)
    if len(body) > limit:
        _over_limit(fetch, exchange)
    elif not (ended or exchange.cut_short or exchange.status in REDIRECTS):
        raise Stop("failed", f"{_CUT_SHORT}: its compressed stream has no end", transient=True)
    return body[:limit]
