"""OPML, the format in which feed readers exchange their lists."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from html.entities import html5
from typing import NamedTuple

from lxml import etree

from aubebot.common.errors import AubeBotError
from aubebot.reading.text import one_line

_DECLARATION = re.compile(r"\A(\s*)<\?xml[^>]*>")
_AMPERSAND = re.compile(r"&(?!#\d+;|#x[0-9a-fA-F]+;)(\w+;)?")


class Listed(NamedTuple):
    """A feed in a list of sources."""

    url: str
    name: str | None = None
    tags: Sequence[str] = ()


def read(text: str) -> Iterator[tuple[int, Listed]]:
    """Each feed with its line. The folders around it and its categories are its tags."""
    # Lists edited by hand have bare ampersands and HTML's entities. Recovery would drop them.
    text = _AMPERSAND.sub(_escaped, _DECLARATION.sub(r"\1", text))
    try:
        root = etree.fromstring(text.encode(), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        cause = error.msg.rpartition(", line")[0] or error.msg
        raise AubeBotError(f"line {error.lineno}: the XML is broken ({cause})") from None
    if _name(root) != "opml":
        raise AubeBotError("it is XML but not OPML. For a feed, use: aubebot sources add URL")
    yield from _feeds(root, ())


def write(feeds: Iterable[Listed]) -> bytes:
    """Readers take one folder a feed: that is its first tag, and `category` has the others."""
    root = etree.Element("opml", version="2.0")
    etree.SubElement(etree.SubElement(root, "head"), "title").text = "AubeBot sources"
    body = etree.SubElement(root, "body")
    folders = {"": body}
    for feed in feeds:
        name = one_line(feed.name or feed.url)
        attributes = {"type": "rss", "text": name, "title": name, "xmlUrl": feed.url}
        first, *others = [one_line(tag) for tag in feed.tags] or [""]
        # A comma or a slash would divide a category, so such a tag needs a folder too.
        awkward = [tag for tag in others if re.search("[,/]", tag)]
        if categories := ",".join(tag for tag in others if tag not in awkward):
            attributes["category"] = categories
        for tag in (first, *awkward):
            if tag not in folders:
                folders[tag] = etree.SubElement(body, "outline", text=tag, title=tag)
            etree.SubElement(folders[tag], "outline", attributes)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _feeds(parent: etree._Element, folders: tuple[str, ...]) -> Iterator[tuple[int, Listed]]:
    for element in parent.iterchildren("{*}*"):
        given = {str(key).lower(): str(value) for key, value in element.items()}
        label = given.get("title", "").strip() or given.get("text", "").strip()
        if given.get("iscomment") == "true":
            continue
        if given.get("xmlurl") or (given.get("type", "").lower() == "rss" and not len(element)):
            tags = (*folders, *re.split("[,/]", given.get("category", "")))
            url = given.get("xmlurl") or given.get("url", "")
            line: int = element.sourceline  # type: ignore[assignment]
            yield line, Listed(url, label, tags)
            label = ""
        if len(element):
            yield from _feeds(element, (*folders, label))


def _name(element: etree._Element) -> str:
    return element.tag.rpartition("}")[2].lower()


def _escaped(ampersand: re.Match[str]) -> str:
    return html.escape(html5.get(ampersand[1] or "", ampersand[0]))
