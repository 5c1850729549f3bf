"""Who may come in: the Host header, the password and the CSRF token."""

import ipaddress
import re
import secrets
import socket
import threading
import time
from collections import Counter
from collections.abc import Sequence

from flask import Flask, Response, abort, g, request

from aubebot.common.errors import AubeBotError

_GUESSES_A_MINUTE = 10
_TOKEN_COOKIE = "desk_token"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "X-DNS-Prefetch-Control": "off",
    "X-Robots-Tag": "noindex",
}


class Auth:
    def __init__(self, host: str, names: Sequence[str], password: str | None) -> None:
        self.host = host.strip("[]")
        self.on_loopback = _is_loopback(self.host)
        self._names = {_name_in(name) or name for name in names}
        if not password and (names or not self.on_loopback):
            raise AubeBotError(
                "A desk that other machines can reach needs a password: set AUBEBOT_DESK_PASSWORD."
            )
        if not self.on_loopback:
            self._names |= {self.host.lower(), socket.gethostname().lower()}
        self._password = password
        self._guesses: Counter[str | None] = Counter()
        self._minute = 0
        self._lock = threading.Lock()

    def guard(self, app: Flask) -> None:
        app.before_request(self._check_host)
        app.before_request(self._check_password)
        app.before_request(self._check_token)
        app.after_request(_add_headers)

    def _check_host(self) -> Response | None:
        """Another site can point its own name at this address, but not an IP address."""
        name = _name_in(request.headers.get("Host", ""))
        if name in self._names or _is_loopback(name) or (not self.on_loopback and _address(name)):
            return None
        return _plain(400, "The desk does not answer to this name. See aubebot desk --allow-host.")

    def _check_password(self) -> Response | None:
        if not self._password:
            return None
        with self._lock:
            if (minute := int(time.monotonic() // 60)) != self._minute:
                self._minute, self._guesses = minute, Counter()
            if self._guesses[request.remote_addr] >= _GUESSES_A_MINUTE:
                return _plain(429, "Too many wrong passwords. Wait a minute.")
            if given := request.authorization:
                if _same(given.password or "", self._password):
                    return None
                self._guesses[request.remote_addr] += 1
        refusal = _plain(401, "The desk needs its password, with any user name.")
        refusal.headers["WWW-Authenticate"] = 'Basic realm="Desk", charset="UTF-8"'
        return refusal

    def _check_token(self) -> None:
        """The form repeats a cookie. The server holds no secret, so a restart spoils no page."""
        cookie = request.cookies.get(_TOKEN_COOKIE, "")
        g.token = cookie if re.fullmatch(r"[0-9a-f]{64}", cookie) else secrets.token_hex(32)
        if request.method in ("GET", "HEAD", "OPTIONS"):
            return
        # Cookies ignore ports, so a neighbour on this machine could plant one. Origin does not.
        origin = request.headers.get("Origin")
        place = origin.partition("://")[2] if origin else request.host
        by_proxy = _is_loopback(_name_in(request.host)) and _name_in(place) in self._names
        if not (place == request.host or by_proxy) or not _same(
            request.form.get("csrf_token", ""), g.token
        ):
            abort(403, "This form is out of date or came from another site. Nothing was changed.")


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    if "token" in g and g.token != request.cookies.get(_TOKEN_COOKIE):
        response.set_cookie(_TOKEN_COOKIE, g.token, httponly=True, samesite="Lax")
    return response


def _plain(status: int, message: str) -> Response:
    return Response(message + "\n", status, mimetype="text/plain")


def _same(given: str, expected: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), expected.encode(errors="replace"))


def _name_in(host_and_port: str) -> str:
    found = re.fullmatch(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d+)?", host_and_port.lower())
    return found[1] or found[2] if found else ""


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name.lower() == "localhost"
