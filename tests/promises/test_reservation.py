import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from aubebot.collector.reservations import withheld
from tests.support.content import LONG_TEXT, article, entry, feed, pages_asked, publish
from tests.support.names import named
from tests.support.simulation import run_at
from tests.support.web import TDMREP, Reply, redirect

NO_AI_INPUT = "User-agent: *\nContent-Signal: search=yes, ai-input=no"
RESERVE_ALL = '[{"location": "/", "tdm-reservation": 1}]'
only_aubebot = pytest.mark.policy("aubebot")


def is_withheld(robot):
    ids = [item.id for item in robot.items()]
    reasons = withheld(robot.db, robot.policy, ids)
    return [id in reasons for id in ids]


def unless_unchanged(reply):
    return lambda visit: Reply(status=304) if "if-none-match" in visit.headers else reply


def licence(url, use="ai-input"):
    terms = f'<license><prohibits type="usage">{use}</prohibits></license>'
    return f'<content xmlns="https://rslstandard.org/rsl" url="{url}">{terms}</content>'


@contextmanager
def chat_server(asked):
    """A model's endpoint that notes what it is sent, and fails."""

    class Chat(BaseHTTPRequestHandler):
        def do_POST(self):
            asked.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
            self.send_error(400)

    with HTTPServer(("127.0.0.1", 0), Chat) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()


def meta(name, content):
    return article(head=f'<meta name="{name}" content="{content}">')


def test_a_reserved_page_keeps_only_what_the_feed_said(robot, site):
    pages = [
        (Reply(article(), headers={"TDM-Reservation": "1"}), "reserved"),
        (meta("tdm-reservation", "1"), "reserved"),
        (meta("robots", "index, NoAI"), "reserved"),
        (Reply(article(), headers={"X-Robots-Tag": "noai, noimageai"}), "reserved"),
        (Reply(article(), headers={"Content-Signal": "search=yes, ai-input=no"}), "reserved"),
        (Reply(meta("tdm-reservation", "0"), headers={"TDM-Reservation": "1"}), "page"),
        (
            Reply(meta("robots", "noarchive, noimageai"), headers={"X-Robots-Tag": "other: noai"}),
            "page",
        ),
        (Reply(article(), headers={"Content-Signal": "ai-train=no"}), "page"),
    ]
    robot.set_policy(pages_per_source=10)
    robot.add(publish(site, short=len(pages)))
    for number, (reply, _) in enumerate(pages, 1):
        site[f"/articles/{number}"] = reply
    robot.crawl()
    assert robot.statuses() == [status for _, status in pages]
    assert [item.body is None for item in robot.items()] == [s == "reserved" for _, s in pages]
    assert {item.summary for item in robot.items()} == {"A short summary."}


@only_aubebot
def test_a_reserved_feed_leaves_a_short_summary_and_no_page_is_opened(robot, web, site):
    site["/feed.xml"] = feed([entry(1, text=LONG_TEXT * 2)], TDM_Reservation="1")
    by_robots = web.site()
    by_robots["/robots.txt"] = "User-agent: *\nContent-Signal: search=yes, ai-input=no\nAllow: /\n"
    robot.add(site.url("/feed.xml"), publish(by_robots, short=1, long=1))
    robot.crawl()
    assert [(item.text_status, item.body) for item in robot.items()] == [("reserved", None)] * 3
    assert max(len(item.summary) for item in robot.items()) <= 600
    assert pages_asked(site) == pages_asked(by_robots) == []


@only_aubebot
def test_tdmrep_json_is_read_first_and_kept_for_a_day(robot, site, clock):
    robot.set_policy(pages_per_source=1)
    site[TDMREP] = json.dumps(
        [
            {"location": "/articles/*4$", "tdm-reservation": 1},
            {"location": "/articles/", "tdm-reservation": 0},
            {"location": "/articles/3", "tdm-reservation": 1},
        ]
    )
    robot.add(publish(site, short=4))
    run_at(robot, clock, [clock.now() + hours * 3600 for hours in (0, 23, 25)])
    asked = [path for path in site.all_paths if path not in ("/robots.txt", "/feed.xml")]
    assert asked == [TDMREP, "/articles/3", "/articles/2", TDMREP, "/articles/1"]
    assert robot.statuses() == ["page", "page", "page", "reserved"]


@only_aubebot
def test_tdmrep_json_is_asked_for_once_a_day_and_conditionally(robot, web, site, clock):
    rules = Reply('{"tdm-reservation": 1}', headers={"ETag": '"t"'})
    site[TDMREP] = unless_unchanged(rules)
    banning = web.site()
    banning["/robots.txt"] = "User-agent: *\nDisallow: /feed.xml"
    robot.add(publish(site, short=1, long=1), publish(banning, long=1))
    run_at(robot, clock, [clock.now() + hours * 3600 for hours in (0, 1, 25)])
    assert [v.headers.get("if-none-match") for v in site.visits_to(TDMREP)] == [None, '"t"']
    assert (robot.statuses(), pages_asked(site)) == (["reserved"] * 2, [])
    assert set(banning.all_paths) == {"/robots.txt"}


