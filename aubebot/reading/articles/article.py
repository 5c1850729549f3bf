"""The text of an article, out of its page."""

import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from lxml.html import HtmlElement

from aubebot.reading.articles.hints import letters
from aubebot.reading.articles.missing import why_missing
from aubebot.reading.articles.second_opinion import declared_text, unseen_lines
from aubebot.reading.blocks import Block
from aubebot.reading.language import detect_language, language_code
from aubebot.reading.page import UnreadablePage
from aubebot.reading.text import one_line

_TITLES = "//title/text() | //meta[@property='og:title' or @name='twitter:title']/@content"
_LANGUAGES = (
    "/html/@lang | /html/@*[name()='xml:lang'] | //meta[@property='og:locale' or "
    "translate(@http-equiv, 'CL', 'cl')='content-language']/@content"
)
_SUMMARIES = "//meta[@property='og:description' or @name='description']/@content"
_MOST_CHARS = 30_000  # of an opinion, in which every block is looked up
_STUMP = 300  # characters


@dataclass(frozen=True, slots=True, repr=False)
class Article:
    text: str
    language: str | None


def read_article(
    page: HtmlElement, title: str = "", summary: str = "", link: str = "", final_url: str = ""
) -> Article:
    """`title`, `summary` and `link` are the feed's. Raises UnreadablePage if it is no article."""
    from aubebot.reading.articles.choice import choose  # numpy is slow to import

    blocks = choose(page, *clues(page, title, summary))
    lines = _paragraphs(blocks)
    # A page that shows some prose and keeps the rest in its data may have a wall drawn by script.
    if not any(block.is_prose for block in blocks):  # a poem or a table, or else a bare frame
        plain = [block.element.tag for block in blocks if not block.linked]
        is_text = len(plain) >= 5 or "p" in plain or "pre" in plain
        lines = declared_text(page).splitlines() or (lines if is_text else [])
        if sum(map(len, lines)) < _STUMP:
            lines = unseen_lines(page) or lines
    text = unicodedata.normalize("NFC", "\n\n".join(filter(None, map(one_line, lines))))
    text = text.replace("\N{SOFT HYPHEN}", "")  # unseen, yet other programs split a word at it
    if reason := why_missing(page, blocks, text, title, link, final_url):
        raise UnreadablePage(reason)
    declared = next(filter(None, map(language_code, page.xpath(_LANGUAGES))), None)
    return Article(text, declared or detect_language(text))


def clues(page: HtmlElement, title: str, summary: str) -> tuple[list[str], list[str]]:
    """The article's titles, and the letters of what else tells of its text."""
    titles = [one_line(text).lower() for text in (title, *page.xpath(_TITLES)[:5])]
    summary = " ".join([summary, *page.xpath(_SUMMARIES)[:2]])
    return titles, [letters(text[:_MOST_CHARS]) for text in (summary, declared_text(page))]


def _paragraphs(blocks: list[Block]) -> list[str]:
    """A row of a table makes one paragraph, unless its cells hold several lines."""
    lines = Counter(block.element for block in blocks)

    def row_of(block: Block) -> object:
        is_cell = block.element.tag in ("td", "th") and lines[block.element] == 1
        return block.element.getparent() if is_cell else block

    return [" | ".join(cell.text for cell in cells) for _, cells in groupby(blocks, row_of)]
