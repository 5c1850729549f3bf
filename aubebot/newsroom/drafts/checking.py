"""Hold a text against its story's sources: nothing copied, nothing invented, credit where due."""

import re
from collections.abc import Iterator, Sequence

from aubebot.common import limits
from aubebot.common.errors import AubeBotError
from aubebot.common.language import _
from aubebot.newsroom.drafts import citing, markup, number_check, quotations
from aubebot.newsroom.drafts.citing import key_of, keys_of
from aubebot.newsroom.drafts.content import AUTOMATIC, NO_FIGURE, TYPED
from aubebot.newsroom.drafts.copying import Wording
from aubebot.newsroom.drafts.findings import Finding, at
from aubebot.newsroom.drafts.material import Material
from aubebot.newsroom.drafts.outline import NO_HEADLINE, NO_TEXT, Draft, web_address
from aubebot.newsroom.stories.publishers import Item, publisher_of
from aubebot.reading.links import clean_link

QUOTE_WORDS = 25
TEXT_CHARS = 200_000
_PLACEHOLDER = re.compile(f"{NO_HEADLINE}|{NO_TEXT.rstrip('.')}")


def check(
    text: str,
    material: Material,
    own_site: str | None = None,
    quote_words: int = QUOTE_WORDS,
    language: str = "fr",
) -> list[Finding]:
    """Failures first, then warnings. Images may come from `own_site`, an address of the paper."""
    if len(text) > TEXT_CHARS:
        raise AubeBotError(_("The text is longer than %(most)s characters.", most=TEXT_CHARS))
    text = markup.unescaped(text)
    links = citing.Links(text)
    prose = markup.prose(text)
    by_hand = links.by_hand(prose, material.items)
    credits = [span for item in material.items for span in citing.credits(prose, item, links)]
    prose = markup.blanked(prose, credits)
    quoted = markup.quotations(text, prose)
    # A citation's title and date are not the editor's claims, but may still be a copy.
    claims = markup.blanked(prose, by_hand)
    cited = list(filter(links.cites, material.usable))
    sources = cited + [item for item in material.usable if item not in cited]
    found = [
        *_placeholders(text),
        *_copies(text, Wording(prose, quoted, quote_words), material.items),
        *quotations.too_long(text, prose, quoted, quote_words),
        *quotations.unsourced(text, claims, quoted, sources, cited, language, bool(by_hand)),
        *_images(text, material.items, own_site),
        *number_check.unsourced(text, claims, sources, cited, language),
        *citing.faults(text, links, material, bool(by_hand)),
    ]
    return _in_order(found)


def check_draft(draft: Draft, own_site: str | None = None) -> list[Finding]:
    """The check of its Markdown, and of the editor's choices."""
    found = check(draft.markdown(), draft.material, own_site, language=draft.style.language)
    content, figure = draft.content, draft.figure
    if figure and figure.items and not draft.names_for(figure):
        message = _("This source gives the key figure: cite it")
        found.insert(0, citing.missing(message, figure.items[0]))
    elif not figure and content.figure == TYPED:
        message = _("The key figure that you typed is not a number with its unit")
        found.append(Finding("figure", message, content.typed_figure))
    elif not figure and content.figure not in (AUTOMATIC, NO_FIGURE):
        message = _("The sources no longer give the key figure that was picked")
        found.append(Finding("figure", message, content.figure))
    for citation in content.citations:
        if not (citation.title and web_address(citation.url)):
            message = _("A citation needs a title and a web address")
            found.append(Finding("citation", message, citation.title or citation.url))
    return _in_order(found)


def _in_order(findings: Sequence[Finding]) -> list[Finding]:
    """A source that is missing for several reasons is asked for once."""
    once: dict[int | tuple[str, int], Finding] = {}
    for place, finding in enumerate(findings):
        is_link = finding.kind == "link"
        once.setdefault(("link", finding.item.id) if is_link and finding.item else place, finding)
    return sorted(once.values(), key=lambda f: (not f.fails, f.kind == "link", f.line or 0))


def _placeholders(text: str) -> Iterator[Finding]:
    for match in _PLACEHOLDER.finditer(text):
        message = _("The text is still to be written")
        if match[0] == NO_HEADLINE:
            message = _("The headline is still to be written")
        yield Finding("placeholder", message, *at(text, match.span()))


def _copies(text: str, indexed: Wording, items: Sequence[Item]) -> Iterator[Finding]:
    copies = [
        (copy, item)
        for item in items
        for source, cut_short in (
            (item.title, False),
            (item.body or "", False),
            (item.summary, len(item.summary) >= limits.SUMMARY_CHARS - 1),
        )
        for copy in indexed.copies_from(source, cut_short)
    ]
    shown_to = 0
    for copy, item in sorted(copies, key=lambda pair: (pair[0].span[0], -pair[0].words)):
        if copy.span[1] > shown_to:  # several sources can hold one passage
            shown_to = copy.span[1]
            kind, message = "run", _("%(count)s words follow a source's", count=copy.words)
            if copy.whole_sentence:
                kind, message = "sentence", _("A source's sentence is reused")
            yield Finding(kind, message, *at(text, copy.span), copy.original, item)


def _images(text: str, items: Sequence[Item], own_site: str | None) -> Iterator[Finding]:
    publishers = {item.publisher: item for item in items}
    articles = {key for item in items for key in keys_of(item)}
    for address, span, embedded in markup.remote_images(text):
        link = clean_link(address, "https://")
        publisher = publisher_of(link) if link else ""
        if not embedded and key_of(address) in articles:
            continue  # an entry that links to a picture is still owed its link
        if item := publishers.get(publisher):
            yield Finding("image", _("A source's image is used"), *at(text, span), item=item)
        elif not own_site or publisher != publisher_of(own_site):
            # Publishers serve their pictures from other domains, so no address proves innocence.
            message = _("An image from another site may be a source's: use a file of your own")
            yield Finding("image", message, *at(text, span))
