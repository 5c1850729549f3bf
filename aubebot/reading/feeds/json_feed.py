"""Feeds in JSON: JSON Feed 1 and 1.1, or a notice board."""

import json
from functools import partial

from aubebot.reading.feeds import feed_limits, notices
from aubebot.reading.feeds.json_values import JsonObject, as_it_is, objects, string, strings
from aubebot.reading.feeds.raw import Document, NotAFeed, PastLimit, RawEntry, RawText, check_limit
from aubebot.reading.links import is_absolute


def read_json(body: bytes) -> Document:
    marks = sum(map(body.count, (b"{", b"[", b",")))
    check_limit(marks, feed_limits.MARKS, "brackets and commas")
    try:
        # Numbers stay as written: they only ever serve as identifiers.
        top, _ = json.JSONDecoder(strict=False, parse_int=str, parse_float=str).raw_decode(
            body.decode(errors="replace").lstrip()
        )
    except RecursionError:
        raise PastLimit("its JSON is nested too deeply") from None
    except ValueError as error:
        raise NotAFeed(f"the answer is truncated or broken JSON ({error})") from None
    if boards := [board for board in objects(top) if notices.is_board(board)]:
        return notices.read_boards(boards)
    if isinstance(top, dict) and isinstance(top.get("items"), list):
        items = objects(top["items"])
        check_limit(len(items), feed_limits.ENTRIES, "entries")
        is_declared = "jsonfeed.org" in string(top, "version")
        if is_declared or any("content_html" in item or "content_text" in item for item in items):
            title, authors = RawText(string(top, "title"), True), _authors(top)
            entries = [_item(item, authors) for item in items]
            return Document(title, string(top, "language"), entries, as_it_is)
    raise NotAFeed("the answer is JSON, but neither a JSON Feed nor an OFN notice board")


def _item(item: JsonObject, feed_authors: list[str]) -> RawEntry:
    field = partial(string, item)
    guid = field("id")
    return RawEntry(
        guid=guid,
        # `external_url` is the article that a link-sharing entry is about.
        links=[field("external_url"), field("url"), guid if is_absolute(guid) else ""],
        title=RawText(field("title"), True),
        summaries=[RawText(field("summary"), True)],
        contents=[RawText(field("content_html")), RawText(field("content_text"), True)],
        dates=[field("date_published"), field("date_modified")],
        language=field("language"),
        authors=_authors(item) or feed_authors,
        categories=strings(item.get("tags")),
    )


def _authors(holder: JsonObject) -> list[str]:
    given = holder.get("authors") or holder.get("author")
    return [*(string(author, "name") for author in objects(given)), *strings(given)]
