"""The site check: each listed site's home page and one icon, once an interval."""

import logging
from collections.abc import AsyncIterator, Iterator, Mapping
from functools import partial
from typing import Any

import psycopg
from lxml.html import HtmlElement
from scrapy import Request
from scrapy.http import Response
from twisted.python.failure import Failure

from aubebot.common.addresses import host_of
from aubebot.common.errors import AubeBotError
from aubebot.common.url_keys import page_key
from aubebot.common.words import counted
from aubebot.line.clock import MARGIN_SECONDS
from aubebot.line.component import Component
from aubebot.line.fetch import Exchange, Kind, Stop, fetch_of, stop_of
from aubebot.line.redirects import REDIRECTS, location
from aubebot.line.run import Run
from aubebot.line.spider import PoliteSpider
from aubebot.sites.check import Check, Steps
from aubebot.sites.failures import answer_outcome
from aubebot.sites.home import site_icon, site_name
from aubebot.sites.icon import icon_type
from aubebot.sites.outage import SitesOutage
from aubebot.sites.placeholder import NOT_A_PAGE, is_a_page, placeholder
from aubebot.sites.ranking import positions
from aubebot.store import site_closures, sites
from aubebot.store.database import Database
from aubebot.store.recovery import CUT_OFF
from aubebot.store.sites import SiteAnswer

logger = logging.getLogger(__name__)

_ACCEPT = {Kind.SITE: "text/html, */*;q=0.5", Kind.ICON: "image/png, image/x-icon, image/*;q=0.5"}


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
        self._waiting: dict[str, list[Steps]] = {}
        try:
            for request in list(self._begin_checks()):
                yield request
        except psycopg.Error as error:
            self.run.halt(error)

    def _begin_checks(self) -> Iterator[Request]:
        run = self.run
        interval_ago = run.clock.started_at - run.policy.site_interval_seconds - MARGIN_SECONDS
        # The ledger is written before a request leaves, so it knows what a crash has lost.
        for url, request_id, end in sites.unanswered(run.db, interval_ago):
            sites.save_answer(run.db, url, SiteAnswer(request_id, end, "unknown", CUT_OFF))
        sites.forget_answers(run.db, interval_ago)
        listed, failures = sites.listed(run.db), sites.failures(run.db)
        closed = site_closures.in_force(run.db)
        self._outage = SitesOutage(run, listed)
        checks = (Check(run, site, failures.get(site.url, []), closed) for site in listed)
        due = [check for check in checks if check.due_at < run.clock.deadline]
        run.pace.preload(host_of(check.site.url) for check in due)
        run.stats.count("sites/due", len(due))
        for order, check in enumerate(sorted(due, key=lambda check: check.due_at)):
            yield from self._advance(check.steps(order), None)

    def _advance(self, steps: Steps, answer: SiteAnswer | None) -> Iterator[Request]:
        try:
            url, fetch = steps.send(answer) if answer else next(steps)
        except StopIteration:
            return
        waiting = self._waiting.setdefault(url, [])
        waiting.append(steps)
        if len(waiting) == 1:
            accept = _ACCEPT[fetch.kind]
            yield fetch.request(url, accept, callback=self.parse_answer, errback=self.stopped)

    def _settle(self, answers: list[tuple[str, SiteAnswer]]) -> list[Request]:
        requests: list[Request] = []
        for url, answer in self._outage.cleared() + answers:
            if answer.request_id:
                sites.save_answer(self.run.db, url, answer)
            for steps in self._waiting.pop(url):
                requests += self._advance(steps, answer)
        return requests

    async def parse_answer(self, response: Response) -> Any:
        exchange = fetch_of(response).exchange
        assert exchange
        answer = SiteAnswer(exchange.ledger_id, self.run.clock.now(), "alive")
        if response.status in REDIRECTS:
            try:
                answer = answer._replace(outcome="redirect", leads_to=_target(response))
            except Stop as stop:
                answer = answer._replace(outcome="unverified", reason=stop.reason)
        else:
            await self.run.wire.let_next_request_leave()
            answer = await _read(self.run, answer, response, exchange)
        return self._settle([(response.url, answer)])

    def stopped(self, failure: Failure) -> list[Request]:
        request, stop = stop_of(failure)
        if stop.outcome == "postponed":
            return []
        exchange = fetch_of(request).exchange or Exchange(ledger_id=0)
        outcome = answer_outcome(stop, exchange.status)
        answer = SiteAnswer(exchange.ledger_id, self.run.clock.now(), outcome, stop.reason)
        failed = request.url, answer
        return self._settle([] if self._outage.holds(failed, stop) else [failed])

    async def settle_silent_sites(self) -> None:
        """The run is over, and nobody has answered since these failed: was it them, or us?"""
        self._settle([])
        self.run.link.is_down, held = await self._outage.verdict()
        if not self.run.link.is_down:
            self._settle(held)
            return
        logger.warning(
            "We are offline: %s could not be reached (%s). "
            "This does not count against them, and the next run tries again.",
            counted(len(held), "site"),
            held[-1][1].reason,
        )


def _target(redirect: Response) -> str:
    """Without its tracking parameters, which would make one home page look like several."""
    given = location(redirect)
    return given if page_key(given) == redirect.url else page_key(given)


async def _read(run: Run, answer: SiteAnswer, response: Response, exchange: Exchange) -> SiteAnswer:
    """The same for both kinds of request, as one site's icon can lead to another's home page."""
    if icon_type(response.body):
        picture = None if exchange.cut_short else response.body
        return answer._replace(icon=picture, placeholder=NOT_A_PAGE)
    if not is_a_page(response.body, exchange.media_type):
        return answer._replace(placeholder=NOT_A_PAGE)
    try:
        return await run.sandbox.read_page(response, partial(_with_page, answer, response.url))
    except Stop as stop:
        return answer._replace(reason=stop.reason)


def _with_page(answer: SiteAnswer, url: str, page: HtmlElement) -> SiteAnswer:
    if reason := placeholder(page):
        return answer._replace(placeholder=reason)
    icon_url, picture = site_icon(page, url)
    return answer._replace(name=site_name(page, url), icon_url=icon_url, icon=picture)


class KeepRanking(Component):
    """Notes the ranking at the end of a run, for next week's movement."""

    async def close_spider(self) -> None:
        run, spider = self.run, self.crawler.spider
        assert isinstance(spider, SitesSpider)
        if run.fault:
            return
        await spider.settle_silent_sites()
        if run.stats.counts().get("sites/checked"):
            sites.save_ranking(run.db, run.id, run.clock.started_at, positions(run.db))
