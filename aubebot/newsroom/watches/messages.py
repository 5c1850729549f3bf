"""The wording of notifications, in which a publisher's text stays text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple
from urllib.parse import quote

from aubebot.common.folding import letters

_LONGEST_TITLE = 300
_LINK = re.compile(r"(https?://\S+)")
_UNSAFE_IN_LINK = re.compile(r"""[][<>()*`|"\\]|@(?=(?i:everyone|here|channel|all|room)\b)""")
# @everyone and <!channel> call people, and [words](address) hides where it leads.
_LIVE = re.compile(r"(?<![^\W_])@(?=\S)|@(?=everyone|here|room)|<(?=[!#@])|\](?=\()")
_MARKDOWN = re.compile(r"[][\\*_~`|<>#]")
_ZERO_WIDTH_SPACE = "\u200b"


class Message(NamedTuple):
    subject: str
    body: str
    outbox_ids: Sequence[int] = ()


def of_matches(watch: str, matches: Sequence[Any], room: float) -> Iterator[Message]:
    """One message, or several for a service that takes no more than `room` bytes."""
    stories: dict[object, list[Any]] = {}
    for match in matches:
        stories.setdefault(match.story_id or letters(match.title) or match, []).append(match)
    parts = [(_story(copies), [copy.id for copy in copies]) for copies in stories.values()]
    for body, ids in _packed(parts, room):
        yield Message(f"{watch}: {len(ids)} new match{'es' * (len(ids) > 1)}", body, ids)


def for_operator(queued: Sequence[Any], room: float) -> Iterator[Message]:
    """What was queued under one subject goes together."""
    for subject in dict.fromkeys(row.subject for row in queued):
        parts = [(row.body, [row.id]) for row in queued if row.subject == subject]
        for body, ids in _packed(parts, room):
            yield Message(one_line(subject), body, ids)


def inert(text: str, escape_markdown: bool = False) -> str:
    """The same to a reader, but with no mention, markup or disguised link for a chat to act on."""

    def words(part: str) -> str:
        part = _LIVE.sub(rf"\g<0>{_ZERO_WIDTH_SPACE}", part)
        return _MARKDOWN.sub(r"\\\g<0>", part) if escape_markdown else part

    def link(part: str) -> str:
        return _UNSAFE_IN_LINK.sub(lambda found: quote(found[0]), part)

    return "".join((link if n % 2 else words)(part) for n, part in enumerate(_LINK.split(text)))


def one_line(text: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e]", " ", text).split())


def _story(copies: Sequence[Any]) -> str:
    """The first title, then each copy's publisher and link, and its title if it differs."""
    lines, said = [one_line(copies[0].title)[:_LONGEST_TITLE]], {letters(copies[0].title)}
    for copy in copies:
        title = None if letters(copy.title) in said else copy.title[:_LONGEST_TITLE]
        said.add(letters(copy.title))
        link = copy.url and re.sub(r"\s", "%20", copy.url)
        lines.append("  " + one_line(" · ".join(filter(None, (copy.publisher, title, link)))))
    return "\n".join(lines)


def _packed(parts: Iterable[tuple[str, list[int]]], room: float) -> Iterator[tuple[str, list[int]]]:
    texts: list[str] = []
    ids: list[int] = []
    used = 0
    for text, its_ids in parts:
        size = len(text.encode()) + len("\n\n")
        if texts and used + size > room:
            yield "\n\n".join(texts), ids
            texts, ids, used = [], [], 0
        texts.append(text)
        ids += its_ids
        used += size
    if texts:
        yield "\n\n".join(texts), ids
