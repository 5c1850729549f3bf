"""ledger: every request is recorded before it is sent, and completed afterwards."""

import psycopg
from scrapy import Request
from scrapy.http import Response

from aubebot.addresses import host_of
from aubebot.line.errand import Exchange, Stop, errand_of
from aubebot.middlewares.base import Component
from aubebot.store import ledger

SECRET_HEADERS = (b"authorization", b"cookie")
_WORTH_KEEPING = frozenset(
    b"cache-control content-signal content-type etag last-modified location retry-after "
    b"tdm-reservation x-robots-tag".split()
)


class Ledger(Component):
    def process_request(self, request: Request) -> None:
        errand = errand_of(request)
        sent = [(name.lower(), b", ".join(values)) for name, values in request.headers.items()]
        ledger_id = ledger.open_request(
            self.run.db,
            run_id=self.run.id,
            source_id=errand.source_id,
            parent_id=errand.parent_id,
            kind=errand.kind,
            method=request.method,
            url=request.url,
            host=host_of(request.url),
            headers=_as_text([(n, b"[redacted]" if n in SECRET_HEADERS else v) for n, v in sent]),
            robots_id=errand.robots_id,
            now=self.run.now(),
            page=errand.page,
            uses_quota=errand.turn is not None and not errand.turn.used,
        )
        errand.exchange = Exchange(ledger_id)
        self.run.count("requests")

    def process_response(self, request: Request, response: Response) -> Response:
        self._complete(request, None)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if not isinstance(exception, Stop):
            self.run.halt(exception)
            raise Stop("postponed", "the run was stopped")
        self._complete(request, exception.reason)

    def _complete(self, request: Request, error: str | None) -> None:
        errand = errand_of(request)
        if not (exchange := errand.exchange):
            return
        host = self.run.pace.host(host_of(request.url))
        host.last_end = self.run.now()
        received = [(name.lower(), value[:4096]) for name, value in exchange.raw_headers]
        try:
            ledger.close_request(
                self.run.db,
                exchange.ledger_id,
                kind=errand.kind,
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
