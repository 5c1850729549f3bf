"""What stored robots.txt and tdmrep.json texts say, in bounded memory however many there are."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from aubebot.reading.rules import tdmrep
from aubebot.reading.rules.reserved_paths import PathRule
from aubebot.reading.rules.robots import Rules
from aubebot.store import robots
from aubebot.store.database import Database
from aubebot.store.robots import StoredFile

_PARSED_BYTES = 4 * 1024 * 1024  # of text held parsed, which takes about twelve times as much


class RuleFiles:
    """`remembers` lets it store what long texts were found to say."""

    def __init__(self, db: Database, token: str, remembers: bool = False) -> None:
        self.db, self.token, self.remembers = db, token, remembers
        self.today: dict[str, RuleFile] = {}  # by address, those that this run has followed
        self._files: dict[tuple[str, int], RuleFile] = {}
        self._parsed: dict[RuleFile, Rules | tdmrep.SiteRules] = {}  # the latest used is last
        self._parsed_bytes = 0

    def of(self, path: str, stored: StoredFile) -> "RuleFile":
        """`stored`, as the file that an origin has at `path`."""
        assert stored.text_id
        if not (file := self._files.get((path, stored.text_id))):
            file = RuleFile(self, path, stored.text_id, stored.size)
            self._files[path, stored.text_id] = file
            if stored.body is not None:
                self.parsed(file, stored.body)
        return file

    def parsed(self, file: "RuleFile", body: bytes | None = None) -> Any:
        if not (rules := self._parsed.pop(file, None)):
            body = robots.text(self.db, file.id) if body is None else body
            rules = tdmrep.SiteRules(body) if file.path == tdmrep.PATH else Rules(body, self.token)
            self._parsed_bytes += file.size
            while self._parsed and self._parsed_bytes > _PARSED_BYTES:
                oldest = next(iter(self._parsed))
                del self._parsed[oldest]
                self._parsed_bytes -= oldest.size
        self._parsed[file] = rules
        return rules


class RuleFile:
    """One text. It is parsed only for a question that has no answer yet."""

    def __init__(self, files: RuleFiles, path: str, text_id: int, size: int) -> None:
        self._files, self.path, self.id, self.size = files, path, text_id, size

    @property
    def crawl_delay(self) -> float:
        return float(self._ask("delay", lambda rules: rules.crawl_delay))

    def forbids(self, url: str) -> str | None:
        line: str | None = self._ask(f"forbids {url}", lambda rules: rules.forbids(url))
        return line

    def reserves(self, url: str) -> str | None:
        if not self._reserves_any():
            return None
        signal: str | None = self._ask(f"reserves {url}", lambda rules: rules.reserves(url))
        return signal

    def reservations(self) -> list[PathRule]:
        """Empty if it reserves nothing."""
        return self._files.parsed(self).reservations if self._reserves_any() else []

    def _reserves_any(self) -> bool:
        return bool(self._ask("reserves", lambda rules: any(no for _, no in rules.reservations)))

    def _ask(self, question: str, find: Callable[[Any], Any]) -> Any:
        files, answers, question = self._files, self._answers, f"{self.path} {question}"
        if question not in answers:
            answers[question] = find(files.parsed(self))
            if self.size > robots.SHORT_BYTES and files.remembers:
                robots.save_verdict(files.db, self.id, files.token, question, answers[question])
        return answers[question]

    @cached_property
    def _answers(self) -> dict[str, Any]:
        is_long = self.size > robots.SHORT_BYTES
        return robots.verdicts(self._files.db, self.id, self._files.token) if is_long else {}
