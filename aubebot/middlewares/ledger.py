"""ledger: every request is recorded before it is sent, and completed afterwards."""

import psycopg
from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from aubebot.common.addresses import host_of
from aubebot.line import seal
from aubebot.line.component import Component
from aubebot.line.fetch import Exchange, Stop, fetch_of, page_fetch_of
from aubebot.store import ledger

SECRET_HEADERS = (b"authorization", b"cookie")
_WORTH_KEEPING = frozenset(
    b"cache-control content-signal content-type etag last-modified location retry-after "
    b"tdm-reservation x-robots-tag".split()
)


class Ledger(Component):
    def process_request(self, request: Request) -> None:
        fetch, article = fetch_of(request), page_fetch_of(request)
        sent = [(name.lower(), b", ".join(values)) for name, values in request.headers.items()]
        ledger_id = ledger.open_request(
            self.run.db,
            run_id=self.run.id,
            source_id=fetch.source_id,
            parent_id=fetch.parent_id,
            kind=fetch.kind,
            method=request.method,
            url=request.url,
            host=host_of(request.url),
            headers=_as_text([(n, b"[redacted]" if n in SECRET_HEADERS else v) for n, v in sent]),
            robots_id=fetch.robots_id,
            now=self.run.clock.now(),
            page=article.page if article else None,
            uses_quota=article is not None and not article.slot.used,
        )
        fetch.exchange = Exchange(ledger_id)
        seal.put_on(request)  # what is sent must be what was recorded
        self.run.stats.count("requests")

    def process_response(self, request: Request, response: Response) -> Response:
        self._complete(request, None)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if isinstance(exception, Stop):
            self._complete(request, exception.reason)
        elif not isinstance(exception, IgnoreRequest):
            self.run.halt(exception)
            raise Stop("postponed", "the run was stopped")

    def _complete(self, request: Request, error: str | None) -> None:
        fetch = fetch_of(request)
        if not (exchange := fetch.exchange):
            return
        host = self.run.pace.host(host_of(request.url))
        host.last_end = self.run.clock.now()
        received = [(name.lower(), value[:4096]) for name, value in exchange.raw_headers]
        try:
            ledger.close_request(
                self.run.db,
                exchange.ledger_id,
                kind=fetch.kind,
                host=host,
                now=host.last_end,
                address=exchange.address,
                status=exchange.status,
                size=exchange.size,
                headers=_as_text([pair for pair in received if pair[0] in _WORTH_KEEPING]),
                refusal=exchange.refusal,
                error=error,
            )
        except psycopg.Error as failure:
            self.run.halt(failure)
            raise Stop("postponed", "the run was stopped") from None


def _as_text(headers: list[tuple[bytes, bytes]]) -> dict[str, str]:
    return {name.decode("latin-1"): value.decode("latin-1") for name, value in headers}
