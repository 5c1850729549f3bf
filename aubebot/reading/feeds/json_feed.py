"""Feeds in JSON: JSON Feed 1 and 1.1, and Czech notice boards (OFN "Úřední desky" 2021-07-20)."""

import json
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

from aubebot.reading.feeds import feed_limits
from aubebot.reading.feeds.raw import Document, NotAFeed, RawEntry, RawText, check_limit
from aubebot.reading.links import is_absolute

_Object = dict[str, Any]


def read_json(body: bytes) -> Document:
    marks = sum(map(body.count, (b"{", b"[", b",")))
    check_limit(marks, feed_limits.MARKS, "brackets and commas")
    try:
        # Numbers stay as written: they only ever serve as identifiers.
        top, _ = json.JSONDecoder(strict=False, parse_int=str, parse_float=str).raw_decode(
            body.decode(errors="replace").lstrip()
        )
    except RecursionError:
        raise NotAFeed("the feed is past a limit: its JSON is nested too deeply") from None
    except ValueError as error:
        raise NotAFeed(f"the answer is truncated or broken JSON ({error})") from None
    if boards := [board for board in _objects(top) if _is_board(board)]:
        return _notice_board(boards)
    if isinstance(top, dict) and isinstance(top.get("items"), list):
        items = _objects(top["items"])
        check_limit(len(items), feed_limits.ENTRIES, "entries")
        is_declared = "jsonfeed.org" in _string(top, "version")
        if is_declared or any("content_html" in item or "content_text" in item for item in items):
            title = RawText(_string(top, "title"), True)
            return Document(title, _string(top, "language"), list(map(_item, items)), _as_it_is)
    raise NotAFeed("the answer is JSON, but neither a JSON Feed nor an OFN notice board")


def _item(item: _Object) -> RawEntry:
    field = partial(_string, item)
    guid = field("id")
    return RawEntry(
        guid=guid,
        links=[field("url"), field("external_url"), guid if is_absolute(guid) else ""],
        title=RawText(field("title"), True),
        summaries=[RawText(field("summary"), True)],
        contents=[RawText(field("content_html")), RawText(field("content_text"), True)],
        dates=[field("date_published"), field("date_modified")],
        language=field("language"),
    )


def _is_board(board: _Object) -> bool:
    return isinstance(board.get("informace"), list | dict) or board.get("typ") in (
        "Úřední deska",
        ["Úřední deska"],
    )


def _notice_board(boards: list[_Object]) -> Document:
    listed = [(one, board) for board in boards for one in _objects(board.get("informace"))]
    check_limit(len(listed), feed_limits.ENTRIES, "entries")
    notices = [_notice(notice, _string(board, "stránka")) for notice, board in listed]
    names = (
        _czech(owner, "název") for owner in [boards[0], *_objects(boards[0].get("provozovatel"))]
    )
    title = RawText(next(filter(None, names), ""), True)
    return Document(title, "cs", notices, _as_it_is, zone=ZoneInfo("Europe/Prague"))


def _notice(notice: _Object, board_page: str) -> RawEntry:
    url = _string(notice, "url")
    attachments = [_string(document, "url") for document in _objects(notice.get("dokument"))]
    posted = notice.get("vyvěšení")
    dates = [_string(time, key) for time in _objects(posted) for key in ("datum_a_čas", "datum")]
    # Many notices have the same title and day, so one without `iri` needs something of its own.
    own = [_string(notice, "iri"), url, _string(notice, "číslo_jednací"), *attachments]
    return RawEntry(
        guid=next(filter(None, own), ""),
        # An attachment is never the link, so that no request can fetch it.
        links=["" if url in attachments else url, board_page],
        title=RawText(_czech(notice, "název"), True),
        summaries=[RawText(_czech(notice, "popis"))],
        contents=[],
        dates=[*dates, _string(notice, "vyvěšení")],
    )


def _czech(holder: _Object, key: str) -> str:
    """A text is an object with one value a language, though some boards give a bare string."""
    texts = [_string(text, code) for text in _objects(holder.get(key)) for code in ("cs", *text)]
    return next(filter(None, texts), _string(holder, key))


def _objects(value: Any) -> list[_Object]:
    return [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, dict)]


def _string(holder: _Object, key: str) -> str:
    value = holder.get(key)
    return value.strip() if isinstance(value, str) else ""


def _as_it_is(raw: RawEntry) -> RawEntry:
    return raw
