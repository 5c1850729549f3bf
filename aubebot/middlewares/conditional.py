"""conditional: validators go back as they came, but not an ETag that its server ignores."""

from functools import cached_property

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from aubebot.line.component import Component
from aubebot.line.fetch import Kind, fetch_of
from aubebot.store import validators


def validators_of(response: Response) -> tuple[bytes | None, bytes | None]:
    """The pair to store, once what the response carried is stored too.

    A 304 need not repeat them, so it replaces only those that it has.
    """
    etag, date = fetch_of(response).validators if response.status == 304 else (None, None)
    return response.headers.get("ETag") or etag, response.headers.get("Last-Modified") or date


def note_unchanged(crawler: Crawler, response: Response) -> None:
    """Learn from a 304, or from a 200 that has brought the very body that is stored."""
    conditional = crawler.get_downloader_middleware(Conditional)
    assert conditional
    conditional.note_unchanged(response)


class Conditional(Component):
    """Apache with mod_deflate sends `"x-gzip"`, compares with `"x"` and then ignores the date."""

    @cached_property
    def _ignoring_etags(self) -> set[str]:
        return validators.ignoring_etags(self.run.db)

    def process_request(self, request: Request) -> None:
        etag, last_modified = fetch_of(request).validators
        if etag and not (last_modified and request.url in self._ignoring_etags):
            request.headers["If-None-Match"] = etag
        if last_modified:
            request.headers["If-Modified-Since"] = last_modified

    def note_unchanged(self, response: Response) -> None:
        request, fetch = response.request, fetch_of(response)
        assert request and fetch.exchange
        etag, last_modified = pair = validators_of(response)
        if response.status == 304:
            if fetch.kind is Kind.FEED and fetch.source_id and pair != fetch.validators:
                validators.renew_for_feed(self.run.db, fetch.source_id, pair)
        elif etag and last_modified and etag == request.headers.get("If-None-Match"):
            validators.note_ignored_etag(self.run.db, request.url, fetch.exchange.ledger_id)
            self._ignoring_etags.add(request.url)
