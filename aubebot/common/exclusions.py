"""What an exclusion covers: a domain with its subdomains, an IP address, or one article."""

import ipaddress
from collections.abc import Iterable
from contextlib import suppress

from aubebot.common import addresses
from aubebot.common.url_keys import article_key, page_key


def parse_target(text: str) -> tuple[str, str]:
    """The kind and the stored spelling of what the operator typed. Raises ValueError."""
    text = text.strip().removeprefix("*").removeprefix(".")
    with suppress(ValueError):
        return "ip", _ip(text)
    url = page_key(addresses.typed(text))
    if url != addresses.origin_of(url) + "/":
        return "article", article_key(url)
    host = addresses.host_of(url)
    with suppress(ValueError):
        return "ip", _ip(host)
    if "." not in host and host != "localhost":
        raise ValueError("give a domain such as example.org, an IP address or an article's address")
    return "domain", host


class Exclusions:
    def __init__(self, targets: Iterable[str]) -> None:
        self._targets = frozenset(targets)

    def __bool__(self) -> bool:
        return bool(self._targets)

    def covering(self, url: str | None) -> str | None:
        """The target that covers `url`, if any."""
        if not (self._targets and url):
            return None
        key = page_key(url)
        host = addresses.host_of(key)
        labels = host.split(".")
        names = [article_key(key), *(".".join(labels[n:]) for n in range(len(labels)))]
        with suppress(ValueError):
            names.append(_ip(host))
        return next((name for name in names if name in self._targets), None)

    def covers_ip(self, ip: str) -> bool:
        return bool(self._targets) and _ip(ip) in self._targets


def _ip(text: str) -> str:
    address = ipaddress.ip_address(text)
    return str(getattr(address, "ipv4_mapped", None) or address)
