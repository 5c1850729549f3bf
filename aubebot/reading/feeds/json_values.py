"""Values out of JSON that may have any shape."""

from typing import Any

from aubebot.reading.feeds.raw import RawEntry

JsonObject = dict[str, Any]


def objects(value: Any) -> list[JsonObject]:
    return [one for one in _as_list(value) if isinstance(one, dict)]


def strings(value: Any) -> list[str]:
    return [one.strip() for one in _as_list(value) if isinstance(one, str)]


def string(holder: JsonObject, key: str) -> str:
    value = holder.get(key)
    return value.strip() if isinstance(value, str) else ""


def as_it_is(raw: RawEntry) -> RawEntry:
    """JSON is parsed whole, so its entries need no further reading."""
    return raw


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
