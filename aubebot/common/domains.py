"""Registered domains, by the Public Suffix List."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tldextract import TLDExtract


@lru_cache(maxsize=4096)
def registered_domain(host: str) -> str:
    """sport.example.co.uk is example.co.uk's. An IP address is its own."""
    if host.count(".") <= 1 or not host.rpartition(".")[2][:1].isalpha():
        return host
    return _suffixes()(host).top_domain_under_public_suffix or ".".join(host.split(".")[-2:])


@cache
def _suffixes() -> "TLDExtract":
    from tldextract import TLDExtract

    # The list that ships with the library: nothing is downloaded.
    return TLDExtract(cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True)
