"""Writes each request that goes on the wire, and its answer, to the WARC and the custody log."""

from typing import Any

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from aubebot.common.addresses import origin_of
from aubebot.evidence import warc
from aubebot.evidence.credentials import REDACTED, Credentials
from aubebot.evidence.layout import sha256
from aubebot.evidence.package import Package, Page
from aubebot.line.fetch import Exchange, fetch_of
from aubebot.line.run import Run
from aubebot.middlewares.ledger import SECRET_HEADERS

_FRAMING = (b"content-encoding", b"content-length", b"transfer-encoding")


class Recorder:
    """It listens to the downloader, so it also sees the line's own requests for robots.txt."""

    def __init__(self, crawler: Crawler, package: Package, credentials: Credentials | None) -> None:
        self.page: Page  # the one being visited
        self._package = package
        self._credentials = credentials
        self._run = Run.of(crawler)
        self._unanswered: dict[Request, str] = {}  # the id of each one's WARC record
        self._signals = crawler.signals
        crawler.signals.connect(self._on_request, signals.request_reached_downloader)
        crawler.signals.connect(self._on_end, signals.response_downloaded)
        crawler.signals.connect(self._on_left, signals.request_left_downloader)

    def stop(self) -> None:
        self._signals.disconnect(self._on_request, signals.request_reached_downloader)
        self._unanswered.clear()

    def _on_request(self, request: Request) -> None:
        try:
            self._record_request(request)
        except Exception as error:  # Scrapy would log it and send the request all the same
            self._run.halt(error)

    def _on_left(self, request: Request) -> None:
        self._on_end(request, None)

    def _on_end(self, request: Request, response: Response | None) -> None:
        try:
            if record_id := self._unanswered.pop(request, None):
                self._record_answer(request, record_id, response)
        except Exception as error:
            self._run.halt(error)

    def _record_request(self, request: Request) -> None:
        fetch, package = fetch_of(request), self._package
        assert fetch.exchange
        fetch.exchange.keep_raw = True
        headers = [(name, value) for name, values in request.headers.items() for value in values]
        secret = []
        if self._credentials and self._credentials.covers(request.url):
            secret = [name for name, _ in headers if name.lower() in SECRET_HEADERS]
            headers = [(name, REDACTED if name in secret else value) for name, value in headers]
        first_line = f"{request.method} {request.url.removeprefix(origin_of(request.url))} HTTP/1.1"
        self._unanswered[request] = record_id = warc.new_id()
        fields = {"WARC-Record-ID": record_id, "WARC-Target-URI": _address(request)}
        block = warc.http_head(first_line.encode(), headers) + request.body
        package.log(
            "request",
            page=self.page.number,
            ledger_id=fetch.exchange.ledger_id,
            kind=fetch.kind,
            method=request.method,
            url=request.url,
            record=package.warc.add("request", package.time(), block, fields),
            **self._noted([f"{name.decode()} header" for name in secret]),
        )

    def _record_answer(self, request: Request, record_id: str, response: Response | None) -> None:
        exchange, package, time = fetch_of(request).exchange, self._package, self._package.time()
        assert exchange
        facts: dict[str, Any] = {
            "ledger_id": exchange.ledger_id,
            "url": request.url,
            "status": exchange.status,
            "source_address": exchange.source_address,
            "server_address": exchange.address,
            "certificates": None,
        }
        if chain := "".join(exchange.certificates).encode():
            facts["certificates"] = package.keep_shared("tls", ".pem", chain)
        if exchange.status:
            facts |= self._noted(self._redact(request, exchange, response))
            body, whole = bytes(exchange.raw_body), response is not None and not exchange.cut_short
            facts |= {"bytes": len(body), "sha256": sha256(body), "whole": whole}
            fields = {
                "WARC-Target-URI": _address(request),
                "WARC-Concurrent-To": record_id,
                "WARC-IP-Address": exchange.address,
                "WARC-Truncated": None if whole else "length" if response else "unspecified",
            }
            block = exchange.raw_head + warc.http_body(exchange.raw_headers, body)
            facts["record"] = place = package.warc.add("response", time, block, fields)
            if request.method == "GET" and exchange.status != 304:
                listed = {"mime": exchange.media_type, "digest": f"sha256:{facts['sha256']}"}
                package.warc.list_for_replay(
                    _address(request), time, place, status=str(exchange.status), **listed
                )
        package.log("answer" if exchange.status else "no answer", page=self.page.number, **facts)
        self.page.exchanges.append({"time": time} | facts)

    def _redact(self, request: Request, exchange: Exchange, response: Response | None) -> list[str]:
        """Take the holder's secrets out of an answer, before the ledger or the browser sees it."""
        if not (credentials := self._credentials):
            return []
        received, covered = list(exchange.raw_headers), credentials.covers(request.url)
        headers = [
            (n, credentials.take_cookie(v) if covered and n.lower() == b"set-cookie" else v)
            for n, v in received
        ]
        headers = [(name, credentials.redact(value)) for name, value in headers]
        places = [f"{pair[0].decode()} header" for pair in headers if pair not in received]
        # A broken answer was not decoded, so it cannot be searched.
        body = credentials.redact(response.body) if response else b""
        if body != (response.body if response else exchange.raw_body):
            places.append("body")
            exchange.raw_body = body
            headers = [(b"X-Original-" + n if n.lower() in _FRAMING else n, v) for n, v in headers]
        # A line too sloppy to be a header may hold a secret too.
        head = credentials.redact(exchange.raw_head)
        if places:
            head = warc.http_head(head.splitlines()[0], headers)
        elif head != exchange.raw_head:
            places.append("headers")
        exchange.raw_head, exchange.raw_headers = head, headers
        return places

    def _noted(self, places: list[str]) -> dict[str, list[str]]:
        self.page.redactions += len(places)
        return {"redacted": places} if places else {}


def _address(request: Request) -> str:
    """As the browser spelt it, which is how a replay will ask for it."""
    return str(request.meta.get("browser_url", request.url))
