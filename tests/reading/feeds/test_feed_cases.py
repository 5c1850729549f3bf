"""The feeds of feed-cases/, each after a public bug report, through the real spider."""

import json
from datetime import datetime
from pathlib import Path

from tests.support.web import Reply

CASES = Path(__file__).with_name("feed-cases")


def test_every_case_gives_the_right_rows(robot, web):
    cases = {path.stem: json.loads(path.read_text()) for path in sorted(CASES.glob("*.json"))}
    sites = {name: web.site() for name in cases}
    hosts = {name: f"{site.host}:{site.port}" for name, site in sites.items()}
    robot.add(*(site.url("/feed.xml") for site in sites.values()))
    for suffix in (".feed", ".2.feed"):
        for name, site in sites.items():
            if (path := CASES / f"{name}{suffix}").exists():
                body = path.read_bytes().replace(b"HOST", hosts[name].encode())
                headers = {"Content-Type": cases[name]["content_type"], "ETag": f'"{suffix}"'}
                site["/feed.xml"] = Reply(body, headers=headers)
        robot.crawl()

    assert len(cases) == 35
    for number, (name, case) in enumerate(cases.items()):
        source = robot.source(number)
        items = robot.sql("SELECT * FROM items WHERE source_id = %s", source.id)
        expected = [
            (
                item["title"],
                item["url"].replace("HOST", hosts[name]),
                item["published_at"] and datetime.fromisoformat(item["published_at"]),
            )
            for item in case["items"]
        ]
        assert sorted((i.title, i.url, i.published_at) for i in items) == sorted(expected), name
        assert bool(source.last_error) == case.get("error", False), name
        text = " ".join(f"{item.summary} {item.body}" for item in items)
        assert all(words in text for words in case.get("text_contains", ())), name
        assert not any(words in text for words in case.get("text_excludes", ())), name
        assert all(item.language for item in items), name
    for name in ("body-html-page", "xml-truncated-then-whole"):
        assert "if-none-match" not in sites[name].visits_to("/feed.xml")[1].headers
