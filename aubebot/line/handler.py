"""The download handler: one socket, opened for one request and closed after it.

It speaks HTTP through h11, which sends exactly the header bytes that the ledger recorded and has
no pool, proxy, cookie jar or silent second try.
"""

import io
import ssl
from functools import partial

import h11
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response

from aubebot.common import limits
from aubebot.common.addresses import host_of, origin_of
from aubebot.line import other_components
from aubebot.line.connection import Streams, connected
from aubebot.line.fetch import Exchange, Fetch, Stop, fetch_of
from aubebot.line.guard import not_public
from aubebot.line.run import Run


class OneSocketHandler(BaseDownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._run = Run.of(crawler)

    async def download_request(self, request: Request) -> Response:
        run, fetch = self._run, fetch_of(request)
        exchange = fetch.exchange
        assert exchange, "no record, no request"
        if run.fault:
            raise Stop("postponed", run.fault)
        other_components.check_unchanged(request, run.stats)  # since the ledger recorded it
        seconds = run.policy.request_seconds
        try:
            async with (
                run.wire.in_use(seconds),
                connected(request.url, partial(self._objection, request), exchange) as streams,
            ):
                body = await self._converse(request, exchange, streams)
        except TimeoutError:
            # A server that began to answer was read, however slowly.
            late = f"no whole answer within {seconds:g} s"
            raise Stop("failed", late, transient=exchange.status is None) from None
        except ssl.SSLCertVerificationError as error:
            raise Stop(
                "failed", f"bad certificate: {error.verify_message}", transient=True
            ) from None
        except OSError as error:
            broken = f"the connection failed: {error.strerror or type(error).__name__}"
            raise Stop("failed", broken, transient=True) from None
        except h11.RemoteProtocolError:
            broken = "the answer was cut short" if exchange.status else "no valid HTTP answer"
            raise Stop("failed", broken, transient=True) from None
        except (h11.LocalProtocolError, ValueError):
            raise Stop("failed", "the address or a header cannot be sent as it is") from None
        assert exchange.status
        headers = Headers()
        for name, value in exchange.raw_headers:
            headers.appendlist(name, value)
        body = _decoded(body, b", ".join(headers.getlist("Content-Encoding")), fetch, exchange)
        return Response(request.url, exchange.status, headers, body, request=request)

    def _objection(self, request: Request, ip: str) -> Stop | None:
        if self._run.exclusions.covers_ip(ip):
            return Stop("excluded", f"the operator has excluded {ip}")
        if not self._run.guard.allows(ip, request.url, fetch_of(request).typed_origin):
            return Stop("forbidden", not_public(f"{host_of(request.url)} ({ip})"))
        return None

    async def _converse(self, request: Request, exchange: Exchange, streams: Streams) -> bytes:
        reader, writer = streams
        fetch = fetch_of(request)
        if exchange.keep_raw and (tls := writer.get_extra_info("ssl_object")):
            # Public only from Python 3.13.
            exchange.certificates = [c.public_bytes() for c in tls._sslobj.get_verified_chain()]
        http = h11.Connection(h11.CLIENT, max_incomplete_event_size=limits.HEADER_BYTES)
        target = request.url.removeprefix(origin_of(request.url))
        headers = [(name, value) for name, values in request.headers.items() for value in values]
        writer.write(http.send(h11.Request(method=request.method, target=target, headers=headers)))
        self._run.wire.settled.set()

        body = bytearray()
        if exchange.keep_raw:
            exchange.raw_body = body  # also what came before a timeout
        while not isinstance(event := http.next_event(), h11.EndOfMessage):
            if event is h11.NEED_DATA:
                http.receive_data(await reader.read(limits.MIB))
            elif isinstance(event, h11.Response):
                exchange.status = event.status_code
                exchange.status_line = b"HTTP/%s %d %s" % (
                    event.http_version,
                    event.status_code,
                    event.reason,
                )
                exchange.raw_headers = event.headers.raw_items()
                if exchange.is_success and not fetch.body_limit.wants_type(exchange.media_type):
                    exchange.cut_short = True
                    break
            elif isinstance(event, h11.Data):
                body += event.data
                exchange.size = len(body)
                if len(body) > _limit(fetch, exchange):
                    _over_limit(fetch, exchange)
                    break
            elif not isinstance(event, h11.InformationalResponse):
                raise h11.RemoteProtocolError("no answer")
        return bytes(body)


def _limit(fetch: Fetch, exchange: Exchange) -> int:
    return fetch.body_limit.max_bytes if exchange.is_success else limits.ERROR_PAGE_BYTES


def _over_limit(fetch: Fetch, exchange: Exchange) -> None:
    if exchange.is_success and not fetch.body_limit.cut:
        raise Stop(
            "failed", f"the body is larger than {fetch.body_limit.max_bytes / limits.MIB:g} MiB"
        )
    exchange.cut_short = True


def _decoded(body: bytes, encoding: bytes, fetch: Fetch, exchange: Exchange) -> bytes:
    limit = _limit(fetch, exchange)
    if not (body and encoding):
        return body[:limit]
    import urllib3  # slow to import, and a 304 has no body

    try:
        headers = {"content-encoding": encoding.decode("latin-1")}
        body = urllib3.HTTPResponse(io.BytesIO(body), headers, preload_content=False).read(
            limit + 1
        )
    except urllib3.exceptions.DecodeError:
        if exchange.is_success:
            raise Stop("failed", "the body does not match its Content-Encoding") from None
        return b""
    if len(body) > limit:
        _over_limit(fetch, exchange)
    return body[:limit]