@only_aubebot
def test_headlines_come_while_tdmrep_json_fails_and_texts_once_it_answers(robot, web):
    free, reserved, looping = sites = web.site(), web.site(), web.site()
    for site in sites:
        site["/feed.xml"] = unless_unchanged(feed([entry(1, text=LONG_TEXT)], ETag='"one"'))
        site[TDMREP] = Reply(status=503)
        robot.add(site.url("/feed.xml"))
    looping[TDMREP] = redirect(TDMREP)
    robot.crawl()
    robot.crawl()
    assert [item.body for item in robot.items()] == [None, None, LONG_TEXT]
    assert "tdmrep.json could not be read" in robot.items()[0].text_reason
    free[TDMREP], reserved[TDMREP] = Reply(status=404), RESERVE_ALL
    robot.crawl()
    assert [item.body for item in robot.items()] == [LONG_TEXT, None, LONG_TEXT]
    assert robot.statuses() == ["feed", "reserved", "feed"]
    assert robot.items()[0].updated_at is None
    robot.crawl()
    sent = [visit.headers.get("if-none-match") for visit in free.visits_to("/feed.xml")]
    assert sent == [None, '"one"', None, '"one"']


@only_aubebot
def test_nothing_that_a_signal_covers_is_sent_to_a_model(robot, web):
    waiting, banned, by_feed, by_refusal, free = (web.site() for _ in range(5))
    waiting["/robots.txt"] = NO_AI_INPUT
    banned["/robots.txt"] = f"{NO_AI_INPUT}\nDisallow: /articles/"
    for site in (waiting, banned, by_feed, by_refusal, free):
        short = [entry(1, title=f"Headline of {site.host}.", text=f"Summary of {site.host}.")]
        site["/feed.xml"] = feed(short, Content_Signal="ai-input=no" if site is by_feed else None)
        robot.add(site.url("/feed.xml"))
    by_feed["/articles/1"] = free["/articles/1"] = Reply(status=403)
    by_refusal["/articles/1"] = Reply(status=403, headers={"TDM-Reservation": "1"})
    robot.set_policy(pages_total=0)
    robot.crawl()
    assert (robot.statuses(), is_withheld(robot)) == (["pending"] * 5, [True] * 3 + [False] * 2)
    robot.set_policy(pages_total=60)
    robot.crawl()
    assert robot.statuses() == ["reserved", "disallowed", "refused", "refused", "refused"]

    asked = []
    robot.cli("stories")
    robot.sql("UPDATE items SET story_id = (SELECT min(story_id) FROM items)")
    with chat_server(asked) as url:
        robot.env |= {"AUBEBOT_LLM_URL": url, "AUBEBOT_LLM_MODEL": "any"}
        robot.cli("draft", robot.items()[0].story_id, code=None)
    hosts = set(re.findall(r"(?:Headline|Summary) of ([0-9.]+)\.", "".join(asked)))
    assert hosts == {free.host}


@pytest.mark.policy("praha-x")
def test_an_unrequested_item_is_withheld_too(robot, site):
    site["/robots.txt"] = NO_AI_INPUT
    robot.add(publish(site, short=1))
    robot.crawl()
    assert (robot.statuses(), is_withheld(robot)) == (["unrequested"], [True])


@only_aubebot
def test_a_later_reservation_withholds_for_good_and_deletes_nothing(robot, web, clock):
    by_robots, by_file, by_header, by_terms, free = sites = [web.site() for _ in range(5)]
    robot.add(*(publish(site, long=1) for site in sites))
    run_at(robot, clock, [0])
    assert is_withheld(robot) == [False] * 5
    edited = [entry(1, text=f"{LONG_TEXT} Corrected.")]
    by_robots["/robots.txt"], by_robots["/feed.xml"] = NO_AI_INPUT, feed(edited)
    by_file[TDMREP] = RESERVE_ALL
    by_header["/feed.xml"].headers["X-Robots-Tag"] = "noai"
    by_terms["/feed.xml"] = feed([entry(1, text=LONG_TEXT)], channel=licence("/"))
    run_at(robot, clock, [clock.now() + 25 * 3600])
    assert is_withheld(robot) == [True] * 4 + [False]
    assert [item.body for item in robot.items()] == [LONG_TEXT] * 5
    assert "withheld from models" in robot.cli("why", by_file.url("/articles/1")).stdout
    assert "withheld" not in robot.cli("why", free.url("/articles/1")).stdout

    for site in sites:  # each signal goes, and then an entry comes
        site.routes.clear()
        publish(site, long=1)
    run_at(robot, clock, [clock.now() + 25 * 3600])
    for site in sites:
        publish(site, long=2)
    run_at(robot, clock, [clock.now() + 3600])
    assert is_withheld(robot) == [True, False] * 4 + [False, False]
    assert robot.statuses() == ["feed"] * 10


