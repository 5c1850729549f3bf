import json
from datetime import UTC, datetime

import pytest

from aubebot.reading.feeds.feed import NotAFeed
from tests.reading.samples import only, read, titles

BOARD_PAGE = "https://obec.test/deska"


def board(*notices):
    return json.dumps({"typ": "Úřední deska", "stránka": BOARD_PAGE, "informace": notices})


def notice(name="Uzavírka ulice", **more):
    return {"název": {"en": "Other", "cs": name}, "vyvěšení": {"datum": "2026-07-01"}} | more


def test_json_feed():
    items = [
        {"id": 7, "url": "/a", "title": "A <b>", "summary": "S", "content_html": "<p>1<p>2\0"},
        {"id": "https://x.test/b", "content_text": "a <i> b", "date_modified": "2026-03-10"},
        None,
    ]
    body = {"version": "https://jsonfeed.org/version/1.1", "language": "fr-FR", "items": items}
    second, first = read("\ufeff" + json.dumps(body), "text/html").entries
    assert (first.guid, first.url, first.title) == ("7", "https://gazette.test/a", "A <b>")
    assert (first.summary, first.text, first.language) == ("S", "1\n\n2", "fr")
    assert (second.url, second.title) == ("https://x.test/b", "a <i> b")


@pytest.mark.parametrize("body", ['{"error": "no"}', '{"items": [{}]}', "[]", board(notice())[:-2]])
def test_other_json_is_no_feed(body):
    with pytest.raises(NotAFeed, match="JSON"):
        read(body)


def test_a_notice():
    given = notice(iri="urn:1", url="https://obec.test/d?a=1&amp;b=2", popis={"cs": "Od pondělí."})
    entry = only(board(given))
    assert (entry.guid, entry.url) == ("urn:1", "https://obec.test/d?a=1&b=2")
    assert (entry.title, entry.summary, entry.language) == ("Uzavírka ulice", "Od pondělí.", "cs")


@pytest.mark.parametrize(
    ("posted", "expected"),
    [
        ({"datum": "2026-07-01"}, (6, 30, 22)),
        ({"datum": "2026-01-02"}, (1, 1, 23)),
        ({"datum": "2026-07-01T10:00:00"}, (7, 1, 8)),
        ({"datum": "2026-07-01 10:00:00.0000000"}, (7, 1, 8)),
        ({"datum": "2026-07-01", "datum_a_čas": "2026-07-01T10:00:00Z"}, (7, 1, 10)),
        ({"nespecifikovaný": True}, None),
    ],
)
def test_dates_without_a_zone_are_pragues(posted, expected):
    date = only(board(notice(vyvěšení=posted))).published_at
    assert date == (expected and datetime(2026, *expected, tzinfo=UTC))


def test_an_attachment_is_never_the_link():
    files = [[{"url": f"https://obec.test/{number}.pdf"}] for number in (1, 2)]
    notices = notice(dokument=files[0]), notice(dokument=files[1], url=files[1][0]["url"])
    first, second = read(board(*notices)).entries
    assert first.url == second.url == BOARD_PAGE
    assert first.guid != second.guid


def test_years_of_notices_in_any_order():
    notices = [notice(str(y), vyvěšení={"datum": f"{y}-05-01"}) for y in (2019, 2026, 2021, 2025)]
    assert titles(read(board(*notices), limit=2)) == ["2026", "2025"]
    assert read(board()).entries == []
