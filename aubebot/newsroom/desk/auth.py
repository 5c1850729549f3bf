"""Who may come in: the Host header, the link's secret or the password, and the CSRF token."""

import hmac
import ipaddress
import re
import secrets
import socket
from collections.abc import Sequence
from datetime import timedelta

from flask import Flask, Response, abort, g, redirect, render_template, request, session
from flask.sessions import SecureCookieSessionInterface
from flask.typing import ResponseReturnValue

from aubebot.common.errors import AubeBotError
from aubebot.common.language import _
from aubebot.newsroom.desk.context import tidy_name
from aubebot.newsroom.desk.display import here
from aubebot.newsroom.desk.guesses import Guesses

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
        self._guesses = Guesses()
        self.secret = None if password else secrets.token_urlsafe(24)

    def guard(self, app: Flask, key: bytes) -> None:
        """`key` outlives the process, so a restart signs nobody out. A new password does."""
        signing_key = hmac.digest(key, (self._password or "").encode(errors="replace"), "sha256")
        app.session_interface = _Sessions()
        app.config.update(
            SECRET_KEY=signing_key,
            # Cookies ignore ports, and a machine may have several desks.
            SESSION_COOKIE_NAME="desk_" + hmac.digest(signing_key, b"name", "sha256").hex()[:8],
            SESSION_COOKIE_SAMESITE="Lax",
            SESSION_REFRESH_EACH_REQUEST=False,
            PERMANENT_SESSION_LIFETIME=timedelta(days=30),
        )
        app.before_request(self._check_host)
        app.before_request(self._check_visitor)
        app.before_request(self._check_token)
        app.after_request(_add_headers)

    def _check_host(self) -> Response | None:
        """Another site can point its own name at this address, but not an IP address."""
        name = _name_in(request.headers.get("Host", ""))
        if name in self._names or _is_loopback(name) or (not self.on_loopback and _address(name)):
            return None
        message = "The desk does not answer to this name. See aubebot desk --allow-host.\n"
        return Response(message, 400, mimetype="text/plain")

    def _check_visitor(self) -> ResponseReturnValue | None:
        if request.endpoint == "feeds.read":  # its address has a secret of its own
            return None
        return self._check_password() if self._password else self._check_link()

    def _check_link(self) -> ResponseReturnValue | None:
        if self.secret and _same(request.args.get("token", ""), self.secret):
            _sign_in()
            if request.headers.get("Sec-Fetch-Mode") == "navigate" and request.endpoint:
                return redirect(here())  # takes the secret out of the address bar
        if session.get("signed_in"):
            return None
        return _shut(403, _("Open the link that the desk printed when it started."))

    def _check_password(self) -> ResponseReturnValue | None:
        if given := request.authorization:
            name = tidy_name(given.username or "")
            right = _same(given.password or "", self._password or "")
            # Somebody who is signed in has nothing to learn by guessing.
            if right and session.get("signed_in"):
                return None
            if not self._guesses.allow(request.remote_addr, name, right):
                return _shut(429, _("Too many wrong passwords. Wait a minute."))
            if right:
                _sign_in(name)
                return None
        elif session.get("signed_in"):
            return None
        refusal = _shut(401, _("Give your name and the desk’s password."))
        refusal.headers["WWW-Authenticate"] = 'Basic realm="Desk", charset="UTF-8"'
        return refusal

    def _check_token(self) -> None:
        """The form repeats a cookie, so a restart spoils no page."""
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
            why = _("This form is out of date or came from another site. Nothing was changed.")
            abort(403, why)


class _Sessions(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def _sign_in(name: str = "") -> None:
    session.permanent = True
    session["signed_in"] = True
    session.setdefault("editor", name)


def _shut(status: int, message: str) -> Response:
    return Response(render_template("shut.html", message=message), status)


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    if "token" in g and g.token != request.cookies.get(_TOKEN_COOKIE):
        response.set_cookie(
            _TOKEN_COOKIE, g.token, secure=request.is_secure, httponly=True, samesite="Lax"
        )
    return response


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
