"""Identity: what successive reads of one feed leave in `items`."""

import time
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from types import SimpleNamespace
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aubebot.collector.entries import row_for
from aubebot.collector.intake import Intake
from aubebot.policy import load_policy
from aubebot.reading.feeds.feed import NotAFeed
from tests.reading.feeds.test_feed import ENTRIES
from tests.reading.samples import URL, read, rss
from tests.support.content import LONG_TEXT

CRANE, BUS, HEAT = "The crane lifts at last", "Night buses go electric", "Heat cameras on loan"


def entry(guid, link, title, minute=None, text="", year=2026):
    date = minute and f"{year}-03-10T{minute // 60:02}:{minute % 60:02}Z"
    fields = {"guid": guid, "link": link, "title": title, "pubDate": date, "description": text}
    return "".join(f"<{name}>{escape(value)}</{name}>" for name, value in fields.items() if value)


@pytest.fixture
def save(robot):
    """One read, without the line. Gives how many entries were taken, and whether some must wait."""
    robot.add(URL)
    memory, policy = b"", load_policy("aubebot")
    answer = SimpleNamespace(url=URL, fetch=SimpleNamespace(reserves=None))

    def save(*entries, body=None, **changes):
        nonlocal memory
        body = body or rss(*entries)
        feed = read(body.encode(errors="surrogatepass"), limit=40, memory=memory)
        memory = feed.memory
        rows = {one.key: replace(row_for(one, answer, policy), **changes) for one in feed.entries}
        intake = Intake(robot.db, robot.source().id, True, 40, time.time(), lambda row: row)
        taken, overflowed = intake.take(feed, rows)
        return len(taken), overflowed

    return save


OTHER = entry("z", "/z", "Another story", 1)
# Each is a list of reads, then the titles that must be stored.
HISTORIES = {
    "headline, date and summary all edited": (
        [entry("a", "/a", CRANE, 5, "One")],
        [entry("a", "/a", BUS, 9, "Two")],
        [BUS],
    ),
    "edited without a guid": (
        [entry("", "/a", CRANE, 5), OTHER],
        [entry("", "/a", BUS, 9), OTHER],
        [BUS, "Another story"],
    ),
    "edited without a link": ([entry("a", "", CRANE)], [entry("a", "", BUS)], [BUS]),
    "edited with neither": (
        [entry("", "", CRANE, 5, "One")],
        [entry("", "", BUS, 5, "One"), entry("", "", HEAT, 6, "Two")],
        [BUS, HEAT],
    ),
    "the link follows the headline": (
        [entry("a", "/crane", CRANE, 5)],
        [entry("a", "/bus", BUS, 5)],
        [BUS],
    ),
    "guid and date are made at each read": (
        [entry("a", "/a", CRANE, 5), entry("b", "/b", BUS, 5), entry("c", "/c", "Old", 5)],
        [entry("d", "/a", CRANE, 9), entry("e", "/b", BUS, 9), entry("f", "/c", HEAT, 9)],
        [CRANE, BUS, HEAT],
    ),
    "the guid is a hash of the headline": (
        [entry("a", "/a", CRANE, 5, "One"), OTHER],
        [entry("b", "/a", BUS, 5, "One"), OTHER],
        [BUS, "Another story"],
    ),
    "the guid is the position": (
        [entry("1", "/b", BUS), entry("2", "/a", CRANE)],
        [entry("1", "/c", HEAT), entry("2", "/b", BUS)],
        [CRANE, BUS, HEAT],
    ),
    "the site moves": (
        [entry("http://old.test/a", "", CRANE, 5), entry("", "http://x.test/b", BUS)],
        [entry("https://new.test/a", "", CRANE, 5), entry("", "https://www.x.test/b", BUS)],
        [CRANE, BUS],
    ),
    "one guid for ever": (
        [entry("a", "/1", "Report 1", 5, "Same")],
        [entry("a", "/2", "Report 2", 6, "Same")],
        ["Report 1", "Report 2"],
    ),
    "one link for ever": (
        [entry("a", "/all", "Report 1", 5, "Same")],
        [entry("b", "/all", "Report 2", 6, "Same")],
        ["Report 1", "Report 2"],
    ),
    "one link and one guid, in a sliding window": (
        [entry("a", "/all", BUS, 6), entry("a", "/all", CRANE, 5)],
        [entry("a", "/all", HEAT, 7), entry("a", "/all", BUS, 6)],
        [entry("a", "/all", HEAT + " again", 7), entry("a", "/all", BUS, 6)],
        [CRANE, BUS, HEAT + " again"],
    ),
    "a notice that recurs": (
        [entry("a", "/all", "Road closed", 5), entry("b", "/all", BUS, 4)],
        [entry("c", "/all", "Road closed", 9), entry("d", "/all", "Road closed", 9)],
        ["Road closed"] * 3 + [BUS],
    ),
    "one headline, told apart by the text": (
        [entry("", "", "Status", None, "Two"), entry("", "", "Status", None, "One")],
        [entry("", "", "Status", None, "Three"), entry("", "", "Status", None, "Two")],
        ["Status"] * 3,
    ),
    "listed twice": (
        [entry("a", "/a", CRANE, 5), entry("b", "/a?utm_term=b", CRANE, 5)],
        [entry("c", "/a", CRANE, 5), entry("a", "/a", CRANE, 5), entry("a", "/a", CRANE, 6)],
        [CRANE],
    ),
    "gone and back": ([entry("a", "/a", CRANE)], [], [entry("a", "/a", CRANE)], [CRANE]),
}


