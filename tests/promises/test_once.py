import random
import time
from collections import Counter

from tests.support.content import PAID, article, entry, feed, pages_asked, publish
from tests.support.web import Reply, gaps, redirect, wait_until


def test_every_way_to_a_page_takes_its_one_result(robot, web, site):
    site["/story"] = article("The one text.")
    site["/short"] = redirect("/story?utm_source=short")
    site["/later"] = redirect("/story#top")
    site["/story?utm_source=short"] = site.routes["/story"]
    links = [site.url(path) for path in ("/story", "/story?utm_medium=rss", "/short", "/later")]
    for link in links:
        other = web.site()
        other["/feed.xml"] = feed([entry(1, link=link)])
    robot.add(*(other.url("/feed.xml") for other in web.sites[1:4]))
    robot.crawl()
    robot.add(web.sites[4].url("/feed.xml"))
    robot.crawl()
    assert sum(path.startswith("/story") for path in site.paths) == 1
    assert ["The one text." in item.body for item in robot.items()] == [True] * 4


def test_only_a_429_a_5xx_or_a_failed_connection_is_tried_again_and_only_twice(robot, site):
    robot.set_policy(pages_per_source=10, on_refusal="back-off")
    robot.add(publish(site, short=6))
    site["/articles/1"] = Reply(status=500)
    site["/articles/2"] = Reply(status=429, headers={"Retry-After": "0"})
    site["/articles/3"] = Reply(raw=b"")
    site["/articles/4"] = Reply(status=404)
    site["/articles/5"] = Reply(status=403)
    site["/articles/6"] = article(head=PAID)
    robot.crawl()
    assert sorted(pages_asked(site)) == [1, 2, 3, 4, 5, 6]
    for _ in range(3):
        robot.crawl()
    assert Counter(pages_asked(site)) == {1: 3, 2: 3, 3: 3, 4: 1, 5: 1, 6: 1}
    assert robot.statuses() == ["failed", "refused", "failed", "failed", "refused", "paywalled"]


def test_a_hop_that_had_to_wait_is_resumed(robot, web, site):
    other = web.site()
    robot.add(publish(site, short=1))
    site["/articles/1"] = redirect(other.url("/story"))
    other["/story"] = article()
    other["/robots.txt"] = Reply(status=503)
    robot.crawl()
    assert robot.statuses() == ["pending"]
    other["/robots.txt"] = ""
    robot.crawl()
    assert (pages_asked(site), robot.statuses()) == ([1], ["page"])


def test_redirects_that_go_round(robot, site):
    robot.add(publish(site, short=3))
    site["/articles/1"] = redirect("/articles/1")
    site["/articles/2"] = redirect("/back")
    site["/back"] = redirect("/articles/2")
    site["/articles/3"] = redirect("/articles/3?utm_source=self")
    site["/articles/3?utm_source=self"] = article()
    robot.crawl()
    assert len(site.paths) == len(set(site.paths)) == 7
    assert robot.statuses() == ["failed", "failed", "page"]


def test_kills_at_any_moment_lose_no_entry_and_repeat_no_page(robot, web):
    robot.set_policy(host_gap_seconds=0.05)
    web.latency = 0.01
    for _ in range(4):
        robot.add(publish(web.site(), short=10, long=2))
    chance, kills = random.Random(9), 8
    for _ in range(kills):
        run, enough = robot.start_crawl(), len(web.visits) + chance.randint(3, 12)
        wait_until(lambda run=run, enough=enough: len(web.visits) >= enough or run.poll() == 0)
        time.sleep(chance.uniform(0, 0.03))
        run.kill()
        run.communicate()
    robot.crawl()
    robot.crawl()
    statuses = Counter(robot.statuses())
    assert statuses["feed"] + statuses["unrequested"] == 8
    assert statuses["page"] + statuses["failed"] == 40 == statuses.total() - 8
    for site in web.sites:
        asked = pages_asked(site)
        assert len(asked) == len(set(asked))
        assert min(gaps(site.visits)) >= 0.05
    lost_by_run = robot.column(
        """SELECT count(*) FROM items JOIN requests ON requests.url = page_url
           WHERE text_status = 'failed' GROUP BY run_id"""
    )
    assert max(lost_by_run, default=0) <= 2
    assert web.most_sockets_open == 1
