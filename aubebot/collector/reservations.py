"""May this text be kept, and may this item go to a model? Decided here, from every signal read.

The middlewares only note what they read: robots.txt and tdmrep.json in `robots_files`, and
headers and RSL terms in `reservations`. A page's own signals end in its status.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from aubebot.common.addresses import origin_of
from aubebot.common.url_keys import page_key
from aubebot.line.rule_files import RuleFile, RuleFiles
from aubebot.policy import Policy
from aubebot.reading.rules import tdmrep
from aubebot.reading.rules.reserved_paths import signal_for
from aubebot.store import reservations, robots
from aubebot.store.database import Database
from aubebot.store.item_row import Row


class _Article(NamedTuple):
    source_id: int
    feeds: Sequence[str]
    pages: Sequence[str]  # its link and where that leads, as page keys
    keys: Sequence[str | None]  # its GUID, link and title
    collected_at: float = math.inf  # a signal that was lifted before then does not cover it

    @property
    def entry_subjects(self) -> list[str]:
        return [reservations.entry_subject(self.source_id, key) for key in self.keys if key]


def withheld(db: Database, policy: Policy, item_ids: Iterable[int]) -> dict[int, str]:
    """Those of the items of which nothing may go to a model, not even the title, each with why.

    A reason is a clause, such as "it is a paid article".
    """
    items = reservations.facts_of(db, item_ids)
    articles = [
        _Article(
            item.source_id,
            item.feed_urls,
            _page_keys(item.url, item.page_url, item.final_url),
            (item.guid, item.url, item.title),
            item.collected_at,
        )
        for item in items
    ]
    signals = _Signals(RuleFiles(db, policy.token), articles if policy.tdm != "off" else [])
    reasons = {}
    for item, article in zip(items, articles, strict=True):
        if item.status == "paywalled":
            reasons[item.id] = "it is a paid article"
        elif item.status:
            reasons[item.id] = ": ".join(filter(None, ("its text is reserved", item.reason)))
        elif policy.tdm != "off" and (signal := signals.covering(article)):
            reasons[item.id] = f"its text is reserved: {signal}"
    return reasons


class Keeper:
    """Takes out of one read's rows the texts that may not be kept.

    `unknown` says, by origin, why its rules could not be read.
    """

    def __init__(
        self, files: RuleFiles, source_id: int, feeds: Sequence[str], unknown: Mapping[str, str]
    ) -> None:
        self._files, self._source_id, self._feeds, self._unknown = files, source_id, feeds, unknown

    def __call__(self, rows: Sequence[Row]) -> list[Row]:
        articles = [
            _Article(
                self._source_id, self._feeds, _page_keys(row.url), (row.guid, row.url, row.title)
            )
            for row in rows
        ]
        signals = _Signals(self._files, articles)
        return [self._kept(row, one, signals) for row, one in zip(rows, articles, strict=True)]

    def _kept(self, row: Row, article: _Article, signals: "_Signals") -> Row:
        # Other signals are met when the page's turn comes, or leave the page to speak for itself.
        signal = signals.by_licence(article) if row.body is None else signals.covering(article)
        if signal:
            return replace(
                row, body=None, page_url=None, text_status="reserved", text_reason=signal
            )
        origins = map(origin_of, [*article.feeds, *article.pages]) if self._unknown else ()
        if row.body is not None and (
            why := next(filter(None, map(self._unknown.get, origins)), "")
        ):
            reason = f"the feed's text is kept only once the site's rules are known, and {why}"
            return replace(row, body=None, text_status="failed", text_reason=reason)
        return row


class _Signals:
    """All that has been read about some articles."""

    def __init__(self, files: RuleFiles, articles: Iterable[_Article]) -> None:
        self._files = files
        self._site_file = cache(self._load_site_file)
        subjects = {
            subject
            for article in articles
            for subject in (str(article.source_id), *article.entry_subjects, *article.pages)
        }
        self._noted: dict[str, list[reservations.Noted]] = {}
        self._read_notes(subjects)

    def covering(self, article: _Article) -> str | None:
        return self.by_licence(article) or next(filter(None, self._others(article)), None)

    def by_licence(self, article: _Article) -> str | None:
        if not self._noted:
            return None
        page = (article.pages or article.feeds)[0]
        signals = [self._note("entry", one, page, article) for one in article.entry_subjects]
        signals.append(self._note("feed terms", str(article.source_id), page, article))
        return next(filter(None, signals), None)

    def _others(self, article: _Article) -> Iterator[str | None]:
        source, feed = str(article.source_id), article.feeds[-1]
        if signal := self._note("feed header", source, feed, article):
            yield f"its feed came with {signal}"
        for page in article.pages:
            yield self._note("page", page, page, article)
        # TDMRep lets the feed's header `tdm-reservation: 0` override the file of its origin.
        overrides = any(
            note.kind == "feed header" and not note.lifted_at and not signal_for(note.rules, feed)
            for note in self._noted.get(source, ())
        )
        for url in dict.fromkeys([*article.pages, *article.feeds]):
            origin = origin_of(url)
            yield self._by_site(origin + robots.PATH, robots.PATH, url, article)
            if not (overrides and origin == origin_of(feed)):
                yield self._by_site(origin + tdmrep.PATH, tdmrep.PATH, url, article)

    def _by_site(self, address: str, path: str, url: str, article: _Article) -> str | None:
        file, addresses = self._site_file(address, path, article.collected_at < math.inf)
        if file and (signal := file.reserves(url)):
            return signal
        return next(
            filter(None, (self._note("file", one, url, article) for one in addresses)), None
        )

    def _load_site_file(
        self, address: str, path: str, with_former: bool
    ) -> tuple[RuleFile | None, list[str]]:
        """Today's file, and the addresses under which former ones are noted."""
        if not with_former and address in self._files.today:
            return self._files.today[address], []
        chain = robots.chain(self._files.db, address)
        stored, addresses = chain[-1][1], [url for url, _ in chain] if with_former else []
        self._read_notes(addresses)
        return self._files.of(path, stored) if stored and stored.text_id else None, addresses

    def _read_notes(self, subjects: Iterable[str]) -> None:
        for note in reservations.about(self._files.db, subjects) if subjects else ():
            self._noted.setdefault(note.subject, []).append(note)

    def _note(self, kind: str, subject: str, url: str, article: _Article) -> str | None:
        for note in self._noted.get(subject, ()):
            covers = note.lifted_at is None or article.collected_at <= note.lifted_at
            if note.kind == kind and covers and (signal := signal_for(note.rules, url)):
                return f"{signal}, as it stood before it was changed" if note.lifted_at else signal
        return None


def _page_keys(*urls: str | None) -> list[str]:
    keys = []
    for url in filter(None, urls):
        try:
            keys.append(page_key(url))
        except ValueError:  # an address that somebody edited by hand
            continue
    return list(dict.fromkeys(keys))
