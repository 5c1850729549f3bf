"""A file that an origin publishes for robots, which must be read before anything that it rules."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, ClassVar, Self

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
from aubebot.line.rule_files import RuleFile, RuleFiles
from aubebot.line.run import Run
from aubebot.line.scheduler import Scheduler
from aubebot.middlewares.conditional import note_unchanged, validators_of
from aubebot.reading.rules.reserved_paths import PathRule
from aubebot.store import reservations, robots
from aubebot.store.durability import durably
from aubebot.store.robots import StoredFile

DAY = 24 * 3600


@lru_cache(maxsize=1)
def rule_files_of(run: Run) -> RuleFiles:
    return RuleFiles(run.db, run.policy.token, remembers=True)


@dataclass(frozen=True, slots=True)
class _Redirect:
    leads_to: str
    ledger_id: int | None


class OriginFile(Component):
    """Answers are kept by address, so origins that redirect to one file share one request."""

    kind: ClassVar[Kind]
    path: ClassVar[str]
    accept: ClassVar[str]

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        # A Request stands for an answer that is still to come.
        self._answers: dict[str, RuleFile | _Redirect | Stop | Request] = {}
        self._listeners: dict[Request, list[Callable[[], None]]] = {}
        self._files = rule_files_of(self.run)

    @classmethod
    def of(cls, crawler: Crawler) -> Self:
        middleware = crawler.get_downloader_middleware(cls)
        assert middleware
        return middleware

    def still_holds(self, stored: StoredFile, host: str) -> bool:
        """Whether an earlier run's answer serves this one, with no request."""
        raise NotImplementedError

    def worth_keeping(self, body: bytes) -> bytes:
        return body

    def at_dead_end(self, reason: str) -> RuleFile | Stop:
        return Stop("failed", reason, answered=True)

    @cached_property
    def no_rules(self) -> RuleFile:
        return self._files.of(self.path, StoredFile(0, robots.text_id(self.run.db, b""), b""))

    def after(self, request: Request, listener: Callable[[], None]) -> None:
        """Call `listener` when `request`, which `follow` gave, has ended."""
        self._listeners.setdefault(request, []).append(listener)

    def text_for(self, request: Request) -> RuleFile:
        """The file that rules `request`. Raises Stop if it is not to be had in this run."""
        answer = self.follow(request)
        name = self.path.rpartition("/")[2]
        if isinstance(answer, Request):
            raise Stop("postponed", f"{name} has not been read yet")
        if isinstance(answer, RuleFile):
            return answer
        if answer.outcome in ("postponed", "forbidden", "excluded", "unreached"):
            raise Stop(answer.outcome, answer.reason)
        self.run.stats.count(f"{self.kind}/unreached")
        raise Stop("unreached", f"{name} could not be read: {answer.reason}") from answer

    def follow(self, request: Request) -> RuleFile | Stop | Request:
        """Walk the origin's file and its redirects, as far as they are known."""

        def answer_to(url: str, chain: redirects.Chain[Any]) -> Any:
            if self.run.guard.forbids_by_name(url, fetch_of(request).typed_origin):
                return Stop("failed" if chain else "forbidden", not_public(host_of(url)))
            if url not in self._answers:
                parent_id = chain[-1][1].ledger_id if chain else None
                self._answers[url] = self._kept_or_request(url, request, len(chain), parent_id)
            return self._answers[url]

        address = origin_of(request.url) + self.path
        chain = redirects.follow(address, answer_to)
        dead_end = redirects.dead_end(chain)
        answer: RuleFile | Stop | Request = self.at_dead_end(dead_end) if dead_end else chain[-1][1]
        if isinstance(answer, RuleFile):
            self._files.today[address] = answer
        return answer

    def _kept_or_request(
        self, url: str, request: Request, hops: int, parent_id: int | None
    ) -> RuleFile | _Redirect | Request:
        asker, stored = fetch_of(request), robots.load(self.run.db, url)
        if stored and self.still_holds(stored, host_of(request.url)):
            if stored.leads_to:
                return _Redirect(stored.leads_to, None)
            return self._files.of(self.path, stored)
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

    def _read(self, response: Response, stored: StoredFile | None) -> None:
        request, exchange, now = response.request, fetch_of(response).exchange, self.run.clock.now()
        assert request and exchange
        etag, date = validators_of(response)
        if response.status in REDIRECTS:
            try:
                target = location(response)
            except Stop as stop:
                self._settle(request, Stop(stop.outcome, stop.reason, answered=True))
                return
            self._store(request.url, stored, StoredFile(now, leads_to=target), [])
            self._settle(request, _Redirect(target, exchange.ledger_id))
            return
        if response.status == 304 and stored:
            file = stored._replace(fetched_at=now)
        else:
            # Half a line could allow what the whole line does not.
            body = response.body.rpartition(b"\n")[0] if exchange.cut_short else response.body
            file = self._with_text(self.worth_keeping(body), stored)
            if stored and stored.text_id == file.text_id:
                note_unchanged(self.crawler, response)
        self._obey(request, stored, file._replace(etag=etag, last_modified=date))

    def _missed(self, failure: Failure) -> None:
        request, stop = stop_of(failure)
        stored = request.cb_kwargs["stored"]
        is_4xx = stop.response is not None and 400 <= stop.response.status < 500
        if stop.outcome == "failed" and is_4xx and not stop.transient:  # a 408 is no answer
            self._obey(request, stored, self._with_text(b"", stored))
        elif (
            stop.outcome == "disallowed"
        ):  # robots.txt keeps us from this file: its last word holds
            is_text = stored and stored.text_id
            self._settle(request, self._files.of(self.path, stored) if is_text else self.no_rules)
        else:  # without the response, which would be kept for the whole run
            exchange = fetch_of(request).exchange
            answered = bool(exchange and exchange.status)
            self._settle(request, Stop(stop.outcome, stop.reason, answered=answered))

    def _with_text(self, body: bytes, stored: StoredFile | None) -> StoredFile:
        known_id = stored.text_id if stored and stored.body == body else None
        text_id = known_id or (robots.text_id(self.run.db, body) if body else self.no_rules.id)
        return StoredFile(self.run.clock.now(), text_id, body, size=len(body))

    def _obey(self, request: Request, stored: StoredFile | None, file: StoredFile) -> None:
        text = self._files.of(self.path, file)
        is_new = not stored or stored.text_id != file.text_id
        self._store(request.url, stored, file, text.reservations() if is_new else [])
        self._settle(request, text)

    def _store(
        self, url: str, old: StoredFile | None, new: StoredFile, reserved: list[PathRule]
    ) -> None:
        """`reserved` is what a new text reserves. What the old one did is not forgotten."""
        db = self.run.db
        if old and (old.text_id, old.leads_to) != (new.text_id, new.leads_to):
            last = robots.chain(db, url)[-1][1]
            former = self._files.of(self.path, last).reservations() if last and last.text_id else []
            if former and former != reserved:
                reservations.note_former_file(db, url, former, old.fetched_at, new.fetched_at)
        with durably(db) if reserved else nullcontext():
            robots.save(db, url, new)

    def _settle(self, request: Request, answer: RuleFile | _Redirect | Stop) -> None:
        self._answers[request.url] = answer
        Scheduler.of(self.crawler).answered(request)
        for listener in self._listeners.pop(request, ()):
            listener()
