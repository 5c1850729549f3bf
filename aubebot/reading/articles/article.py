"""The text of an article, out of its page.

trafilatura finds the article. The text is then taken from the page itself, where the links and
the structure that tell a paragraph from a teaser are still to be seen.
"""

import re
import warnings
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from itertools import groupby

from lxml.html import HtmlElement

from aubebot.reading.articles.clutter import remove_clutter
from aubebot.reading.articles.column import article_blocks
from aubebot.reading.articles.trimming import trimmed
from aubebot.reading.blocks import Block, blocks_of
from aubebot.reading.language import detect_language, language_code
from aubebot.reading.text import one_line

# trafilatura's downloader, which is never used, looks for SOCKS support as it is imported.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")

_TITLES = "//title/text() | //meta[@property='og:title' or @name='twitter:title']/@content"
_LANGUAGES = (
    "/html/@lang | /html/@*[name()='xml:lang'] | //meta[@property='og:locale' or "
    "translate(@http-equiv, 'CL', 'cl')='content-language']/@content"
)
# Past these sizes a first guess costs more than linear time, and the page's shape is enough.
_MOST_CHARS, _MOST_TAGS = 100_000, 4000


@dataclass(frozen=True, slots=True, repr=False)
class Article:
    text: str  # empty when the page holds none
    language: str | None


def read_article(page: HtmlElement) -> Article:
    titles = [one_line(title).casefold() for title in page.xpath(_TITLES)[:5]]
    declared = next(filter(None, map(language_code, page.xpath(_LANGUAGES))), None)
    blocks = trimmed(_blocks_of_article(copy(page)), titles)
    text = "\n\n".join(filter(None, map(one_line, _paragraphs(blocks))))
    if not any(block.is_prose for block in blocks):
        text = _declared_text(page) or text
    return Article(text, declared or detect_language(text))


def _blocks_of_article(page: HtmlElement) -> list[Block]:
    remove_clutter(page)
    body = page.find("body")
    prose = [block for block in blocks_of(body, end_at_br=True) if block.is_prose]
    is_huge = sum(len(b.text) for b in prose) > _MOST_CHARS or page.xpath("count(//*)") > _MOST_TAGS
    return article_blocks(body, prose, prose if is_huge else _first_guess(page, prose))


def _first_guess(page: HtmlElement, prose: list[Block]) -> list[Block]:
    import trafilatura  # slow to import, and many runs open no page

    text = _letters(trafilatura.extract(page, fast=True, include_comments=False) or "")
    return [block for block in prose if _letters(block.text[:60]) in text]


def _declared_text(page: HtmlElement) -> str:
    """The articleBody of a page that scripts would draw. It is worse than a page's own text."""
    from trafilatura import baseline

    data = page.makeelement("html")
    scripts = page.xpath("//script[@type='application/ld+json'][contains(., 'articleBody')]")
    for script in scripts[:5]:
        data.append(copy(script))
        data[-1].tail = None
    lines = baseline(data)[1].splitlines() if scripts else []
    return "\n\n".join(filter(None, map(one_line, lines)))


def _paragraphs(blocks: list[Block]) -> Iterator[str]:
    """A row of a table makes one paragraph."""

    def row_of(block: Block) -> object:
        is_cell = block.element.tag in ("td", "th") and block.element.find(".//br") is None
        return block.element.getparent() if is_cell else block

    for _, cells in groupby(blocks, row_of):
        yield " | ".join(cell.text for cell in cells)


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", text)
