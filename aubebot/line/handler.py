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

from aubebot import limits
from aubebot.addresses import host_of, origin_of
from aubebot.line.connection import Streams, connected
from aubebot.line.errand import Errand, Exchange, Stop, errand_of
from aubebot.line.guard import not_public
from aubebot.run import Run


class OneSocketHandler(BaseDownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._run = Run.of(crawler)

    async def download_request(self, request: Request) -> Response:
        run, errand = self._run, errand_of(request)
        exchange = errand.exchange
        assert exchange, "no record, no request"
        seconds = run.policy.request_seconds
        try:
            async with (
                run.on_the_wire(seconds),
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
        body = _decoded(body, b", ".join(headers.getlist("Content-Encoding")), errand, exchange)
        return Response(request.url, exchange.status, headers, body, request=request)

    def _objection(self, request: Request, ip: str) -> Stop | None:
        if self._run.exclusions.covers_ip(ip):
            return Stop("excluded", f"the operator has excluded {ip}")
        if not self._run.guard.allows(ip, request.url, errand_of(request).typed_origin):
            return Stop("forbidden", not_public(f"{host_of(request.url)} ({ip})"))
        return None

    async def _converse(self, request: Request, exchange: Exchange, streams: Streams) -> bytes:
        reader, writer = streams
        errand = errand_of(request)
        if errand.keep_raw and (tls := writer.get_extra_info("ssl_object")):
            # Public only from Python 3.13.
            exchange.certificates = [c.public_bytes() for c in tls._sslobj.get_verified_chain()]
        http = h11.Connection(h11.CLIENT, max_incomplete_event_size=limits.HEADER_BYTES)
        target = request.url.removeprefix(origin_of(request.url))
        headers = [(name, value) for name, values in request.headers.items() for value in values]
        writer.write(http.send(h11.Request(method=request.method, target=target, headers=headers)))
        self._run.line_settled.set()

        body = bytearray()
        if errand.keep_raw:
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
                if exchange.is_success and not errand.wants_type(exchange.media_type):
                    exchange.cut_short = True
                    break
            elif isinstance(event, h11.Data):
                body += event.data
                exchange.size = len(body)
                if len(body) > _limit(errand, exchange):
                    _over_limit(errand, exchange)
                    break
            elif not isinstance(event, h11.InformationalResponse):
                raise h11.RemoteProtocolError("no answer")
        return bytes(body)


def _limit(errand: Errand, exchange: Exchange) -> int:
    return errand.max_bytes if exchange.is_success else limits.ERROR_PAGE_BYTES


def _over_limit(errand: Errand, exchange: Exchange) -> None:
    if exchange.is_success and not errand.cut_at_limit:
        raise Stop("failed", f"the body is larger than {errand.max_bytes / limits.MIB:g} MiB")
    exchange.cut_short = True


def _decoded(body: bytes, encoding: bytes, errand: Errand, exchange: Exchange) -> bytes:
    limit = _limit(errand, exchange)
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
        _over_limit(errand, exchange)
    return body[:limit]
