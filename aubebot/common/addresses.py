"""Web addresses in the one spelling that is sent, compared and recorded."""

import re
from functools import lru_cache
from urllib.parse import urlsplit, urlunsplit

from aubebot.common import limits

_PORTS = {"http": 80, "https": 443}
_LOOPBACK = re.compile(r"(?i)(localhost|127(\.\d+){3}|\[::1\])([:/]|$)")
_HOST = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*|[0-9a-f:.]+")
_BYTE = r"(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"
# Most links are in normal form already, and this check costs far less than putting one there.
_ALREADY_NORMAL = re.compile(
    rf"https?://(?:(?:[a-z0-9-]+\.)+[a-z]+|(?:{_BYTE}\.){{3}}{_BYTE})"
    r"(?::(?!80/|443/)(?:[1-5]\d{4}|[1-9]\d{0,3}))?"
    r"(?:/(?:[\w~,-][\w.~,-]*)?)+(?:\?[\w.~=&-]+)?",
    re.ASCII,
)


def normal(address: str) -> str:
    """`address` in ASCII, without login, default port or fragment.

    Raises ValueError, with the reason, for anything the robot could not ask for.
    """
    if len(address) > limits.ADDRESS_CHARS:
        raise ValueError(f"the address is longer than {limits.ADDRESS_CHARS} characters")
    if _ALREADY_NORMAL.fullmatch(address):
        return address
    from w3lib.url import safe_url_string  # slow to import, and most commands do without

    parts = urlsplit(address.strip())
    if parts.scheme not in _PORTS:
        raise ValueError("only http and https addresses are read")
    host = parts.hostname or ""
    if not host.isascii():
        from yarl import URL  # slow to import too

        host = URL.build(host=host).raw_host or ""  # IDNA 2008: straße.de is not strasse.de
    host = host.removesuffix(".")
    if not _HOST.fullmatch(host):
        raise ValueError("the address has no valid host name")
    if ":" in host:
        host = f"[{host}]"
    if parts.port not in (None, _PORTS[parts.scheme]):
        host = f"{host}:{parts.port}"
    result = safe_url_string(urlunsplit((parts.scheme, host, parts.path or "/", parts.query, "")))
    if len(result) > limits.ADDRESS_CHARS:
        raise ValueError(f"the address is longer than {limits.ADDRESS_CHARS} characters")
    return result


def typed(text: str) -> str:
    """The address that a person meant by `text`: without a scheme, https, or http on loopback."""
    text = re.sub(r"(?i)^feed:(//)?", "", text.strip())
    if re.search(r"\s", text):
        raise ValueError("an address has no spaces")
    if not re.match(r"(?i)[a-z][a-z0-9+.-]*:(?!\d+(/|$))", text):
        text = text.removeprefix("//")
        text = ("http://" if _LOOPBACK.match(text) else "https://") + text
    if urlsplit(text).username is not None:
        raise ValueError("the robot never logs in: remove the name and password")
    return normal(text)


@lru_cache(maxsize=4096)
def host_of(url: str) -> str:
    return urlsplit(url).hostname or ""


def origin_of(url: str) -> str:
    """Scheme, host and port of an address in normal form."""
    return "/".join(url.split("/", 3)[:3])
