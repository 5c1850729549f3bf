"""Plain text that PostgreSQL accepts, from whatever a publisher sent."""

import html
import re
import unicodedata
from html.entities import html5

from lxml import etree

from aubebot import limits
from aubebot.reading import feed_limits
from aubebot.reading.drafts import NotAFeed, Text, check_limit

_UNSTORABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_REFERENCE = re.compile(r"&(?:#[0-9]{1,8}|#[xX][0-9a-fA-F]{1,6}|([A-Za-z][A-Za-z0-9]{1,31}));")
# How UTF-8 looks when it was read as a Western or Central European encoding.
_MOJIBAKE = re.compile(
    "[\x80-\x9fÂÃÄÅĂĹÐÑâ](?:(?<=[\x80-\x9f])|[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸˇľŻ])"
)

_BLOCKS = (
    "address|article|aside|blockquote|br|caption|dd|details|div|dl|dt|figcaption|figure|footer"
    "|h[1-6]|header|hr|li|ol|p|pre|section|summary|table|tr|ul"
)
_INLINE = "a|abbr|b|big|cite|code|del|em|font|i|ins|mark|q|s|small|span|strong|sub|sup|tt|u"
_UNSEEN = ("script", "style", "template", "noscript", "iframe", "svg", "video", "audio", "title")
_BREAK = "\u2029"
_BLOCK_TAG = re.compile(rf"(?i)<(?=/?(?:{_BLOCKS})[\s/>])")
_CELL_TAG = re.compile(r"<(?=[tT][dhDH][\s>])")
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
_SURE_MARKUP = re.compile(r"(?i)<(?:/(?:p|a|div)>|br ?/>|img\s[^<>]{0,200}src=)")
_MARKUP = re.compile(rf"(?i)<(?:/[a-z]|!--|[a-z]+\s+[a-z-]+=|(?:{_BLOCKS}|img|b|i)\s*/?>)")
_TITLE_TAG = re.compile(rf"(?i)</?({_INLINE}|p|div|h[1-6]|br|img)(?:\s[^<>]*|/)?>")
_CDATA_MARK = re.compile(r"<!\[CDATA\[|\]\]>")
_PARSER = etree.HTMLParser(
    encoding="utf-8", remove_comments=True, huge_tree=True, collect_ids=False
)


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
        return html5.get(f"{found[1]};", found[0]) if found[1] else html.unescape(found[0])

    return _REFERENCE.sub(character, text) if "&" in text else text


def headline(title: Text) -> str:
    """Tags that come in pairs are markup; a lone <dialog> is what the headline is about."""
    text = title.value[: feed_limits.TITLE_CHARS * 10]
    if "<" in text and not title.is_plain:
        text = _CDATA_MARK.sub("", text)
        lower = text.lower()

        def without(tag: re.Match[str]) -> str:
            name = tag[1].lower()
            if name == "br" or (name == "img" and "=" in tag[0]):
                return " "
            return "" if f"</{name}>" in lower else tag[0]

        text = _TITLE_TAG.sub(without, text)
    return one_line(_mended(unescaped(unescaped(text))))[: feed_limits.TITLE_CHARS].rstrip()


def visible_text(text: Text) -> str:
    """What a reader sees, with a blank line between paragraphs."""
    value = text.value
    if "<" not in value and value.lstrip().startswith("&lt;"):  # escaped once too often
        value = unescaped(value)
    if "<![CDATA[" in value:
        value = _CDATA_MARK.sub("", value)
    if (_SURE_MARKUP if text.is_plain else _MARKUP).search(value):
        paragraphs = _mended(_rendered(value)).split(_BREAK)
    else:
        paragraphs = _BLANK_LINE.split(_mended(unescaped(unescaped(value))))
    return "\n\n".join(filter(None, [one_line(part.strip()) for part in paragraphs]))


def _rendered(markup: str) -> str:
    check_limit(markup.count("<"), feed_limits.ENTRY_TAGS, "tags in one entry")
    markup = _CELL_TAG.sub(" <", _BLOCK_TAG.sub(_BREAK + "<", markup.replace("\0", "")))
    root = etree.fromstring(markup.encode(errors="ignore"), _PARSER)
    check_depth(_PARSER)
    if root is None:
        return ""
    etree.strip_elements(root, *_UNSEEN, with_tail=False)
    return etree.tostring(root, method="text", encoding="unicode")


def check_depth(parser: etree.XMLParser | etree.HTMLParser) -> None:
    """libxml2 stops at its own limit, and would leave a stump."""
    if any("Excessive depth" in error.message for error in parser.error_log):
        raise NotAFeed("the feed is past a limit: its elements are nested too deeply")


def _mended(text: str) -> str:
    if text.isascii():
        return text
    if len(text) <= feed_limits.MENDED_CHARS and _MOJIBAKE.search(text):
        import ftfy  # slow to import, and seldom needed

        text = _BREAK.join(map(ftfy.fix_encoding, text.split(_BREAK)))
    return unicodedata.normalize("NFC", text)
