"""Plain text that PostgreSQL accepts, from whatever a publisher sent."""

import re

from lxml import etree

from aubebot import limits

_UNSTORABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
_BLOCKS = ("p", "div", "br", "li", "tr", "blockquote", "pre", "h1", "h2", "h3", "h4", "h5", "h6")
_BREAK = "\u2029"


def one_line(text: str) -> str:
    return " ".join(_UNSTORABLE.sub("", text).split())


def visible_text(html: str) -> str:
    """What a reader of `html` sees, with a blank line between paragraphs."""
    root = etree.fromstring(_UNSTORABLE.sub("", html).encode(), etree.HTMLParser(encoding="utf-8"))
    if root is None:
        return ""
    etree.strip_elements(root, "script", "style", with_tail=False)
    for block in root.iter(*_BLOCKS):
        block.text = _BREAK + one_line(block.text or "") + " " * (block.text or "")[-1:].isspace()
        block.tail = _BREAK + one_line(block.tail or "") + " " * (block.tail or "")[-1:].isspace()
    text = etree.tostring(root, method="text", encoding="unicode")
    return "\n\n".join(filter(None, map(one_line, text.split(_BREAK))))


def shortened(text: str) -> str:
    return text[: limits.SUMMARY_CHARS].rstrip()
