"""One real record, into which each test plants a breach and then takes it out again."""

from types import SimpleNamespace

import pytest

from aubebot.reports.audit import audit
from aubebot.reports.audit.promises import PROMISES
from tests.support.content import LONG_TEXT, PAID, article, entry, feed
from tests.support.robot import Robot
from tests.support.web import TDMREP, Reply, Web, redirect


@pytest.fixture(scope="module")
def record(server, tmp_path_factory):
    """Two runs over one site, with a second site's requests in between."""
    robot = Robot(tmp_path_factory.mktemp("record"), server.new_database())
    with Web() as web:
        site, other = web.site(), web.site()
        site["/robots.txt"] = "User-agent: *\nDisallow: /private\n"
        entries = [entry(number) for number in range(1, 6)] + [entry(6, text=LONG_TEXT)]
        site["/feed.xml"] = lambda visit: (
            Reply(status=304) if "if-none-match" in visit.headers else feed(entries, ETag='"one"')
        )
        site["/articles/1"] = site["/story"] = article()
        site["/articles/2"] = redirect("/story")
        site["/articles/3"] = article(head=PAID)
        site["/articles/4"] = Reply(status=403)
        site["/articles/5"] = Reply(status=500)
        other["/feed.xml"] = feed([entry(1, text=LONG_TEXT)])
        robot.add(site.url("/feed.xml"), other.url("/feed.xml"))
        robot.crawl()
        robot.crawl()
    rows = robot.sql("SELECT id, url, run_id FROM requests")
    ids = {(row.url.removeprefix(site.url("")), row.run_id): row.id for row in rows}
    yield SimpleNamespace(robot=robot, site=site, other=other, ids=ids)
    robot.close()


def policy(**values):
    pairs = ", ".join(f"'{name}', {value!r}" for name, value in values.items())
    return f"UPDATE policies SET policy = policy || jsonb_build_object({pairs})"


def change(assignments, which="{id}"):
    return f"UPDATE requests SET {assignments} WHERE id = {which}"


def header(name, value):
    return change(f"headers = headers || jsonb_build_object('{name}', '{value}')")


def answer(name, value, which="{id}"):
    return change(f"answer_headers = jsonb_build_object('{name}', '{value}')", which)


def robots_txt(rules):
    return f"UPDATE robots_texts SET body = E'User-agent: aubebot\\n{rules}' WHERE body <> ''"


def exclude(kind, target):
    return (
        "INSERT INTO exclusions (kind, target, added_at) "
        f"VALUES ('{kind}', '{target}', now() - interval '1 hour')"
    )


def path(to):
    return change(f"url = '{{origin}}{to}'")


def site_file(origin, since="-1 hour"):
    """A tdmrep.json that reserves everything."""
    return [
        f"DELETE FROM robots_files WHERE url = '{origin}{TDMREP}'",
        f"""WITH text AS (INSERT INTO robots_texts (digest, body)
                          VALUES ('x', 'tdm-reservation: 1') RETURNING id)
            INSERT INTO robots_files (url, text_id, fetched_at, changed_at)
            SELECT '{origin}{TDMREP}', id, now(), now() + '{since}' FROM text""",
    ]


def rsl_terms(kind, subject, since):
    rules = """'[["*", "RSL terms prohibit AI input"]]'"""
    return f"INSERT INTO reservations VALUES ('{kind}', '{subject}', {rules}, now() + '{since}')"


NO_AI_INPUT = "Content-Signal: ai-input=no"
FEED, FEED_AGAIN = ("/feed.xml", 1), ("/feed.xml", 2)
PAGE, HOP, RETRY = ("/articles/1", 1), ("/story", 1), ("/articles/5", 2)
FIRST_TRY = "(SELECT min(id) FROM requests WHERE url = '{origin}/articles/5')"
ROBOTS = "(SELECT max(id) FROM requests WHERE url = '{origin}/robots.txt')"
FIRST_READ = "(SELECT min(id) FROM requests WHERE url = '{origin}/feed.xml')"
BEFORE = "(SELECT max(id) FROM requests WHERE host = '{host}' AND id < {id})"
ANY_BEFORE = "{id} - 1"
UNTRUSTED = "UPDATE runs SET trusted_networks = ARRAY[]::cidr[]"


