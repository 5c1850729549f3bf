"""Which of the browser's requests may leave, and which headers pass in each direction."""

import base64
import re
from collections.abc import Mapping
from typing import Any

from aubebot.evidence import graphql, links
from aubebot.evidence.job import Job
from aubebot.evidence.warc import RawHeaders

BY_SCRIPT = ("XHR", "Fetch")  # the browser's names for these kinds of request

# Without allow-forms, -popups, -modals and -downloads. Frames inherit it.
_LIVE = b"sandbox allow-scripts allow-same-origin"
# A refusal is shown as it came: no script, no refresh, nothing more fetched.
_INERT = b"sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:"

_CHALLENGE_SCRIPTS = re.compile(
    r"https?://(([^/]*\.)?(hcaptcha\.com|challenges\.cloudflare\.com|captcha-delivery\.com"
    r"|arkoselabs\.com|token\.awswaf\.com|captcha\.awswaf\.com)/"
    r"|([^/]*\.)?(google\.com|gstatic\.com|recaptcha\.net)/recaptcha/"
    r"|[^/]*/(cdn-cgi/challenge-platform/|_Incapsula_Resource))"
)
# The line sets the framing and the identity, and a whole answer is wanted each time.
_NOT_SENT = re.compile(
    r"accept-encoding|connection|content-length|expect|host|if-.*|proxy-.*|range|sec-ch-.*"
    r"|signature.*|te|transfer-encoding|upgrade|user-agent|x-.*method.*"
)
_NOT_SHOWN = re.compile(
    rb"(?i)alt-svc|content-encoding|content-length|transfer-encoding|(www|proxy)-authenticate"
)


def objection(paused: Mapping[str, Any], job: Job) -> tuple[str, str | None] | None:
    """Why a paused request may not leave: a cause and a detail."""
    request, kind = paused["request"], paused["resourceType"]
    if kind in ("Ping", "CSPViolationReport"):
        return "sending", "beacon"
    url, method, headers = request["url"], request["method"], headers_to_send(request)
    if method not in ("GET", "HEAD") or request.get("hasPostData"):
        by_script = method == "POST" and kind in BY_SCRIPT
        content = headers.get("content-type", ""), body_of(request)
        if not (job.browser.graphql_queries and by_script and graphql.is_query(url, *content)):
            return "sending", method
    if graphql.has_mutation(url):
        return "sending", "GraphQL mutation"
    if job.credentials and job.credentials.covers(url) and links.names_action(url):
        return "sending", "an action, with the holder's login"
    # It is a link that nobody has followed, and it may be the one that logs out.
    if kind == "Prefetch" or "prefetch" in headers.get("sec-purpose", headers.get("purpose", "")):
        return "background", "prefetch"
    if headers.get("accept") == "text/event-stream":
        return "live", "EventSource"
    if "service-worker" in headers:
        return "background", "service worker"
    if _CHALLENGE_SCRIPTS.match(url):
        return "challenge", None
    return None


def is_finite(media_type: str) -> bool:
    return media_type not in ("text/event-stream", "multipart/x-mixed-replace")


def body_of(request: Mapping[str, Any]) -> bytes:
    entries = request.get("postDataEntries", ())
    return b"".join(base64.b64decode(entry.get("bytes", "")) for entry in entries)


def headers_to_send(request: Mapping[str, Any]) -> dict[str, str]:
    headers = {name.lower(): value.strip() for name, value in request["headers"].items()}
    return {
        name: value
        for name, value in headers.items()
        if value and value.isprintable() and not _NOT_SENT.fullmatch(name)
    }


def headers_to_show(
    received: RawHeaders, *, document: bool, inert: bool, cookies: bool
) -> RawHeaders:
    shown = [
        (name, value)
        for name, value in received
        if not _NOT_SHOWN.fullmatch(name) and (cookies or name.lower() != b"set-cookie")
    ]
    if inert:
        shown = [(name, value) for name, value in shown if name.lower() == b"content-type"]
    if document:
        shown.append((b"Content-Security-Policy", _INERT if inert else _LIVE))
    return shown


def preflight_answer(request: Mapping[str, Any]) -> RawHeaders | None:
    """The robot sends no OPTIONS. The answer to the request still decides who may read it."""
    headers = headers_to_send(request)
    if request["method"] != "OPTIONS" or "access-control-request-method" not in headers:
        return None
    allowed = {
        b"Origin": headers.get("origin", "null"),
        b"Methods": headers["access-control-request-method"],
        b"Headers": headers.get("access-control-request-headers", "accept"),
        b"Credentials": "true",
    }
    return [(b"Access-Control-Allow-" + name, value.encode()) for name, value in allowed.items()]
