"""Remember what a request or an answer was, so that a change by another component shows."""

from weakref import WeakKeyDictionary

from scrapy import Request
from scrapy.http import Response

_sealed: WeakKeyDictionary[Request | Response, dict[str, object]] = WeakKeyDictionary()


def put_on(message: Request | Response) -> None:
    _sealed[message] = _parts(message)


def is_on(message: Request | Response) -> bool:
    """False for one that another component made, even as a copy of ours."""
    return message in _sealed


def changes(message: Request | Response) -> list[str]:
    """The names of the parts that differ since the seal was put on."""
    before = _sealed[message]
    return [name for name, value in _parts(message).items() if value != before[name]]


def _parts(message: Request | Response) -> dict[str, object]:
    headers = [(name, *values) for name, values in dict.items(message.headers)]
    parts: dict[str, object] = {"address": message.url, "headers": headers, "body": message.body}
    if isinstance(message, Request):
        return parts | {"method": message.method}
    return parts | {"status": message.status}