def ending(when, which):
    return change(
        f"finished_at = (SELECT started_at {when} FROM requests WHERE id = {{id}})", which
    )


# The promise, the request that breaches it, words of the reason, and what plants it.
PLANTS = [
    ("identity", PAGE, "sent as Mozilla", [header("user-agent", "Mozilla/5.0")]),
    ("identity", PAGE, "cookie", [header("cookie", "[redacted]")]),
    ("identity", PAGE, "Referer", [header("referer", "http://localhost/")]),
    ("identity", FEED, "POST", [change("method = 'POST'")]),
    ("robots", HOP, 'line 2, "Disallow: /st*y$"', [robots_txt("Disallow: /st*y$")]),
    ("robots", PAGE, "no robots.txt", [change("robots_id = NULL")]),
    ("robots", FEED_AGAIN, "could not be read", [change("status = 503", ROBOTS)]),
    ("robots", FEED_AGAIN, "not be read", [change("status = 206", ROBOTS)]),
    ("robots", FEED_AGAIN, "be read", [change("error = 'the answer was cut short'", ROBOTS)]),
    ("robots", FEED_AGAIN, "not fetched first", [f"DELETE FROM requests WHERE id = {ROBOTS}"]),
    ("robots", PAGE, "twice", [path("/robots.txt"), change("kind = 'robots'")]),
    ("one-line", PAGE, "0.005 s before", [ending("+ interval '5 ms'", ANY_BEFORE)]),
    ("gap", PAGE, "0.019 s after", [ending("- interval '19 ms'", BEFORE)]),
    ("gap", PAGE, "10 s were due", [robots_txt("Crawl-delay: 3600")]),
    ("published", PAGE, "no feed published", [path("/other")]),
    ("published", FEED, "not the address of its source", [path("/guess.xml")]),
    ("published", HOP, "no redirect", [change("parent_id = 1")]),
    ("published", HOP, "another host", [change("host = 'other.example'")]),
    ("published", PAGE, "kind icon", [change("kind = 'icon'")]),
    (
        "published",
        RETRY,
        "in a row",
        ["UPDATE requests SET parent_id = nullif(id - 1, 0), source_id = 1"],
    ),
    ("interval", FEED_AGAIN, "900 s were due", [policy(feed_interval_seconds=900)]),
    ("conditional", FEED_AGAIN, "absent", [change("headers = headers - 'if-none-match'")]),
    ("conditional", FEED_AGAIN, 'ETag was "one"', [header("if-none-match", "one")]),
    ("conditional", FEED_AGAIN, "If-Modified-Since", [header("if-modified-since", "today")]),
    (
        "conditional",
        FEED_AGAIN,
        "ETag was renewed",
        [change("status = 304", FIRST_READ), answer("etag", "renewed", FIRST_READ)],
    ),
    (
        "conditional",
        FEED_AGAIN,
        "known to ignore",
        [
            answer("last-modified", "today", FIRST_READ),
            "INSERT INTO ignored_etags VALUES ('{origin}/feed.xml', 1)",
        ],
    ),
    ("forty", FEED, "6 items", [policy(items_per_read=5)]),
    ("short-summary", PAGE, "632 characters", [path("/articles/6")]),
    ("short-summary", PAGE, "no editor", [policy(read_pages="on-request")]),
    ("once", RETRY, "had been read", [path("/articles/1")]),
    ("once", RETRY, "had been read", [path("/story?utm_source=feed")]),
    ("once", RETRY, "had been read", [change("status = NULL, error = 'cut off'", FIRST_TRY)]),
    ("once", PAGE, "same run", [path("/articles/5")]),
    (
        "once",
        RETRY,
        "try number",
        ["UPDATE requests SET url = '{origin}/articles/5', status = 500, refusal = NULL"],
    ),
    ("quota", PAGE, "quota is 4", [policy(pages_per_source=4)]),
    ("quota", PAGE, "quota is 3", [policy(pages_total=3)]),
    ("quota", RETRY, "page 6", [policy(quota_window_seconds=900)]),
    ("paywall", ("/articles/3", 1), "paid", ["UPDATE items SET body = 'Text'"]),
    ("reservation", PAGE, "reserved", [answer("x-robots-tag", "noindex, noai")]),
    ("reservation", PAGE, "tdmrep.json", ["DELETE FROM requests WHERE kind = 'tdmrep'"]),
    ("reservation", PAGE, "robots.txt reserves the page", [robots_txt(NO_AI_INPUT)]),
    ("reservation", FEED, "robots.txt reserves item", [robots_txt(NO_AI_INPUT)]),
    ("reservation", PAGE, "tdmrep.json reserves the page", site_file("{origin}")),
    ("reservation", FEED, "tdmrep.json reserves item", site_file("{origin}")),
    (
        "reservation",
        FEED,
        "tdmrep.json reserves item",
        [*site_file("http://www.test"), "UPDATE items SET url = 'http://www.test/' || id"],
    ),
    ("reservation", FEED, "feed was reserved", [answer("tdm-reservation", "1")]),
    ("reservation", FEED, "feed was reserved", [answer("content-signal", "ai-input=no")]),
    ("reservation", FEED, "RSL", [rsl_terms("entry", "1 entry-6", "-1 hour")]),
    ("reservation", FEED, "RSL", [rsl_terms("feed terms", "1", "-1 hour")]),
    (
        "reservation",
        FEED,
        "had not been read",
        ["UPDATE requests SET status = 503 WHERE kind = 'tdmrep'"],
    ),
    ("reservation", RETRY, "less than a day", [path(TDMREP), change("kind = 'tdmrep'")]),
    (
        "refusal",
        PAGE,
        "pause",
        [change("status = 503", BEFORE), answer("retry-after", "60", BEFORE)],
    ),
    (
        "refusal",
        FEED_AGAIN,
        "pause",
        [
            change("status = 429", FIRST_TRY),
            answer("retry-after", "Fri, 01 Jan 2100 00:00:00 GMT", FIRST_TRY),
        ],
    ),
    ("refusal", PAGE, "asked again", [path("/articles/4")]),
    ("refusal", FEED_AGAIN, "closed", [policy(on_refusal="close")]),
    (
        "refusal",
        FEED_AGAIN,
        "closed",
        [
            """INSERT INTO closures (source_id, request_id, urls, reason, closed_at)
               VALUES (99, 1, ARRAY['{bare}/feed.xml'], 'HTTP 403', now())"""
        ],
    ),
    ("exclusion", PAGE, "excluded", [exclude("ip", "{host}")]),
    ("exclusion", PAGE, "excluded", [exclude("article", "{bare}/articles/1")]),
    (
        "exclusion",
        PAGE,
        "excluded",
        [exclude("domain", "paper.example"), change("host = 'news.paper.example'")],
    ),
    ("public-only", PAGE, "10.1.2.3", [change("address = '10.1.2.3'")]),
    ("public-only", PAGE, "192.168.0.1", [change("address = '::ffff:192.168.0.1'")]),
    ("public-only", PAGE, "fd00::1", [change("address = 'fd00::1'")]),
    ("public-only", PAGE, "not typed", [UNTRUSTED, change("source_id = 2")]),
    ("working-text", PAGE, "image", [answer("content-type", "image/png")]),
    (
        "working-text",
        ("/robots.txt", 2),
        "text_seconds",
        [
            policy(text_seconds=3600),
            "UPDATE items SET collected_at = now() - interval '2 hours'",
            f"DELETE FROM requests WHERE run_id = 2 AND id < {ROBOTS}",
        ],
    ),
    ("ledger", PAGE, "never completed", [change("finished_at = NULL")]),
    ("ledger", PAGE, "no run", [change("run_id = 77")]),
    ("ledger", ("/robots.txt", 1), "lacks 1", [f"DELETE FROM requests WHERE id = {FIRST_TRY}"]),
]


