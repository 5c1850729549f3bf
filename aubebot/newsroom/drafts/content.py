"""What an editor wrote and chose. Nothing that is generated is kept here."""

import re
from dataclasses import dataclass, replace
from typing import Self

AUTOMATIC, NO_FIGURE, TYPED = "automatic", "none", "typed"


@dataclass(frozen=True)
class Citation:
    """A source that the robot did not collect, such as a press release. Nothing fetches it."""

    title: str = ""
    url: str = ""
    publisher: str = ""
    date: str = ""  # YYYY-MM-DD


@dataclass(frozen=True)
class Content:
    headline: str = ""
    standfirst: str = ""
    text: str = ""  # Markdown
    tags: tuple[str, ...] = ()
    figure: str = AUTOMATIC  # or NO_FIGURE, TYPED, or the text of the candidate that was picked
    typed_figure: str = ""
    # Departures from the default sources, so that a publisher who joins the story is cited too.
    added: tuple[int, ...] = ()
    dropped: tuple[int, ...] = ()
    citations: tuple[Citation, ...] = ()

    @property
    def has_words(self) -> bool:
        return bool((self.headline + self.standfirst + self.text).strip())

    def with_headline(self) -> Self:
        """Where there is none, a heading that opens the text is the headline."""
        heading = None if self.headline else re.match(r"\s*# +(.*)\n*", self.text)
        if not heading:
            return self
        return replace(self, headline=heading[1].strip(), text=self.text[heading.end() :])
