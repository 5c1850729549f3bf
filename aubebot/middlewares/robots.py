"""robots: robots.txt is fetched once an origin and run, and consulted before every request."""

from dataclasses import dataclass

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from aubebot import limits
from aubebot.addresses import host_of, origin_of
from aubebot.line.errand import Errand, Stop, errand_of, stop_of
from aubebot.line.guard import not_public
from aubebot.line.redirects import REDIRECTS, location
from aubebot.line.scheduler import Scheduler
from aubebot.middlewares.base import Component
from aubebot.middlewares.conditional import validators_of
from aubebot.reading.robots import Rules
from aubebot.store import robots
from aubebot.store.robots import StoredFile

_KEPT_SECONDS = 24 * 3600  # RFC 9309, section 2.4


@dataclass(frozen=True, slots=True)
class _Text:
    id: int
    rules: Rules


@dataclass(frozen=True, slots=True)
class _Redirect:
    leads_to: str
    ledger_id: int | None


class Robots(Component):
    """Answers are kept by address, so origins whose robots.txt redirect to one file share it."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._answers: dict[str, _Text | _Redirect | Stop | Request] = {}  # a Request: under way
        self._texts: dict[bytes, _Text] = {}

    def prerequisite(self, request: Request) -> Request | None:
        if errand_of(request).kind == "robots":
            return None
        answer = self._follow(request)
        if isinstance(answer, _Text):
            url = request.url
            self.run.pace.set_crawl_delay(host_of(url), origin_of(url), answer.rules.crawl_delay)
        return answer if isinstance(answer, Request) else None

    def process_request(self, request: Request) -> None:
        errand = errand_of(request)
        if errand.kind == "robots":
            return
        answer = self._follow(request)
        if isinstance(answer, Request):
            raise Stop("postponed", "robots.txt has not been read yet")
        if isinstance(answer, Stop):
            if answer.outcome in ("postponed", "forbidden"):
                raise Stop(answer.outcome, answer.reason)
            self.run.count("robots/unreached")
            raise Stop("unreached", f"robots.txt could not be read: {answer.reason}")
        if rule := answer.rules.forbids(request.url):
            self.run.count("robots/disallowed")
            raise Stop("disallowed", f"robots.txt forbids it: {rule}")
        errand.robots_id = answer.id

    def _follow(self, request: Request) -> _Text | Stop | Request:
        """Walk the origin's robots.txt and its redirects, as far as they are known."""
        asker = errand_of(request)
        url, parent_id = origin_of(request.url) + "/robots.txt", None
        for hops in range(limits.REDIRECTS + 1):
            if self.run.guard.forbids_by_name(url, asker.typed_origin):
                return Stop("failed" if hops else "forbidden", not_public(host_of(url)))
            if url not in self._answers:
                self._answers[url] = self._kept_or_request(url, request, hops, parent_id)
            answer = self._answers[url]
            if not isinstance(answer, _Redirect):
                return answer
            url, parent_id = answer.leads_to, answer.ledger_id
        return Stop("failed", f"more than {limits.REDIRECTS} redirects")

    def _kept_or_request(
        self, url: str, request: Request, hops: int, parent_id: int | None
    ) -> _Text | _Redirect | Request:
        asker, stored = errand_of(request), robots.load(self.run.db, url)
        if stored and self._must_keep(stored, host_of(request.url)):
            return _Redirect(stored.leads_to, None) if stored.leads_to else self._text(stored)
        errand = Errand(
            kind="robots",
            source_id=asker.source_id,
            typed_origin=asker.typed_origin,
            rank=asker.rank,
            follow_ups=asker.follow_ups,
            paced=asker.paced,
            hops=hops,
            parent_id=parent_id,
            max_bytes=limits.ROBOTS_BYTES,
            cut_at_limit=True,
            validators=(stored.etag, stored.last_modified) if stored else (None, None),
        )
        return errand.request(
            url,
            "text/plain, */*;q=0.5",
            callback=self._read,
            errback=self._missed,
            cb_kwargs={"stored": stored},
        )

    def _must_keep(self, stored: StoredFile, host: str) -> bool:
        """Under a Crawl-delay longer than a run waits, robots.txt would take every turn."""
        if self.policy.max_crawl_delay_seconds <= self.policy.wait_seconds:
            longest_wait = self.run.deadline - self.run.started_at
        else:
            longest_wait = min(self.run.patience, (self.run.deadline - self.run.started_at) / 2)
        fresh = self.run.now() + self.policy.run_seconds < stored.fetched_at + _KEPT_SECONDS
        return fresh and self.run.pace.crawl_delay(host) >= longest_wait

    def _text(self, file: StoredFile) -> _Text:
        body = file.body or b""
        if body not in self._texts:
            text_id = file.text_id or robots.text_id(self.run.db, body)
            self._texts[body] = _Text(text_id, Rules(body, self.policy.token))
        return self._texts[body]

    def _read(self, response: Response, stored: StoredFile | None) -> None:
        request, exchange, now = response.request, errand_of(response).exchange, self.run.now()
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
            self._obey(request, stored._replace(fetched_at=now))
        else:
            # Half a line could allow what the whole line does not.
            body = response.body.rpartition(b"\n")[0] if exchange.cut_short else response.body
            self._obey(request, StoredFile(now, None, body, None, *validators_of(response)))

    def _missed(self, failure: Failure) -> None:
        request, stop = stop_of(failure)
        if stop.outcome == "failed" and stop.response and 400 <= stop.response.status < 500:
            self._obey(request, StoredFile(self.run.now(), None, b"", None, None, None))
        else:
            self._settle(request, Stop(stop.outcome, stop.reason))  # without the response

    def _obey(self, request: Request, file: StoredFile) -> None:
        text = self._text(file)
        robots.save(self.run.db, request.url, file._replace(text_id=text.id))
        self._settle(request, text)

    def _settle(self, request: Request, answer: _Text | _Redirect | Stop) -> None:
        self._answers[request.url] = answer
        Scheduler.of(self.crawler).answered(request)