def planted(record, request, statements, **options):
    site, db = record.site, record.robot.db
    names = {"origin": site.url(""), "bare": site.url("")[7:], "host": site.host}
    with db.transaction(force_rollback=True):
        for statement in statements:
            db.execute(statement.format(id=record.ids[request], **names))
        return {finding.promise: finding for finding in audit(db, **options)}


def breached(findings):
    return {name: finding.breaches for name, finding in findings.items() if finding.breaches}


def test_the_record_is_clean_and_every_promise_has_something_to_check_and_a_plant(record):
    findings = planted(record, PAGE, [])
    assert breached(findings) == {}
    assert all(finding.checked for finding in findings.values())
    assert {plant[0] for plant in PLANTS} == {promise.name for promise in PROMISES}
    assert (findings["once"].worst_value, findings["forty"].worst_value) == (2, 6)


@pytest.mark.parametrize(
    ("promise", "asked", "words", "statements"), PLANTS, ids=[f"{p[0]}: {p[2]}" for p in PLANTS]
)
def test_a_planted_breach_is_found(record, promise, asked, words, statements):
    finding = planted(record, asked, statements)[promise]
    assert finding.verdict == "breached"
    reasons = {breach.request_id: breach.reason for breach in finding.breaches}
    assert words in reasons.get(record.ids[asked], ""), reasons


