"""The site check: each listed site's home page and one icon, once an interval.

Answers are stored by address. A check walks through them, and asks only for those that it lacks:
that is how two sites share one home page, and how a run carries on from the one before.
"""

import logging
from collections.abc import AsyncIterator, Generator, Iterator, Mapping
from functools import partial
from typing import Any

import psycopg
from lxml.html import HtmlElement
from scrapy import Request
from scrapy.http import Response
from twisted.python.failure import Failure

from aubebot.common import limits, redirects
from aubebot.common.addresses import host_of, origin_of
from aubebot.common.errors import AubeBotError
from aubebot.common.url_keys import page_key
from aubebot.line.clock import MARGIN_SECONDS
from aubebot.line.component import Component
from aubebot.line.fetch import BodyLimit, Fetch, Kind, Stop, Timing, fetch_of, stop_of
from aubebot.line.guard import not_public
from aubebot.line.redirects import REDIRECTS, location
from aubebot.line.run import Run
from aubebot.line.spider import PoliteSpider
from aubebot.sites import icon
from aubebot.sites.home import site_icon, site_name
from aubebot.sites.ranking import positions, ranking
from aubebot.store import sites
from aubebot.store.database import Database
from aubebot.store.recovery import CUT_OFF
from aubebot.store.sites import Site, SiteAnswer

logger = logging.getLogger(__name__)

_ACCEPT = {Kind.SITE: "text/html, */*;q=0.5", Kind.ICON: "image/png, image/x-icon, image/*;q=0.5"}
_MAX_BYTES = {
    Kind.SITE: limits.MIB,
    Kind.ICON: icon.MAX_BYTES,
}  # the name and icon are near the top

# It yields each address that has to be asked for, and is sent the answer.
Check = Generator[tuple[str, Fetch], SiteAnswer, None]
Chain = redirects.Chain[SiteAnswer]


