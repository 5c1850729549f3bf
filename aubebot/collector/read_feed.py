"""A feed's answer, as what is to be stored of it."""

import hashlib
from functools import partial

from scrapy.http import Response

from aubebot.collector.results import FeedRead
from aubebot.line.fetch import FeedFetch, content_type, header
from aubebot.line.run import Run
from aubebot.middlewares.conditional import validators_of
from aubebot.reading.feeds.feed import read_feed
from aubebot.reading.rules.headers import max_age
from aubebot.store import reads
from aubebot.store.reads import Edition, Source


async def feed_read(
    run: Run, response: Response, fetch: FeedFetch, source: Source, home: str
) -> FeedRead:
    """`home` is the last address that permanent redirects alone have led to. Raises Stop."""
    cache_control = header(response, "Cache-Control")
    silent_304 = response.status == 304 and not cache_control
    hint = None if silent_304 else max_age(cache_control)
    assert fetch.exchange
    read = FeedRead(source, fetch, response.url, home if home != source.url else None, hint)
    if response.status == 304:
        return read
    limit = run.policy.items_per_read  # under another, the same bytes give other entries
    digest = hashlib.sha256(response.body + str(limit).encode()).digest()
    read.edition = Edition(response.url, *validators_of(response), digest, fetch.exchange.size)
    if digest != source.body_digest:
        memory = reads.feed_memory(run.db, source.id)
        reader = partial(read_feed, limit=limit, now=run.clock.now(), memory=memory)
        read.feed = await run.sandbox.read(
            "feed", reader, response.body, response.url, content_type(response)
        )
    return read
