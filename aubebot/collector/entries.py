"""What the policy lets the robot keep of an entry, and whether its page is to be opened."""

import re

from aubebot.collector.results import FeedRead
from aubebot.common.url_keys import page_key
from aubebot.policy import Policy
from aubebot.reading.feeds.feed import Entry
from aubebot.reading.text import shortened
from aubebot.store.item_row import Row

_IMAGE = re.compile(r"(?i)[^?]*\.(avif|bmp|gif|ico|jpe?g|png|svg|tiff?|webp)(\?|$)")


def row_for(entry: Entry, read: FeedRead, policy: Policy) -> Row:
    chars = len(entry.text) - entry.text.count("\n\n")  # a break between paragraphs counts as one
    page = page_key(entry.url) if entry.url else None
    body = reason = None
    if policy.read_pages == "short-summary" and chars >= policy.short_summary_chars:
        status, body, page = "feed", entry.text, None
    elif entry.past_limit and policy.read_pages == "short-summary":
        # Its text may well be long, so its page is not ours to open.
        status, reason, page = "failed", f"the entry is past a limit: {entry.past_limit}", None
    else:
        if reason := _why_no_page(page, read.url):
            page = None
        status = (
            "unrequested" if policy.read_pages == "on-request" else "pending" if page else "failed"
        )
    row = Row(
        guid=entry.guid,
        url=entry.url,
        title=entry.title,
        summary=shortened(entry.summary or entry.text),
        body=body,
        language=entry.language,
        published_at=entry.published_at,
        feed_chars=chars,
        text_status=status,
        text_reason=reason,
        page_url=page,
        published_on=entry.published_on,
        authors=entry.authors,
        categories=entry.categories,
        publisher=entry.publisher,
        publisher_site=entry.publisher_site,
    )
    if entry.notice:
        row.reference, row.ends_on, row.attachments = entry.notice
    return row


def is_image(url: str) -> bool:
    return bool(_IMAGE.match(url))


def _why_no_page(page: str | None, feed_url: str) -> str | None:
    if page is None:
        return "the entry has no usable web address"
    if page == page_key(feed_url):
        return "the entry links to the feed itself"
    if is_image(page):
        return "the link leads to an image, and the robot fetches none"
    return None
