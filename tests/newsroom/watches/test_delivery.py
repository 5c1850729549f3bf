from datetime import datetime, time, timedelta

import psycopg
import pytest

from aubebot.newsroom.watches import channel
from aubebot.newsroom.watches.delivery import deliver
from aubebot.store import notifications, watches
from aubebot.store.admin import editors
from aubebot.store.search import Filters
from tests.support.collected import item, source
from tests.support.receivers import SECRET

HOSTILE = "Crane @everyone <!channel> **now** [here](https://a.example/@all) <b>\r\nBcc: x"


def watch(robot, *urls, name="cranes", digest=None):
    watch_id = watches.add(robot.db, name, Filters("crane"), digest)
    notifications.set_addresses(robot.db, watch_id, urls)
    return watch_id


def send(robot, now=None):
    return deliver(robot.db, robot.policy, now)


def test_one_mail_has_titles_publishers_and_links_with_copies_folded(robot, mailbox):
    watch(robot, mailbox.url)
    for name in ("Écho du Port", "Gazette"):
        url = f"https://{name[-4:].lower()}.example/a"
        item(robot.db, "A crane à quai", source(robot.db, name), story_id=1, url=url)
    item(robot.db, "Ferry", body="Working text on a crane.", url="https://ferry.example/b")
    assert send(robot) == send(robot) == 0
    (mail,) = mailbox.mails
    assert mail["Subject"] == "cranes: 3 new matches"
    assert mail.get_body().get_content().splitlines() == [
        "A crane à quai",
        "  Écho du Port · https://port.example/a",
        "  Gazette · https://ette.example/a",
        "",
        "Ferry",
        "  Harbour Gazette · https://ferry.example/b",
    ]


def test_a_publishers_mentions_and_markup_stay_text(robot, hook, mailbox):
    watch(robot, hook.url("mmost"), mailbox.url + "&format=html")
    item(robot.db, HOSTILE, url="https://a.example/x y)[@channel")
    send(robot)
    chat = hook.posts[0]["text"]
    for live in ("@everyone", "@all", "@channel", "<!channel", "**", "](", "\nBcc"):
        assert live not in chat
    assert "Crane @everyone <!channel> **now**" in chat.replace("\u200b", "").replace("\\", "")
    html = mailbox.mails[0].get_body(["html"]).get_content()
    assert "<b>" not in html and "&lt;b&gt;" in html


def test_only_a_service_with_a_limit_gets_several_messages(robot, hook, mailbox):
    watch(robot, hook.url("mmost"), mailbox.url)
    feed = source(robot.db)
    for number in range(20):
        item(robot.db, f"Crane {number}. " + "word " * 30, feed)
    send(robot)
    texts = [post["text"] for post in hook.posts]
    assert len(mailbox.mails) == 1 and len(texts) > 1 and max(map(len, texts)) <= 4000
    assert all("".join(texts).count(f"Crane {number}.") == 1 for number in range(20))


@pytest.mark.parametrize("fault", ["HTTP 500", "no answer within"])
def test_a_failing_receiver_loses_nothing_and_holds_up_no_other(
    robot, hook, mailbox, monkeypatch, fault
):
    watch(robot, hook.url(), name="first")
    watch(robot, hook.url(), mailbox.url)
    item(robot.db, "Crane one")
    with monkeypatch.context() as patch:
        hook.status = 500
        if fault != "HTTP 500":
            hook.answering.clear()
            patch.setattr(channel, "SEND_SECONDS", 3)
        assert send(robot) == 2
    assert len(hook.arrivals) == len(mailbox.mails) == 1
    problems = notifications.problems(robot.db)
    assert len(problems) == 2 and fault in problems[0]
    assert SECRET not in str(problems)
    hook.status = 200
    hook.answering.set()
    item(robot.db, "Crane two")
    assert send(robot) == 0
    assert [body.count("Crane") for body in hook.bodies] == [2, 2]
    assert "Crane one" not in mailbox.mails[1].get_body().get_content()
    assert notifications.problems(robot.db) == []


def test_a_mended_address_gets_what_waited_for_the_wrong_one(robot, hook, mailbox):
    hook.status = 403
    watch_id = watch(robot, hook.url())
    item(robot.db, "Crane")
    send(robot)
    notifications.set_addresses(robot.db, watch_id, [mailbox.url])
    send(robot)
    assert len(mailbox.mails) == 1


def test_a_digest_comes_once_a_day_after_its_time(robot, hook):
    watch(robot, hook.url(), digest=time(7, 30))
    start = datetime(2026, 3, 2, 6).astimezone()
    robot.sql("UPDATE receivers SET caught_up_at = %s", start)
    sent = []
    for hours in (1, 2, 3, 25, 26):
        item(robot.db, f"Crane {hours}")
        send(robot, start + timedelta(hours=hours))
        sent.append(len(hook.posts))
    assert sent == [0, 1, 1, 1, 2]
    assert [body.count("Crane") for body in hook.bodies] == [2, 3]
    send(robot, start + timedelta(hours=50))  # with nothing to tell, which ends that day's turn
    item(robot.db, "Crane late")
    send(robot, start + timedelta(hours=51))
    assert len(hook.posts) == 2


def test_each_problem_is_told_once_and_again_if_it_returns(robot, hook):
    notifications.set_addresses(robot.db, None, [hook.url()])
    source(robot.db, "Gazette", outcome="failed")
    for error in ("HTTP 500", "HTTP 502", None, "HTTP 404"):
        robot.sql("UPDATE sources SET last_error = %s", error)
        send(robot)
    first, second = hook.bodies
    assert "Gazette, is failing: HTTP 500" in first and "not been crawled" in first
    assert "HTTP 404" in second and "crawled" not in second


def test_a_message_with_a_key_is_queued_once(robot, hook):
    assert not notifications.queue(robot.db, "Correction", "Nobody listens.", "a")
    notifications.set_addresses(robot.db, None, [hook.url()])
    assert notifications.queue(robot.db, "Correction", "A figure changed.", "a")
    assert not notifications.queue(robot.db, "Correction", "A figure changed.", "a")
    send(robot)
    told = [post["message"] for post in hook.posts if post["title"] == "Correction"]
    assert told == ["A figure changed."]


def test_two_processes_do_not_deliver_at_once(robot, hook):
    watch(robot, hook.url())
    item(robot.db, "Crane")
    with psycopg.connect(robot.env["AUBEBOT_DATABASE_URL"]) as other:
        assert notifications.take_turn(other)
        send(robot)
    assert hook.posts == []


def test_an_editors_login_sees_no_address(robot, hook):
    watch(robot, hook.url())
    editors.grant(robot.db, "watcher")
    robot.sql("SET ROLE watcher")
    assert robot.column("SELECT name FROM watches") == ["cranes"]
    assert robot.sql("SELECT * FROM receivers") == []
