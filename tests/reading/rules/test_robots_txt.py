import pytest
from hypothesis import given
from hypothesis import strategies as st

from aubebot.reading.rules.robots import Rules


def rules(text):
    return Rules(text if isinstance(text, bytes) else text.encode(), "AubeBot")


def forbids(text, path="/a"):
    return rules(text).forbids(f"https://gazette.example{path}")


@pytest.mark.parametrize(
    "text",
    [
        "User-agent: aubebot\nDisallow: /",
        "User-agent: AubeBot/0.1\nDisallow: /",
        "User-agent: AubeBot/0.1 (+https://aube.news/robot; collecte RSS polie)\nDisallow: /",
        "User-agent: GPTBot, AubeBot\nDisallow: /",
        "User-agent: GPTBot,AubeBot,CCBot\nDisallow: /",
        'User-agent: "AubeBot"\nDisallow: /',
        "User-agent: *AubeBot*\nDisallow: /",
        "User-agent: AubeBot Disallow: /",
        "User-agent: * Disallow: /b Disallow: /a",
        "User-agent: AubeBot<br />Disallow: /<br />",
        "User-agent\u00a0: AubeBot\rDisallow\u00a0:\t/ # everything",
        "user agent AubeBot\ndissallow /",
        "\ufeffUser-agent: AubeBot\nDisallow: /",
        "User-agent: Other\nAllow: /\n\ufeffUser-agent: AubeBot\nDisallow: /",
        "User-agent: AubeBot\r\nDisallow: /".encode("utf-16"),
        b"# g\xe9n\xe9r\xe9\nUser-agent: AubeBot\nDisallow: /",
        "User-agent: AubeBot\nAllow: /b\nUser-agent: *\nAllow: /\nUser-agent: AubeBot\nDisallow: /",
        "User-agent: AubeBot\nSitemap: /map.xml\nCrawl-delay: 1\nUser-agent: Other\nDisallow: /",
        "User-agent: Aube\nAllow: /\nUser-agent: *\nDisallow: /",
    ],
)
def test_an_owner_who_meant_us_is_obeyed(text):
    assert forbids(text)


@pytest.mark.parametrize("name", ["Aube", "Bot", "robot", "news", "AubeBot-Images", "NotAubeBot"])
def test_a_group_for_another_robot_does_not_bind_us(name):
    assert not forbids(f"User-agent: {name}\nDisallow: /")


def test_our_own_group_replaces_the_general_one():
    assert not forbids("User-agent: *\nDisallow: /\n\nUser-agent: AubeBot\nDisallow:")


@pytest.mark.parametrize(
    ("path", "verdict"),
    [
        ("/news", None),
        ("/private/a", 'line 3, "Disallow: /private"'),
        ("/private/open/a", None),
        ("/private/open/report.pdf", 'line 5, "Disallow: /private/open/*.pdf$"'),
        ("/tie", None),
        ("/%C3%A9t%C3%A9", 'line 8, "Disallow: /été"'),
        ("/private/", 'line 3, "Disallow: /private"'),
    ],
)
def test_the_longest_path_decides_and_is_named(path, verdict):
    text = """User-agent: *

        Disallow: /private  # staff only
        Allow: /private/open
        Disallow: /private/open/*.pdf$
        Disallow: /tie
        Allow: /tie
        Disallow: /été
        Allow: /private/index.html"""
    assert forbids(text, path) == verdict


@pytest.mark.parametrize(
    ("value", "seconds"),
    [("2,5", 2.5), ("0.5", 0.5), ("10 seconds", 10), ("-1", 0), ("nan", 0), ("9" * 400, 31536000)],
)
def test_crawl_delay(value, seconds):
    assert rules(f"User-agent: *\nCrawl-delay: {value}").crawl_delay == seconds


def test_another_robots_delay_is_not_ours():
    assert rules("User-agent: Other\nCrawl-delay: 30\n\nUser-agent: *\nAllow: /").crawl_delay == 0


@pytest.mark.parametrize(
    ("text", "reserved"),
    [
        ("User-agent: *\nContent-Signal: search=yes, ai-input=no", ["/news", "/blog/a"]),
        ("Content-Signal: AI-Input = No\nUser-agent: *\nAllow: /", ["/news", "/blog/a"]),
        ("User-agent: *\nContent-Signal: /blog/ ai-input=no", ["/blog/a"]),
        (
            "User-agent: *\nContent-Signal: ai-input=no\nContent-Signal: /blog ai-input=yes",
            ["/news"],
        ),
        ("User-agent: *\nContent-Signal: search=yes, ai-train=no", []),
        ("User-agent: Other\nContent-Signal: ai-input=no\nAllow: /", []),
        ("User-agent: *\n# Content-Signal: ai-input=no", []),
    ],
)
def test_content_signal(text, reserved):
    paths = ["/news", "/blog/a"]
    assert [path for path in paths if rules(text).reserves(f"http://a.example{path}")] == reserved
    assert not forbids(text)


def test_a_rule_after_500_kib_of_hostile_patterns_still_counts():
    hostile = "".join(f"Disallow: /{'*a' * 30}*{number}b$\n" for number in range(7000))
    assert len(hostile) > 500 * 1024
    verdict = forbids(f"User-agent: *\n{hostile}Disallow: /a", "/" + "a" * 2000)
    assert verdict == 'line 7002, "Disallow: /a"'


PIECES = [b"\nUser-agent: *", b"\nDisallow: /", b"\nAllow:", b"\nCrawl-delay: 1", b"*", b"$", b"%"]
PIECES += [b"\nContent-Signal: ai-input=no ", b"\x00", b"\xed\xa0\x80", b"\xff\xfe", b"e999", b" "]


@given(st.lists(st.sampled_from(PIECES) | st.binary(max_size=5), max_size=30).map(b"".join))
def test_any_bytes_give_storable_verdicts(body):
    read = rules(b"User-agent: *\nDisallow: *" + body)
    words = f"{read.forbids('http://a.example/%00?*')}{read.reserves('http://a.example/')}"
    assert b"\0" not in words.encode()
    assert 0 <= read.crawl_delay < float("inf")
