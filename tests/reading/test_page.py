import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aubebot.reading.articles.article import read_article
from aubebot.reading.page import MAX_DEPTH, MAX_ELEMENTS, UnreadablePage, parse_page
from aubebot.reading.walls.challenge import challenge_signal
from aubebot.reading.walls.paywall import paywall_signal
from tests.support.content import PAID, PARAGRAPHS, article


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        ("<p>Příliš žluťoučký".encode("cp1250"), "text/html; charset=windows-1250"),
        ("<meta charset=iso-8859-2><p>Příliš žluťoučký".encode("latin2"), "text/html"),
        ("<meta charset=cp1250><p>Příliš žluťoučký".encode("cp1250"), "text/html; charset=utf-8"),
        ("<p>Příliš žluťoučký".encode(), "text/html; charset=iso-8859-1"),
        ("<p>Příliš žluťoučký".encode("utf-16"), "text/html; charset=utf-8"),
        ('<?xml version="1.0" encoding="UTF-8"?><html><p>Příliš žluťoučký'.encode(), ""),
    ],
)
def test_a_page_is_decoded_even_when_mislabelled(body, content_type):
    assert parse_page(body, content_type).findtext(".//p") == "Příliš žluťoučký"


@pytest.mark.parametrize("label", ["<meta charset=utf-8>", '<meta charset="UTF-16">'])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Die Brücke über den Fluss wird später geöffnet.", "cp1252"),
        ("Мост через реку откроют позже, чем обещали власти города.", "cp1251"),
    ],
)
def test_a_page_that_wrongly_says_unicode(label, text, encoding):
    assert parse_page(f"{label}<p>{text}".encode(encoding), "text/html").findtext(".//p") == text


@pytest.mark.parametrize("start", ["<html lang='en' /><body>", "<html><BODY class='a'/>"])
def test_a_page_that_closes_itself_at_once_is_read_on(start):
    page = parse_page(f"{start}<p>{PARAGRAPHS[0]}</p>{PAID}".encode(), "text/html")
    assert page.findtext("body/p") == PARAGRAPHS[0]
    assert paywall_signal(page)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (b"%PDF-1.7\n1 0 obj", "a PDF"),
        (b"ID3\x04\x00", "audio"),
        (b"\x00\x00\x00\x18ftypmp42", "video"),
        (b"\x89PNG\r\n", "an image"),
        (b'{"error": "none"}', "JSON"),
        (b'<?xml version="1.0"?>\n<rss version="2.0">', "a feed"),
        (bytes(range(256)), "binary data"),
        (b"<div>" * MAX_DEPTH, "nests more than"),
        (b"<br>" * MAX_ELEMENTS, "elements"),
        (b"<p " + b" ".join(b"a%d" % n for n in range(100_000)) + b">", "attributes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_refused_says_why(body, reason):
    with pytest.raises(UnreadablePage, match=reason):
        parse_page(body, "text/html")


def test_a_page_just_within_the_nesting_limit_is_read_to_its_end():
    deep = "<div>" * (MAX_DEPTH - 10) + "".join(f"<p>{text}</p>" for text in PARAGRAPHS)
    assert read_article(parse_page(deep.encode(), "")).text == "\n\n".join(PARAGRAPHS)
    assert paywall_signal(parse_page((deep + PAID).encode(), ""))


TAGS = "html head body title article h1 p div a br table td ul li script frameset svg x:y a-b nav"
PIECES = [f"<{slash}{tag}>" for tag in TAGS.split() for slash in ("", "/")]
PIECES += [*PARAGRAPHS[:3], "&#0;", "&#1;", "&#xd800;", "\0", "<!--", "<?x ?>", "<![CDATA[", "İ"]
PIECES += ['<div class="paywall">', '<p class="ad\1">', "<html lang='\0'>", "<meta charset=utf-7>"]
PIECES += ["Subscribe to continue reading.", "Already a subscriber?", "We use cookies", "+2AA-"]
PIECES += ["_cf_chl_opt", "<title>Cookies</title>", "<button>Accept", "Subscribers only"]
PIECES += ['<script type="application/ld+json">{"articleBody": "\\u0000\\ud800', '"}</script>']
SOUP = st.lists(st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=4), max_size=40)
CHARSETS = [
    "utf-8",
    "utf-16",
    "utf-7",
    "latin1",
    "hex",
    "idna",
    "unicode_escape",
    "undefined",
    "\0",
]


@settings(max_examples=400)
@given(SOUP.map(b"".join), st.sampled_from([0, 60, 140, 400]), st.sampled_from(CHARSETS))
def test_any_bytes_give_storable_text_or_a_plain_refusal(soup, place, charset):
    page = article().encode() if place else b""
    body, content_type = page[:place] + soup + page[place:], f"text/html; charset={charset}"
    headers = {"content-type": content_type, "location": soup[:40].decode("latin-1")}
    words = [challenge_signal("http://a.example/", status, headers, body) for status in (200, 302)]
    try:
        tree = parse_page(body, content_type)
        words.append(paywall_signal(tree))
        found = read_article(tree)
        words += [found.text, found.language]
    except UnreadablePage as error:
        words.append(str(error))
    # PostgreSQL refuses a NUL, and UTF-8 a lone surrogate.
    assert b"\0" not in "".join(filter(None, words)).encode()
