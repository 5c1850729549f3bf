"""The robot's public page, written from its policy."""

import re
from decimal import Decimal
from typing import Literal, NamedTuple
from urllib.parse import quote

from babel import Locale

from aubebot.common import limits
from aubebot.policy import Policy
from aubebot.reports.public_pages import render, wording_in
from aubebot.reports.public_pages.claims import claims, examples

# Sections whose claims are the items of a list. The others' are paragraphs.
_LISTS = ("reads", "never", "pace", "refusal", "use")
# A duration takes the first unit that it holds a whole number of, and at least so many.
_UNITS = (("day", 86400, 3), ("hour", 3600, 1), ("minute", 60, 1))


class Span(NamedTuple):
    kind: Literal["text", "code", "figure", "link"]
    text: str
    href: str = ""


class Wording:
    """One language's sentences, filled with one policy's values."""

    def __init__(self, policy: Policy, language: str) -> None:
        self._language = language
        self._texts = wording_in(language)
        self._policy = policy

    def label(self, name: str) -> str:
        return str(self._texts["labels"][name])

    def sentence(self, claim: str) -> list[Span]:
        spans = []
        for part in filter(None, re.split(r"(`[^`]*`|\{\w+\})", self._texts["claims"][claim])):
            if part.startswith("`"):
                spans.append(Span("code", part.strip("`")))
            elif part.startswith("{"):
                spans.append(self.value(part.strip("{}")))
            else:  # French puts a space before these, where no line may break
                spans.append(Span("text", re.sub(r" (?=[:;?»])|(?<=«) ", "\u00a0", part)))
        return spans

    def value(self, name: str) -> Span:
        policy = self._policy
        counts = {
            "items_per_read": (policy.items_per_read, "entry"),
            "short_summary_chars": (policy.short_summary_chars, "character"),
            "pages_per_source": (min(policy.pages_per_source, policy.pages_total), "page"),
            "pages_total": (policy.pages_total, "page"),
            "redirects": (limits.REDIRECTS, "redirect"),
            "site_retries": (policy.site_retries, "retry"),
        }
        if name in counts:
            return self._figure(*counts[name])
        if name.endswith("_seconds"):
            return self._duration(getattr(policy, name))
        if name == "operator" and policy.operator_url:
            return Span("link", policy.operator, policy.operator_url)
        if name in ("contact", "info_url", "key_directory"):
            return _linked(getattr(policy, name))
        return Span("text" if name == "operator" else "code", getattr(policy, name))

    def _duration(self, seconds: float) -> Span:
        for unit, size, least in _UNITS:
            if seconds % size == 0 and seconds >= size * least:
                return self._figure(seconds // size, unit)
        return self._figure(seconds, "second")

    def _figure(self, number: float, unit: str) -> Span:
        digits = f"{number:.6f}".rstrip("0").rstrip(".")
        forms = self._texts["units"][unit]
        form = forms.get(Locale(self._language).plural_form(Decimal(digits)), forms["other"])
        return Span("figure", f"{digits.replace('.', self.label('decimal'))} {form}")


def robot_page(policy: Policy, language: str, form: str) -> str:
    """`form` is html or md."""
    return render(
        f"robot.{form}",
        lang=language,
        policy=policy,
        about=getattr(policy, f"about_{language}"),
        words=Wording(policy, language),
        sections=claims(policy),
        examples=examples(policy),
        lists=_LISTS,
        markdown=_markdown,
        plain=_plain,
    )


def _linked(text: str) -> Span:
    if re.fullmatch(r"(?i)(https?://|mailto:)\S+", text):
        return Span("link", text.removeprefix("mailto:"), text)
    if re.fullmatch(r"[\w.+-]+@[\w.-]+", text):
        return Span("link", text, f"mailto:{text}")
    return Span("text", text)


def _markdown(*spans: Span) -> str:
    return "".join(map(_markdown_span, spans))


def _markdown_span(span: Span) -> str:
    match span.kind:
        case "code" if "`" in span.text:
            fence = "`" * (max(map(len, re.findall("`+", span.text))) + 1)
            return f"{fence} {span.text} {fence}"
        case "code":
            return f"`{span.text}`"
        case "figure":
            return f"**{span.text}**"
        case "link":
            return f"[{_plain(span.text)}]({quote(span.href, safe='%/:?#=&@+,;~!$')})"
    return _plain(span.text)


def _plain(text: str) -> str:
    """Text that Markdown shows as it is."""
    return re.sub(r"[\\`*_\[\]<>&~#]", r"\\\g<0>", text)
