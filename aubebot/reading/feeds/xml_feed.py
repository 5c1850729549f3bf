"""RSS 0.9x, 1.0 and 2.0, and Atom."""

import re
from base64 import b64decode
from collections import defaultdict
from html import escape

from lxml import etree

from aubebot.common.addresses import origin_of
from aubebot.reading.feeds import feed_limits, xml_loose, xml_repair
from aubebot.reading.feeds.raw import Document, PastLimit, RawEntry, RawText
from aubebot.reading.feeds.shared_links import shared_link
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
_AUTHORS = ("dc:creator", "author", "dcterms:creator", "itunes:author")
_TELLING = {"title", "dc:title", "link", *_SUMMARIES, *_CONTENTS}
_TAG_PREFIX = re.compile(r"(</?)[\w.-]+:")


def read_xml(xml: bytes) -> Document | None:
    """None when `xml` is no feed."""
    xml = xml_repair.without_controls(xml)
    parts = split(xml)
    if (parts is None or not parts.entries) and (rewritten := xml_loose.as_plain_rss(xml)):
        parts = split(rewritten)
    root = xml_repair.parse(parts.head)[0] if parts else None
    if parts is None or root is None:
        return None
    reader = _Reader(root, parts.prefixes)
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

    def __init__(self, root: etree._Element, own_prefixes: set[str]) -> None:
        self._root = root
        self._bases: tuple[str, ...] = (root.get(_BASE, ""),)
        self._prefixes = {"atom": ""} | _usual_prefixes(root) | dict.fromkeys(own_prefixes, "")
        # In Atom, the feed's authors are those of each entry that names none.
        self._feed_authors: list[str] = []
        self._names: dict[tuple[str, str], str] = {}
        self._loose_bytes = 0

    def enter(self, channel: etree._Element) -> None:
        if channel is not self._root:
            self._bases += (channel.get(_BASE, ""),)
            self._prefixes = _usual_prefixes(channel) | self._prefixes
        elif channel.tag.endswith("feed"):
            self._feed_authors = self._authors(self.fields(channel))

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

    def _parsed(self, piece: bytes) -> tuple[etree._Element, _Fields]:
        """feedparser gets an entry that is ill-formed, or in which we find nothing."""
        entry, ill_formed = xml_repair.parse(piece)
        entry = etree.Element("item") if entry is None else entry
        fields = self.fields(entry)
        if ill_formed or (len(entry) and _TELLING.isdisjoint(fields)):
            self._loose_bytes += max(len(piece), 1024)  # a call costs as much as a kilobyte
            if self._loose_bytes <= feed_limits.LOOSE_BYTES:
                entry = xml_loose.entry(ill_formed or piece, entry)
                fields = self.fields(entry)
        return entry, fields

    def entry(self, piece: bytes) -> RawEntry:
        try:
            return self._entry(*self._parsed(piece))
        except PastLimit as error:
            kept = self._entry(*self._parsed(xml_repair.small_fields(piece)))
            return kept._replace(past_limit=error.limit)

    def _entry(self, entry: etree._Element, fields: _Fields) -> RawEntry:
        is_atom = entry.tag.endswith("entry")
        about = next((str(v) for k, v in entry.items() if str(k).endswith("about")), "")
        guid = _first(fields, "guid", "id") or about
        links, link_base = _links(fields, guid)
        summaries, contents = (
            _texts(fields, _SUMMARIES, is_atom),
            _texts(fields, _CONTENTS, is_atom),
        )
        if not summaries and not contents:  # a video's own description; elsewhere it is a caption
            for group in fields["media:group"] if is_atom else ():
                summaries += _texts(self.fields(group), ("media:description",), True)
        marked = (field.get(_LANG) for field in (*fields["content"], *fields["title"], entry))
        source = next(iter(fields.get("source", ())), None)
        return RawEntry(
            guid=guid,
            links=[shared_link(summaries + contents), *links],
            title=next(iter(_texts(fields, ("title", "dc:title"), is_atom)), RawText()),
            summaries=summaries,
            contents=contents,
            dates=[date.text or "" for name in _DATES for date in fields.get(name, ())[:2]],
            language=_first(fields, "dc:language", "language") or next(filter(None, marked), ""),
            bases=(*self._bases, entry.get(_BASE, ""), link_base),
            authors=self._authors(fields) or self._inherited_authors(source),
            categories=[
                field.get("label") or field.get("term") or field.text or ""
                for field in (*fields["category"], *fields["dc:subject"])
            ],
            credit=("", "") if source is None else self._credit(source),
        )

    def _authors(self, fields: _Fields) -> list[str]:
        for name in _AUTHORS:
            if names := [found for one in fields.get(name, ()) if (found := self._name_of(one))]:
                return names
        return []

    def _name_of(self, person: etree._Element) -> str:
        if not len(person):
            return (person.text or "").strip()
        return _first(self.fields(person), "name", "a")

    def _inherited_authors(self, source: etree._Element | None) -> list[str]:
        return self._feed_authors if source is None else self._authors(self.fields(source))

    def _credit(self, source: etree._Element) -> tuple[str, str]:
        """RSS gives a name and an address, and Atom the head of the other feed."""
        if not len(source):
            return source.text or "", source.get("url", "")
        fields = self.fields(source)
        return _first(fields, "title"), next(filter(None, _links(fields, "")[0]), "")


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


