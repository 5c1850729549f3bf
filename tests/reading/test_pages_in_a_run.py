from tests.support.content import PARAGRAPHS, article, publish
from tests.support.web import Reply, redirect

CHALLENGE = "<html><script>window._cf_chl_opt = {};</script></html>"


def test_each_kind_of_page_ends_with_its_own_reason(robot, site):
    robot.set_policy(pages_per_source=10)
    robot.add(publish(site, short=6))
    wall = "<div>La suite est réservée aux abonnés.</div></article>"
    site["/articles/1"] = article("Zanzibar").replace("</article>", wall)
    site["/articles/2"] = CHALLENGE
    site["/articles/3"] = redirect("/consent?back=%2Farticles%2F3")
    site["/articles/4"] = Reply(b"%PDF-1.7\n", headers={"Content-Type": None})
    site["/articles/5"] = "<div>" * 5000
    site["/articles/6"] = article("\0&#0;")
    log = robot.crawl("-L", "DEBUG").stderr
    *stopped, read = robot.items()
    assert [(item.text_status, item.text_reason, item.body) for item in stopped] == [
        ("paywalled", "a box says that the article is for subscribers", None),
        ("refused", "HTTP 200, a challenge (_cf_chl_opt)", None),
        ("refused", "HTTP 302, a redirect to a consent wall", None),
        ("failed", "the link leads to a PDF, not to a web page", None),
        ("failed", "the page nests more than 500 elements deep", None),
    ]
    assert read.body.split("\n\n")[1:] == list(PARAGRAPHS[1:])
    assert not [path for path in site.paths if "consent" in path]
    assert "Zanzibar" not in log


def test_a_challenge_in_place_of_a_feed_or_of_robots_txt(robot, web):
    walled_feed, walled_rules = web.site(), web.site()
    robot.add(publish(walled_feed, long=1), publish(walled_rules, long=1))
    walled_feed["/feed.xml"] = walled_rules["/robots.txt"] = CHALLENGE
    robot.crawl()
    assert walled_rules.paths == ["/robots.txt"]
    assert all("a challenge" in robot.source(number).last_error for number in (0, 1))
    assert not robot.items()
