"""A holder's own login. The browser never sees it, so no script can read it or send it on."""

import base64
import html
import json
import re
import time
from typing import Any
from urllib.parse import quote, quote_plus, unquote, urlsplit

from aubebot.common.addresses import host_of, origin_of
from aubebot.common.errors import AubeBotError

REDACTED = b"[redacted]"
# Shorter values, such as a cookie's "en" or "true", are in every text by chance.
_SHORTEST_PASSWORD = 4
_SHORTEST_COOKIE = 8


class Credentials:
    def __init__(
        self,
        origin: str,
        holder: str,
        declaration: str,
        login: tuple[str, str] | None,
        cookie_file: str | None,
    ) -> None:
        self.origin = origin
        self._record = {"origin": origin, "holder": holder, "declaration": declaration}
        self._kinds = ["HTTP Basic"] * bool(login) + ["cookies"] * (cookie_file is not None)
        self._secrets: set[bytes] = set()
        self._cookies: dict[tuple[str, str], str] = {}  # by path and name
        self._basic = None
        if login:
            self._basic = base64.b64encode(":".join(login).encode()).decode()
            self._keep_secret(self._basic.rstrip("="), 0)
            self._keep_secret(login[1], _SHORTEST_PASSWORD)
        if cookie_file is not None:
            self._load_cookies(cookie_file)

    def as_json(self) -> dict[str, Any]:
        return self._record | {"kinds": self._kinds, "secrets": REDACTED.decode()}

    def covers(self, url: str) -> bool:
        return origin_of(url) == self.origin

    def added_to(self, headers: dict[str, str], url: str) -> dict[str, str]:
        """`headers`, whose names are in lower case, with the login if `url` may have it."""
        if not self.covers(url):
            return headers
        folder = urlsplit(url).path + "/"
        cookies = [
            f"{name}={value}"
            for (path, name), value in sorted(self._cookies.items(), reverse=True)
            if folder.startswith(path.rstrip("/") + "/")
        ]
        added = {
            "cookie": "; ".join(filter(None, [*cookies, headers.get("cookie")])),
            "authorization": self._basic and f"Basic {self._basic}",
        }
        return headers | {name: value for name, value in added.items() if value}

    def take_cookie(self, set_cookie: bytes) -> bytes:
        """Keep a cookie from the origin, which may renew the session. Returns it redacted."""
        pair, semicolon, attributes = set_cookie.decode(errors="ignore").partition(";")
        name, _, value = (part.strip() for part in pair.partition("="))
        path = re.search(r"(?i)(?:^|;)\s*path=(/[^;\s]*)", attributes)
        key = (path[1] if path else "/", name)
        if key in self._cookies or "httponly" in attributes.lower():
            self._keep_secret(value, _SHORTEST_COOKIE)
        self._cookies[key] = value
        if not value:
            del self._cookies[key]
        return f"{name}={REDACTED.decode()}{semicolon}{attributes}".encode()

    def redact(self, data: bytes) -> bytes:
        """`data` without the secrets, should a server say them back."""
        for secret in sorted(self._secrets, key=len, reverse=True):
            data = data.replace(secret, REDACTED)
        return data

    def _keep_secret(self, value: str, shortest: int) -> None:
        if len(value) >= shortest:
            spellings = (value, value.strip('"'), unquote(value), quote(value, ""))
            escaped = (quote_plus(value), html.escape(value), json.dumps(value)[1:-1])
            self._secrets |= {text.encode() for text in (*spellings, *escaped) if text}

    def _load_cookies(self, text: str) -> None:
        """Netscape's format. http.cookiejar would quote a faulty line, secret and all."""
        host = host_of(self.origin)
        for number, line in enumerate(text.splitlines(), 1):
            line = line.removeprefix("#HttpOnly_").strip()
            if not line or line.startswith("#"):
                continue
            fields = re.fullmatch(
                r"\.?(\S+)\s+(\w+)\s+(/\S*)\s+(\w+)\s+(?:(-?\d+)\S*\s+)?(\S+)\s*([^\0-\x1f]*)", line
            )
            if not fields:
                raise AubeBotError(
                    f"Line {number} of the cookie file is not in the cookies.txt (Netscape) format."
                )
            domain, subdomains, path, secure, expires, name, value = fields.groups()
            domain = domain.lower()
            ours = host == domain or (subdomains.upper() == "TRUE" and host.endswith(f".{domain}"))
            safe = secure.upper() != "TRUE" or self.origin.startswith("https:")
            if ours and safe and not 0 < int(expires or 0) < time.time():
                self._cookies[path, name] = value
                self._keep_secret(value, _SHORTEST_COOKIE)
        if not self._cookies:
            raise AubeBotError(f"The cookie file has no unexpired cookie for {self.origin}.")
