import socket
import time

from lxml import html

from tests.support.collected import item
from tests.support.content import publish
from tests.support.desk import opener, running_desk

PAGES = (
    *("/", "/stories/1?checked", "/items/1", "/drafts", "/search?q=kervaro", "/sources"),
    *("/sources/1", "/sources/troubles", "/audit"),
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
    post("/stories/1/draft", text=MARKUP)
    for path in PAGES:
        answer = client.get(path)
        page = html.fromstring(answer.text)
        assert answer.status_code == 200, path
        assert (MARKUP in page.text_content()) == (path != "/audit"), path
        assert not page.xpath("//*[@onerror] | //script[not(@src)]"), path
        assert all(link[0] in "/#" for _, _, link, _ in page.iterlinks()), path


def test_bad_addresses_get_a_plain_answer(client):
    expected = {
        "/stories/99": 404,
        f"/items/{10**30}": 404,
        f"/sources/{10**17}": 404,
        "/drafts/9.md": 404,
        "/search?q=%00": 400,
        "/search?since=soon": 400,
        "/audit?host=%2F%2F": 400,
        f"/?page={10**30}&hours=x&_external=1&endpoint=x": 200,
        f"/stories/1?version={10**30}&page=2&story_id=x": 200,
    }
    assert {path: client.get(path).status_code for path in expected} == expected


def test_a_correction_that_cannot_be_made_says_why(robot, post):
    assert "at least two" in post("/stories/merge", story=[1]).text
    assert "no story 99" in post("/stories/merge", story=[1, 99]).text
    assert "but not all" in post("/stories/4/split", item=[8]).text
    assert "Tick the items" in post("/stories/1/move", story=3).text
    assert "stays paywalled" in post("/items/2/request").text
    assert "Moved to story 3" in post("/stories/1/move", story=3, item=[4]).text
    assert robot.column("SELECT story_id FROM items ORDER BY id") == [1, 1, 1, 3, 2, 3, 3, 4]


def test_health_and_audit_show_a_real_crawl(robot, client, site):
    robot.sql("UPDATE sources SET state = 'paused'")
    robot.add(publish(site, long=2), site.url("/absent.xml"))
    robot.crawl()
    labels = html.fromstring(client.get("/sources").text).xpath("//svg/@aria-label")
    assert any(label.startswith("3 requests") for label in labels)
    assert "404" in client.get("/sources/troubles").text
    assert "no breach" in client.get("/audit").text
    robot.sql("UPDATE requests SET headers = '{}'")
    assert "Breached:</b> identity" in client.get("/audit?days=7").text


def test_the_desk_groups_new_items_by_itself(robot):
    with running_desk(robot) as desk:
        item(robot.db, "Harbour crane lifts its first container")
        deadline = time.monotonic() + 60
        while b"Harbour crane" not in opener(desk)(desk).read():
            assert time.monotonic() < deadline


def test_a_busy_port_is_named(robot):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "in use" in robot.cli("desk", "--port", taken.getsockname()[1], code=1).stderr
