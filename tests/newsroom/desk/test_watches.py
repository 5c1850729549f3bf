"""Watches, and searches and watches as Atom feeds."""

import io

import feedparser
from lxml import html

from tests.support.desk import COPIED, text_of


def feed_address(answer):
    return html.fromstring(answer.text).xpath("//input[@name='address']/@value")[0]


def test_a_watch_is_edited_without_showing_or_losing_where_it_notifies(robot, client, post):
    receiver = "json://127.0.0.1:9/very-secret"
    robot.cli("watch", "add", "Marées", "hydrolienne", "--notify", receiver, "--digest", "07:30")
    answer = post("/watches/1", name="Sable", query="sable", notify="json://127.0.0.1:9/other")
    assert "2 results" in text_of(answer)
    assert "very-secret" not in answer.text + client.get("/watches").text
    assert len(robot.sql("SELECT * FROM receivers")) == 1
    assert robot.column("SELECT digest::text FROM watches") == ["07:30:00"]


def test_a_watch_that_cannot_be_saved_says_why_and_keeps_the_form(robot, post):
    answer = post("/watches", name="Marées", query="(hydrolienne")
    assert answer.status_code == 400 and 'value="(hydrolienne"' in answer.text
    assert robot.sql("SELECT * FROM watches") == []


def test_a_feed_needs_only_its_own_secret_and_holds_no_body(robot, client, post):
    robot.sql("UPDATE items SET title = title || %s, url = NULL WHERE id = 1", " <b>&\x01")
    address = feed_address(post("/feeds", q="faiblit", since="7d"))  # a word of the body alone
    reader = client.application.test_client()
    answer = reader.get(address)
    feed = feedparser.parse(io.BytesIO(answer.data))
    assert (feed.version, feed.bozo, answer.mimetype) == ("atom10", False, "application/atom+xml")
    assert [entry.title[-7:] for entry in feed.entries] == ["le <b>&"]
    assert COPIED[:20] not in answer.text and "fioul" not in answer.text
    assert reader.get(address, headers={"If-None-Match": answer.headers["ETag"]}).status_code == 304
    secret = address.split("/")[-1].removesuffix(".atom")
    assert reader.get(f"/?token={secret}").status_code == 403
    assert reader.get(address.replace(secret, secret[:-1])).status_code == 404
    assert secret not in str(robot.sql("SELECT * FROM desk_feeds")) + client.get("/feeds").text


def test_a_feed_follows_its_watch_and_is_revoked_alone(client, post):
    post("/watches", name="Sable", query="sable")
    first, second = (feed_address(post("/feeds", watch=1)) for _ in range(2))
    post("/feeds/1/revoke")
    post("/watches/1", name="Voile", query="cargo")
    assert client.get(first).status_code == 404
    (entry,) = feedparser.parse(io.BytesIO(client.get(second).data)).entries
    assert entry.link.startswith("https://marine.example/") and "85%" in entry.summary
    assert entry.author == "Marine Power Weekly"
    post("/watches/1/remove")
    assert client.get(second).status_code == 404
