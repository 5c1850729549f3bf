import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aubebot.common.addresses import normal
from aubebot.reading.rules.robots import Rules
from aubebot.reports.audit.robots_file import binding_lines, read_robots


@pytest.mark.parametrize(
    ("text", "forbidden", "allowed"),
    [
        ("User-agent: *\nDisallow: /a\nAllow: /a/b", "/a/c", "/a/b"),
        ("User-agent: *\nDisallow: /\n\nuser-agent: aubebot # us\nDisallow: /a", "/a", "/b"),
        ("User-agent: AubeBot\nUser-agent: Other\nDisallow: /*.pdf$", "/a.pdf", "/a.pdf?x"),
        ("\ufeffUser-agent: *\r\nDisallow: /été\r\nDisallow: /%7ea", "/%C3%A9t%C3%A9", "/ete"),
        ("User-agent: AubeBot Disallow: /a", "/a", "/b"),
        ("User-agent: *\nDisallow: /" + "*a" * 40 + "$", "/" + "a" * 99, "/" + "a" * 99 + "b"),
    ],
)
def test_it_reads_the_rules(text, forbidden, allowed):
    rules = read_robots(text.encode(), "AubeBot")
    assert rules.forbids(f"https://paper.example{forbidden}")
    assert not rules.forbids(f"https://paper.example{allowed}")


def test_the_report_quotes_only_the_lines_that_bind_the_robot():
    text = (
        b"User-agent: Other\nDisallow: /\nUser-agent: *\nDisallow: /a\nSitemap: https://b.example"
    )
    assert binding_lines(text, "AubeBot") == ["line 4: Disallow: /a"]


PIECES = ["a", "b", "/", "?", "=", ".", "é", "%C3%A9", "%2F", "%61", "~", "%7E", ";", "%3F"]
paths = st.lists(st.sampled_from(PIECES), max_size=3).map(lambda parts: "/" + "".join(parts))
patterns = st.lists(st.sampled_from([*PIECES, "*", "*", "$"]), max_size=3).map("".join)
lines = st.one_of(
    st.sampled_from(["*", "*", "AubeBot", "Aube", "AubeBot/0.1", "Other"]).map(
        "User-agent: ".__add__
    ),
    st.builds(str.__add__, st.sampled_from(["Disallow: /", "Allow: /", "Disallow: "]), patterns),
    st.sampled_from(["", "Crawl-delay: 5", "Crawl-delay: 2,5", "Allow /", "Sitemap: http://a/b"]),
)


@settings(max_examples=400)
@given(st.lists(lines, max_size=6), st.lists(paths, min_size=5, max_size=5))
def test_it_asks_no_more_than_the_crawler_obeys(file, asked):
    body = "\n".join(["User-agent: *", *file]).encode()
    ours, crawlers = read_robots(body, "AubeBot"), Rules(body, "AubeBot")
    assert ours.crawl_delay <= crawlers.crawl_delay
    for url in (normal(f"https://paper.example{path}") for path in asked):
        assert crawlers.forbids(url) or not ours.forbids(url)
