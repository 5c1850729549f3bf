"""RSS 0.9x, 1.0 and 2.0, and Atom."""

import io
import re
from collections import defaultdict
from html import escape

from lxml import etree

from aubebot.reading.feeds import feed_limits, xml_repair
from aubebot.reading.feeds.raw import Document, RawEntry, RawText
from aubebot.reading.feeds.xml_split import split
from aubebot.reading.links import is_absolute

_Fields = defaultdict[str, list[etree._Element]]

_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
# The usual prefix of each vocabulary, whichever one a feed chose. RSS and Atom have none.
_PREFIXES = {
    "www.w3.org/2005/atom": "",
    "purl.org/atom/ns": "",
    "purl.org/rss/1.0": "",
    "my.netscape.com/rdf/simple/0.9": "",
    "purl.org/rss/1.0/modules/content": "content",
    "purl.org/dc/elements/1.1": "dc",
    "purl.org/dc/terms": "dcterms",
    "search.yahoo.com/mrss": "media",
    "www.itunes.com/dtds/podcast-1.0.dtd": "itunes",
    "rssnamespace.org/feedburner/ext/1.0": "feedburner",
    "www.w3.org/1999/xhtml": "xhtml",
}
_SUMMARIES = ("description", "summary", "dc:description", "itunes:summary", "itunes:subtitle")
_CONTENTS = ("content:encoded", "content", "xhtml:body", "fulltext", "full-text")
_DATES = (
    *("pubdate", "published", "issued", "dc:date", "dcterms:issued", "dcterms:created", "date"),
    *("created", "updated", "modified", "dcterms:modified"),
)
_TAG_PREFIX = re.compile(r"(</?)[\w.-]+:")


def read_xml(xml: bytes) -> Document | None:
    """None when `xml` is no feed."""
    parts = split(xml_repair.without_controls(xml))
    root = xml_repair.parse(parts.head)[0] if parts else None
    if parts is None or root is None:
        return None
    reader = _Reader(root)
    channel = next(iter(reader.fields(root)["channel"]), root)
    if channel is root and not parts.entries and root.tag.lower().endswith("rdf"):
        return None
    reader.enter(channel)
    fields = reader.fields(channel)
    return Document(
        title=next(iter(_texts(fields, ("title", "dc:title"), False)), RawText()),
        language=_first(fields, "language", "dc:language")
        or channel.get(_LANG, root.get(_LANG, "")),
        entries=parts.entries,
        read=reader.entry,
        ttl_minutes=_first(fields, "ttl"),
    )


class _Reader:
    """Reads entries in the light of what the elements around them declare."""

    def __init__(self, root: etree._Element) -> None:
        self._root = root
        self._bases: tuple[str, ...] = (root.get(_BASE, ""),)
        self._prefixes = {"atom": ""} | _usual_prefixes(root)
        self._names: dict[tuple[str, str], str] = {}
        self._loose_bytes = 0

    def enter(self, channel: etree._Element) -> None:
        if channel is not self._root:
            self._bases += (channel.get(_BASE, ""),)
            self._prefixes |= _usual_prefixes(channel)

    def fields(self, parent: etree._Element) -> _Fields:
        fields: _Fields = defaultdict(list)
        outer = parent.tag
        for child in parent.iterchildren("*"):
            key = outer, child.tag
            if key not in self._names:
                self._names[key] = self._name(*key)
            fields[self._names[key]].append(child)
        return fields

    def _name(self, outer: str, tag: str) -> str:
        """Such as `title` or `dc:date`, in lower case."""
        space, name = _space_and_name(tag)
        if space.startswith("{"):
            is_own = space == _space_and_name(outer)[0]
            prefix = _usual_prefix(space[1:], "" if is_own else space)
        else:
            prefix = self._prefixes.get(space, space)
        return (f"{prefix}:{name}" if prefix else name).lower()

    def entry(self, piece: bytes) -> RawEntry:
        entry, ill_formed = xml_repair.parse(piece)
        if ill_formed:
            self._loose_bytes += max(len(ill_formed), 1024)  # a call costs as much as a kilobyte
            if self._loose_bytes <= feed_limits.LOOSE_BYTES:
                entry = _read_loosely(ill_formed, entry)
        if entry is None:
            entry = etree.Element("item")
        fields = self.fields(entry)
        is_atom = entry.tag.endswith("entry")
        about = next((str(v) for k, v in entry.items() if str(k).endswith("about")), "")
        guid = _first(fields, "guid", "id") or about
        links, link_base = _links(fields)
        is_address = all(
            str(value).lower() != "false" for own in fields["guid"] for value in own.values()
        )
        if is_address and is_absolute(guid):
            links.append(guid)
        summaries, contents = (
            _texts(fields, _SUMMARIES, is_atom),
            _texts(fields, _CONTENTS, is_atom),
        )
        if not summaries and not contents:  # a video's own description; elsewhere it is a caption
            for group in fields["media:group"] if is_atom else ():
                summaries += _texts(self.fields(group), ("media:description",), True)
        marked = (field.get(_LANG) for field in (*fields["content"], *fields["title"], entry))
        return RawEntry(
            guid=guid,
            links=links,
            title=next(iter(_texts(fields, ("title", "dc:title"), is_atom)), RawText()),
            summaries=summaries,
            contents=contents,
            dates=[date.text or "" for name in _DATES for date in fields.get(name, ())[:2]],
            language=_first(fields, "dc:language", "language") or next(filter(None, marked), ""),
            bases=(*self._bases, entry.get(_BASE, ""), link_base),
        )


