import io
import re
import socket

import pytest
from lxml import html

from tests.support.content import publish
from tests.support.desk import text_of
from tests.support.web import Reply

OPML = b'<opml><body><outline text="Mer"><outline xmlUrl="https://a.example/f"/></outline></body></opml>'


def standing(client, source_id, language="en"):
    answer = client.get(f"/sources/{source_id}", headers={"Accept-Language": language})
    return text_of(answer, "//*[@id='standing']")


def upload(post, data, **form):
    return post("/sources/import", file=(io.BytesIO(data), "list"), **form)


def test_each_source_is_said_to_be_what_it_is_after_a_real_crawl(robot, client, web):
    robot.sql("UPDATE sources SET state = 'paused'")
    good, busy, banning, gone = (web.site() for _ in range(4))
    busy["/feed.xml"] = Reply(status=429, headers={"Retry-After": 3 * 86400})
    banning["/robots.txt"] = "User-agent: *\nDisallow: /"
    gone["/feed.xml"] = Reply(status=410)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        urls = [publish(good, long=2), good.url("/absent.xml")]
        urls += [site.url("/feed.xml") for site in (busy, banning, gone)]
        robot.add(*urls, f"http://127.0.0.1:{deaf.getsockname()[1]}/")
        robot.crawl()
    expected = {
        6: "^active last read",
        7: r"^failing There is nothing at this address \(error 404\). last tried",
        8: "^failing .*slow down.* pause, which ends: (.+). last tried.* at the earliest: \\1",
        9: "^banned The site’s robots.txt forbids it",
        10: r"^closed .*\(error 410\)\. last tried: \S+ Resume$",
        11: "^failing The site could not be reached",
    }
    for source_id, pattern in expected.items():
        assert re.search(pattern, standing(client, source_id))
    assert "has asked for a pause" in standing(client, 8)
    robot.sql("UPDATE hosts SET pause_asked = false")
    assert "The robot leaves the site alone" in standing(client, 8)
    assert "Il n’y a rien à cette adresse" in standing(client, 7, "fr")
    for path in ("/sources", "/sources/11", "/audit"):
        assert not re.search("Errno|AUBEBOT_|aubebot |refused\\.", text_of(client.get(path))), path

    robot.cli("exclude", good.host)
    robot.cli("sources", "remove", 9)
    assert standing(client, 7).startswith("excluded") and "next" not in standing(client, 6)
    assert standing(client, 9).startswith("removed")
    assert "absent.xml" not in client.get("/sources/troubles").text


def test_the_tiles_tell_a_runs_end_and_count_a_run_under_way(robot, client):
    robot.sql("INSERT INTO policies (policy) VALUES ('{}')")
    robot.sql(
        """INSERT INTO runs (spider, policy_id, trusted_networks, started_at, finished_at,
                             clock_set_back, ending, counts)
           VALUES ('feeds', 1, '{}', '2020-03-01 12:00Z', '2020-03-05 12:00Z',
                   '0', 'finished', '{}')"""
    )
    tiles = text_of(client.get("/sources"), "//dl[@class='tiles']/div/*")
    assert "Last run ended 5 Mar 2020" in tiles
    assert "New items in 24 hours 8" in tiles  # which no ended run has counted


def test_the_chart_counts_items_whatever_their_order(client):
    assert 'aria-label="Items a day: 2 in all"' in client.get("/sources/1").text


def test_a_page_past_the_last_leads_to_the_first(client):
    answer = client.get("/sources?page=9", follow_redirects=True)
    assert "Watt & Volt" in text_of(answer) and "No sources yet" not in answer.text


def test_a_source_from_the_desk_never_gets_the_loopback_exception(robot, post):
    assert "will not be read" in post("/sources/add", url="10.0.0.1/feed").text
    post("/sources/add", url="localhost:9/added")
    upload(post, b"http://127.0.0.1:9/imported")
    robot.add("http://127.0.0.1:9/kept", "http://127.0.0.1:9/moved", "http://127.0.0.1:9/removed")
    kept = "http://127.0.0.1:9/kept"
    post("/sources/9/edit", url=kept, shown_url=kept, name="Kept")
    post("/sources/10/edit", url="127.0.0.1:9/elsewhere")
    robot.sql("UPDATE sources SET removed_at = now(), state = 'closed' WHERE id = 11")
    post("/sources/add", url="127.0.0.1:9/removed")
    typed = robot.column("SELECT typed_url FROM sources WHERE id > 5 ORDER BY id")
    assert typed == [None, None, None, kept, None, None]


