"""A redirect is a new request: it waits its turn and passes every check again."""

from dataclasses import replace
from urllib.parse import quote_from_bytes, urljoin

from scrapy.http import Response

from aubebot import addresses, limits
from aubebot.line.errand import Errand, Stop, errand_of

REDIRECTS = (301, 302, 303, 307, 308)
PERMANENT = (301, 308)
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


def next_hop(response: Response) -> tuple[str, Errand]:
    """The address and errand that carry on from a redirect. Raises Stop past the limit."""
    errand = errand_of(response)
    if errand.hops >= limits.REDIRECTS:
        raise Stop("failed", f"more than {limits.REDIRECTS} redirects")
    assert errand.exchange
    parent_id = errand.exchange.ledger_id
    return location(response), replace(
        errand, hops=errand.hops + 1, parent_id=parent_id, exchange=None
    )
