"""Plain text that PostgreSQL accepts, from whatever a publisher sent."""

import html
import re
import unicodedata
from html.entities import html5
from typing import Any, cast

from lxml import etree

from aubebot.common import limits
from aubebot.reading.feeds import feed_limits
from aubebot.reading.feeds.raw import RawText, check_limit

_UNSTORABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_REFERENCE = re.compile(r"&(?:#([0-9]{1,8})|#[xX]([0-9a-fA-F]{1,6})|([A-Za-z0-9]{2,32}));")
# How UTF-8 looks when it was read as a Western or Central European encoding.
_MOJIBAKE = re.compile(
    "[\x80-\x9fÂÃÄÅĂĹÐÑâ](?:(?<=[\x80-\x9f])|[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸˇľŻ])"
)

_BLOCKS = (
    "address|article|aside|blockquote|br|caption|dd|details|div|dl|dt|figcaption|figure|footer"
    "|h1|h2|h3|h4|h5|h6|header|hr|li|ol|p|pre|section|summary|table|tr|ul"
)
_INLINE = "a|abbr|b|big|cite|code|del|em|font|i|ins|mark|q|s|small|span|strong|sub|sup|tt|u"
_UNSEEN = {"script", "style", "template", "noscript", "iframe", "svg", "video", "audio", "title"}
_BREAK = "\u2029"
_SEPARATORS = dict.fromkeys(_BLOCKS.split("|"), _BREAK) | {"td": " ", "th": " "}
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
_SURE_MARKUP = re.compile(r"(?i)<(?:/(?:p|a|div)>|br ?/>|img\s[^<>]{0,200}src=)")
_MARKUP = re.compile(rf"(?i)<(?:/[a-z]|!--|[a-z]+\s+[a-z-]+=|(?:{_BLOCKS}|img|b|i)\s*/?>)")
_TITLE_TAG = re.compile(rf"(?i)</?({_INLINE}|p|div|h[1-6]|br|img)(?:\s[^<>]*|/)?>")
_CDATA_MARK = re.compile(r"<!\[CDATA\[|\]\]>")


def one_line(text: str) -> str:
    # Most text is tidy already, and these checks cost far less than the cleaning.
    if text.isprintable() and "  " not in text:
        return text.strip()
    return " ".join(_UNSTORABLE.sub("", text).split())


def shortened(text: str) -> str:
    return text[: limits.SUMMARY_CHARS].rstrip()


def unescaped(text: str) -> str:
    """Only whole references count: `&copy=1` in an address is no copyright sign."""

    def character(found: re.Match[str]) -> str:
        if found[3]:
            return html5.get(f"{found[3]};", found[0])
        code = int(found[1]) if found[1] else int(found[2], 16)
        return chr(code) if code == 0 or 0xD800 <= code <= 0xDFFF else html.unescape(found[0])

    if "&" not in text:
        return text
    # Through UTF-16, because some publishers write an emoji as two references.
    text = _REFERENCE.sub(character, text)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def headline(title: RawText) -> str:
    """Tags that come in pairs are markup; a lone <dialog> is what the headline is about."""
    text = title.value[: feed_limits.TITLE_CHARS * 10]
    if "<" in text and not title.is_plain:
        text = _CDATA_MARK.sub("", text)
        closed = set(re.findall(r"</(\w+)>", text.lower()))

        def without(tag: re.Match[str]) -> str:
            name = tag[1].lower()
            if name == "br" or (name == "img" and "=" in tag[0]):
                return " "
            return "" if name in closed else tag[0]

        text = _TITLE_TAG.sub(without, text)
    return one_line(_mended(unescaped(unescaped(text))))[: feed_limits.TITLE_CHARS].rstrip()


def visible_text(text: RawText) -> str:
    """What a reader sees, with a blank line between paragraphs."""
    value = text.value
    if "<" not in value and value.lstrip().startswith("&lt;"):  # escaped once too often
        value = unescaped(value)
    if "<![CDATA[" in value:
        value = _CDATA_MARK.sub("", value)
    if (_SURE_MARKUP if text.is_plain else _MARKUP).search(value):
        seen = _rendered(value)
        # A reference that is still there was escaped twice, unless the text is about code.
        is_about_code = "<code" in value or "<pre" in value
        paragraphs = _mended(seen if is_about_code else unescaped(seen)).split(_BREAK)
    else:
        paragraphs = _BLANK_LINE.split(_mended(unescaped(unescaped(value))))
    return "\n\n".join(filter(None, [one_line(part.strip()) for part in paragraphs]))


class _Page:
    """A target for lxml's parser.

    `blocks_of` does this for a tree. Building one for each entry costs a quarter more, and far
    more for an element with thousands of attributes.
    """

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._unseen: list[int] = []  # where each open element that shows nothing began
        self._depth = 0
        self.data = self._pieces.append

    def start(self, tag: str, _: object) -> None:
        self._depth += 1
        check_limit(self._depth, feed_limits.HTML_DEPTH, "levels of nesting in an entry's HTML")
        if tag in _SEPARATORS:
            self.data(_SEPARATORS[tag])
        elif tag in _UNSEEN:
            self._unseen.append(len(self._pieces))

    def end(self, tag: str) -> None:
        self._depth -= 1
        if tag in _SEPARATORS:
            self.data(_SEPARATORS[tag])
        elif tag in _UNSEEN and self._unseen:
            del self._pieces[self._unseen.pop() :]

    def close(self) -> str:
        text = "".join(self._pieces)
        self._pieces.clear()
        self._unseen.clear()
        self._depth = 0
        return text


_PARSER = etree.HTMLParser(encoding="utf-8", huge_tree=True, target=cast(Any, _Page()))


def _rendered(markup: str) -> str:
    check_limit(markup.count("<"), feed_limits.ENTRY_TAGS, "tags in one entry")
    return cast(str, etree.fromstring(markup.replace("\0", "").encode(errors="ignore"), _PARSER))


def _mended(text: str) -> str:
    if text.isascii():
        return text
    if len(text) <= feed_limits.MENDED_CHARS and _MOJIBAKE.search(text):
        import ftfy  # slow to import, and seldom needed

        text = _BREAK.join(map(ftfy.fix_encoding, text.split(_BREAK)))
    return unicodedata.normalize("NFC", text)
