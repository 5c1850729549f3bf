"""Whether a page's article is paid for. Any paid signal beats a declared "free"."""

import re

from lxml.html import HtmlElement

from aubebot.reading.blocks import blocks_of
from aubebot.reading.walls.other_articles import is_in_teaser, without_other_articles

_FALSE = r"(?:(?:https?:\\?/\\?/schema\.org\\?/|schema:)?false|no|0)\b"
# A pattern, not a JSON parser: publishers' JSON-LD is often malformed. A key that follows a space
# or an escaped quotation mark is prose inside a string.
_NOT_FREE = re.compile(
    r"""(?:(?<!\\)["']|[{,]\s{0,200})(?:schema:|https?://schema\.org/)?isaccessibleforfree["']?"""
    rf"""\s*:[\s\[]*(?:\{{\s*"@(?:value|id)"\s*:\s*)?["']?{_FALSE}"""
)
_PROPERTIES = "//@*[name() = 'itemprop' or name() = 'property' or name() = 'name']"
_PAID_FLAG = re.compile(
    r"(?:^|[:._-])(is_?(?:premium|paid)(?:_?content)?|paid|requiressubscription)$"
)


def paywall_signal(page: HtmlElement) -> str | None:
    """The deciding signal, in words that quote nothing of the page, or None."""
    from aubebot.reading.walls.wall_box import (
        wall_box_signal,  # slow to import; many runs open no page
    )

    return _in_json_ld(page) or _in_properties(page) or wall_box_signal(blocks_of(page))


def _in_json_ld(page: HtmlElement) -> str | None:
    scripts = [
        _unescaped((script.text or "").strip().lower())
        for script in page.iter("script")
        if "ld+json" in script.get("type", "").lower()
    ]
    if not any("isaccessibleforfree" in text and _NOT_FREE.search(text) for text in scripts):
        return None
    is_paid = any(map(_NOT_FREE.search, without_other_articles(scripts, page)))
    return "isAccessibleForFree is false" if is_paid else None


def _unescaped(text: str) -> str:
    """Some JSON-LD is escaped once too often."""
    is_sound = '"isaccessibleforfree"' in text or re.search(r'(?<!\\)"@', text)
    return text if is_sound else text.replace("&quot;", '"').replace('\\"', '"')


def _in_properties(page: HtmlElement) -> str | None:
    """Microdata, RDFa and meta tags."""
    for attribute in page.xpath(_PROPERTIES):
        name, element = attribute.strip().lower(), attribute.getparent()
        value = (
            (element.get("content") or element.get("href") or element.text or "").strip().lower()
        )
        if (
            "isaccessibleforfree" in name
            and re.fullmatch(_FALSE, value)
            and not is_in_teaser(element)
        ):
            return "isAccessibleForFree is false"
        if name.endswith("content_tier") and value == "locked":
            return "content_tier is locked"
        if element.tag == "meta" and value in ("true", "1") and (flag := _PAID_FLAG.search(name)):
            return f"the meta tag {flag[1]} is true"
    return None
