"""One site's check: its home page, by way of any redirects, then its icon.

Answers are stored by address. A check walks through them, and asks only for those that it lacks:
that is how two sites share one home page, and how a run carries on from the one before.
"""

import logging
import math
from collections.abc import Collection, Generator
from typing import Any

from aubebot.common import limits, redirects
from aubebot.common.addresses import host_of, origin_of
from aubebot.common.url_keys import site_key
from aubebot.line.clock import MARGIN_SECONDS
from aubebot.line.fetch import BodyLimit, Fetch, Kind, Timing
from aubebot.line.guard import not_public
from aubebot.line.run import Run
from aubebot.sites import icon
from aubebot.sites.failures import FAILURES, next_try, site_outcome
from aubebot.store import sites
from aubebot.store.sites import Failed, Site, SiteAnswer

logger = logging.getLogger(__name__)

# A page's name and icon are near its top.
_MAX_BYTES = {Kind.SITE: limits.MIB, Kind.ICON: icon.MAX_BYTES}

# It yields each address that has to be asked for, and is sent the answer.
Steps = Generator[tuple[str, Fetch], SiteAnswer, None]
Chain = redirects.Chain[SiteAnswer]


class Check:
    def __init__(
        self, run: Run, site: Site, failures: list[Failed], closed: Collection[str]
    ) -> None:
        self._run = run
        self._failures = failures
        self._interval = run.policy.site_interval_seconds + MARGIN_SECONDS
        self.site = site
        self.due_at = self._due_at(closed)

    def _due_at(self, closed: Collection[str]) -> float:
        site = self.site
        if site.checked_at is None or site.under_way:
            return 0
        if site.outcome == "refused" and site_key(site.final_url or site.url) in closed:
            return math.inf
        if self._failures:
            return next_try([failure.at for failure in self._failures], self._run.policy)
        return site.checked_at.timestamp() + self._interval

    def steps(self, order: int) -> Steps:
        run, site = self._run, self.site
        chain = yield from self._follow(site.url, Kind.SITE, order)
        home = chain[-1][1]
        outcome = site_outcome(site, self._failures, home.outcome, run.policy)
        began, found = chain[0][1].asked_at, home._replace(outcome=outcome)
        with run.db.transaction():
            sites.save_home(run.db, site.url, began, self._final_url(chain), found)
        picture = home
        if home.icon_url:
            chain += yield from self._follow(home.icon_url, Kind.ICON, order)
            picture = chain[-1][1]
        # Last week's icon stands in for one that failed, unless the site has become another.
        keeps_icon = picture.outcome in (*FAILURES, "unknown") and home.name == site.name
        with run.db.transaction():
            if home.outcome == "alive" and not keeps_icon:
                sites.save_icon(run.db, site.url, picture.icon)
            self._note_failure(home)
            newest = max(site.seen_request_id, *(answer.request_id for _, answer in chain))
            sites.end_check(run.db, site.url, newest)
        run.stats.count("sites/checked")
        run.stats.count(f"sites/{outcome}")
        if reason := home.reason or home.placeholder:
            logger.info("%s: %s (%s)", site.url, outcome, reason)

    def _final_url(self, chain: Chain) -> str:
        """A failure does not move a site, to a sign-in page that it loops through or elsewhere."""
        last_url, last = chain[-1]
        if last.outcome not in FAILURES:
            return last_url
        return self.site.final_url or (self.site.url if last.leads_to else last_url)

    def _note_failure(self, home: SiteAnswer) -> None:
        run, url = self._run, self.site.url
        if home.outcome in FAILURES:
            failure = Failed(run.clock.now(), home.outcome)
            sites.add_failure(run.db, url, failure, keep=run.policy.site_retries + 1)
        elif self._failures and home.outcome != "unknown":
            sites.forget_failures(run.db, url)

    def _follow(
        self, url: str, kind: Kind, order: int
    ) -> Generator[tuple[str, Fetch], SiteAnswer, Chain]:
        """Each address from `url` to the end of its redirects, with its answer."""
        answers: dict[str, SiteAnswer] = {}

        def answer_to(url: str, chain: redirects.Chain[Any]) -> SiteAnswer | Fetch:
            """The answer if there is one, else the fetch that would get it."""
            fetch = Fetch(
                kind=kind,
                typed_origin=origin_of(self.site.url),
                timing=Timing(order, self.due_at, follow_ups=kind is Kind.SITE),
                body_limit=BodyLimit(_MAX_BYTES[kind], cut=True),
                hops=len(chain),
                parent_id=chain[-1][1].request_id if chain else None,
            )
            return answers.get(url) or self._known(url, fetch) or fetch

        while True:
            chain: redirects.Chain[Any] = redirects.follow(url, answer_to)
            last_url, last = chain[-1]
            if not isinstance(last, Fetch):
                break
            answers[last_url] = yield last_url, last
        if reason := redirects.dead_end(chain):  # a visitor's cookie may well end such a loop
            chain[-1] = last_url, last._replace(outcome="unverified", reason=reason)
        return chain

    def _known(self, url: str, fetch: Fetch) -> SiteAnswer | None:
        """An answer that this site has not used yet. One that it has used delays the fetch."""
        run = self._run
        # Another site may be allowed this address, as its own loopback origin.
        if run.guard.forbids_by_name(url, fetch.typed_origin):
            return SiteAnswer(0, run.clock.now(), "forbidden", not_public(host_of(url)))
        answer = self._stored(url)
        if answer is None or answer.request_id > self.site.seen_request_id:
            return answer
        due = answer.asked_at + self._interval
        if self._failures:
            end = redirects.follow(url, lambda hop, _: self._stored(hop))[-1][1]
            if end and end.outcome == "alive":  # read for another site, while this one failed
                return answer
            if fetch.kind is Kind.SITE and (not end or end.outcome in (*FAILURES, "redirect")):
                earlier = sites.times_asked(run.db, url, answer.request_id)
                due = next_try([*earlier, answer.asked_at], run.policy)
        fetch.timing = fetch.timing._replace(not_before=max(fetch.timing.not_before, due))
        return None

    def _stored(self, url: str) -> SiteAnswer | None:
        answer = sites.answer(self._run.db, url)
        is_fresh = answer and answer.asked_at + self._interval >= self._run.clock.started_at
        return answer if is_fresh else None
