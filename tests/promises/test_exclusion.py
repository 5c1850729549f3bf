import pytest

from tests.support.content import LONG_TEXT, article, entry, feed, pages_asked, publish
from tests.support.names import named
from tests.support.web import redirect


def test_a_domain_and_its_subdomains_get_no_request_and_no_row(robot, web):
    paper, sub, lookalike = named(robot, web, "paper.test", "www.paper.test", "newspaper.test")
    robot.add(publish(paper, long=1), publish(lookalike, short=1))
    lookalike["/articles/1"] = redirect(sub.url("/story"))
    lookalike["/feed.xml"] = feed([entry(1), entry(2, sub.url("/a"), LONG_TEXT)])
    robot.cli("exclude", "Paper.Test", "--reason", "They wrote in")
    robot.crawl()
    assert (paper.visits, sub.visits) == ([], [])
    assert [(item.title, item.text_status) for item in robot.items()] == [
        ("Report 1", "disallowed")
    ]
    assert [row["reason"] for row in robot.json("exclude", "--list")] == ["They wrote in"]

    robot.cli("exclude", "--undo", "paper.test")
    robot.crawl()
    assert paper.paths == ["/robots.txt", "/feed.xml"]


def test_an_address_is_excluded_whatever_name_leads_to_it(robot, web):
    (paper,) = named(robot, web, "paper.test")
    robot.add(publish(paper, long=1))
    robot.cli("exclude", paper.host)
    robot.crawl()
    assert paper.visits == []
    assert "excluded" in robot.source().last_error


def test_it_takes_effect_in_a_run_under_way(robot, site):
    def exclude_and_answer(visit):
        robot.cli("exclude", site.host)
        return article()

    robot.add(publish(site, short=3))
    site["/articles/3"] = exclude_and_answer
    robot.crawl()
    assert pages_asked(site) == [3]
    assert [item.body for item in robot.items()] == [None] * 3


@pytest.mark.policy("aubebot")
def test_erasing_removes_the_text_and_the_pages_stay_read(robot, web, site):
    other = web.site()
    robot.add(publish(site, short=1, long=1), publish(other, long=1))
    robot.crawl()
    assert "erased: 1." in robot.cli("exclude", site.url("/articles/2?utm_id=1"), "--erase").stdout
    assert [bool(item.body) for item in robot.items()] == [True, False, True]
    assert "erased: 1." in robot.cli("exclude", site.host, "--erase").stdout
    assert [bool(item.body or item.summary) for item in robot.items()] == [False, False, True]

    robot.cli("exclude", "--undo", site.host)
    other["/feed.xml"] = feed([entry(9, site.url("/articles/1"))])
    robot.crawl()
    robot.cli("request", site.url("/articles/1"), code=1)
    assert pages_asked(site) == [1]


def test_what_is_no_domain_is_refused(robot):
    assert "such as example.org" in robot.cli("exclude", "com", code=2).stderr
    assert robot.json("exclude", "--list") == []
