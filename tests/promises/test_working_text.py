import json

import pytest

from tests.support.content import LONG_TEXT, entry, feed, publish


@pytest.mark.policy("aubebot")
def test_an_export_has_the_new_items_and_a_body_only_by_name(robot, site, tmp_path):
    export = tmp_path / "new.jsonl"
    robot.add(publish(site, short=1, long=1))
    robot.crawl("-O", export)
    rows = [json.loads(line) for line in export.read_text().splitlines()]
    assert [(row["title"], row["text_status"]) for row in rows] == [
        ("Report 2", "feed"),
        ("Report 1", "page"),
    ]
    assert not any("body" in row for row in rows)
    publish(site, short=1, long=2)
    robot.crawl("-O", export, "-s", "FEED_EXPORT_FIELDS=title,body")
    assert json.loads(export.read_text()) == {"title": "Report 3", "body": LONG_TEXT}


def test_no_image_is_fetched(robot, site):
    site["/feed.xml"] = feed([entry(1, link="/photo.JPG?w=2", text='<img src="/small.png">')])
    robot.add(site.url("/feed.xml"))
    robot.crawl()
    assert (site.paths, robot.statuses()) == (["/robots.txt", "/feed.xml"], ["failed"])
