"""The whole story of a source or an article: seen when, fetched or not, and what decided."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, Literal
from urllib.parse import unquote

from aubebot.collector.reservations import withheld
from aubebot.collector.timetable import due_at
from aubebot.common import words
from aubebot.common.addresses import host_of, origin_of, typed
from aubebot.common.url_keys import page_key, spellings
from aubebot.policy import Policy
from aubebot.reading.feeds.entry_filter import EntryFilter
from aubebot.reading.links import clean_link
from aubebot.reading.rules.robots import Rules
from aubebot.reading.text import one_line
from aubebot.store import exclusions, history, hosts, index_sitemaps, reads, revisions, robots
from aubebot.store.database import Database
from aubebot.store.index_sitemaps import Part
from aubebot.store.pages import chains

_LAST_REQUESTS = 10
_MOST_ITEMS = 20
_VERDICTS = {
    "feed": "Its text came from the feed, so its page was not opened",
    "page": "Its text came from its page",
    "pending": "Its page is waiting for its turn",
    "unrequested": "Its page has not been opened: no editor has asked for it",
    "paywalled": "Its page is paid, so no text was kept",
    "reserved": "Its text is reserved, so none was kept",
    "disallowed": "Its page is out of bounds",
    "refused": "The site refused its page",
    "failed": "Its page gave no text",
    "expired": "Its page expired in the backlog",
}


@dataclass(frozen=True)
class Event:
    at: datetime | None  # None for what holds now
    text: str
    request_id: int | None = None


@dataclass(frozen=True)
class Account:
    kind: Literal["source", "article", "address"]
    id: int | None
    url: str | None
    title: str | None
    state: str | None  # the source's state, or the item's text_status
    verdict: str
    events: list[Event]


def why(db: Database, policy: Policy, url: str) -> list[Account]:
    """Each source and item at `url`, else the address itself. Raises ValueError if it is none."""
    address = typed(url)
    as_published = clean_link(url if "://" in url else f"https://{url.strip()}", address) or address
    key = page_key(address)
    exact = list({address, key, one_line(unquote(key)), as_published})
    near = [spelling for one in exact for spelling in spellings(one)]
    for urls in (exact, near):
        accounts = [of_source(db, policy, id) for id in history.source_ids(db, urls)]
        accounts += [of_item(db, policy, id) for id in history.item_ids(db, urls)[-_MOST_ITEMS:]]
        if accounts:
            return list(filter(None, accounts))
    ids = history.items_with_fragment(db, near, [one.split("/")[2] for one in near])
    accounts = [of_item(db, policy, id) for id in ids[-_MOST_ITEMS:]]
    return list(filter(None, accounts)) or [_of_address(db, policy, address, near)]


def of_source(db: Database, policy: Policy, source_id: int) -> Account | None:
    if not (source := history.source(db, source_id)):
        return None
    urls = [url for url in (source.url, source.added_url, source.validated_url) if url]
    sitemaps = (
        index_sitemaps.current(db, source.id) if source.address_kind == "sitemap index" else []
    )
    urls += [*filter(None, [source.advertised_url]), *(part.url for part in sitemaps)]
    asked = history.last_requests(db, list(map(host_of, urls)), [], _LAST_REQUESTS, source.id)
    dated = (
        (source.added_at, f"added as {source.added_url}"),
        (source.edited_at, f"last given by a person, as {source.edited_url or source.added_url}"),
        (source.adopted_at, "adopted the feed that its home page advertised"),
        (source.moved_at, f"moved for good to {source.url}"),
        (source.last_new_at, "last brought a new item"),
        (source.overflowed_at, "had more new entries than one read takes, so some had to wait"),
        (source.last_tried_at if source.misses else None, f"not asked for: {source.last_error}"),
        (source.closed_at, f"closed: {source.last_error}"),
        (source.removed_at, "removed by the operator"),
    )
    events = [Event(at, text) for at, text in dated if at] + list(map(_request, asked))
    counts = history.text_statuses(db, source.id)
    kinds = ", ".join(f"{count} {status}" for status, count in counts.items())
    facts = [f"items: {kinds or 'none'}", *_rules_now(db, policy, source.url)]
    if waiting := history.waiting_entries(db, source.id):
        facts.append(f"entries that wait for a later read: {waiting}")
    facts += [*_what_is_read(source, sitemaps), *_next_read(db, policy, source)]
    story = _in_order(events, facts)
    verdict = _source_verdict(source)
    return Account("source", source.id, source.url, source.name, source.state, verdict, story)


def _source_verdict(source: Any) -> str:
    if source.removed_at:
        return "The operator has removed it."
    if source.state == "closed":
        return f"It is closed, until `aubebot sources resume`: {source.last_error}."
    if source.state == "paused":
        return "The operator has paused it, until `aubebot sources resume`."
    if source.is_set_aside:
        return f"It is not asked for, since {source.last_error}"
    if source.last_error and source.outcome in ("read", "unchanged"):
        return f"It is being read, but not {source.last_error}."
    if source.last_error:
        return f"Its last try gave nothing: {source.last_error}."
    if not source.outcome:
        return "It has not been read yet."
    return f"It is being read. The last try found it {source.outcome.replace('read', 'changed')}."


def _what_is_read(source: Any, sitemaps: list[Part]) -> Iterator[str]:
    if source.advertised_url:
        yield f"its home page advertised {source.advertised_url}, and is not read again"
    if source.address_kind == "sitemap":
        yield "it is a sitemap, which gives titles and dates"
    for part in sitemaps:
        state = part.error or ("read" if part.asked_at else "not read yet")
        state = "no news sitemap, so not asked for again" if part.is_ordinary else state
        yield f"its index lists {part.url}: {state}"
    if wanted := EntryFilter(source.skip_texts, source.only_texts):
        yield f"it takes {wanted.in_words()}"


def _next_read(db: Database, policy: Policy, row: Any) -> Iterator[str]:
    source = next(iter(reads.active_sources(db, row.id)), None)
    if not source:
        return
    causes = [f"the interval is {words.duration(policy.feed_interval_seconds)}"]
    if source.hint_seconds > policy.feed_interval_seconds:
        causes.append(f"the publisher's max-age or ttl is {words.duration(source.hint_seconds)}")
    if failed := source.failures or (source.misses if source.outcome == "unreached" else 0):
        causes.append(f"it backs off after failing {failed} in a row")
    if (source.held_until or 0) > time.time():
        causes.append("the host of its earlier address asked for a pause")
    due = due_at(source, policy)
    when = f"at {words.moment(due)}" if due > time.time() else "now"
    yield f"its next read is due {when}: {'; '.join(causes)}"


def of_item(db: Database, policy: Policy, item_id: int) -> Account | None:
    if not (item := history.item(db, item_id)):
        return None
    source = history.source(db, item.source_id)
    first = [page_key(url) for url in (item.page_url, item.url) if url]
    pages = chains(db, first)
    asked = history.page_requests(db, first + [page.address or page.url for page in pages])
    seen = f"first seen in source {source.id}, {source.url}"
    dated = (
        (None if item.published_on else item.published_at, "published, by the feed's date"),
        (item.collected_at, f"{seen}, with {item.feed_chars} characters of text"),
        (item.requested_at, "an editor asked for its page"),
        (item.withdrawn_at, "found to have left its board"),
    )
    events = [Event(at, text) for at, text in dated if at] + list(map(_request, asked))
    events += _corrections(db, item)
    facts = [*_credits(item), *_item_facts(db, policy, item, source)]
    if not asked:
        was_asked = any(page.tries for page in pages)
        when = "requested before the ledger begins" if was_asked else "never requested"
        facts.append(f"its page was {when}")
    if item.url and item.text_status in ("pending", "unrequested", "disallowed", "expired"):
        facts += _rules_now(db, policy, first[0])
    verdict = ": ".join(filter(None, (_VERDICTS[item.text_status], item.text_reason))) + "."
    if reason := withheld(db, policy, [item.id]).get(item.id):
        verdict += f" It is withheld from models, since {reason}."
    story = _in_order(events, facts)
    return Account("article", item.id, item.url, item.title, item.text_status, verdict, story)


def _corrections(db: Database, item: Any) -> Iterator[Event]:
    earlier = revisions.of_item(db, item.id)
    for old in earlier:
        summary = f", and its summary “{one_line(old.summary)}”" if old.summary else ""
        yield Event(old.replaced_at, f"corrected: its title was “{old.title}”{summary}")
    if item.updated_at and item.updated_at not in (old.replaced_at for old in earlier):
        yield Event(item.updated_at, "the publisher changed its text")


def _credits(item: Any) -> Iterator[str]:
    facts = {
        "published on": item.published_on,
        "publisher": item.publisher,
        "its own address": item.final_url,
        "authors": ", ".join(item.authors),
        "categories": ", ".join(item.categories),
        "reference": item.reference,
        "relevant until": item.ends_on,
        "attachments, never fetched": "; ".join(item.attachments),
    }
    return (f"{label}: {value}" for label, value in facts.items() if value)


def _item_facts(db: Database, policy: Policy, item: Any, source: Any) -> Iterator[str]:
    if item.body_chars:
        yield f"{item.body_chars} characters of text are stored"
    if policy.read_pages == "short-summary":
        yield (
            "short-summary: a page is opened only when the feed gives under "
            f"{policy.short_summary_chars} characters"
        )
    elif item.text_status == "unrequested":
        yield f"pages are read on request: aubebot request {item.id}"
    if item.text_status in ("pending", "expired"):
        yield (
            f"quota: {policy.pages_per_source} pages a source and {policy.pages_total} in all, in "
            f"any run or {words.duration(policy.quota_window_seconds)}; a page waits "
            f"{words.duration(policy.backlog_seconds)} at most"
        )
    if item.text_status == "pending":
        used = history.quota_used(db, source.id, policy.quota_window_seconds)
        yield f"the quota used now: {used.by_source} by its source, {used.in_all} in all"
        if place := history.backlog_place(db, item):
            yield f"pages of its source that go before it: {place.ahead}"
        if source.state != "active":
            yield f"its source is {source.state}, so its pages wait"
        waits_from = max(item.collected_at, item.requested_at or item.collected_at)
        expiry = waits_from + timedelta(seconds=policy.backlog_seconds)
        yield f"it expires at {words.moment(expiry)}"


def _of_address(db: Database, policy: Policy, url: str, near: list[str]) -> Account:
    names = [host_of(one) for one in near if one.startswith("http://")]
    asked = history.page_requests(db, near) or history.last_requests(
        db, names, near, _LAST_REQUESTS, None
    )
    verdict = "No source or item has this address"
    verdict += ", but it was requested." if asked else ", and the ledger has no request for it."
    facts = list(_rules_now(db, policy, url))
    story = _in_order(list(map(_request, asked)), facts)
    return Account("address", None, url, None, None, verdict, story)


def _request(row: Any) -> Event:
    answer = [row.refusal or (f"HTTP {row.status}" if row.status else None)]
    if row.status == 304:
        answer.append("unchanged")
    elif row.status and 300 < row.status < 400 and row.location:
        answer.append(f"to {row.location}")
    elif row.bytes:
        answer.append(words.size(row.bytes))
    if row.retry_after:
        answer.append(f"Retry-After: {row.retry_after}")
    if row.error != row.refusal:
        answer.append(row.error)
    told = ", ".join(filter(None, answer)) or "no answer yet"
    text = f"request {row.id} ({row.kind}, run {row.run_id}) for {row.url}: {told}"
    return Event(row.started_at, text, row.id)


def _rules_now(db: Database, policy: Policy, url: str) -> Iterator[str]:
    """What would stand in the way of a request today."""
    if target := exclusions.in_force(db).covering(url):
        yield f"the operator has excluded {target}"
    name = host_of(url)
    if (host := hosts.load(db, [name])[name]).paused_until > time.time():
        yield host.whose_pause(words.moment(host.paused_until))
    _, file = robots.load_for(db, origin_of(url))
    if file and file.body is not None:
        rules = Rules(file.body, policy.token)
        says = f"forbids it: {line}" if (line := rules.forbids(url)) else "allows it"
        delay = f", with Crawl-delay {rules.crawl_delay:g}" if rules.crawl_delay else ""
        yield f"robots.txt, as read at {words.moment(file.fetched_at)}, {says}{delay}"


def _in_order(events: list[Event], facts: list[str]) -> list[Event]:
    never = datetime.min.replace(tzinfo=UTC)
    return sorted(events, key=lambda e: e.at or never) + [Event(None, fact) for fact in facts]