class SitesSpider(PoliteSpider):
    name = "sites"
    custom_settings = {"ITEM_PIPELINES_BASE": {"aubebot.spiders.sites.KeepRanking": 100}}  # noqa: RUF012

    @classmethod
    def check_work(cls, db: Database, arguments: Mapping[str, str]) -> None:
        if not sites.exist(db):
            raise AubeBotError("There are no sites yet. Import a list: aubebot sites import FILE")

    def summary(self, counts: Mapping[str, int]) -> str:
        found = {k.removeprefix("sites/"): v for k, v in counts.items() if k.startswith("sites/")}
        due, checked = found.pop("due", 0), found.pop("checked", 0)
        outcomes = "".join(f", {count} {outcome}" for outcome, count in sorted(found.items()))
        return f"Sites: {checked} checked{outcomes}. {due - checked} left for a later run."

    async def start(self) -> AsyncIterator[Request]:
        self.run = Run.of(self.crawler)
        self._interval = self.run.policy.site_interval_seconds + MARGIN_SECONDS
        self._waiting: dict[str, list[Check]] = {}
        try:
            for request in list(self._begin_checks()):
                yield request
        except psycopg.Error as error:
            self.run.halt(error)

    def _begin_checks(self) -> Iterator[Request]:
        run = self.run
        # The ledger is written before a request leaves, so it knows what a crash has lost.
        for url, request_id, end in sites.unanswered(run.db, run.clock.started_at - self._interval):
            sites.save_answer(run.db, url, SiteAnswer(request_id, end, "unknown", CUT_OFF))
        sites.forget_answers(run.db, run.clock.started_at - self._interval)
        due = [site for site in sites.listed(run.db) if self._due_at(site) < run.clock.deadline]
        run.pace.preload(host_of(site.url) for site in due)
        run.stats.count("sites/due", len(due))
        for order, site in enumerate(sorted(due, key=self._due_at)):
            yield from self._advance(self._check(site, order), None)

    def _due_at(self, site: Site) -> float:
        if site.checked_at is None or site.under_way:
            return 0
        return site.checked_at.timestamp() + self._interval

    def _check(self, site: Site, order: int) -> Check:
        db = self.run.db
        chain = yield from self._follow(site, site.url, Kind.SITE, order)
        final_url, home = chain[-1]
        with db.transaction():
            sites.save_home(db, site.url, chain[0][1].asked_at, final_url, home)
        picture = home
        if home.icon_url:
            chain += yield from self._follow(site, home.icon_url, Kind.ICON, order)
            picture = chain[-1][1]
        if home.outcome == "alive" and picture.outcome != "unknown":
            sites.save_icon(db, site.url, picture.icon)
        sites.end_check(db, site.url, max(site.seen_request_id, *(a.request_id for _, a in chain)))
        self.run.stats.count("sites/checked")
        self.run.stats.count(f"sites/{home.outcome}")
        if home.reason:
            logger.info("%s: %s (%s)", site.url, home.outcome, home.reason)

    def _follow(
        self, site: Site, url: str, kind: Kind, order: int
    ) -> Generator[tuple[str, Fetch], SiteAnswer, Chain]:
        """Each address from `url` to the end of its redirects, with its answer."""
        answers: dict[str, SiteAnswer] = {}

        def answer_to(url: str, chain: redirects.Chain[Any]) -> SiteAnswer | Fetch:
            """The answer if there is one, else the fetch that would get it."""
            fetch = Fetch(
                kind=kind,
                typed_origin=origin_of(site.url),
                timing=Timing(order, self._due_at(site), follow_ups=kind is Kind.SITE),
                body_limit=BodyLimit(_MAX_BYTES[kind], cut=True),
                hops=len(chain),
                parent_id=chain[-1][1].request_id if chain else None,
            )
            return answers.get(url) or self._known(site, url, fetch) or fetch

        while True:
            chain: redirects.Chain[Any] = redirects.follow(url, answer_to)
            last_url, last = chain[-1]
            if not isinstance(last, Fetch):
                break
            answers[last_url] = yield last_url, last
        if reason := redirects.dead_end(chain):
            chain[-1] = last_url, _dead_end(last, reason)
        return chain

    def _known(self, site: Site, url: str, fetch: Fetch) -> SiteAnswer | None:
        """An answer that this site has not used yet. One that it has used delays the fetch."""
        # Another site may be allowed this address, as its own loopback origin.
        if self.run.guard.forbids_by_name(url, fetch.typed_origin):
            return SiteAnswer(0, self.run.clock.now(), "forbidden", not_public(host_of(url)))
        answer = sites.answer(self.run.db, url)
        if answer is None or answer.asked_at + self._interval < self.run.clock.started_at:
            return None
        if answer.request_id <= site.seen_request_id:
            due = max(fetch.timing.not_before, answer.asked_at + self._interval)
            fetch.timing = fetch.timing._replace(not_before=due)
            return None
        return answer

    def _advance(self, check: Check, answer: SiteAnswer | None) -> Iterator[Request]:
        try:
            url, fetch = check.send(answer) if answer else next(check)
        except StopIteration:
            return
        waiting = self._waiting.setdefault(url, [])
        waiting.append(check)
        if len(waiting) == 1:
            accept = _ACCEPT[fetch.kind]
            yield fetch.request(url, accept, callback=self.parse_answer, errback=self.stopped)

    def _settle(self, url: str, answer: SiteAnswer) -> list[Request]:
        if answer.request_id:
            sites.save_answer(self.run.db, url, answer)
        checks = self._waiting.pop(url)
        return [request for check in checks for request in self._advance(check, answer)]

    async def parse_answer(self, response: Response) -> Any:
        exchange = fetch_of(response).exchange
        assert exchange
        answer = SiteAnswer(exchange.ledger_id, self.run.clock.now(), "alive")
        if response.status in REDIRECTS:
            try:
                answer = answer._replace(outcome="redirect", leads_to=_target(response))
            except Stop as stop:
                answer = _dead_end(answer, stop.reason)
        else:
            await self.run.wire.let_next_request_leave()
            answer = await _read(self.run, answer, response, exchange.cut_short)
        return self._settle(response.url, answer)

    def stopped(self, failure: Failure) -> list[Request]:
        request, stop = stop_of(failure)
        if stop.outcome == "postponed":
            return []
        exchange = fetch_of(request).exchange
        answer = SiteAnswer(
            exchange.ledger_id if exchange else 0, self.run.clock.now(), "dead", stop.reason
        )
        # A robots.txt behind a 429 or a challenge is a refusal; behind a 5xx, a site that is down.
        cause = stop.__cause__ if stop.outcome == "unreached" else stop
        if isinstance(cause, Stop) and cause.outcome != "failed":
            answer = answer._replace(outcome=cause.outcome)
        return self._settle(request.url, answer)


def _target(redirect: Response) -> str:
    """Without its tracking parameters, which would make one home page look like several."""
    given = location(redirect)
    return given if page_key(given) == redirect.url else page_key(given)


def _dead_end(answer: SiteAnswer, reason: str) -> SiteAnswer:
    return answer._replace(outcome="dead", reason=reason, leads_to=None)


async def _read(run: Run, answer: SiteAnswer, response: Response, cut_short: bool) -> SiteAnswer:
    """The same for both kinds of request, as one site's icon can lead to another's home page."""
    if icon.icon_type(response.body):
        return answer if cut_short else answer._replace(icon=response.body)
    try:
        name, icon_url, picture = await run.sandbox.read_page(
            response, partial(_name_and_icon, url=response.url)
        )
    except Stop as stop:
        return answer._replace(reason=stop.reason)
    return answer._replace(name=name, icon_url=icon_url, icon=picture)


def _name_and_icon(page: HtmlElement, url: str) -> tuple[str | None, str | None, bytes | None]:
    return site_name(page, url), *site_icon(page, url)


class KeepRanking(Component):
    """Notes the ranking at the end of a run, for next week's movement."""

    def close_spider(self) -> None:
        run = self.run
        if not run.fault and run.stats.counts().get("sites/checked"):
            places = ranking(run.db, self.policy)
            sites.save_ranking(run.db, run.id, run.clock.started_at, positions(places))
