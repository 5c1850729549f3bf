"""The parts of a Markdown, HTML or plain text that a check treats apart from its prose."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from aubebot.reading.text import one_line

Span = tuple[int, int]

FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\n(?=[\w-]+ ?[:=])((?s:.*?))\n\1 *$", re.MULTILINE)
_SETTING = re.compile(r"(?m)^([\w-]+) ?[:=] *(.*)$")
_PROSE_SETTINGS = ("title", "description", "summary")
_ENTITY = re.compile(r"&#?\w+;")
_ADDRESS = re.compile(r"(?i)(?:https?:|(?<=[(\"'=]))//[^\s<>\"\]]+")
_IMAGE_FILE = re.compile(r"(?i)\.(avif|bmp|gif|jpe?g|png|svg|tiff?|webp)([?#&]|$)")
_EMBEDDING = re.compile(
    r"(?i)!\[(?:[^\[\]]|\[[^\[\]]*\]){0,500}\]\([^)]{0,2100}\)"
    r"|<(?:img|source|image)\b[^<>]*>|\burl\([^()]*\)"
)
_IMAGE_REFERENCE = re.compile(r"!\[([^\[\]]*)\](?:\[([^\[\]]+)\])?(?!\()")
_TAG = re.compile(r"</?[a-zA-Z][a-zA-Z0-9]*(?:\s+[\w:-]+=(?:\"[^\"<]*\"|'[^'<]*'|[^\s<>]+))*\s*/?>")
_TARGET = re.compile(r"(?<=\])\([^\s()]*(?: \"[^\"\n]*\")?\)")
_QUOTATION = re.compile(
    r"«[^«»]*»|„[^„“”]*[“”]|“[^“”]*”|»(?=\w)[^«»]*«|‹[^‹›]*›"
    r"|(?<!\w)\"(?:[^\"\n]|\n(?!\s*\n))*\""
    r"|(?<![\w'’])[‘'](?=\w)(?:[^‘'’\n]|(?<=\w)['’](?=\w))*['’](?!\w)"
    r"|(?m:(?:^ {0,3}>.*\n?)+)"
)
_QUOTING_TAG = re.compile(r"(?is)<(blockquote|q)\b[^<>]*>(?:(?!<\1\b).)*?</\1>")
_SENTENCE = re.compile(r"(?:[^.!?…。\n]|[.!?](?=\w)|(?<=\b[A-Z])\.|\.(?= [a-zà-ÿ]))+")


def shown(text: str) -> str:
    """On one line, without control characters."""
    return one_line(re.sub(r"[\x80-\x9f]", " ", text))


def front_matter(text: str) -> dict[str, str]:
    """Its one-line settings, in YAML or TOML."""
    matter = FRONT_MATTER.match(text)
    return {key: _unquoted(value) for key, value in _SETTING.findall(matter[2] if matter else "")}


def unescaped(text: str) -> str:
    """As a reader sees it, line for line: without entities or the syntax of its front matter."""

    def as_read(setting: re.Match[str]) -> str:
        value = " ".join(_unquoted(setting[2]).split())
        if setting[1] in _PROSE_SETTINGS:
            return f"# {value}"
        return " ".join(address for address, _ in addresses(value))

    text = re.sub(r"\r\n?", "\n", text)
    text = FRONT_MATTER.sub(lambda matter: _SETTING.sub(as_read, matter[0]), text)
    return _ENTITY.sub(lambda match: html.unescape(match[0]), text)


def _unquoted(value: str) -> str:
    value = value.strip()
    if len(value) < 2 or value[0] != value[-1] or value[0] not in "'\"":
        return value
    with suppress(ValueError):
        return str(json.loads(value))
    return value[1:-1].replace("''", "'")


def addresses(text: str) -> Iterator[tuple[str, Span]]:
    for match in _ADDRESS.finditer(text):
        address = match[0]
        depth = 0
        for place, char in enumerate(address):  # a bracket that it did not open is not its own
            depth += (char == "(") - (char == ")")
            if depth < 0:
                address = address[:place]
                break
        address = address.rstrip(".,;:!?'*»”’")
        yield address, (match.start(), match.start() + len(address))


def remote_images(text: str) -> Iterator[tuple[str, Span, bool]]:
    """Addresses that are shown as an image (True), or that only name an image file."""
    embedded = {
        match.start() + start
        for match in _EMBEDDING.finditer(text)
        for _, (start, _) in addresses(match[0])
    }
    labels = {f"[{match[2] or match[1]}]:".lower() for match in _IMAGE_REFERENCE.finditer(text)}
    for address, (start, end) in addresses(text):
        label = text[max(0, start - 200) : start].rpartition("\n")[2].strip(" <").lower()
        is_shown = start in embedded or label in labels
        if is_shown or _IMAGE_FILE.search(address):
            yield address, (start, end), is_shown


def prose(text: str) -> str:
    """The text with spaces in place of its addresses and tags, so that places stay the same."""
    text = blanked(text, (match.span() for match in _TAG.finditer(text)))
    text = blanked(text, (match.span() for match in _TARGET.finditer(text)))
    return blanked(text, (span for _, span in addresses(text)))


def blanked(text: str, spans: Iterable[Span]) -> str:
    chars = list(text)
    for start, end in spans:
        chars[start:end] = re.sub(r"[^\n]", " ", text[start:end])
    return "".join(chars)


def quotations(text: str, its_prose: str) -> list[Span]:
    found = (*_QUOTATION.finditer(its_prose), *_QUOTING_TAG.finditer(text))
    return sorted(match.span() for match in found)


def sentences(text: str) -> list[Span]:
    return [match.span() for match in _SENTENCE.finditer(text)]
