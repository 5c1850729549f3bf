import pytest
from hypothesis import given
from hypothesis import strategies as st

from aubebot.common.errors import AubeBotError
from aubebot.reading.lists import opml
from aubebot.reading.lists.opml import Listed
from aubebot.reading.lists.source_list import read_source_list, tidy

A, B = "https://a.example/feed.xml", "https://b.example/rss?x=1&y=2"
FULL = [Listed(A, "Le Progrès", ("énergie", "mer")), Listed(B, "Gazette", ())]
TABLE = f'name,url,tags\nLe Progrès,{A},"énergie, mer"\nGazette,{B},\n'
OPML = f"""<?xml version="1.0" encoding="UTF-8"?>
<opml version="2.0"><head><title>Mine</title></head><body>
<outline text="énergie"><outline title="mer">
<outline type="rss" text="Le Progrès" xmlUrl="{A}" htmlUrl="https://a.example/"/></outline></outline>
<!-- a remark --><outline text="An empty folder"/>
<outline text="Gazette" xmlUrl="{B.replace("&", "&amp;")}"/>
</body></opml>"""


def read(data, **options):
    found = read_source_list(data.encode() if isinstance(data, str) else data, **options)
    assert found.problems == []
    return found.feeds


@pytest.mark.parametrize(
    "data",
    [
        TABLE,
        TABLE.encode("utf-8-sig"),
        TABLE.encode("utf-16"),
        TABLE.encode("cp1252"),
        TABLE.replace("\n", "\r\n"),
        TABLE.replace("\n", "\r"),
        TABLE.replace("https://", ""),
        TABLE.replace("\n", ",,\n,,,,\n\n"),
        TABLE.replace("name,url,tags", " Feed Name , FEED_URL ,Catégories"),
        TABLE.replace("name,url,tags", "Titre,Où,Dossier"),
        TABLE.replace('"', ""),
        TABLE.partition("\n")[2],
        "Sources\nExported on Monday, by hand\n\n" + TABLE,
        TABLE + TABLE.partition("\n")[0],
        f"Nos flux;;\nNom;Adresse du flux;Tags\nLe Progrès;{A};énergie, mer\nGazette;{B};\n",
        f"sep=;\n#;Feed;URL;Tags\n1;Le Progrès;{A};énergie|mer\n2;Gazette;{B}\n",
        f"URL\tRSS\tName\tFolder\tTag\na.example\t{A}\tLe Progrès\ténergie\tmer\n\t{B}\tGazette",
        OPML,
        "\n " + OPML,
        OPML.encode("utf-16"),
        OPML.encode("cp1252"),
        OPML.replace("UTF-8", "ISO-8859-15").encode("iso-8859-15"),
        OPML.replace("&amp;", "&").replace("è", "&egrave;").replace("xmlUrl", "xmlurl"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(data):
    assert read(data) == FULL


@pytest.mark.parametrize("top", ["", "url\n", "My feeds, 2026\n\n", "# kept by hand\n"])
@pytest.mark.parametrize(
    "url", [B, "https://b.example/rss/0,12,,00.xml", "https://b.example/rss?topics=sea,wind;sun"]
)
def test_a_plain_list_keeps_each_address_whole(top, url):
    assert read(f"{top}{url}") == [Listed(url)]
    assert read(f"{top}  a.example/feed.xml  # daily\n\n{url}\n") == [Listed(A), Listed(url)]


@pytest.mark.parametrize(
    ("host", "name", "code_page"),
    [
        ("obec.example.cz", "Živě", "cp1250"),
        ("obec.example.cz", "Městská část Lodín", "cp1250"),
        ("miasto.example.pl", "Wiadomości z Łodzi", "cp1250"),
        ("jornal.example.br", "Ciência", "cp1252"),
        ("paper.example", "Cœur d’Île", "cp1252"),
    ],
)
def test_a_spreadsheets_code_page_is_recognised(host, name, code_page):
    url = f"https://{host}/rss"
    assert read(f"name;url\r\n{name};{url}\r\n".encode(code_page)) == [Listed(url, name)]


def test_a_code_page_can_be_named():
    assert read(f"{A};Živě".encode("cp852"), encoding="cp852") == [Listed(A, "Živě")]
    with pytest.raises(AubeBotError, match="not text in cp99"):
        read(A, encoding="cp99")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (f"{A}\n\nftp://b.example/", "line 3: only http and https"),
        (f"htp://b.example/\n{A}", "line 1: only http and https"),
        (f"url,name\n#REF!,Gazette\n{A}", "line 2: "),
        (f"{A}\nGazette", "line 2: this is not a web address"),
        (f"{A}\nhttps://ann:secret@b.example/", "line 2: the robot never logs in"),
        (f"{A},https://a.example/\n", "line 1: several addresses"),
        (f'name,url\n"Two\nlines",{A}\nGazette,', "line 4: the feed's address is missing"),
        (f"url,name\n{A},Sea, wind", "line 2: more cells than the header"),
        (OPML.replace(A, "mailto:a"), "line 4: only http and https"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(text, problem):
    (found,) = read_source_list(text.encode()).problems
    assert found.startswith(problem)
    assert "secret" not in found


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "lists no feed"),
        (b"name,url\n", "lists no feed"),
        (b"PK\x03\x04", "save the sheet as CSV"),
        (b"<rss/>", "not OPML"),
        (OPML.encode()[:-30], "line 6: the XML is broken"),
        (b"<opml>" + b"<outline>" * 5000, "line 1: the XML is broken"),
        (f'url,name\n{A},"Open\n{B},"Gazette"\n'.encode(), "line 2: a quotation mark"),
        (f"name,first,second\nGazette,{A},{B}".encode(), "line 1: head the column"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(data, cause):
    with pytest.raises(AubeBotError, match=cause):
        read_source_list(data)


def test_entities_are_never_expanded(tmp_path):
    (tmp_path / "private").write_text("secret")
    doctype = f'<!DOCTYPE opml [<!ENTITY a "aaaa"><!ENTITY b SYSTEM "{tmp_path}/private">]>'
    text = f'{doctype}<opml><body><outline text="&a;&b;" xmlUrl="{A}"/></body></opml>'
    assert read(text) == [Listed(A, "&a;&b;")]


LABELS = st.text("ab é,/<&\"';\x01", max_size=6)


@given(st.lists(st.tuples(LABELS, st.lists(LABELS, max_size=3)), min_size=1, max_size=4))
def test_an_export_reads_back_the_same(labels):
    feeds = [tidy(f"{B}{number}", *given) for number, given in enumerate(labels)]
    again = read(opml.write(feeds))
    assert {feed[:2] for feed in again} == {feed[:2] for feed in feeds}
    assert {(f.url, t) for f in again for t in f.tags} == {
        (f.url, t) for f in feeds for t in f.tags
    }


@given(st.sampled_from([TABLE, OPML]), st.integers(0, 400), st.binary(max_size=8))
def test_damage_is_never_a_crash_nor_text_that_cannot_be_stored(text, place, damage):
    data = text.encode()
    try:
        found = read_source_list(data[:place] + damage + data[place + 2 :])
    except AubeBotError:
        return
    assert found.feeds or found.problems
    assert b"\0" not in "".join(f"{f.url}{f.name}{''.join(f.tags)}" for f in found.feeds).encode()
