"""What the check reports."""

from collections.abc import Sequence
from dataclasses import dataclass

from aubebot.newsroom.drafts.markup import Span
from aubebot.newsroom.stories.publishers import Item

_WARNINGS = ("number", "confirm", "excluded")


@dataclass(frozen=True)
class Finding:
    kind: str  # docs/drafts.md lists them
    message: str
    passage: str = ""  # from the text
    line: int | None = None
    original: str = ""  # from the source
    item: Item | None = None

    @property
    def fails(self) -> bool:
        """Otherwise it is a warning."""
        return self.kind not in _WARNINGS


def passes(findings: Sequence[Finding]) -> bool:
    return not any(finding.fails for finding in findings)


def to_confirm(findings: Sequence[Finding]) -> list[str]:
    """The quotations that only the editor can vouch for."""
    return [finding.passage for finding in findings if finding.kind == "confirm"]


def at(text: str, span: Span) -> tuple[str, int]:
    """A passage, and its line."""
    return " ".join(text[span[0] : span[1]].split()), text.count("\n", 0, span[0]) + 1