def test_no_duplicate_and_no_loss(robot, save):
    for name, (*reads, expected) in HISTORIES.items():
        for entries in reads:
            save(*entries)
        assert sorted(robot.column("DELETE FROM items RETURNING title")) == sorted(expected), name
        save()


def test_a_known_entry_is_not_written_again(robot, save):
    save(entry("a", "/a", CRANE, 5, LONG_TEXT))
    before = robot.column("SELECT xmin FROM items")
    assert save(entry("a", "/a", CRANE, 5, LONG_TEXT) + "<comments>3</comments>") == (0, False)
    assert robot.column("SELECT xmin FROM items") == before


@pytest.mark.parametrize(
    ("status", "reason", "expected"),
    [
        ("pending", None, (BUS, "feed", LONG_TEXT)),
        ("feed", None, (BUS, "feed", LONG_TEXT)),
        ("paywalled", "declared", (BUS, "paywalled", None)),
        ("reserved", "noai", (BUS, "reserved", None)),
        ("failed", "erased on request", (CRANE, "failed", None)),
    ],
)
def test_an_edit_brings_a_body_unless_there_was_a_no(robot, save, status, reason, expected):
    save(entry("a", "/a", CRANE, 5, "Short"), text_status=status, text_reason=reason)
    save(entry("a", "/a", BUS, 5, LONG_TEXT))
    assert robot.sql("SELECT title, text_status, body FROM items") == [expected]


def test_an_edit_never_asks_for_the_page(robot, save):
    save(entry("a", "/a", CRANE, 5, LONG_TEXT))
    save(entry("a", "/a", BUS, 6, "Short"))
    (item,) = robot.items()
    assert (item.summary, item.published_at.minute) == ("Short", 6)
    assert (item.text_status, item.page_url) == ("feed", None)


def test_a_future_date_is_kept_aside(robot, save):
    save(entry("a", "/a", CRANE, 5, year=2999))
    save(entry("b", "/a", CRANE, 5, year=2999))
    (item,) = robot.items()
    assert (item.published_at, item.announced_at.year) == (item.collected_at, 2999)
    save(entry("b", "/a", CRANE, 5, year=2020))
    (item,) = robot.items()
    assert (item.published_at, item.announced_at) == (datetime(2020, 3, 10, 0, 5, tzinfo=UTC), None)


def test_an_overflow_is_told_only_when_there_is_one(save):
    def entries(last, guids=""):
        return [entry(f"{guids}{n}", f"/{n}", f"Report {n}", n) for n in range(1, last + 1)]

    save(*entries(60))
    assert save(*entries(100)) == (40, False)
    assert save(*entries(141)) == (40, True)
    assert save(*entries(143, guids="changed")) == (3, False)  # with the one that waited


@settings(max_examples=50)
@given(st.lists(ENTRIES, max_size=3))
def test_postgresql_takes_whatever_was_read(robot, save, entries):
    before = len(robot.items())
    with suppress(NotAFeed):
        new, _ = save(*entries)
        assert len(robot.items()) == before + new
