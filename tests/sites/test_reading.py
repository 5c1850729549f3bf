import base64
import io
import struct
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aubebot.common.errors import AubeBotError
from aubebot.reading.lists.ranked_list import read_ranked_list
from aubebot.reading.page import parse_page
from aubebot.sites.home import site_icon, site_name
from aubebot.sites.icon import icon_type
from tests.sites.publishing import PNG, home, png

URL = "https://www.pristav.example/cs/"
FAVICON = "https://www.pristav.example/favicon.ico"


def parsed(**page):
    return parse_page(home(**page).encode(), "text/html; charset=utf-8")


def zipped(**files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def ico(picture):
    return struct.pack("<3H4B2H2I", 0, 1, 1, 16, 16, 0, 0, 1, 32, len(picture), 22) + picture


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Zprávy | Deník Přístav – vše o lodích", "Deník Přístav"),
        ("Úvodní stránka - Město Lodín", "Město Lodín"),
        ("Harbour Gazette: news from the quay, daily", "Harbour Gazette"),
        ("Home | Rolls-Boats", "Rolls-Boats"),
        ("\n  Vítejte na webu Lodín ", "Lodín"),
        ("港の新聞", "港の新聞"),
        ("Home", None),
        ("", None),
    ],
)
def test_a_title_is_cleaned_to_a_name(title, name):
    assert site_name(parsed(title=title), URL) == name


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ("", (FAVICON, None)),
        ('<link rel="ICON" href=" a.png ">', (URL + "a.png", None)),
        ('<base href="//cdn.example/x/"><link rel=icon href=a>', ("https://cdn.example/x/a", None)),
        ('<link rel="icon" href="a.svg?v=1"><link rel="icon" href="b">', (URL + "b", None)),
        (
            "<link rel=icon sizes=512x512 href=a><link rel=icon sizes=48x48 href=b>",
            (URL + "b", None),
        ),
        ('<link rel="mask-icon" href="a"><link rel="icon" href="javascript:1">', (FAVICON, None)),
        ('<link rel="icon" href="data:,">', (None, None)),
        ('<link rel="apple-touch-icon" href="t.png">', (URL + "t.png", None)),
        ("<link rel=apple-touch-icon-precomposed href=t>", (URL + "t", None)),
        ("<link rel=icon href=a.svg><link rel=apple-touch-icon href=t>", (URL + "t", None)),
        ('<link rel=icon href="data:,"><link rel=apple-touch-icon href=t>', (URL + "t", None)),
        ("<link rel=apple-touch-icon sizes=64x64 href=t><link rel=icon href=a>", (URL + "a", None)),
        (f'<link rel=icon href="data:;base64,{base64.b64encode(PNG).decode()}">', (None, PNG)),
    ],
)
def test_one_icon_is_chosen(head, expected):
    assert site_icon(parsed(head=head), URL) == expected


@pytest.mark.parametrize(
    ("picture", "kind"),
    [
        (lambda side: png(claimed_side=side), "image/png"),
        (lambda side: ico(png(claimed_side=side)), "image/x-icon"),
        (lambda side: ico(struct.pack("<3I", 40, side, side * 2)), "image/x-icon"),
        (lambda side: b"GIF89a" + struct.pack("<HH", side, side), "image/gif"),
        (
            lambda n: b"\xff\xd8\xff\xe0\0\x03x\xff\xc2\0\x11\x08" + struct.pack(">HH", n, n),
            "image/jpeg",
        ),
        (lambda side: b"RIFF....WEBPVP8L..../" + struct.pack("<I", side - 1), "image/webp"),
    ],
)
def test_an_icon_is_judged_by_its_bytes_and_size(picture, kind):
    assert (icon_type(picture(32)), icon_type(picture(9000))) == (kind, None)


@given(st.sampled_from([PNG[:16], ico(b"")[:6], b"\xff\xd8\xff", b"RIFF....WEBPVP8X"]), st.binary())
def test_a_broken_icon_is_no_error(start, rest):
    assert (icon_type(start + rest) or "image/").startswith("image/")


@pytest.mark.parametrize(
    "data",
    [
        b"1,a.cz\r\n2,b.com\r\n3,c.cz\r\n",
        zipped(**{"top-1m.csv": "1,a.cz\n2,b.com\n3,c.cz", "__MACOSX/._top-1m.csv": ""}),
        "Žebříček\n\nDoména;Pořadí\nc.cz;3\nA.CZ;1\nb.com;2\n".encode("utf-8-sig"),
        b"GlobalRank,TldRank,Domain\n1,1,a.cz\n2,1,b.com\n3,2,c.cz",
        "a.cz\n# a comment\nhttps://b.com\n\nc.cz/\na.cz".encode("utf-16"),
        b"1. a.cz\n2. b.com\n3. c.cz",
        b"a.cz,900\nb.com,80\nc.cz,7",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(data):
    everything = {"https://a.cz/": 1, "https://b.com/": 2, "https://c.cz/": 3}
    found = read_ranked_list(data, (), None)
    assert (found.ranks, found.skipped) == (everything, [])
    assert read_ranked_list(data, [".cz"], None).ranks == {"https://a.cz/": 1, "https://c.cz/": 3}
    assert read_ranked_list(data, ["CZ"], 1).ranks == {"https://a.cz/": 1}


def test_a_suffix_matches_whole_labels():
    data = b"1,acz.com\n2,a.cz.com\n3,a.xcz\n4,b.a.cz"
    assert read_ranked_list(data, ["cz"], None).ranks == {"https://b.a.cz/": 4}


def test_a_line_without_a_site_is_named():
    found = read_ranked_list(b"1,a.cz\n2,not a site\n3,http://me:pw@b.cz\n4,c.cz", (), None)
    assert list(found.ranks.values()) == [1, 4]
    assert [line.partition(":")[0] for line in found.skipped] == ["line 2", "line 3"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped(a="1,a.cz", b="1,b.cz"), "one file"),
        (zipped(a="1,a.cz")[:30], "zip cannot be read"),
        ("\n".join(f"s{n}.cz" for n in range(10_001)).encode(), "--limit"),
        (b"n/a,a.cz\n2,b.cz", "the first site has none"),
    ],
    ids=["two files", "broken zip", "too many", "no first rank"],
)
def test_a_file_that_cannot_be_the_list_is_refused(data, cause):
    with pytest.raises(AubeBotError, match=cause):
        read_ranked_list(data, (), None)