@pytest.mark.parametrize(
    "statements",
    [
        [UNTRUSTED],  # the operator typed these loopback origins
        [change("address = '93.184.215.14'")],
        [robots_txt("Disallow: /articles\\nAllow: /articles/")],
        [answer("x-robots-tag", "otherbot: noai")],
        [exclude("domain", "paper.example"), exclude("ip", "127.9.9.9")],
        ["INSERT INTO exclusions (kind, target) VALUES ('ip', '{host}')"],  # since those requests
        [exclude("ip", "{host}"), "UPDATE exclusions SET lifted_at = added_at + interval '1 s'"],
        ["DELETE FROM items"],
        site_file("{origin}", since="1 hour"),  # reserved after the texts were collected
        [rsl_terms("entry", "1 entry-6", "1 hour")],
        [policy(text_seconds=3600)],
        [change("status = 408", FIRST_TRY)],
    ],
)
def test_what_only_resembles_a_breach_is_none(record, statements):
    assert breached(planted(record, PAGE, statements)) == {}


def test_a_request_that_never_connected_breaches_no_exclusion(record):
    unsent = "UPDATE requests SET address = NULL, status = NULL, error = 'excluded'"
    assert not planted(record, PAGE, [exclude("ip", "{host}"), unsent])["exclusion"].breaches


def test_a_span_is_judged_against_what_came_just_before_it(record):
    since = record.robot.column(f"SELECT started_at FROM requests WHERE id = {record.ids[RETRY]}")
    statements = [
        ending("- interval '1 ms'", BEFORE),
        path("/articles/1"),
        change("status = 429", BEFORE),
        policy(quota_window_seconds=900),
    ]
    findings = planted(record, RETRY, statements, since=since[0], until=since[0])
    assert findings["identity"].checked == 1
    assert {"gap", "once", "quota", "refusal"} <= breached(findings).keys()


def test_a_host_answers_for_its_own_requests_alone(record):
    statements = [header("user-agent", "Mozilla/5.0")]
    assert list(breached(planted(record, PAGE, statements, host=record.site.host))) == ["identity"]
    assert breached(planted(record, PAGE, statements, host=record.other.host)) == {}
