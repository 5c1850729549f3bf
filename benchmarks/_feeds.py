"""Feeds in editions, each with two entries that the last lacked, served with validators."""

import gzip
import hashlib
import itertools
import random
import re
import time
from email.utils import formatdate
from pathlib import Path
from xml.sax.saxutils import escape

from benchmarks._large import vocabulary
from tests.support.web import Reply, Site, Visit

Editions = tuple[bytes, ...]
_ENTRY = re.compile(rb"<(item|entry)[\s>].*?</\1>", re.DOTALL)
_ORIGIN = re.compile(rb"""(?i)(xmlns[\w:-]*\s*=\s*["']\S+)|https?://[\w.:-]+""")


def invented(count: int, editions: int = 2) -> list[Editions]:
    """40 entries of about 1.5 KB each, in French or English. Half declare their language."""
    weights = list(itertools.accumulate(1 / n for n in range(1, 20_001)))
    now, feeds, total = time.time(), [], 38 + 2 * editions
    for number in range(count):
        chance, language = random.Random(number), ("fr", "en")[number % 2]
        words = vocabulary(language)[:20_000]

        def say(length: int, chance: random.Random = chance, words: list[str] = words) -> str:
            return " ".join(chance.choices(words, cum_weights=weights, k=length)).capitalize()

        entries = []
        for age in range(total):
            link = f"http://paper.test/{number}/{total - age}"
            html = (
                f'<p>{say(70)}.</p><p>{say(70)} <a href="{link}">{say(3)}</a>.</p><p>{say(70)}.</p>'
            )
            entries.append(
                f"<item><title>{say(9)}</title><link>{link}</link><guid>{link}</guid>"
                f"<pubDate>{formatdate(now - age * 3600, usegmt=True)}</pubDate>"
                f"<description>{escape(html)}</description></item>\n"
            )
        declared = f"<language>{language}</language>" if number % 4 < 2 else ""
        head = (
            '<?xml version="1.0" encoding="UTF-8"?><rss version="2.0"><channel>'
            f"<title>Paper {number}</title><link>http://paper.test/</link>{declared}\n"
        )
        shown = (entries[newest : newest + 40] for newest in range(total - 40, -1, -2))
        feeds.append(tuple(f"{head}{''.join(some)}</channel></rss>".encode() for some in shown))
    return feeds


def real(shared: Path) -> list[Editions]:
    """The first edition lacks the file's first two entries."""
    bodies = [gzip.decompress(file.read_bytes()) for file in sorted(shared.glob("real-feeds/*.gz"))]
    return [(_ENTRY.sub(b"", body, count=2), body) for body in bodies]


def serve(site: Site, body: bytes, path: str = "/feed.xml") -> str:
    """Its links lead to `site` too, since the robot asks their origins about reservations."""
    body = _ORIGIN.sub(lambda found: found[1] or site.url("").encode(), body)
    etag = f'"{hashlib.sha256(body).hexdigest()[:16]}"'

    def answer(visit: Visit) -> Reply:
        if visit.headers.get("if-none-match") == etag:
            return Reply(status=304, headers={"ETag": etag})
        return Reply(body, headers={"Content-Type": "application/xml", "ETag": etag})

    site[path] = answer
    return site.url(path)
