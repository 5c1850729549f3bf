import pytest

from tests.support.content import entry, feed, pages_asked, publish


@pytest.mark.policy("aubebot")
def test_only_an_entry_under_600_visible_characters_has_its_page_opened(robot, site):
    robot.add(publish(site, short=3))
    much_markup = f'<a href="/{"x" * 700}">{"é" * 599}</a>'
    site["/feed.xml"] = feed(
        [entry(1, text="é" * 599), entry(2, text="é" * 600), entry(3, text=much_markup)]
    )
    robot.crawl()
    assert pages_asked(site) == [3, 1]
    assert robot.statuses() == ["page", "feed", "page"]
    assert f"Mark {site.host}-1." in robot.items()[0].body
    assert robot.items()[1].body == "é" * 600


@pytest.mark.policy("aubebot")
def test_a_lower_threshold_applies_to_waiting_pages_too(robot, site):
    robot.set_policy(pages_total=0)
    robot.add(publish(site, short=1))
    robot.crawl()
    robot.set_policy(pages_total=60, short_summary_chars=5)
    robot.crawl()
    assert (pages_asked(site), robot.statuses()) == ([], ["unrequested"])
