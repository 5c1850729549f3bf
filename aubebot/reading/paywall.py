"""Whether a page says that its article is paid for."""

import re

from lxml.html import HtmlElement

# A pattern, not a JSON parser: publishers' JSON-LD is often malformed.
_NOT_FREE = re.compile(r"""(?i)isAccessibleForFree["']?\s*:\s*["']?(https?://schema.org/)?false""")


def paywall_signal(page: HtmlElement) -> str | None:
    for script in page.iter("script"):
        if "ld+json" in script.get("type", "") and _NOT_FREE.search(script.text or ""):
            return "isAccessibleForFree is false"
    for element in page.iterfind(".//*[@itemprop='isAccessibleForFree']"):
        if (element.get("content") or element.text or "").strip().lower() == "false":
            return "isAccessibleForFree is false"
    for meta in page.iter("meta"):
        name = meta.get("property") or meta.get("name") or ""
        if name.endswith("content_tier") and meta.get("content", "").lower() == "locked":
            return "content_tier is locked"
    return None
