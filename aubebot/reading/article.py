"""The text of an article, out of its page."""

import warnings
from dataclasses import dataclass

from lxml.html import HtmlElement

from aubebot.reading.text import one_line

# trafilatura's downloader, which is never used, looks for SOCKS support as it is imported.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")


@dataclass(frozen=True, slots=True, repr=False)
class Article:
    text: str  # empty when the page holds none
    language: str | None


def read_article(page: HtmlElement, title: str = "") -> Article:
    import trafilatura  # slow to import, and many runs open no page

    text = trafilatura.extract(page, fast=True, include_comments=False) or ""
    paragraphs = [line for line in map(one_line, text.splitlines()) if line not in ("", title)]
    return Article("\n\n".join(paragraphs), one_line(page.get("lang", ""))[:2].lower() or None)
