"""Half an answer is no answer, and a sloppy one is read. Each case is a site of its own."""

import gzip

from tests.support.content import LONG_TEXT, PAID, article, entry, feed, pages_asked, publish
from tests.support.web import Reply

FEED = feed([entry(1, text=LONG_TEXT)]).body.encode()
OK = b"HTTP/1.1 200 OK\r\n"
SIZED = b"Content-Length: %d\r\n\r\n%s" % (len(FEED), FEED)
CHUNKS = b"\r\n%x\r\n%s\r\n0\r\n\r\n" % (len(FEED), FEED)
CHUNKED = b"Transfer-Encoding: chunked\r\n"
TAG = b'ETag: "x"\r\n'

SLOPPY = {
    "space before the colon": OK + b'ETag : "x"\r\n' + SIZED,
    "space in a name": OK + b"X Powered By: php\r\n" + TAG + SIZED,
    "slash in a name": OK + b"text/html: yes\r\n" + TAG + SIZED,
    "empty name": OK + b": nothing\r\n" + TAG + SIZED,
    "no colon": OK + b"HTTP/1.1 200 OK\r\n" + TAG + SIZED,
    "odd bytes": OK + b"caf\xe9: 1\r\nCache-Control: a\0b\x0b\r\n" + TAG + SIZED,
    "folded": OK + b'ETag:\r\n\t"x"\r\n' + SIZED,
    "chunked twice": OK + TAG + CHUNKED * 2 + CHUNKS,
    "chunked and sized": OK + TAG + b"Content-Length: 3\r\n" + CHUNKED + CHUNKS,
    "identity": OK + TAG + b"Transfer-Encoding: identity\r\n" + SIZED,
    "same length twice": OK + TAG + b"Content-Length: %d\r\n" % len(FEED) + SIZED,
    "two spaces": b"HTTP/1.1  200  OK\r\n" + TAG + SIZED,
    "another version": b"HTTP/2 200\r\n" + TAG + SIZED,
    "no reason": b"HTTP/1.0 200\r\n" + TAG + b"\r\n" + FEED,
    "bare line feeds": (OK + TAG + CHUNKED + CHUNKS).replace(b"\r\n", b"\n"),
    "early hints": b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + OK + TAG + SIZED,
    "no real encoding": OK + TAG + b"Content-Encoding: UTF-8\r\n" + SIZED,
    "a gzipped file": OK + TAG + b"\r\n" + gzip.compress(FEED),
}
UNREADABLE = {
    "two Content-Length headers that differ": OK + b"Content-Length: 3\r\n" + SIZED,
    "Content-Length is not a number": OK + b"Content-Length: -1\r\n\r\n" + FEED,
    "neither chunked nor identity": OK + b"Transfer-Encoding: rot13\r\n" + SIZED,
    "a chunk has no size": OK + CHUNKED + b"\r\n" + FEED + b"\n",
    "a chunk is longer": OK + CHUNKED + b"\r\n3\r\n" + FEED + b"\r\n0\r\n\r\n",
    "no status line": FEED,
    "only interim": b"HTTP/1.1 100 Continue\r\n\r\n" * 200 + OK + SIZED,
    "closed the connection": b"",
    "longer than 256 KiB": OK + b"A: b\r\n" * 50_000 + SIZED,
    "cut short": OK + CHUNKED + CHUNKS[:-5],
    "was cut short": OK + SIZED[:-1],
    "compressed streams": OK + b"Content-Encoding: gzip\r\n\r\n" + gzip.compress(b"") * 20_000,
}


def read_each(robot, web, answers):
    for raw in answers.values():
        site = web.site()
        site["/feed.xml"] = Reply(raw=raw)
        robot.add(site.url("/feed.xml"))
    robot.crawl()
    return dict(zip(answers, robot.sql("SELECT * FROM sources ORDER BY id"), strict=True))


def gzip_cut_short(text, share=2 / 3):
    """On a connection that then closes, so that only the stream can show it."""
    whole = gzip.compress(text.encode(), 0)
    return Reply([whole[: int(len(whole) * share)]], headers={"Content-Encoding": "gzip"})


def test_a_sloppy_line_costs_neither_the_answer_nor_the_headers_after_it(robot, web):
    sources = read_each(robot, web, SLOPPY)
    found = {case: (source.last_error, source.etag) for case, source in sources.items()}
    assert found == dict.fromkeys(SLOPPY, (None, b'"x"'))
    assert robot.statuses() == ["feed"] * len(SLOPPY)


def test_an_answer_whose_end_is_in_doubt_fails_with_its_cause(robot, web):
    for cause, source in read_each(robot, web, UNREADABLE).items():
        assert cause in source.last_error
    assert robot.items() == []


def test_half_a_page_is_not_stored_and_a_passing_failure_is_tried_again(robot, site):
    robot.set_policy(pages_per_source=9)
    robot.add(publish(site, short=6))
    site["/articles/1"] = gzip_cut_short(article(), 0.9)
    site["/articles/2"] = gzip_cut_short(article() + " " * 2000 + PAID)
    site["/articles/3"] = Reply(article(), 206, {"Content-Range": "bytes 0-799/9000"})
    for number, status in ((4, 408), (5, 421), (6, 425)):
        site[f"/articles/{number}"] = Reply(status=status)
    robot.crawl()
    assert robot.statuses() == ["pending", "pending", "failed", "pending", "pending", "pending"]
    assert not any(item.body for item in robot.items())
    publish(site, short=6)
    site["/articles/2"] = article() + PAID
    robot.crawl()
    assert robot.statuses() == ["page", "paywalled", "failed", "page", "page", "page"]
    assert pages_asked(site).count(3) == 1


def test_no_ban_is_lost_with_part_of_a_robots_txt(robot, web):
    ban = "# A long preamble.\n" * 50 + "User-agent: AubeBot\nDisallow: /\n"
    gzipped = gzip.compress(ban.encode())
    replies = (
        gzip_cut_short(ban),
        gzip_cut_short(ban, 0),
        Reply(ban[:100], 206),
        Reply(gzipped),
        Reply(gzipped[:-20]),
        Reply(gzip.compress(gzipped), headers={"Content-Encoding": "gzip"}),
    )
    for reply in replies:
        site = web.site()
        site["/robots.txt"] = reply
        robot.add(publish(site, long=1))
    robot.crawl()
    assert [site.paths for site in web.sites] == [["/robots.txt"]] * len(replies)
    outcomes = robot.column("SELECT outcome FROM sources ORDER BY id")
    assert outcomes == ["unreached"] * 3 + ["disallowed", "unreached", "disallowed"]
