"""Who wrote an entry, for which outlet, and under which headings."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from aubebot.common.url_keys import page_key, site_key
from aubebot.reading.feeds import feed_limits
from aubebot.reading.feeds.raw import RawText
from aubebot.reading.links import clean_link, is_absolute
from aubebot.reading.text import headline

_MAIL = re.compile(r"[<(]?[\w.+:-]+@[\w-]+(?:\.[\w-]+)+[>)]?")
_BY = re.compile(r"(?i)^(?:by|par|autor:) ")
_FEED_HOSTS = ("feedburner.com", "feedpress.me", "feedblitz.com")  # they serve other sites' feeds


def names(written: Iterable[str]) -> list[str]:
    """As plain text, each once, in the feed's order."""
    found = dict.fromkeys(_name(one[: feed_limits.NAME_CHARS * 2]) for one in written)
    return list(filter(None, found))[: feed_limits.NAMES]


@lru_cache(maxsize=1024)
def _name(written: str) -> str:
    return headline(RawText(written))[: feed_limits.NAME_CHARS].rstrip()


def authors(written: Sequence[str]) -> list[str]:
    return names(map(_without_address, names(written))) if written else []


def _without_address(author: str) -> str:
    """RSS asks for `address (Name)`, and mail has `Name <address>`."""
    if "@" in author:
        author = _MAIL.sub("", author).strip(' ,"')
        if author.startswith("(") and author.endswith(")"):
            author = author[1:-1]
    return _BY.sub("", author)


def categories(written: Sequence[str]) -> list[str]:
    """An address names a kind of entry, for machines."""
    return [name for name in names(written) if not is_absolute(name)] if written else []


def publisher(credit: tuple[str, str], url: str | None, feed_url: str) -> tuple[str, str]:
    """The outlet's name, or its site for want of one, and its site."""
    name, address = credit
    site = site_key(page_key(url or feed_url))
    # An aggregator's link stays on its own site, so only the credit tells where it leads.
    if is_absolute(address) and (credited := clean_link(address, feed_url)):
        outlet = site_key(page_key(credited))
        if site == site_key(page_key(feed_url)) and not outlet.endswith(_FEED_HOSTS):
            site = outlet
    return next(iter(names([name]) if name else ()), site), site
