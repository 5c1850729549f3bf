"""A web page where a feed was expected. The operator's home page leads to its feed, once."""

import shlex
from collections.abc import Sequence

from aubebot.collector.results import FeedRead
from aubebot.line.fetch import Stop
from aubebot.line.run import Run
from aubebot.reading.feeds.web_page import Link, WebPage, looks_like_a_feed
from aubebot.store import reads, source_kinds

_MOST_SHOWN = 20


def feed_to_adopt(run: Run, read: FeedRead, page: WebPage) -> str:
    """Raises Stop, with what the operator can do about it, if there is none."""
    db, source, links = run.db, read.source, page.likeliest or page.others
    picks = _commands(source.id, links)
    # A feed that is down often gives its site's template, whose feed may be another.
    if source.kind or looks_like_a_feed(source.url):
        advice = f". To read a feed that it names: {picks}" if links else ""
        raise Stop("failed", f"the answer is an HTML page, not a feed{advice}")
    feed_urls = [link.url for link in links] if len(page.likeliest) == 1 else []
    source_kinds.note_answer(db, read.request_id, "home page", feed_urls)
    if not feed_urls:
        source_kinds.set_aside(db, source.id, source.url, "home page")
        raise Stop("failed", _no_clear_feed(source.id, page, picks))
    if other := source_kinds.other_reader(db, source.id, feed_urls[0]):
        reason = f"this home page advertises {feed_urls[0]}, which is already source {other}"
        source_kinds.set_aside(db, source.id, source.url, "home page")
        reads.close(db, source.id, reason, run.clock.now())
        raise Stop("failed", reason)
    source_kinds.note_advertised(db, source.id, source.url, feed_urls[0])
    return feed_urls[0]


def _no_clear_feed(source_id: int, page: WebPage, picks: str) -> str:
    if page.likeliest:
        return f"this home page advertises {len(page.likeliest)} feeds. Pick one: {picks}"
    problem = "this is an HTML page that advertises no feed of articles"
    if page.others:
        return f"{problem}. To read one that it links to: {picks}"
    return f"{problem}. If you find one: aubebot sources edit {source_id} --url ADDRESS"


def _commands(source_id: int, links: Sequence[Link]) -> str:
    """A title goes before its command, so that nobody pastes it into a shell."""
    picks = [
        (f"“{link.title}”: " if link.title else "")
        + f"aubebot sources edit {source_id} --url {shlex.quote(link.url)}"
        for link in links[:_MOST_SHOWN]
    ]
    if more := len(links) - len(picks):
        picks.append(f"and {more} more")
    return " ; ".join(picks)