def test_a_local_server_hears_nothing_from_a_source_added_on_the_desk(robot, client, post, web):
    del robot.env["AUBEBOT_TRUSTED_NETWORKS"]
    robot.sql("UPDATE sources SET state = 'paused'")
    typed, added = web.site(), web.site()
    robot.add(publish(typed, long=1))
    post("/sources/add", url=publish(added, long=1))
    robot.crawl()
    assert "/feed.xml" in typed.paths and added.all_paths == []
    assert "private network" in standing(client, 7)


def test_one_of_a_home_pages_feeds_is_chosen_with_a_button(robot, client, post, site):
    robot.sql("UPDATE sources SET state = 'paused'")
    links = (
        f'<link rel="alternate" type="application/rss+xml" title="{name}" href="/rss?of={name}&a">'
        for name in ("Mer", "Terre")
    )
    site["/"] = f"<html><head>{''.join(links)}</head><body>Accueil</body></html>"
    post("/sources/add", url=site.url(), tags="local")
    robot.crawl()
    assert standing(client, 6).startswith("set aside This home page has several feeds")
    assert "next" not in standing(client, 6)
    page = client.get("/sources/6")
    assert "aubebot" not in text_of(page) and "Terre" in text_of(page, "//*[@id='offered']")

    (form,) = html.fromstring(page.text).xpath("//*[@id='offered']")
    chosen = publish(site, long=1, path="/rss?of=Terre&a")
    assert chosen in form.xpath(".//button/@value")
    post(form.action, url=chosen, **form.fields)
    robot.crawl()
    assert standing(client, 6).startswith("active") and robot.source(5).tags == ["local"]


def test_a_sources_filter_is_edited(robot, client, post):
    url = robot.source().url
    post("/sources/1/edit", url=url, shown_url=url, skip="Bons plans, promos\r\n\r\nJeux", only="")
    assert robot.source().skip_texts == ["Bons plans, promos", "Jeux"]
    assert text_of(client.get("/sources/1"), "//textarea") == "Bons plans, promos Jeux"


def test_a_tag_with_a_comma_outlasts_another_edit(robot, post):
    robot.sql("UPDATE sources SET tags = ARRAY['Mer, ports']")
    post("/sources/1/edit", url=robot.source().url, name="Vigie", tags="Mer, ports")
    assert (robot.source().name, robot.source().tags) == ("Vigie", ["Mer, ports"])


def test_a_list_is_imported_whole_or_with_its_bad_lines_left_out(robot, post):
    assert "Added: 1. Already there: 0." in upload(post, OPML, tags="test").text
    assert robot.source(5).tags == ["Mer", "test"]
    mixed = "nom;url\nÉcho;b.example/f\nVigie;ftp://c.example/f\n".encode("cp1252")
    assert "Line 3: The address must begin with http" in upload(post, mixed).text
    assert len(robot.sql("SELECT * FROM sources")) == 6
    assert "Lines left out: 1." in upload(post, mixed, skip_bad="on").text
    assert robot.source(6).name == "Écho"


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b"", "lists no feed"),
        (b"<rss></rss>", "not a list of feeds"),
        (b"PK\x03\x04", "Save the sheet as CSV"),
        (b"a" * 5_000_000, "too large"),
    ],
    ids=["empty", "feed", "workbook", "large"],
)
def test_a_file_that_is_no_list_says_why(post, data, said):
    assert said in text_of(upload(post, data))


def test_a_refused_edit_changes_nothing_and_keeps_what_was_typed(robot, post):
    before = robot.source()
    answer = post("/sources/1/edit", url=robot.source(1).url, name="Typed name")
    assert "belongs to source 2" in answer.text and 'value="Typed name"' in answer.text
    assert robot.source() == before


def test_the_list_is_filtered_by_name_number_tag_or_state(robot, client):
    def found(query):
        return text_of(client.get(f"/sources?{query}"), "//ul[@id='sources']/li/div/a")

    robot.sql("UPDATE sources SET name = 'Canal 2', state = 'paused', tags = '{Télé}' WHERE id = 5")
    assert found("q=2") == "Canal 2 Marine Power Weekly"
    assert found("q=tele") == found("state=paused") == "Canal 2"
    assert found("q=echo&state=paused") == ""
