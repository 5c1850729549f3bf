"""A redirect is a new request: it waits its turn and passes every check again."""

from dataclasses import replace
from typing import TypeVar
from urllib.parse import quote_from_bytes, urljoin

from scrapy.http import Response

from aubebot.common import addresses, limits
from aubebot.common.redirects import TOO_MANY
from aubebot.line.fetch import Fetch, Stop

REDIRECTS = (301, 302, 303, 307, 308)
PERMANENT = (301, 308)
F = TypeVar("F", bound=Fetch)
_ASCII = bytes(range(0x21, 0x7F))


def location(response: Response) -> str:
    """Where a redirect leads, in normal form. Raises Stop if that cannot be followed."""
    given = response.headers.get("Location")
    if not given:
        raise Stop("failed", f"HTTP {response.status} without a Location")
    try:
        return addresses.normal(urljoin(response.url, quote_from_bytes(given, _ASCII)))
    except ValueError as error:
        raise Stop("failed", f"a redirect cannot be followed: {error}") from None


def next_hop(response: Response, fetch: F) -> tuple[str, F]:
    """The address and fetch that carry on from a redirect. Raises Stop past the limit."""
    if fetch.hops >= limits.REDIRECTS:
        raise Stop("failed", TOO_MANY)
    assert fetch.exchange
    parent_id = fetch.exchange.ledger_id
    return location(response), replace(
        fetch, hops=fetch.hops + 1, parent_id=parent_id, exchange=None
    )
