"""Identity: what successive reads of one feed leave in `items`."""

import time
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aubebot.collector.entries import row_for
from aubebot.collector.new_entries import NewEntries
from aubebot.policy import load_policy
from aubebot.reading.feeds.feed import NotAFeed
from aubebot.store.reads import active_sources
from tests.reading.feeds.test_feed import ENTRIES
from tests.reading.feeds.test_json_feed import board, notice
from tests.reading.samples import URL, read, rss
from tests.support.content import LONG_TEXT, PARAGRAPHS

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
    answer = SimpleNamespace(url=URL)

    def save(*entries, body=None, **changes):
        nonlocal memory
        body = body or rss(*entries)
        feed = read(body.encode(errors="surrogatepass"), limit=40, memory=memory)
        memory = feed.memory
        rows = {one.key: replace(row_for(one, answer, policy), **changes) for one in feed.entries}
        (source,) = active_sources(robot.db)
        new_entries = NewEntries(robot.db, source, 40, time.time(), lambda url: None, list)
        taken, overflowed = new_entries.take(feed, rows)
        return len(taken), overflowed

    return save


TEXT, OTHER_TEXT = PARAGRAPHS[:2]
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


POST, TIMES = (f'<source url="https://{name}.test">{name}</source>' for name in ("post", "times"))
FLOOD = "Flood warning for {}. Stay indoors, keep off the roads and listen to the radio."
BLURB = "Read the full story on our website, and subscribe to our letter for more every day."
# An entry, and the one that takes its place in a feed that is otherwise unchanged.
SAME = {
    "one guid, with a new link and date": (entry("a", "/a", CRANE, 5), entry("a", "/b", CRANE, 9)),
    "a token, and no text": (entry("a", "/a", CRANE, 60), entry("b", "/b", CRANE, 60)),
    "a slug and a wholly new headline": (
        entry("a", "/a", CRANE, 5, TEXT),
        entry("b", "/b", BUS, 5, TEXT),
    ),
    "a slug, on the hour": (
        entry("a", "/a", CRANE, 60, f"{CRANE}. {TEXT}"),
        entry("b", "/b", "The crane rises at last", 60, f"The crane rises at last. {TEXT}"),
    ),
    "a slug and a later date": (
        entry("a", "/a", CRANE, 5, TEXT),
        entry("b", "/b", "The crane rises at last", 95, TEXT),
    ),
    "a new engine, in another zone and with shorter summaries": (
        entry("a", "/a", CRANE, 5, f"{TEXT} {OTHER_TEXT}"),
        entry("b", "/b", CRANE, 65, f"{TEXT} Engin […]"),
    ),
    "a new engine, without dates": (
        entry("a", "/a", CRANE, None, TEXT),
        entry("b", "/b", CRANE, None, TEXT),
    ),
    "a running story, rewritten": (
        entry("a", "/live/storm", "Storm reaches the coast", 5, TEXT),
        entry("b", "/live/storm", "Thousands without power", 305, f"After the storm. {OTHER_TEXT}"),
    ),
    "a running story at a plain address": (
        entry("a", "/a/1", "Bridge closed as the river rises", 5, TEXT),
        entry("b", "/a/1", "Bridge reopens as the river falls", 305, OTHER_TEXT),
    ),
    "a running story at a dated address, with no word in common": (
        entry("a", "/2026/03/10/talks", "Dockers walk out", 5, TEXT),
        entry("b", "/2026/03/10/talks", "Deal reached at midnight", 305, OTHER_TEXT),
    ),
    "a slug that keeps the article's number": (
        entry("a", "/654321-crane", CRANE, 60),
        entry("b", "/654321-bus", BUS, 60),
    ),
    "a slug and a figure, on the hour": (
        entry("a", "/lifts-3", "The crane lifts 3 tonnes", 60, TEXT),
        entry("b", "/lifts-5", "The crane lifts 5 tonnes", 60, TEXT),
    ),
    "a slug and a spelling, with no text": (
        entry("a", "/a", "The new batery lasts", 5),
        entry("b", "/b", "The new battery lasts", 5),
    ),
}
DIFFERENT = {
    "another word and no text": (
        entry("a", "/a", "Results of the men's final", 5),
        entry("b", "/b", "Results of the women's final", 5),
    ),
    "the feed's blurb, at the same minute": (
        entry("a", "/a", CRANE, 5, BLURB),
        entry("b", "/b", BUS, 5, BLURB),
    ),
    "morning and evening, with the feed's blurb": (
        entry("a", "/a", "The morning briefing from the port", 360, BLURB),
        entry("b", "/b", "The evening briefing from the port", 1080, BLURB),
    ),
    "two parts with one standfirst": (
        entry("a", "/a", "The story of the crane, part one", 5, TEXT),
        entry("b", "/b", "The story of the crane, part two", 5, TEXT),
    ),
    "one headline at two serial numbers": (
        entry("a", "/n/101", "Letters to the editor today", 5, TEXT),
        entry("b", "/n/102", "Letters to the editor today", 5, OTHER_TEXT),
    ),
    "a status page": (
        entry("a", "/status", "Service outage in the north", 5, TEXT),
        entry("b", "/status", "Service outage in the south", 95, OTHER_TEXT),
    ),
    "the front page, without guids": (entry("", "/", CRANE, 5, TEXT), entry("", "/", BUS, 95)),
    "one headline from two outlets": (
        entry("a", "/a", CRANE, 5) + POST,
        entry("b", "/b", CRANE, 5) + TIMES,
    ),
    "one form for two towns": (
        entry("a", "/a", "Flood warning", 60, FLOOD.format("Upton")),
        entry("b", "/b", "Flood warning", 60, FLOOD.format("Ashby")),
    ),
    "the towns are in the headlines": (
        entry("a", "/a", "Flood warning for Upton", 5, FLOOD.format("Upton")),
        entry("b", "/b", "Flood warning for Ashby", 5, FLOOD.format("Ashby")),
    ),
    "the towns are only in the headlines": (
        entry("a", "/a", "Flood warning for Upton", 5),
        entry("b", "/b", "Flood warning for Ashby", 5),
    ),
    "two at the same minute": (
        entry("a", "/a", CRANE, 5, TEXT),
        entry("b", "/b", BUS, 5, OTHER_TEXT),
    ),
    "a series with one blurb": (
        entry("a", "/a", "Episode 1", 60, TEXT),
        entry("b", "/b", "Episode 2", 60, TEXT),
    ),
    "a yearly article": (
        entry("a", "/a", CRANE, 5, TEXT, year=2025),
        entry("b", "/b", CRANE, 5, TEXT),
    ),
    "a page of alerts": (
        entry("a", "/alerts", CRANE, 5, TEXT),
        entry("b", "/alerts", BUS, 9, OTHER_TEXT),
    ),
    "a bulletin's page": (
        entry("a", "/the-weather-today", "Weather for Monday", 5, FLOOD.format("Upton"), year=2025),
        entry("b", "/the-weather-today", "Weather for Tuesday", 5, FLOOD.format("Ashby")),
    ),
}


