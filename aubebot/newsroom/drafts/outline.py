"""A story's draft in Markdown: its key figure, the illustration and the source block."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote

from aubebot.common.url_keys import link_key
from aubebot.newsroom.drafts.figures import Figure, KeyFigure, key_figure
from aubebot.newsroom.drafts.illustration import illustrate
from aubebot.newsroom.stories.listing import Story
from aubebot.newsroom.stories.publishers import Item, publisher_of
from aubebot.reading.text import one_line

_MARKUP = re.compile(r"[\\`*_\[\]<>]|&(?=#?\w+;)")


@dataclass(frozen=True)
class Draft:
    story: Story
    figure: KeyFigure | None
    svg: str | None  # None when no source gives a figure
    source_block: str

    @property
    def svg_name(self) -> str:
        return f"story-{self.story.id}.svg"

    def markdown(self, text: str = "", image: str | None = None) -> str:
        """`text` is the article; `image` is where the illustration is, by default beside it."""
        parts = [text.strip() or "# Titre à écrire\n\nTexte à écrire.", "## Chiffre clé"]
        if self.figure:
            parts.append(f"![{_text(self.figure.text)}]({image or self.svg_name})")
            parts.append(_given(self.figure))
            if self.figure.disagreements:
                parts.append("Les sources divergent :")
                parts.append("\n".join(f"- {_given(other)}" for other in self.figure.disagreements))
        else:
            parts.append("Aucune source ne donne de chiffre.")
        return "\n\n".join([*parts, self.source_block])


def build(story: Story) -> Draft:
    figure = key_figure(story.items)
    return Draft(story, figure, illustrate(figure) if figure else None, _source_block(story.items))


def _source_block(items: Sequence[Item]) -> str:
    articles: dict[str | int, Item] = {}
    for item in items:  # the same article through two feeds is one source
        articles.setdefault(link_key(item.url) if item.url else item.id, item)
    return "## Sources\n\n" + "".join(map(_credit, articles.values()))


def _credit(item: Item) -> str:
    title = _text(item.title) or "Sans titre"
    if item.url and re.match(r"(?i)https?://", item.url):
        address = re.sub(r"[\s\x00-\x1f\x7f-\x9f()<>\[\]\"\\`]", lambda m: quote(m[0]), item.url)
        title = f"[{title}]({address})"
    date = f"{(item.published_at or item.collected_at).astimezone():%Y-%m-%d}"
    return f"- {title}, {_name(item)}, {date if item.published_at else f'consulté le {date}'}\n"


def _given(figure: Figure) -> str:
    return f"**{_text(figure.text)}** selon {', '.join(dict.fromkeys(map(_name, figure.items)))}"


def _name(item: Item) -> str:
    """The feed's name, unless the feed only relays another site's article."""
    relayed = item.publisher != publisher_of(item.feed_url)
    if item.source and relayed:
        return _text(f"{item.publisher} via {item.source}")
    return _text(item.source or item.publisher)


def _text(text: str) -> str:
    """Others' words, unable to become Markdown or HTML, or to drive a terminal."""
    shown = one_line(re.sub(r"[\x80-\x9f]", " ", text))
    return _MARKUP.sub(lambda m: {"<": "&lt;", ">": "&gt;"}.get(m[0], "\\" + m[0]), shown)
