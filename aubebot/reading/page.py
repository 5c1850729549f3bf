"""A web page, decoded and parsed once for all who read it."""

import re
from collections.abc import Mapping
from itertools import dropwhile
from typing import Any

from lxml import etree, html
from w3lib.encoding import read_bom

from aubebot.reading.charset import as_utf8

MAX_DEPTH = 500
MAX_ELEMENTS = 50_000
MAX_ATTRIBUTES = 500  # of one element: libxml2 adds them in quadratic time

_FILE_TYPES = {
    "a PDF": rb"\s*%PDF-",
    "audio": rb"ID3[\x02-\x04]|OggS\0|fLaC[\0\x80]|RIFF....WAVE|....ftypM4A|\xff[\xf1-\xfb]",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|....ftyp(?:avif|heic)",
    "video": rb"....ftyp|\x1a\x45\xdf\xa3|RIFF....AVI |FLV\x01",
    "an archive or office file": rb"PK\x03\x04|\x1f\x8b\x08|\xd0\xcf\x11\xe0",
    "JSON": rb"""\s*(?:\[\s*)?\{\s*"[^"]*"\s*:""",
    "a feed": rb"\s*(?:<[?!][^>]*>\s*)*<(?:rss|feed|rdf:RDF)[\s>]",
}
_CONTROLS = re.compile(rb"[\x00-\x08\x0e-\x1a]")
# Browsers read on after these tags. libxml2 would drop the rest, and any declaration in it.
_LAST_TAGS = re.compile(rb"(?i)</(?:body|html)\b[^<>]*>")
# A browser ignores the slash in <body /> or <script />. To libxml2 they are empty elements.
_CLOSED_AT_ONCE = re.compile(rb"(?i)(<(?:body|html|script(?![^<>]*src=))\b[^<>]*)/>")
_METADATA = ("title", "meta", "link", "base", "script", "style", "noscript", "template")


class UnreadablePage(ValueError):
    """The body is no web page, or is past a limit. The message never quotes it."""


def parse_page(body: bytes, content_type: str) -> html.HtmlElement:
    if kind := _file_type(body):
        raise UnreadablePage(f"the link leads to {kind}, not to a web page")
    source = _LAST_TAGS.sub(b"", as_utf8(body, content_type, url=""))
    source = _CLOSED_AT_ONCE.sub(rb"\1>", source) + b"<body>"
    limits: Any = _Limits()  # without the optional methods, which would cost time
    etree.fromstring(source, etree.HTMLParser(encoding="utf-8", huge_tree=True, target=limits))
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    # lxml.html's own lookup runs Python for every element, to tell forms from the rest.
    parser.set_element_class_lookup(etree.ElementDefaultClassLookup(element=html.HtmlElement))
    page: html.HtmlElement | None = etree.fromstring(source, parser)
    if page is None:
        raise UnreadablePage("the page is empty")
    _open_body(page)
    return page


def _file_type(body: bytes) -> str | None:
    """What `body` is, in words, if it is plainly no web page, whatever its label."""
    start = body[:1024].removeprefix(b"\xef\xbb\xbf")
    for kind, signature in _FILE_TYPES.items():
        if re.match(signature, start, re.DOTALL):
            return kind
    is_text = read_bom(start)[0] or start.lstrip().startswith(b"<")
    return "binary data" if not is_text and len(_CONTROLS.findall(start)) > 16 else None


def _open_body(page: html.HtmlElement) -> None:
    """Without a <body> tag, libxml2 leaves HTML5 elements such as <article> in the head."""
    if page.find("body") is None:
        etree.SubElement(page, "body")
    strays = dropwhile(lambda child: child.tag in _METADATA, page.findall("head/*"))
    page.find("body")[:0] = list(strays)


class _Limits:
    """A parser target that builds nothing, so a page is refused before it takes any memory."""

    def __init__(self) -> None:
        self._depth = self._elements = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._depth += 1
        self._elements += 1
        if self._depth > MAX_DEPTH:
            raise UnreadablePage(f"the page nests more than {MAX_DEPTH} elements deep")
        if self._elements > MAX_ELEMENTS:
            raise UnreadablePage(f"the page has more than {MAX_ELEMENTS:,} elements")
        if len(attributes) > MAX_ATTRIBUTES:
            raise UnreadablePage(f"an element has more than {MAX_ATTRIBUTES} attributes")

    def end(self, tag: str) -> None:
        self._depth -= 1

    def close(self) -> None:
        pass
