"""A draft: the editor's content, with the figure and the sources as the story now stands."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from urllib.parse import quote

from aubebot.common.url_keys import link_key
from aubebot.newsroom.drafts.content import AUTOMATIC, TYPED, Citation, Content
from aubebot.newsroom.drafts.figures import Figure, KeyFigure, typed
from aubebot.newsroom.drafts.illustration import illustrate
from aubebot.newsroom.drafts.markup import shown
from aubebot.newsroom.drafts.material import Material
from aubebot.newsroom.drafts.style import DEFAULT, Style
from aubebot.newsroom.stories.publishers import Item, publisher_of
from aubebot.reading.text import one_line

NO_HEADLINE, NO_TEXT = "Titre à écrire", "Texte à écrire."
# An article in any language but French takes the English ones.
LABELS = {
    "fr": {
        "figure": "Chiffre clé",
        "by": "selon",
        "others": "Les sources divergent :",
        "seen": "consulté le",
        "untitled": "Sans titre",
    },
    "en": {
        "figure": "Key figure",
        "by": "according to",
        "others": "The sources differ:",
        "seen": "retrieved",
        "untitled": "Untitled",
    },
}
# Braces too, which open a site generator's shortcodes.
_MARKUP = re.compile(r"[\\`*_\[\]<>{~]|&(?=#?\w+;)")


@dataclass(frozen=True)
class Credit:
    title: str
    url: str | None
    publisher: str
    date: date | None
    date_in_words: str
    item_id: int | None = None


@dataclass(frozen=True)
class Draft:
    material: Material
    content: Content
    style: Style = DEFAULT

    @cached_property
    def figure(self) -> KeyFigure | None:
        """None too when the one that was picked is no longer in the sources."""
        if self.content.figure == AUTOMATIC:
            return self.material.key_figure
        own = typed(self.content.typed_figure) if self.content.figure == TYPED else None
        wanted = own.text if own else self.content.figure
        return next((figure for figure in self.material.figures if figure.text == wanted), own)

    @cached_property
    def sources(self) -> list[Item]:
        chosen = self.material.default_sources.union(self.content.added)
        chosen -= set(self.content.dropped)
        return [item for item in self.material.usable if item.id in chosen]

    @cached_property
    def credits(self) -> list[Credit]:
        articles: dict[str | int, Item] = {}
        for item in self.sources:  # the same article through two feeds is one source
            articles.setdefault(link_key(item.address) if item.address else item.id, item)
        return [*map(self._credit, articles.values()), *map(self._by_hand, self.content.citations)]

    @property
    def svg(self) -> str | None:
        return illustrate(self.figure, self.style) if self.figure else None

    @property
    def name(self) -> str:
        return f"story-{self.material.story_id}"

    @property
    def svg_name(self) -> str:
        return f"{self.name}.svg"

    @property
    def headline(self) -> str:
        return one_line(self.content.with_headline().headline) or NO_HEADLINE

    @property
    def text(self) -> str:
        return self.content.with_headline().text.rstrip() or NO_TEXT

    @property
    def opening(self) -> str:
        """The Markdown that comes before the text."""
        standfirst = one_line(self.content.standfirst)
        return f"# {self.headline}\n\n" + (f"**{standfirst}**\n\n" if standfirst else "")

    def markdown(self, image: str | None = None) -> str:
        """`image` is where the illustration is, by default beside it."""
        return self.opening + self.body(image)

    def body(self, image: str | None = None) -> str:
        figure = self._figure_block(image or self.svg_name)
        return "\n\n".join([self.text, *figure, self.source_block])

    @property
    def source_block(self) -> str:
        return "## Sources\n\n" + "".join(map(_line, self.credits))

    @property
    def _labels(self) -> dict[str, str]:
        return LABELS.get(self.style.language, LABELS["en"])

    def _figure_block(self, image: str) -> list[str]:
        if not self.figure:
            return []
        picture = f"![{escaped(self.figure.text)}]({image})"
        block = [f"## {self._labels['figure']}", picture, self._given(self.figure)]
        if others := list(filter(self.names_for, self.figure.disagreements)):
            block += [self._labels["others"], "\n".join(f"- {self._given(o)}" for o in others)]
        return block

    def names_for(self, figure: Figure) -> list[str]:
        """The cited sources that give a figure."""
        cited = {item.id for item in self.sources}
        return list(dict.fromkeys(name_of(item) for item in figure.items if item.id in cited))

    def _given(self, figure: Figure) -> str:
        names = escaped(", ".join(self.names_for(figure)))
        return f"**{escaped(figure.text)}**" + (f" {self._labels['by']} {names}" if names else "")

    def _credit(self, item: Item) -> Credit:
        day = item.published_on or (item.published_at or item.collected_at).astimezone().date()
        words = self.style.day(day)
        if not item.published_at:
            words = f"{self._labels['seen']} {words}"
        title = item.title or self._labels["untitled"]
        return Credit(title, web_address(item.address), name_of(item), day, words, item.id)

    def _by_hand(self, citation: Citation) -> Credit:
        day = None
        with suppress(ValueError):
            day = date.fromisoformat(citation.date)
        title, url = citation.title or self._labels["untitled"], web_address(citation.url)
        return Credit(title, url, citation.publisher, day, self.style.day(day) if day else "")


def name_of(item: Item) -> str:
    """The feed's name, unless the feed only relays another outlet's article."""
    relayed = item.publisher != publisher_of(item.feed_url)
    return item.publisher_name or (None if relayed else item.source) or item.publisher


def web_address(url: str | None) -> str | None:
    """Only such an address may become a link."""
    if not url or not re.match(r"(?i)https?://[^/\s]", url):
        return None
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f()<>\[\]{}\"\\`]", lambda match: quote(match[0]), url)


def escaped(text: str) -> str:
    """Others' words, unable to become Markdown or HTML, or to drive a terminal."""
    return _MARKUP.sub(lambda m: {"<": "&lt;", ">": "&gt;"}.get(m[0], "\\" + m[0]), shown(text))


def _line(credit: Credit) -> str:
    title = f"[{escaped(credit.title)}]({credit.url})" if credit.url else escaped(credit.title)
    parts = filter(None, [title, escaped(credit.publisher), credit.date_in_words])
    return f"- {', '.join(parts)}\n"