def _space_and_name(tag: str) -> tuple[str, str]:
    space, _, name = tag.rpartition("}" if tag.startswith("{") else ":")
    return space, name


def _usual_prefix(uri: str, otherwise: str) -> str:
    return _PREFIXES.get(uri.lower().partition("://")[2].rstrip("/#"), otherwise)


def _usual_prefixes(element: etree._Element) -> dict[str, str]:
    return {own: _usual_prefix(uri or "", own) for own, uri in element.nsmap.items() if own}


def _first(fields: _Fields, *names: str) -> str:
    for name in names:
        for field in fields.get(name, ()):
            if text := (field.text or "").strip():
                return text
    return ""


def _links(fields: _Fields) -> tuple[list[str], str]:
    """The addresses that may be the entry's own, best first, and the xml:base of the best."""

    def rank(link: etree._Element) -> tuple[bool, bool]:
        return "html" not in link.get("type", "html"), link.get("href") is not None

    own = [
        link for link in fields["link"] if (link.get("rel") or "alternate").endswith("alternate")
    ]
    own.sort(key=rank)
    links = [_first(fields, "feedburner:origlink", "pheedo:origlink")]
    links += [link.get("href") or link.text or "" for link in own]
    return links, own[0].get(_BASE, "") if own else ""


def _texts(fields: _Fields, names: tuple[str, ...], plain_by_default: bool) -> list[RawText]:
    texts = []
    for name in names:
        for field in fields.get(name, ()):
            kind = field.get("type", "text" if plain_by_default and ":" not in name else "html")
            if "/" in kind and not kind.startswith("text/") and "html" not in kind:
                continue  # an image or a file, in base64
            text = RawText(field.text or "", "html" not in kind)
            if len(field):
                markup = etree.tostring(field, encoding="unicode", with_tail=False)
                inner = markup[markup.index("<", 1) : markup.rindex("<")]
                lead = escape(text.value, quote=False) if "xhtml" in kind else text.value
                text = RawText(lead + _TAG_PREFIX.sub(r"\1", inner))
            if text.value and not text.value.isspace():
                texts.append(text)
    return texts


def _read_loosely(piece: bytes, recovered: etree._Element | None) -> etree._Element | None:
    """An entry with crossed or unclosed tags, rebuilt from what feedparser finds in it."""
    import feedparser

    try:
        found = feedparser.parse(
            io.BytesIO(b'<rss version="2.0"><channel>%s</channel></rss>' % piece),
            sanitize_html=False,
            resolve_relative_uris=False,
        ).entries[0]
        values = [(name, dict.get(found, name)) for name in ("title", "summary", "published")]
        values += [(name, dict.get(found, name)) for name in ("updated", "id")]
        values += [("link", found.get(name)) for name in ("feedburner_origlink", "link")]
        values += [("content", content.value) for content in found.get("content", ())]
        entry = etree.Element("item")
        for name, value in values:
            etree.SubElement(entry, name).text = value
    except Exception:  # feedparser documents none, and raises many kinds
        return recovered
    return entry
