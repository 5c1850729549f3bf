"""What trafilatura finds in a page. It is slow to import, and most pages do not need it."""

import warnings
from copy import copy

from lxml.html import HtmlElement

from aubebot.reading.articles.hints import letters
from aubebot.reading.blocks import blocks_of

# trafilatura's downloader, which is never used, looks for SOCKS support as it is imported.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")

_MOST_TAGS = 10_000  # past this, trafilatura can take seconds


def second_opinion(page: HtmlElement) -> str:
    """The letters of the article's text, or nothing."""
    if _is_too_large(page):
        return ""
    from trafilatura import extract

    return letters(extract(page, fast=True, include_comments=False) or "")


def declared_text(page: HtmlElement) -> str:
    """The articleBody of a page that scripts would draw. It is worse than a page's own text."""
    scripts = page.xpath("//script[@type='application/ld+json'][contains(., 'articleBody')]")
    if not scripts:
        return ""
    from trafilatura import baseline

    data = page.makeelement("html")
    for script in scripts[:5]:
        data.append(copy(script))
        data[-1].tail = None
    return baseline(data)[1]


def unseen_lines(page: HtmlElement) -> list[str]:
    """The prose that stands outside any block, such as the data that a script draws."""
    if _is_too_large(page):
        return []
    from trafilatura import baseline

    seen = letters("".join(block.text for block in blocks_of(page.body)))
    lines = [line for line in baseline(page)[1].splitlines()[:500] if "<" not in line]
    # A text of which the page shows the start may have been cut short on purpose.
    unseen = [line for line in lines if not any(part in seen for part in _parts(line))]
    return unseen if any(len(line) > 100 for line in unseen) else []


def _parts(line: str) -> list[str]:
    return [letters(line[start : start + 60]) for start in range(0, len(line[60:600]) + 1, 30)]


def _is_too_large(page: HtmlElement) -> bool:
    return bool(page.xpath("count(//*)") > _MOST_TAGS)