@pytest.mark.parametrize(("cases", "rows"), [(SAME, 2), (DIFFERENT, 3)], ids=["same", "different"])
def test_an_entry_that_replaces_another(robot, save, cases, rows):
    counts = {}
    for name, editions in cases.items():
        for one in editions:
            save(one, OTHER)
        counts[name] = len(robot.sql("DELETE FROM items RETURNING id"))
        save()
    assert counts == dict.fromkeys(cases, rows)


def test_notices_that_differ_only_in_their_identifiers(robot, save):
    assert save(body=board(*(notice(iri=f"urn:{n}") for n in range(3)))) == (3, False)
    save(body=board(notice("Dražba", iri="urn:7", číslo_jednací="7/26")))
    assert save(body=board(notice("Dražba", iri="urn:8", číslo_jednací="8/26"))) == (1, False)


@pytest.mark.parametrize("key", ["iri", "spisová_značka"])
def test_a_notice_that_replaces_its_like_is_another(save, key):
    other = notice("Dražba", iri="urn:other")
    save(body=board(notice(**{key: "urn:1"}), other))
    assert save(body=board(notice(**{key: "urn:2"}), other)) == (1, False)


def test_a_board_that_renames_every_notice_keeps_its_rows(save):
    for prefix, new in (("urn:old", 3), ("urn:new", 0)):
        notices = (notice(f"Dražba {n}", iri=f"{prefix}:{n}") for n in range(3))
        assert save(body=board(*notices)) == (new, False)


def test_a_notice_posted_ahead_keeps_its_day(robot, save):
    day = datetime.now(UTC).date() + timedelta(days=3)
    save(body=board(notice(vyvěšení={"datum": str(day)})))
    (item,) = robot.items()
    assert (item.published_on, item.published_at) == (day, item.collected_at)


def test_only_a_correction_leaves_a_trace(robot, save):
    save(entry("a", "/a", CRANE, 5, "It works. [3 comments]"))
    save(entry("a", "/a?v=2", CRANE, 5, "It works. [4 comments]") + "<category>Sea</category>")
    assert robot.sql("SELECT updated_at, categories FROM items") == [(None, ["Sea"])]
    save(entry("a", "/a", BUS, 5, "It works. [5 comments]"))
    (item,) = robot.items()
    earlier = (item.id, CRANE, "It works. [4 comments]", item.updated_at)
    assert robot.sql("TABLE item_revisions") == [earlier]
    robot.sql("DELETE FROM items")
    assert robot.sql("TABLE item_revisions") == []


def test_a_change_past_the_summary_counts_as_an_update(robot, save):
    save(entry("a", "/a", CRANE, 5, LONG_TEXT))
    save(entry("a", "/a", CRANE, 5, f"{LONG_TEXT} It has since broken down."))
    assert robot.items()[0].updated_at
    assert robot.sql("TABLE item_revisions") == []


def reports(numbers, text=""):
    return [entry(f"{n}", f"/{n}", f"Report {n}", n, text) for n in numbers]


def test_what_was_there_at_the_first_read_is_never_gone_back_into(robot, save):
    save(*reports(range(10, 110)))
    assert save(*reports(range(10, 110), "Every entry has changed.")) == (0, False)
    save()
    assert save(*reports([5, *range(10, 110)])) == (1, False)
    assert robot.items()[0].title == "Report 5"


def test_an_entry_waits_only_while_the_feed_lists_it(robot, save):
    save()
    assert save(*reports(range(1, 61))) == (40, True)
    assert save(*reports(range(11, 61), "Edited while it waited.")) == (10, False)
    assert {item.summary for item in robot.items()} == {"Edited while it waited."}
    assert robot.sql("TABLE waiting_entries") == []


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
