"""Take a Markdown document apart: the editor's words, and the lines that were generated.

A line is left out only when the story's own items account for all of it.
"""

import html
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from aubebot.newsroom.drafts import markup
from aubebot.newsroom.drafts.citing import key_of, keys_of, linked_items
from aubebot.newsroom.drafts.content import NO_FIGURE, TYPED, Citation, Content
from aubebot.newsroom.drafts.material import Material
from aubebot.newsroom.drafts.outline import LABELS, NO_HEADLINE, NO_TEXT, escaped
from aubebot.newsroom.stories.publishers import Item
from aubebot.newsroom.words import plain_words
from aubebot.reading.text import one_line


def _label(name: str) -> str:
    return "(?:" + "|".join(labels[name] for labels in LABELS.values()) + ")"


_PICTURE = re.compile(r"!\[(.*)\]\((?:story-[0-9]+\.svg|data:image/svg\+xml;base64,[\w+/=]*)\)")
_GIVEN = re.compile(rf"(- )?\*\*(.*?)\*\*(?: {_label('by')} (.*))?")
_CREDIT = re.compile(
    rf"- (?:\[(?P<linked>.*)\]\((?P<url>\S+)\)|(?P<title>.*?)), (?P<names>.*), "
    rf"(?:{_label('seen')} )?"
    r"(?:[0-9]{4}-[0-9-]{5}|\w+\.? \w+,? [0-9]{4})"
)
_CITATION = re.compile(r"[-*] \[(.+)\]\((https?://\S+)\),? ?(.*)")
_FIXED = re.compile(
    rf"## {_label('figure')}|{_label('others')}|Aucune source ne donne de chiffre\.|## Sources"
    rf"|{re.escape(NO_TEXT)}"
)


def headline_of(document: str) -> str:
    """Of Markdown, HTML or plain text."""
    if title := markup.front_matter(document).get("title"):
        return title
    found = re.search(r"(?ims)^# +([^\n]+)|<h1\b[^<>]*>(.{1,1000}?)</h1>", document)
    line = found[1] or found[2] if found else markup.prose(document).strip().partition("\n")[0]
    return one_line(html.unescape(markup.prose(line)))[:300]


def words_of(document: str, items: Sequence[Item]) -> Content:
    """The figure and the sources are left to be made again from the story."""
    matter = markup.front_matter(document)
    whole = Content(matter.get("title", ""), text=markup.FRONT_MATTER.sub("", document))
    headline, text = whole.with_headline().headline, whole.with_headline().text
    figures = _PICTURE.findall(text)
    kept: list[str] = []
    after_generated = False
    for line in text.split("\n"):
        if _is_generated(line, figures, items):
            after_generated = True
        elif line or not (after_generated and kept[-1:] in ([], [""])):
            kept.append(line)
            after_generated = False
    return Content(
        headline="" if headline == NO_HEADLINE else headline,
        standfirst=matter.get("description", ""),
        text="\n".join(kept).strip("\n"),
        tags=_tags(matter.get("tags", "")),
    )


def content_of(document: str, material: Material) -> Content:
    """With the figure that the document shows, and the sources that it links to."""
    document, citations = _without_citations(document, material.items)
    cited = {item.id for item in linked_items(document, material.usable)}
    picture = _PICTURE.search(document)
    return replace(
        words_of(document, material.items),
        figure=TYPED if picture else NO_FIGURE,
        typed_figure=_as_read(picture[1]) if picture else "",
        added=tuple(cited),
        dropped=tuple(material.default_sources - cited),
        citations=tuple(citations),
    )


def _without_citations(document: str, items: Sequence[Item]) -> tuple[str, list[Citation]]:
    """The links that the editor put in the source list are taken out of it."""
    text, heading, sources = document.partition("\n## Sources\n")
    lines, citations = [], []
    for line in sources.split("\n"):
        if (link := _CITATION.fullmatch(line)) and not _is_generated(line, (), items):
            citations.append(Citation(_as_read(link[1]), link[2], _as_read(link[3])))
        else:
            lines.append(line)
    return text + heading + "\n".join(lines), citations


def _as_read(markdown: str) -> str:
    return html.unescape(re.sub(r"\\(\W|_)", r"\1", markdown))


def _is_generated(line: str, figures: Sequence[str], items: Sequence[Item]) -> bool:
    if _FIXED.fullmatch(line) or _PICTURE.fullmatch(line):
        return True
    if given := _GIVEN.fullmatch(line):
        is_disagreement = bool(given[1] and given[3])
        return (is_disagreement or given[2] in figures) and _only_names(given[3] or "", items)
    if (credit := _CREDIT.fullmatch(line)) and _only_names(credit["names"], items):
        if not credit["url"]:
            return any(credit["title"] == escaped(item.title) for item in items)
        # Another title is the editor's, unless the publisher has changed its own.
        title = plain_words(_as_read(credit["linked"]))
        linked = (item for item in items if key_of(credit["url"]) in keys_of(item))
        return any(item.updated_at or plain_words(item.title) == title for item in linked)
    return False


def _only_names(text: str, items: Sequence[Item]) -> bool:
    names = {name for i in items for name in (i.source, i.publisher, i.publisher_name) if name}
    for name in sorted(names, key=len, reverse=True):
        text = text.replace(escaped(name), "")
    return not text.replace(" via ", "").strip(", ")


def _tags(value: str) -> tuple[str, ...]:
    with suppress(ValueError):
        if isinstance(tags := json.loads(value), list):
            return tuple(map(str, tags))
    return tuple(filter(None, (tag.strip(" '\"") for tag in value.strip("[]").split(","))))
