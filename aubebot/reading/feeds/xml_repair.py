"""Parse a piece of a feed with lxml, mending the mistakes that publishers make."""

import re
from html import escape

from lxml import etree

from aubebot.reading.feeds import feed_limits
from aubebot.reading.feeds.raw import PastLimit, check_limit
from aubebot.reading.text import unescaped

# Recovery also lets a prefix pass that was declared outside the piece, or nowhere.
_PARSER = etree.XMLParser(
    encoding="utf-8",
    recover=True,
    resolve_entities=False,
    remove_comments=True,
    remove_pis=True,
    collect_ids=False,
)
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\v\f\r"))
_TO_SPACES = bytes.maketrans(b"\v\f", b"  ")
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_TEXT_FIELD = re.compile(
    r"<((?:[\w.-]{1,30}:)?(?:title|subtitle|description|summary|content|encoded|link|origLink"
    r"|guid|id|author|creator|category))(?:\s[^<>]*)?(?<!/)>"
)
_CDATA_MARK = re.compile(r"(<!\[CDATA\[|\]\]>)")
_LOOSE_SIGN = re.compile(r"&(?:#?\w{1,32};)?|<(?![A-Za-z_/!?])")
_LONG_TAG = re.compile(rb"<[^<>]{%d,}" % (feed_limits.TAG_ATTRIBUTES * 4))
_KEPT_FIELD = re.compile(
    rb"<((?:[\w.-]{1,30}:)?(?:title|link|origLink|guid|id|pubDate|published|updated|date|author"
    rb"|creator|category|source|description|summary|content|encoded|body))(?:\s[^<>]*|/)?>"
)
_KEPT_FIELDS, _KEPT_BYTES, _KEPT_TAGS = 200, 20_000, 200


def without_controls(xml: bytes) -> bytes:
    return xml.translate(_TO_SPACES, _CONTROLS)


def parse(piece: bytes) -> tuple[etree._Element | None, bytes | None]:
    """What lxml makes of `piece`, and the mended piece if even that is not well formed."""
    check_limit(len(piece), feed_limits.ENTRY_BYTES, "bytes in one entry")
    check_limit(piece.count(b"<"), feed_limits.ENTRY_TAGS, "tags in one entry")
    if len(piece) > feed_limits.TAG_ATTRIBUTES * 4:  # libxml2 compares each with all the others
        attributes = (tag.count(b'="') + tag.count(b"='") for tag in _LONG_TAG.findall(piece))
        check_limit(max(attributes, default=0), feed_limits.TAG_ATTRIBUTES, "attributes in a tag")
    element, is_sound = _attempt(piece)
    if not is_sound:
        piece = _mended(piece.decode(errors="replace")).encode()
        element, is_sound = _attempt(piece)
        if any("Excessive depth" in error.message for error in _PARSER.error_log):
            raise PastLimit("its elements are nested too deeply")
    return element, None if is_sound else piece


def small_fields(piece: bytes) -> bytes:
    """An entry that is past a limit, with only those of its fields that are well within it."""
    kept, position = [], 0
    for _ in range(_KEPT_FIELDS):
        if not (tag := _KEPT_FIELD.search(piece, position)):
            break
        closer = b"" if tag[0].endswith(b"/>") else b"</%s>" % tag[1]
        end = piece.find(closer, tag.end())
        position = end + len(closer) if end >= 0 else tag.end()
        size = position - tag.start()
        if end >= 0 and size <= _KEPT_BYTES and piece.count(b"<", tag.start(), end) <= _KEPT_TAGS:
            kept.append(piece[tag.start() : position])
    return b"<item>%s</item>" % b"".join(kept)


def _attempt(piece: bytes) -> tuple[etree._Element | None, bool]:
    try:
        element = etree.fromstring(piece, _PARSER)
    except etree.XMLSyntaxError:
        return None, False
    return element, all(error.level_name != "FATAL" for error in _PARSER.error_log)


def _mended(xml: str) -> str:
    """Escape whatever stands in the fields that hold text, and loose & and < elsewhere."""
    pieces, position = [], 0
    while field := _TEXT_FIELD.search(xml, position):
        end = xml.find(f"</{field[1]}>", field.end())
        if end < 0:
            break
        pieces.append(_signs_escaped(xml[position : field.end()]))
        pieces.append(escape(_text_of(xml[field.end() : end]), quote=False))
        position = end
    pieces.append(_signs_escaped(xml[position:]))
    return _FORBIDDEN.sub("", "".join(pieces))


def _signs_escaped(xml: str) -> str:
    return _LOOSE_SIGN.sub(lambda sign: escape(unescaped(sign[0])), xml)


def _text_of(content: str) -> str:
    pieces, in_cdata = [], False
    for piece in _CDATA_MARK.split(content):
        if piece in ("<![CDATA[", "]]>"):
            in_cdata = piece != "]]>"
        else:
            pieces.append(piece if in_cdata else unescaped(piece))
    return "".join(pieces)
