"""What travels with each request, and how one ends without a usable answer."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal, NamedTuple

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from twisted.python.failure import Failure

from aubebot.common import limits
from aubebot.line import seal

Outcome = Literal[
    "postponed",  # not sent: its turn will not come soon enough for this run
    "unreached",  # not sent: robots.txt could not be read
    "disallowed",  # not sent: robots.txt says no
    "forbidden",  # not sent: the address is not public
    "excluded",  # not sent: the operator says no
    "refused",
    "paywalled",
    "reserved",
    "failed",
]

# Why no connection was made. When it is so for every host, the fault is our own link's.
NoConnection = Literal[
    "resolver",  # the resolver gave no answer
    "name",  # the resolver said that there is no such name
    "route",  # the network or the host is unreachable
    "timeout",
    "refused",
]


class Kind(StrEnum):
    """What a request is for, as the ledger names it."""

    ROBOTS = "robots"
    TDMREP = "tdmrep"
    FEED = "feed"
    PAGE = "page"
    SITE = "site"
    ICON = "icon"
    CAPTURE = "capture"
    RESOURCE = "resource"
    QUERY = "query"  # a captured page's GraphQL query, the only POST that the robot sends


CAPTURED = (Kind.CAPTURE, Kind.RESOURCE, Kind.QUERY)  # what a browser asks for


class Stop(IgnoreRequest):
    """Why a request brought nothing to read. `reason` is for the operator."""

    def __init__(
        self,
        outcome: Outcome,
        reason: str,
        *,
        response: Response | None = None,
        transient: bool = False,
        no_connection: NoConnection | None = None,
        answered: bool = False,
    ) -> None:
        super().__init__(reason)
        self.outcome = outcome
        self.reason = reason
        self.response = response
        self.transient = transient  # worth another try, like a 429, a 5xx or a failed connection
        self.no_connection = no_connection
        self.answered = answered or response is not None


@dataclass(eq=False)
class QuotaSlot:
    """One page's place in the quota, shared by the hops of its redirect chain."""

    source_id: int
    used: bool = False  # a request has left
    returned: bool = False  # none will


@dataclass
class Exchange:
    """What the line did with a request."""

    ledger_id: int
    keep_raw: bool = False  # for evidence
    waiting_for: NoConnection | None = None  # what running out of time now would be put down to
    on_kept_socket: bool = False  # which an earlier request had opened
    address: str | None = None
    source_address: str | None = None
    certificates: list[str] = field(default_factory=list)  # PEM, when `keep_raw`
    status: int | None = None
    raw_head: bytes = b""  # the status line and headers, byte for byte
    raw_headers: list[tuple[bytes, bytes]] = field(default_factory=list)  # in their case and order
    raw_body: bytes | bytearray = field(default=b"", repr=False)  # compressed, when `keep_raw`
    size: int = 0
    cut_short: bool = False
    timed_out: bool = False
    refusal: str | None = None

    @property
    def media_type(self) -> str:
        types = [value for name, value in self.raw_headers if name.lower() == b"content-type"]
        return types[-1].decode("latin-1").partition(";")[0].strip().lower() if types else ""

    @property
    def is_success(self) -> bool:
        return 200 <= (self.status or 0) < 300


class Timing(NamedTuple):
    """When a request goes, among the others."""

    rank: float = 0  # the lowest goes first
    not_before: float = 0
    follow_ups: int = 0  # requests to the same host that the answer may lead to
    paced: bool = True  # False for a captured page's resources, which follow without the gap


class BodyLimit(NamedTuple):
    """How much of an answer is downloaded."""

    max_bytes: int = limits.PAGE_BYTES
    cut: bool = False  # keep the first `max_bytes` of a longer body, instead of failing
    wants_type: Callable[[str], bool] = lambda _: True  # other media types are not downloaded


@dataclass(eq=False, kw_only=True)
class Fetch:
    kind: Kind
    source_id: int | None = None
    typed_origin: str | None = None  # the origin that the operator typed, which may be loopback
    timing: Timing = field(default_factory=Timing)
    body_limit: BodyLimit = field(default_factory=BodyLimit)
    validators: tuple[bytes | None, bytes | None] = (None, None)  # ETag, Last-Modified
    hops: int = 0
    parent_id: int | None = None  # the ledger row whose redirect led here

    # Filled on the way.
    robots_id: int | None = None
    exchange: Exchange | None = None

    def request(self, url: str, accept: str = "*/*", **options: Any) -> Request:
        """`url` must be in normal form. `options` are those of `scrapy.Request`."""
        options.setdefault("headers", {"Accept": accept})
        # One slot in Scrapy's downloader: the scheduler does the pacing.
        meta = {"fetch": self, "verbatim_url": True, "download_slot": "line"}
        request = Request(url, meta=meta, **options)
        seal.put_on(request)
        return request


@dataclass(eq=False, kw_only=True)
class FeedFetch(Fetch):
    kind: Kind = Kind.FEED


@dataclass(eq=False, kw_only=True)
class PageFetch(Fetch):
    kind: Kind = Kind.PAGE
    page: str  # the key under which the article counts as read
    slot: QuotaSlot


def fetch_of(carrier: Request | Response) -> Fetch:
    fetch: Fetch = carrier.meta["fetch"]
    return fetch


def page_fetch_of(carrier: Request | Response) -> PageFetch | None:
    fetch = fetch_of(carrier)
    return fetch if isinstance(fetch, PageFetch) else None


def stop_of(failure: Failure) -> tuple[Request, Stop]:
    """Unpack an errback's argument. Anything but a Stop is a fault, and is raised again."""
    if not isinstance(failure.value, Stop):
        failure.raiseException()
    return failure.request, failure.value  # type: ignore[attr-defined]


def header(response: Response, name: str) -> str:
    """A header as text; repeated ones are joined."""
    return b", ".join(response.headers.getlist(name)).decode("latin-1")


def content_type(response: Response) -> str:
    return (response.headers.get("Content-Type") or b"").decode("latin-1")
