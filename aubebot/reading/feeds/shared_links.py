"""The article that a link-sharing entry points to, where its own link is the comment thread."""

import re
from collections.abc import Sequence

from aubebot.reading.feeds.raw import RawText
from aubebot.reading.text import unescaped

_HREF = r"""<a\s[^<>]{0,200}?href=["'](https?://[^"'<>]+)["'][^<>]*>"""
# What each kind of site writes for the thread, and how it then marks the article.
_FORMS = {
    "[comments]": re.compile(rf"{_HREF}\s*\[link\]"),  # Reddit
    "Comments URL:": re.compile(rf"Article URL:\s*{_HREF}"),  # Hacker News, through hnrss
}
_SEARCHED_CHARS = 2000  # at each end of a text


def shared_link(texts: Sequence[RawText]) -> str:
    for text in texts:
        for sign, form in _FORMS.items():
            if sign in text.value:
                ends = f"{text.value[:_SEARCHED_CHARS]} {text.value[-_SEARCHED_CHARS:]}"
                if found := form.search(ends):
                    return unescaped(found[1])
    return ""
