import socket
import time
from dataclasses import replace

import pytest
from lxml import html

from aubebot.newsroom.desk.pages import search as search_page
from aubebot.store import search
from tests.support.collected import item
from tests.support.desk import opener, running_desk, text_of

PAGES = (
    *("/", "/stories/1?checked", "/items/1", "/search?q=kervaro", "/sources", "/sources/1"),
    *("/sources/troubles", "/watches", "/watches/1", "/feeds"),
)
MARKUP = '"></textarea><script>x</script><img src=x onerror=x>'


def test_publishers_text_stays_text(robot, client, post):
    robot.sql(
        """UPDATE items SET title = title || %s, summary = summary || %s, body = body || %s,
                            text_reason = %s, language = %s, url = 'javascript:x'""",
        *[MARKUP] * 5,
    )
    robot.sql("UPDATE sources SET name = %s, last_error = %s, tags = ARRAY[%s]", *[MARKUP] * 3)
    robot.sql("UPDATE sources SET url = 'javascript:' || id")
    post("/watches", name=MARKUP, query="kervaro")
    post("/feeds", watch=1)
    post("/stories/1/taken", on=1)
    robot.sql("UPDATE story_marks SET editor = %s", MARKUP)
    for path in PAGES:
        answer = client.get(path)
        page = html.fromstring(answer.text)
        assert answer.status_code == 200, path
        assert MARKUP in page.text_content(), path
        assert not page.xpath("//*[@onerror] | //script[not(@src)]"), path
        assert all(link[0] in "/#" for _, _, link, _ in page.iterlinks()), path


def test_bad_addresses_get_a_plain_answer(client):
    expected = {
        "/stories/99": 404,
        "/story?number=1": 200,
        f"/watches/{10**17}": 404,
        "/?tag=unknown": 400,
        "/?query=%00": 400,
        "/audit?since=soon": 400,
        f"/items/{10**30}": 404,
        f"/sources/{10**17}": 404,
        "/drafts/9.md": 404,
        "/search?q=%00": 400,
        "/search?since=soon": 400,
        "/audit?host=%2F%2F": 400,
        f"/?page={10**30}&hours=x&_external=1&endpoint=x": 200,
        f"/stories/1?version={10**30}&page=2&story_id=x": 200,
    }
    assert {
        path: client.get(path, follow_redirects=True).status_code for path in expected
    } == expected


@pytest.mark.parametrize(
    ("path", "field"),
    [("/stories/99", "number"), ("/stories/abc", "number"), ("/audit?host=a+b", "host")],
)
def test_a_wrong_number_or_name_comes_with_the_form(client, path, field):
    answer = client.get(path)
    assert html.fromstring(answer.text).xpath(f"//main//input[@name='{field}']")
    assert text_of(answer, "//*[@role='alert']") and "aubebot " not in text_of(answer)


def test_a_wrong_number_keeps_the_story_and_what_was_ticked(post):
    answer = post("/stories/1/move", story="3a", item=[2, 4])
    page = html.fromstring(answer.text)
    assert "“3a” is not a number." in text_of(answer)
    assert page.xpath("//input[@name='item'][@checked]/@value") == ["2", "4"]
    assert "Merge it in" in post("/stories/merge", story=[1, "x"], back="/stories/1").text


def test_a_correction_that_cannot_be_made_says_why(robot, post):
    assert "at least two" in post("/stories/merge", story=[1]).text
    assert "no story 99" in post("/stories/merge", story=[1, 99]).text
    assert "but not all" in post("/stories/4/split", item=[8]).text
    assert "Tick the items" in post("/stories/1/move", story=3).text
    assert "cannot be requested. The page declares" in post("/items/2/request").text
    assert "Moved to story 3" in post("/stories/1/move", story=3, item=[4]).text
    assert robot.column("SELECT story_id FROM items ORDER BY id") == [1, 1, 1, 3, 2, 3, 3, 4]


