"""A quotation is short, and a source that the text cites holds it."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from aubebot.common.language import _
from aubebot.newsroom.drafts import markup
from aubebot.newsroom.drafts.citing import missing
from aubebot.newsroom.drafts.findings import Finding, at
from aubebot.newsroom.drafts.markup import Span
from aubebot.newsroom.stories.publishers import Item
from aubebot.newsroom.words import plain_words

_TERM_WORDS = 3  # so few between quotation marks are a name or a term, unless someone says them
_SAYS = (
    r"\b(?:dit|disent|selon|(?:affirm|ajout|annonc|assur|confi|déclar|estim|expliqu|insist|lanc"
    r"|précis|résum|soulign|félicit)(?:e|é|ent|ait)|said|says|told)\b"
)
_SAID_BEFORE = re.compile(rf"(?i)(?::|{_SAYS})\s*$")
_SAID_AFTER = re.compile(rf"(?i),?\s*(?:\w+['’ ]){{0,2}}{_SAYS}")
_LEFT_OUT = re.compile(r"\[[^\[\]]*\](?!\s\s)|\(?(?:…|\.\.\.)\)?")


def too_long(text: str, prose: str, spans: Sequence[Span], most: int) -> Iterator[Finding]:
    for start, end in spans:
        if (count := len(plain_words(prose[start:end]))) > most:
            message = _(
                "A quotation of %(count)s words is over the limit of %(most)s",
                count=count,
                most=most,
            )
            yield Finding("quotation", message, *at(text, (start, end)))


def unsourced(
    text: str,
    prose: str,
    spans: Sequence[Span],
    sources: Sequence[Item],
    cited: Sequence[Item],
    language: str,
    cites_by_hand: bool,
) -> Iterator[Finding]:
    """`sources` has the cited ones first."""

    @cache
    def wording(place: int) -> str:
        item = sources[place]
        return _plain(f"{item.title}\n{item.summary}\n{item.body or ''}")

    may_be_translated = any(item.language not in (None, language) for item in cited or sources)
    for span in dict.fromkeys(words for marked in spans for words in _spoken(prose, marked)):
        # Words may be left out […] or put in [like this], but the rest is in one source.
        pieces = [_plain(piece) for piece in _LEFT_OUT.split(prose[span[0] : span[1]])]
        pieces = [piece for piece in pieces if piece.strip()]
        holders = (
            item
            for place, item in enumerate(sources)
            if all(piece in wording(place) for piece in pieces)
        )
        if not pieces:
            continue
        if holder := next(holders, None):
            if holder not in cited:
                yield missing(_("This source is quoted: cite it"), holder, *at(text, span))
        elif may_be_translated:
            message = _("No source has these very words: confirm that they translate a source's")
            yield Finding("confirm", message, *at(text, span))
        elif cites_by_hand:
            message = _("No source has these very words: confirm that a citation of yours has")
            yield Finding("confirm", message, *at(text, span))
        else:
            yield Finding("invented", _("No source holds this quotation"), *at(text, span))


def _spoken(prose: str, span: Span) -> Iterator[Span]:
    """A block quotation may hold the speaker's name beside the words in quotation marks."""
    start, end = span
    inside = prose[start:end]
    is_block = inside[:1] in "> "  # a tag has left spaces
    if is_block and (marked := markup.quotations("", inside.replace(">", " "))):
        yield from ((start + first, start + last) for first, last in marked)
    elif (
        is_block
        or len(plain_words(inside)) > _TERM_WORDS
        or _SAID_BEFORE.search(prose[max(0, start - 30) : start])
        or _SAID_AFTER.match(prose, end)
    ):
        yield span


def _plain(text: str) -> str:
    return f" {' '.join(plain_words(text))} "
