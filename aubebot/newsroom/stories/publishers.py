"""Who reports a story independently: each publisher once, and each text once."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date as Day
from datetime import datetime
from urllib.parse import urlsplit

from aubebot.common.domains import registered_domain
from aubebot.common.url_keys import link_key
from aubebot.newsroom.words import plain_words

OPENING_CHARS = 1200  # of a text: enough to recognise a copy
_SHINGLE = 4
_ENOUGH_SHINGLES = 8
_COPIED_SHARE = 0.6


@dataclass(slots=True)
class Item:
    id: int
    story_id: int
    source_id: int
    source: str | None
    feed_url: str
    url: str | None
    title: str
    summary: str
    body: str | None
    language: str | None
    published_at: datetime | None
    collected_at: datetime
    text_status: str
    text_reason: str | None
    publisher_name: str | None = None  # where the entry credits an outlet by name
    publisher_site: str | None = None
    final_url: str | None = None
    updated_at: datetime | None = None
    published_on: Day | None = None
    copy_of: int | None = None  # the earlier item with the same link or text
    independent: bool = True  # neither its publisher nor its text was counted before

    @property
    def publisher(self) -> str:
        """The registered domain of the outlet that wrote it: the same for all its items."""
        return publisher_of(f"//{self.site}")

    @property
    def site(self) -> str:
        return self.publisher_site or urlsplit(self.address or self.feed_url).netloc.lower()

    @property
    def address(self) -> str | None:
        """The link to cite: the article's own, and not an aggregator's redirect to it."""
        return self.final_url or self.url

    @property
    def date(self) -> datetime:
        return min(self.published_at or self.collected_at, self.collected_at)


def publisher_of(url: str) -> str:
    """The registered domain: sport.example.co.uk is example.co.uk's."""
    parts = urlsplit(url)
    host = (parts.hostname or "").removeprefix("www.")
    if not host.rpartition(".")[2][:1].isalpha() or "." not in host:
        return parts.netloc.rpartition("@")[2]  # an IP address, or localhost
    return registered_domain(host)


def mark_copies(items: Sequence[Item]) -> None:
    """Set `copy_of` and `independent` on one story's items, given oldest first."""
    if len(items) < 2:
        return
    _find_copies(items)
    publishers: set[str] = set()
    texts: set[int] = set()
    for item, publisher in zip(items, _publishers(items), strict=True):
        text = item.copy_of or item.id
        item.independent = publisher not in publishers and text not in texts
        if item.independent:
            publishers.add(publisher)
        texts.add(text)


def _publishers(items: Sequence[Item]) -> list[str]:
    """Equal for one publisher. The suffix list is slow to load, and only kindred hosts need it."""
    sites = [item.site for item in items]
    endings = {site: tuple(site.partition(":")[0].split(".")[-2:]) for site in sites}
    kin = Counter(endings.values())
    return [
        item.publisher if kin[endings[site]] > 1 else site
        for item, site in zip(items, sites, strict=True)
    ]


def _find_copies(items: Sequence[Item]) -> None:
    by_link: dict[str, Item] = {}
    by_headline: dict[tuple[str, ...], Item] = {}
    by_shingle: dict[tuple[str, ...], list[int]] = {}
    sizes: list[int] = []
    has_text: set[int] = set()
    for place, item in enumerate(items):
        shingles = _shingles((item.body or item.summary)[:OPENING_CHARS])
        sizes.append(len(shingles))
        twin = by_link.setdefault(link_key(item.address), item) if item.address else item
        if len(shingles) >= _ENOUGH_SHINGLES:
            has_text.add(item.id)
            shingles |= _shingles(item.summary)
            shared = Counter(other for shingle in shingles for other in by_shingle.get(shingle, ()))
            for other, count in shared.most_common(3):
                if twin is item and count >= _COPIED_SHARE * min(sizes[place], sizes[other]):
                    twin = items[other]
            if twin is item:
                for shingle in shingles:
                    by_shingle.setdefault(shingle, []).append(place)
        # Two newsrooms can hit on one headline, so it decides only where the texts cannot.
        if headline := tuple(plain_words(without_signature(item.title))):
            namesake = by_headline.setdefault(headline, item)
            if twin is item and not {item.id, namesake.id} <= has_text:
                twin = namesake
        if twin is not item:
            item.copy_of = twin.copy_of or twin.id


def without_signature(title: str) -> str:
    """A headline without the " - Site Name" that some feeds add."""
    for mark in (" | ", " - ", " – ", " — "):
        head, _, tail = title.rpartition(mark)
        words = tail.split()
        capitals = sum(not word[0].islower() for word in words)
        if len(head.split()) >= 4 and 0 < len(words) <= 5 and capitals * 2 > len(words):
            return without_signature(head)
    return title


def _shingles(text: str) -> set[tuple[str, ...]]:
    words = plain_words(text)
    return set(zip(*(words[start:] for start in range(_SHINGLE)), strict=False))
