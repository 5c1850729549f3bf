"""The text of an article, out of its page.

A model judges each block of the page, with the summary and the JSON-LD as second opinions.
Where it is unsure, or finds little, trafilatura gives another.
"""

import unicodedata
import warnings
from copy import copy
from dataclasses import dataclass
from itertools import groupby

from lxml.html import HtmlElement

from aubebot.reading.articles.clutter import text_blocks, without_clutter
from aubebot.reading.articles.hints import SENTENCE_END, letters
from aubebot.reading.articles.missing import why_missing
from aubebot.reading.blocks import Block
from aubebot.reading.language import detect_language, language_code
from aubebot.reading.page import UnreadablePage
from aubebot.reading.text import one_line

# trafilatura's downloader, which is never used, looks for SOCKS support as it is imported.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")

_TITLES = "//title/text() | //meta[@property='og:title' or @name='twitter:title']/@content"
_LANGUAGES = (
    "/html/@lang | /html/@*[name()='xml:lang'] | //meta[@property='og:locale' or "
    "translate(@http-equiv, 'CL', 'cl')='content-language']/@content"
)
_SUMMARIES = "//meta[@property='og:description' or @name='description']/@content"
_SURE = 0.8
_MOST_CHARS = 30_000  # of an opinion, in which every block is looked up
_MOST_TAGS = 4000  # past this, trafilatura costs more than linear time


@dataclass(frozen=True, slots=True, repr=False)
class Article:
    text: str
    language: str | None


def read_article(
    page: HtmlElement, title: str = "", summary: str = "", link: str = "", final_url: str = ""
) -> Article:
    """`title`, `summary` and `link` are the feed's. Raises UnreadablePage if it is no article."""
    blocks, unseen = _article_blocks(page, title, summary)
    lines = _paragraphs(blocks)
    if not any(block.is_prose for block in blocks):  # a poem or a table, or else a bare frame
        plain = [block.element.tag for block in blocks if not block.linked]
        is_text = len(plain) >= 5 or "p" in plain or "pre" in plain
        lines = _declared_text(page).splitlines() or unseen or (lines if is_text else [])
    text = unicodedata.normalize("NFC", "\n\n".join(filter(None, map(one_line, lines))))
    if reason := why_missing(page, blocks, text, title, link, final_url):
        raise UnreadablePage(reason)
    declared = next(filter(None, map(language_code, page.xpath(_LANGUAGES))), None)
    return Article(text, declared or detect_language(text))


def clues(page: HtmlElement, title: str, summary: str) -> tuple[list[str], dict[str, str]]:
    """The article's titles, and the letters of what else tells of its text."""
    titles = [one_line(text).casefold() for text in (title, *page.xpath(_TITLES)[:5])]
    summary = " ".join([summary, *page.xpath(_SUMMARIES)[:2]])
    opinions = {"summary": summary, "declared": _declared_text(page)}
    return titles, {name: letters(text[:_MOST_CHARS]) for name, text in opinions.items()}


def _article_blocks(page: HtmlElement, title: str, summary: str) -> tuple[list[Block], list[str]]:
    """And the sentences that only trafilatura sees, as in an <svg> that was left open."""
    from aubebot.reading.articles.model import choose  # numpy is slow to import

    titles, opinions = clues(page, title, summary)
    vouched_for = "".join(opinions.values())
    every = text_blocks(page)
    blocks, certainty = choose(without_clutter(every, vouched_for), titles, opinions)
    is_unsure = certainty < _SURE or _prose(blocks) < _prose(every) / 3
    if not is_unsure or page.xpath("count(//*)") >= _MOST_TAGS:
        return blocks, []
    import trafilatura

    lines = (trafilatura.extract(page, fast=True, include_comments=False) or "").splitlines()
    other, seen = letters("".join(lines)), letters("".join(block.text for block in every))
    blocks, _ = choose(without_clutter(every, vouched_for + other), titles, opinions, other)
    sentences = [line for line in lines if SENTENCE_END.search(line[-4:]) and "<" not in line]
    unseen = [line for line in sentences if letters(line[:80]) not in seen]
    return blocks, unseen if len(unseen) > 2 else []


def _prose(blocks: list[Block]) -> int:
    return sum(block.size for block in blocks if block.is_prose)


def _declared_text(page: HtmlElement) -> str:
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


def _paragraphs(blocks: list[Block]) -> list[str]:
    """A row of a table makes one paragraph."""

    def row_of(block: Block) -> object:
        is_cell = block.element.tag in ("td", "th") and block.element.find(".//br") is None
        return block.element.getparent() if is_cell else block

    return [" | ".join(cell.text for cell in cells) for _, cells in groupby(blocks, row_of)]
