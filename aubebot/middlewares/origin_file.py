"""A file that an origin publishes for robots, which must be read before anything that it rules."""

from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from aubebot.common import limits, redirects
from aubebot.common.addresses import host_of, origin_of
from aubebot.line.component import Component
from aubebot.line.fetch import BodyLimit, Fetch, Kind, Stop, fetch_of, stop_of
from aubebot.line.guard import not_public
from aubebot.line.redirects import REDIRECTS, location
from aubebot.line.scheduler import Scheduler
from aubebot.middlewares.conditional import note_unchanged, validators_of
from aubebot.store import robots
from aubebot.store.robots import StoredFile

DAY = 24 * 3600
R = TypeVar("R")


@dataclass(frozen=True)
class ParsedFile(Generic[R]):
    id: int
    rules: R


@dataclass(frozen=True, slots=True)
class _Redirect:
    leads_to: str
    ledger_id: int | None


class OriginFile(Component, Generic[R]):
    """Answers are kept by address, so origins that redirect to one file share one request."""

    kind: ClassVar[Kind]
    path: ClassVar[str]
    accept: ClassVar[str]

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        # A Request stands for an answer that is still to come.
        self._answers: dict[str, ParsedFile[R] | _Redirect | Stop | Request] = {}
        self._texts: dict[bytes, ParsedFile[R]] = {}

    def parse(self, body: bytes) -> R:
        raise NotImplementedError

    def still_holds(self, stored: StoredFile, host: str) -> bool:
        """Whether an earlier run's answer serves this one, with no request."""
        raise NotImplementedError

    def text_for(self, request: Request) -> ParsedFile[R]:
        """The file that rules `request`. Raises Stop if it is not to be had in this run."""
        answer = self.follow(request)
        name = self.path.rpartition("/")[2]
        if isinstance(answer, Request):
            raise Stop("postponed", f"{name} has not been read yet")
        if isinstance(answer, ParsedFile):
            return answer
        if answer.outcome in ("postponed", "forbidden", "excluded", "unreached"):
            raise Stop(answer.outcome, answer.reason)
        self.run.stats.count(f"{self.kind}/unreached")
        raise Stop("unreached", f"{name} could not be read: {answer.reason}") from answer

    def follow(self, request: Request) -> ParsedFile[R] | Stop | Request:
        """Walk the origin's file and its redirects, as far as they are known."""

        def answer_to(url: str, chain: redirects.Chain[Any]) -> Any:
            if self.run.guard.forbids_by_name(url, fetch_of(request).typed_origin):
                return Stop("failed" if chain else "forbidden", not_public(host_of(url)))
            if url not in self._answers:
                parent_id = chain[-1][1].ledger_id if chain else None
                self._answers[url] = self._kept_or_request(url, request, len(chain), parent_id)
            return self._answers[url]

        chain = redirects.follow(origin_of(request.url) + self.path, answer_to)
        dead_end = redirects.dead_end(chain)
        return Stop("failed", dead_end) if dead_end else chain[-1][1]

    def _kept_or_request(
        self, url: str, request: Request, hops: int, parent_id: int | None
    ) -> ParsedFile[R] | _Redirect | Request:
        asker, stored = fetch_of(request), robots.load(self.run.db, url)
        if stored and self.still_holds(stored, host_of(request.url)):
            return _Redirect(stored.leads_to, None) if stored.leads_to else self._text(stored)
        fetch = Fetch(
            kind=self.kind,
            source_id=asker.source_id,
            typed_origin=asker.typed_origin,
            timing=asker.timing._replace(not_before=0),
            hops=hops,
            parent_id=parent_id,
            body_limit=BodyLimit(limits.ROBOTS_BYTES, cut=True),
            validators=(stored.etag, stored.last_modified) if stored else (None, None),
        )
        return fetch.request(
            url,
            self.accept,
            callback=self._read,
            errback=self._missed,
            cb_kwargs={"stored": stored},
        )

    def _text(self, file: StoredFile) -> ParsedFile[R]:
        body = file.body or b""
        if body not in self._texts:
            text_id = file.text_id or robots.text_id(self.run.db, body)
            self._texts[body] = ParsedFile(text_id, self.parse(body))
        return self._texts[body]

    def _read(self, response: Response, stored: StoredFile | None) -> None:
        request, exchange, now = response.request, fetch_of(response).exchange, self.run.clock.now()
        assert request and exchange
        if response.status in REDIRECTS:
            try:
                target = location(response)
            except Stop as stop:
                self._settle(request, stop)
                return
            robots.save(self.run.db, request.url, StoredFile(now, None, None, target, None, None))
            self._settle(request, _Redirect(target, exchange.ledger_id))
        elif response.status == 304 and stored:
            etag, date = validators_of(response)
            self._obey(request, stored._replace(fetched_at=now, etag=etag, last_modified=date))
        else:
            # Half a line could allow what the whole line does not.
            body = response.body.rpartition(b"\n")[0] if exchange.cut_short else response.body
            if stored and stored.body == body:
                note_unchanged(self.crawler, response)
            self._obey(request, StoredFile(now, None, body, None, *validators_of(response)))

    def _missed(self, failure: Failure) -> None:
        request, stop = stop_of(failure)
        is_4xx = stop.response is not None and 400 <= stop.response.status < 500
        if stop.outcome == "failed" and is_4xx and not stop.transient:  # a 408 is no answer
            self._obey(request, StoredFile(self.run.clock.now(), None, b"", None, None, None))
        elif stop.outcome == "disallowed":  # robots.txt keeps us from this file
            self._settle(request, self._text(StoredFile(0, None, b"", None, None, None)))
        else:
            self._settle(request, Stop(stop.outcome, stop.reason))  # without the response

    def _obey(self, request: Request, file: StoredFile) -> None:
        text = self._text(file)
        robots.save(self.run.db, request.url, file._replace(text_id=text.id))
        self._settle(request, text)

    def _settle(self, request: Request, answer: ParsedFile[R] | _Redirect | Stop) -> None:
        self._answers[request.url] = answer
        Scheduler.of(self.crawler).answered(request)