def test_an_empty_installation_says_what_to_do_next(robot, client, post):
    robot.sql("DELETE FROM items; DELETE FROM sources")
    lists = ("/", "/drafts", "/search", "/watches", "/feeds", "/sources", "/audit")
    for path in lists:
        steps = text_of(client.get(path), "//*[@id='first-steps']")
        assert all(words in steps for words in ("Add sources", "aubebot crawl", "cron")), path
    post("/sources/add", url="paper.example/feed")
    steps = text_of(client.get("/"), "//*[@id='first-steps']")
    assert "aubebot crawl" in steps and "Add sources" not in steps
    item(robot.db, "A first headline", robot.source().id)
    assert "aubebot crawl" not in client.get("/").text


def test_a_summary_ends_on_a_whole_word(robot, client):
    robot.sql("UPDATE items SET summary = left(repeat('hydrolienne ', 49) || 'a ' || "
              "repeat('hydrolienne ', 9), 600), body = NULL")  # fmt: skip
    for path in ("/stories/1", "/items/1", "/search?q=kervaro"):
        shown = text_of(client.get(path), "//*[@class='excerpt' or @class='prose']")
        assert set(shown.replace("…", " ").split()) <= {"hydrolienne", "a"} and "…" in shown, path


def test_an_item_shows_its_authors_its_corrections_and_what_is_withheld(robot, client):
    robot.sql(
        """UPDATE items SET authors = '{La rédaction}', categories = '{Mer}', publisher = 'L’Écho',
               updated_at = now(), published_on = '2026-03-01' WHERE id = 1;
           INSERT INTO item_revisions VALUES (1, 'Ses premiers 24 MW', '', now())"""
    )
    shown = text_of(client.get("/items/1"))
    for words in ("La rédaction", "Mer", "Ses premiers 24 MW", "Changed:", "1 Mar 2026"):
        assert words in shown
    assert "Withheld" not in shown
    robot.sql("UPDATE items SET url = (SELECT url FROM items WHERE id = 5) WHERE id = 1")
    assert "Withheld from models" in text_of(client.get("/items/1"))
    assert "does not allow" in text_of(client.get("/stories/1"), "//*[@id='item-1']")
    assert "Paid Withheld from models" in text_of(client.get("/stories/1"), "//*[@id='item-2']")


def test_search_counts_its_results(robot, client, monkeypatch):
    monkeypatch.setattr(search_page, "_COUNT_SECONDS", 60)  # however busy this machine is
    assert "5 results" in text_of(client.get("/search?q=kervaro"))
    robot.sql(
        """INSERT INTO items (source_id, title, summary, collected_at, text_status)
           SELECT 1, 'Grue ' || n % 2, '', now(), 'pending' FROM generate_series(1, 1100) n"""
    )
    assert "550 results" in text_of(client.get("/search?q=grue+1&page=2"))
    french = client.get("/search?q=grue", headers={"Accept-Language": "fr"})
    assert "Plus de 1 000 résultats" in text_of(french)


def test_a_slow_count_is_left_for_the_editor_to_ask(robot, client, monkeypatch):
    robot.sql(
        """INSERT INTO items (source_id, title, summary, collected_at, text_status)
           SELECT 1, 'Grue', '', now(), 'pending' FROM generate_series(1, 60)"""
    )
    monkeypatch.setattr(search, "_IDS", f"{search._IDS}, pg_sleep(0.5)")
    first = client.get("/search?q=grue")
    assert "More than 25 results" in text_of(first)
    [link] = html.fromstring(first.text).xpath("//a[.='Count them']/@href")
    assert "60 results" in text_of(client.get(link))


def test_a_lost_database_is_not_explained_in_the_operators_words(robot, client, caplog):
    desk = client.application.extensions["desk"]
    lost = replace(desk.config, database_url=f"postgresql:///x?host={robot.folder}")
    client.application.extensions["desk"] = replace(desk, config=lost)
    answer = client.get("/")
    assert answer.status_code == 503 and "tell the operator" in answer.text
    assert "socket" in caplog.text and "socket" not in answer.text


def test_the_desk_groups_new_items_by_itself(robot):
    with running_desk(robot) as desk:
        item(robot.db, "Harbour crane lifts its first container")
        deadline = time.monotonic() + 60
        while b"Harbour crane" not in opener(desk)(desk).read():
            assert time.monotonic() < deadline


def test_a_busy_port_is_named(robot):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "in use" in robot.cli("desk", "--port", taken.getsockname()[1], code=1).stderr