def _links(fields: _Fields, guid: str) -> tuple[list[str], str]:
    """The addresses that may be the entry's own, best first, and the xml:base of the best."""

    def rank(link: etree._Element) -> tuple[bool, bool]:
        return "html" not in link.get("type", "html"), link.get("href") is not None

    own = [
        link for link in fields["link"] if (link.get("rel") or "alternate").endswith("alternate")
    ]
    own.sort(key=rank)
    links = [_first(fields, "feedburner:origlink", "pheedo:origlink")]
    links += [link.get("href") or link.text or "" for link in own]
    if is_absolute(guid) and all(
        str(value).lower() != "false" for field in fields["guid"] for value in field.values()
    ):
        links.append(guid)
    links += [field.get("src", "") for field in fields["content"] if _is_page(field)]
    replies = (link.get("href", "") for link in fields["link"] if link.get("rel") == "replies")
    threads = filter(None, (_first(fields, "comments"), *replies))
    if thread := next((one for one in threads if one in map(str.strip, links)), None):
        # A link-sharing entry: the article is on another site, and the thread the last resort.
        others = [one for one in (*fields["link"], *fields["enclosure"]) if _is_page(one)]
        shared = [*links, *(one.get("href") or one.get("url") or "" for one in others)]
        site = origin_of(thread)
        links = [one for one in shared if is_absolute(one) and origin_of(one) != site] + links
    return links, own[0].get(_BASE, "") if own else ""


def _is_page(field: etree._Element) -> bool:
    kind = field.get("type", "" if field.get("url") else "html")  # an enclosure is a file
    return "html" in kind and field.get("rel") in (None, "related", "via")


def _texts(fields: _Fields, names: tuple[str, ...], plain_by_default: bool) -> list[RawText]:
    texts = []
    for name in names:
        for field in fields.get(name, ()):
            kind = field.get("type", "text" if plain_by_default and ":" not in name else "html")
            is_text = "/" not in kind or kind.startswith("text/") or kind.endswith("xml")
            if not is_text and kind != "application/octet-stream":
                continue  # an image or a file
            text = RawText(field.text or "", is_text and "html" not in kind)
            if not is_text or field.get("mode") == "base64":
                text = text._replace(value=_decoded(text.value))
            if len(field):
                markup = etree.tostring(field, encoding="unicode", with_tail=False)
                inner = markup[markup.index("<", 1) : markup.rindex("<")]
                lead = escape(text.value, quote=False) if "xhtml" in kind else text.value
                text = RawText(lead + _TAG_PREFIX.sub(r"\1", inner))
            if text.value and not text.value.isspace():
                texts.append(text)
    return texts


def _decoded(base64: str) -> str:
    try:
        return b64decode(base64).decode()
    except ValueError:  # it is no text after all
        return ""