@only_aubebot
def test_a_feed_on_another_host_does_not_escape_its_site(robot, web, clock):
    names = ("rss.a.test", "www.a.test", "blog.a.test", "late.a.test", "b.test", "c.test")
    rss, www, blog, late, known, stranger = named(robot, web, *names)
    www["/robots.txt"] = known["/robots.txt"] = stranger["/robots.txt"] = NO_AI_INPUT
    blog[TDMREP] = RESERVE_ALL
    known["/feed.xml"] = feed()
    robot.add(known.url("/feed.xml"))
    run_at(robot, clock, [0])
    others = (www, blog, late, known, stranger)
    entries = [entry(n, site.url("/story"), LONG_TEXT) for n, site in enumerate(others)]
    rss["/feed.xml"] = unless_unchanged(feed(entries, ETag='"one"'))
    robot.add(rss.url("/feed.xml"))
    run_at(robot, clock, [0])
    assert robot.statuses() == ["reserved", "reserved", "feed", "reserved", "feed"]
    late[TDMREP] = RESERVE_ALL
    run_at(robot, clock, [clock.now() + hours * 3600 for hours in (1, 25)])
    assert is_withheld(robot) == [True] * 4 + [False]
    assert late.all_paths == ["/robots.txt", TDMREP] * 2
    assert stranger.visits == []


@only_aubebot
def test_a_text_waits_for_the_rules_of_its_own_host(robot, web):
    rss, www = named(robot, web, "rss.a.test", "www.a.test")
    www["/robots.txt"] = Reply(status=500)
    rss["/feed.xml"] = unless_unchanged(feed([entry(1, www.url("/1"), LONG_TEXT)], ETag='"one"'))
    robot.add(rss.url("/feed.xml"))
    robot.crawl()
    assert [item.body for item in robot.items()] == [None]
    www["/robots.txt"] = ""
    robot.crawl()
    assert [item.body for item in robot.items()] == [LONG_TEXT]


@only_aubebot
def test_rsl_terms_in_a_feed_or_a_page(robot, site):
    def licensed(item, terms):
        return item.replace("</item>", f"{terms}</item>")

    site["/feed.xml"] = feed(
        [
            licensed(entry(1, text=LONG_TEXT), licence("/articles/1")),
            licensed(entry(2), licence(site.url("/articles/2"))),
            licensed(entry(3, text=LONG_TEXT), licence("/articles/3", "ai-train")),
            entry(4),
            entry(5),
        ]
    )
    for number, path in (4, ""), (5, "/videos/"):
        script = f'<script type="application/rsl+xml"><rsl>{licence(path)}</rsl></script>'
        site[f"/articles/{number}"] = article(head=script)
    robot.add(site.url("/feed.xml"))
    robot.crawl()
    assert robot.statuses() == ["reserved", "reserved", "feed", "reserved", "page"]
    assert is_withheld(robot) == [item.body is None for item in robot.items()]
    assert site.paths == ["/robots.txt", "/feed.xml", "/articles/5", "/articles/4"]


@only_aubebot
def test_a_feeds_own_header_overrides_tdmrep_json(robot, site):
    site[TDMREP] = RESERVE_ALL
    site["/feed.xml"] = feed([entry(1, text=LONG_TEXT)], TDM_Reservation="0")
    robot.add(site.url("/feed.xml"))
    robot.crawl()
    assert (robot.statuses(), is_withheld(robot)) == (["feed"], [False])


@only_aubebot
def test_a_text_is_dropped_after_text_seconds_and_not_fetched_again(robot, site, clock):
    robot.set_policy(text_seconds=3000)
    robot.add(publish(site, short=1, long=1))
    start = clock.now()
    run_at(robot, clock, [start, start + 2000])
    assert all(item.body for item in robot.items())
    publish(site, short=1, long=2)
    run_at(robot, clock, [start + 4000])
    assert [bool(item.body) for item in robot.items()] == [False, False, True]
    assert all(item.summary for item in robot.items()) and pages_asked(site) == [1]
    assert "text_seconds" in robot.cli("why", site.url("/articles/1")).stdout


@only_aubebot
def test_a_reservation_read_since_a_backup_outlives_its_restore(robot, web):
    by_robots, by_header, _ = sites = [web.site() for _ in range(3)]
    robot.add(*(publish(site, long=1) for site in sites))
    robot.crawl()
    robot.cli("db", "backup", "a.dump")
    by_robots["/robots.txt"] = NO_AI_INPUT
    by_header["/feed.xml"].headers["X-Robots-Tag"] = "noai"
    robot.crawl()
    robot.cli("db", "restore", "a.dump", "--replace")
    robot.db.close()
    assert is_withheld(robot) == [True, True, False]
