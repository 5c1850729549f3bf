from datetime import UTC, date, datetime

import pytest

from aubebot.reading.feeds.dates import bare_day, read_date
from tests.reading.samples import atom, only, rss

MARCH_10_0830 = """
Tue, 10 Mar 2026 08:30:00 GMT
Tue, 10 Mar 2026 09:30:00 +01:00
Tue, 10 Mar 2026 09:30 +0100
Tue,10 Mar 26 09:30:00 +0100
Mon, 10 Mar 2026 08:30:00 UT
Tuesday, 10 March 2026 03:30:00 EST
Tue, 10 Mar 2026 04:30:00 ET
Tue, 10 Mar 2026 14:00:00 +0530
Tue, 10 Mar 2026 09:30:00 GMT+1
Tue, 10 Mar 2026 09:30:00 +0100 (CET)
Tue, 10 Mar 2026 09:30:00 Europe/Paris
Tue, 10 Mar 2026 10:30:00 EET
Tue, 10 Mar 2026 11:30:00 MSK
Tue, 10 Mar 2026 08:30:00
Tue Mar 10 09:30:00 CET 2026
Tue Mar 10 09:30:00 +0100 2026
Tue Mar 10 2026 09:30:00 GMT+0100 (Central European Standard Time)
March 10th, 2026 at 8:30 AM
Mar 9, 2026 11:30pm -0900
10-Mar-2026 08:30:00
2026-03-10T09:30:00+01:00
2026-03-10T09:30:00+0100
2026-03-10t08:30:00.000z
2026-03-10 09:30:00 +0100
2026-03-10 09:30:00 CET
2026-03-10T09:30:00CET
2026-03-10T09:30:00+01:00[Europe/Paris]
2026/03/10 08:30
20260310T083000Z
1773131400
mar., 10 mars 2026 09:30:00 +0100
Mardi 10 mars 2026 à 9h30 CET
10/03/2026 - 08:30
Ter, 10 Mar 2026 05:30:00 -0300
terça-feira, 10 de março de 2026 às 05h30 BRT
Di, 10 Mär 2026 09:30:00 MEZ
Di, 10 Mrz 2026 09:30:00 +0100
Dienstag, 10. März 2026 um 08.30 Uhr
10.03.2026 08:30
út, 10 bře 2026 09:30:00 +0100
úterý 10. března 2026 9:30 SEČ
10. 3. 2026 8:30:00
wt., 10 mar 2026 09:30:00 +0100
10 marca 2026 r., godz. 08:30
martes, 10 de marzo de 2026 09:30:00 +0100
"""


@pytest.mark.parametrize("text", MARCH_10_0830.strip().splitlines())
def test_one_moment_in_many_spellings(text):
    assert read_date(text) == datetime(2026, 3, 10, 8, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("mar., 10 nov. 2026 12:00:00 +0100", "", "2026-11-10T11:00"),
        ("1er aout 2026 14h", "", "2026-08-01T14:00"),
        ("Sáb, 10 Out 2026 00:30:00 WEST", "", "2026-10-09T23:30"),
        ("Seg, 07 Set 2026 12:00:00 BST", "", "2026-09-07T11:00"),
        ("Mi, 01 Jul 2026 12:00:00 MESZ", "", "2026-07-01T10:00"),
        ("st, 01 čvc 2026 12:00:00 SELČ", "", "2026-07-01T10:00"),
        ("1. června 2026", "", "2026-06-01T00:00"),
        ("1. července 2026", "", "2026-07-01T00:00"),
        ("śr., 14 paź 2026 12:00:00 +0200", "", "2026-10-14T10:00"),
        ("Wed, 02 Sept 2026 12:05 am GMT", "", "2026-09-02T00:05"),
        ("Wed, 02 Sep 2026 24:00:00 +0000", "", "2026-09-03T00:00"),
        ("10 марта 2026 12:00", "ru-RU", "2026-03-10T12:00"),
        ("03/04/2026", "fr", "2026-04-02T22:00"),
        ("03/04/2026", "en-US", "2026-03-04T00:00"),
        ("Tue, 03/24/2026 - 08:30", "fr", "2026-03-24T07:30"),
        ("Mon, 01/04/2027 - 08:30", "", "2027-01-04T08:30"),
        ("Thu, 01/04/2027 - 08:30", "en-US", "2027-04-01T08:30"),
        ("lundi 01/04/2027 08:30", "fr", "2027-01-04T07:30"),
        ("Tue, 10 Mar 2026 16:30:00 CST", "zh-CN", "2026-03-10T08:30"),
        ("Tue, 10 Mar 2026 02:30:00 CST", "en", "2026-03-10T08:30"),
        ("2026-07-01 12:00", "cs_CZ", "2026-07-01T10:00"),
        ("2026-07-01 12:00", "French", "2026-07-01T10:00"),
        ("2026-07-01 12:00", "fr-CA", "2026-07-01T12:00"),
        ("2026-07-01 12:00", "en", "2026-07-01T12:00"),
        ("2026-03-10+01:00", "", "2026-03-09T23:00"),
    ],
)
def test_other_days(text, language, expected):
    assert read_date(text, language) == datetime.fromisoformat(expected + "Z")


@pytest.mark.parametrize(
    "text",
    [
        *(" ", "yesterday", "il y a 3 heures", "March 2026", "10 mars", "08:30", "Invalid Date"),
        *("Tue, 31 Feb 2026 08:30:00 GMT", "0000-00-00 00:00:00", "9999-12-31T23:59:59-12:00"),
        *("Mon, 01 Jan 0001 00:00:00 +0000", "Thu, 01 Jan 1970 01:00:00 +0100"),
        "Wed, 30 Nov -0001 00:00:00 +0000",
    ],
)
def test_no_date_is_invented(text):
    assert read_date(text) is None


@pytest.mark.parametrize("year", ["1404", "1826", "2569"])
def test_an_impossible_year_gives_way(year):
    dates = f"<published>{year}-03-10T08:30:00Z</published><updated>2026-03-10T08:30:00Z</updated>"
    assert only(atom(f"<title>A</title>{dates}")).published_at.year == 2026


def test_a_feed_that_declares_no_language_has_its_zone_too():
    title = "<title>Les habitants de la vallée inaugurent une nouvelle centrale</title>"
    assert only(rss(f"{title}<pubDate>2026-07-01 12:00</pubDate>")).published_at.hour == 10


@pytest.mark.parametrize(
    ("text", "is_day"),
    [
        *((text, True) for text in ("2026-03-10", "10 mars 2026", "20260310", "2026-03-10+09:00")),
        *((text, False) for text in ("2026-03-10T00:00Z", "10 mars 2026 9h", "1773131400")),
    ],
)
def test_a_date_without_a_time_is_a_day(text, is_day):
    assert bare_day(text, "fr") == (date(2026, 3, 10) if is_day else None)
