"""Which addresses the robot may connect to."""

import ipaddress
from collections.abc import Sequence
from functools import lru_cache

from aubebot.common.addresses import host_of, origin_of
from aubebot.common.config import Network

Address = ipaddress.IPv4Address | ipaddress.IPv6Address

_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_IPV6_UNICAST = ipaddress.ip_network("2000::/3")
# Some Python 3.11 releases call these global.
_SPECIAL = tuple(map(ipaddress.ip_network, ("192.0.0.0/24", "192.88.99.0/24", "2002::/16")))
_parsed = lru_cache(maxsize=4096)(ipaddress.ip_address)


def is_public(address: Address) -> bool:
    if address in _NAT64:
        return is_public(ipaddress.IPv4Address(address.packed[-4:]))
    if address.version == 6 and address not in _IPV6_UNICAST:
        return False
    special = address.is_multicast or any(address in network for network in _SPECIAL)
    return address.is_global and not special


class Guard:
    def __init__(self, trusted: Sequence[Network]) -> None:
        self._trusted = trusted

    def allows(self, ip: str, url: str, typed_origin: str | None) -> bool:
        """Whether a request for `url` may connect to `ip`."""
        address = _parsed(ip)
        address = getattr(address, "ipv4_mapped", None) or address
        if any(address in network for network in self._trusted):
            return True
        if address.is_loopback:
            return origin_of(url) == typed_origin and _spelt_address(url) is not None
        return is_public(address)

    def forbids_by_name(self, url: str, typed_origin: str | None) -> bool:
        """Whether `url` spells out an address that is not allowed, with no need of DNS."""
        ip = _spelt_address(url)
        return ip is not None and not self.allows(ip, url, typed_origin)


def not_public(address: str) -> str:
    return f"{address} is not a public address (AUBEBOT_TRUSTED_NETWORKS can allow it)"


def _spelt_address(url: str) -> str | None:
    host = host_of(url)
    if host == "localhost":
        return "127.0.0.1"
    if ":" not in host and not host[-1:].isdigit():
        return None
    try:
        _parsed(host)
    except ValueError:
        return None
    return host
