"""Really Simple Licensing, in the two forms that cost no request: in a page, and in a feed."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lxml import etree
from lxml.html import HtmlElement

from aubebot.reading.links import clean_link
from aubebot.reading.rules.reserved_paths import PathRule, as_pattern, first_match, signal_for
from aubebot.reading.text import one_line

NAMESPACE_HOST = b"rslstandard.org"
_AI_INPUT = {"all", "ai-all", "ai-input", "ai-use", "ai-summarize"}  # the last two are of drafts
_UNPAID = {"", "free", "attribution"}


class FeedTerms(NamedTuple):
    paths: list[PathRule]  # from outside the entries
    entries: dict[str, str]  # the signal, by each reserved entry's GUID and link, else its title


def in_page(page: HtmlElement, url: str) -> str | None:
    """The signal by which a page's inline licence reserves the page, or None."""
    contents = [
        content
        for script in page.iter("script")
        if script.get("type", "").strip().lower().startswith("application/rsl+xml")
        for content in _contents(_parsed((script.text or "").encode(errors="replace"), "utf-8"))
    ]
    return signal_for(_rules(contents), url)


def in_feed(body: bytes, url: str) -> FeedTerms:
    outside: list[etree._Element] = []
    inside: dict[etree._Element, list[etree._Element]] = {}
    for content in _contents(_parsed(body)):
        entry = next(content.iterancestors("{*}item", "{*}entry"), None)
        (outside if entry is None else inside.setdefault(entry, [])).append(content)
    terms = FeedTerms(_rules(outside), {})
    for entry, contents in inside.items():
        rules, link = _rules(contents), _link(entry, url)
        # Terms inside an entry are about that entry, even if they spell its address otherwise.
        match = first_match(rules, link or url) or max(rules, key=lambda rule: bool(rule[1]))
        if signal := match[1]:
            keys = [key for key in (_text(entry, "guid") or _text(entry, "id"), link) if key]
            terms.entries.update(dict.fromkeys(keys or [_text(entry, "title")], signal))
    return terms


def _parsed(xml: bytes, encoding: str | None = None) -> etree._Element | None:
    parser = etree.XMLParser(encoding=encoding, recover=True, resolve_entities=False)
    try:
        return etree.fromstring(xml[max(0, xml.find(b"<")) :], parser)
    except etree.XMLSyntaxError:
        return None


def _contents(root: etree._Element | None) -> Iterator[etree._Element]:
    """Known by their licences, since Atom and Media RSS have a `content` too."""
    for content in root.iter("{*}content") if root is not None else ():
        if content.find("{*}license") is not None and _is_rsl(content):
            yield content


def _is_rsl(element: etree._Element) -> bool:
    namespace = etree.QName(element).namespace
    return not namespace or NAMESPACE_HOST.decode() in namespace


def _rules(contents: Iterable[etree._Element]) -> list[PathRule]:
    """The most specific first. An empty `url` stands for the document itself."""
    rules = []
    for content in contents:
        location = content.get("url", "").strip()
        pattern = as_pattern(location) if location else "*"
        rules.append((not location, len(pattern), pattern, _objection(content)))
    rules.sort(key=lambda rule: (rule[0], rule[1], bool(rule[3])), reverse=True)
    return [(pattern, signal) for _, _, pattern, signal in rules]


def _objection(content: etree._Element) -> str | None:
    """A licence that lists its permitted uses permits no other, and the robot buys none."""
    licences = content.findall("{*}license")
    if any(_uses(licence, "prohibits") & _AI_INPUT for licence in licences):
        return "RSL terms prohibit AI input"
    permitting = [one for one in licences if (_uses(one, "permits") or _AI_INPUT) & _AI_INPUT]
    if not permitting:
        return "RSL terms do not permit AI input"
    if all(map(_asks_payment, permitting)):
        return "RSL terms permit AI input only against payment"
    return None


def _uses(licence: etree._Element, verb: str) -> set[str]:
    lists = [
        e.text or "" for e in licence.findall("{*}" + verb) if e.get("type", "usage") == "usage"
    ]
    return set(re.findall(r"[a-z-]+", " ".join(lists).lower()))


def _asks_payment(licence: etree._Element) -> bool:
    return any(e.get("type", "").lower() not in _UNPAID for e in licence.findall("{*}payment"))


def _link(entry: etree._Element, base: str) -> str | None:
    links = [e.get("href") or e.text for e in entry.findall("{*}link") if _is_alternate(e)]
    return clean_link(next(filter(None, [entry.findtext("{*}origLink"), *links]), ""), base)


def _is_alternate(link: etree._Element) -> bool:
    return link.get("rel", "alternate") == "alternate"


def _text(entry: etree._Element, name: str) -> str:
    return one_line(entry.findtext("{*}" + name) or "")
