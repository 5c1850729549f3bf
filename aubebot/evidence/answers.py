"""What one page has been answered, so that asking again seldom costs the site anything."""

import re
import time
from collections import Counter
from typing import NamedTuple

from aubebot.evidence import limits
from aubebot.evidence.fetcher import Download

_NOT_READY = re.compile(
    rb"""(?ix)(?:^|"(?:status|state|estado|situacao)"\s*:)\s*"?
        (?:pending|queued|processing|running|waiting|in[-_ ]progress|pendente|processando)(?:"|\s*$)
      |"(?:ready|done|finished|complete|completed|pronto)"\s*:\s*false"""
)
_STATUS_BYTES = 300  # a longer answer is content, such as a list of pending orders


class Question(NamedTuple):
    """What makes two requests the same."""

    method: str
    url: str
    accept: str | None
    origin: str | None
    body: bytes


Trail = tuple[Question, ...]  # the requests of a redirect chain, in order


class File(NamedTuple):
    url: str  # after any redirects
    media_type: str
    body: bytes


class Answers:
    def __init__(self) -> None:
        self.files: dict[str, File] = {}  # by each address that led to them
        self.not_ready: Counter[str] = Counter()  # how often in a row each path has said so
        # A redirect is remembered with the way that led to it, as a site may set a cookie and
        # send the browser back to the same address.
        self._known: dict[Question | Trail, Download] = {}
        self._repeats: Counter[Question] = Counter()
        self._sent_at: dict[Question, float] = {}
        self._last_at = 0.0

    @property
    def awaited(self) -> str | None:
        """An address that the page polls, and that is still not ready."""
        return next((path for path, count in self.not_ready.items() if count > 1), None)

    def known(self, trail: Trail) -> Download | None:
        return self._known.get(trail[-1]) or self._known.get(trail)

    def poll_delay(self, question: Question) -> float | None:
        """A script asks again: how long to hold it back, or None if the last answer will do.

        It is polling if it has let some time pass, or if it keeps asking.
        """
        answer, now = self._known.get(question), time.monotonic()
        if not answer or answer.body is None or answer.may_be_wall:
            return None
        self._repeats[question] += 1
        is_prompt = self._repeats[question] < 2 and now - self._last_at < limits.POLL_SECONDS
        if is_prompt and not _says_not_yet(answer):
            return None
        return max(0, self._sent_at[question] + limits.POLL_SECONDS - now)

    def add(self, trail: Trail, answer: Download) -> None:
        question = trail[-1]
        self._known[trail if answer.is_redirect else question] = answer
        self._last_at = self._sent_at[question] = time.monotonic()
        if not answer.exchange or answer.is_redirect:
            return
        path = question.url.partition("?")[0]
        if _says_not_yet(answer):
            self.not_ready[path] += 1
        else:
            del self.not_ready[path]
        if answer.exchange.is_success and answer.body and question.method == "GET":
            file = File(question.url, answer.exchange.media_type, answer.body)
            self.files |= {hop.url: file for hop in trail}


def _says_not_yet(answer: Download) -> bool:
    if answer.exchange and answer.exchange.status == 202:
        return True
    body = answer.body or b""
    return len(body) < _STATUS_BYTES and bool(_NOT_READY.search(body))
