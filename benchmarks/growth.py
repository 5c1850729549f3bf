"""A crawl, every command, watches and the desk, on a small and on a large installation."""

import re
import time
from dataclasses import replace
from pathlib import Path
from statistics import median

from aubebot.policy import load_policy
from benchmarks import _desk, _feeds, _watches
from benchmarks._installation import installation
from benchmarks._large import fill
from benchmarks._meter import cpu_seconds, server_pid
from tests.support.content import publish
from tests.support.robot import Robot
from tests.support.web import Web

SIZES = {"small": (50, 5000, 20_000), "large": (10_000, 1_000_000, 5_000_000)}
DAY = 86400
ROUNDS = 5
TARGET_RATIO = 1.2  # of CPU a request, large to empty
_RULES = "".join(f"Disallow: /private-{number}/\n" for number in range(25))
_OTHERS = "".join(f"User-agent: Other{letter}\nDisallow: /\n\n" for letter in "ABCDEFGH")


def make_the_last_days_real(robot: Robot) -> None:
    """Give each site its own robots.txt, each feed an ETag, and each run some pages."""
    recent = "started_at > now() - interval '2 days'"
    robot.sql(
        """INSERT INTO robots_texts (id, digest, body) OVERRIDING SYSTEM VALUE
           SELECT id + 100, sha256(url::bytea), (%s || 'Sitemap: ' || url)::bytea FROM sources""",
        f"{_OTHERS}User-agent: *\n{_RULES}Disallow: /*?print=\n",
    )
    robot.sql(
        f"""UPDATE requests SET robots_id = CASE WHEN kind = 'feed' THEN source_id + 100 END,
                headers = headers || jsonb_build_object(
                    'host', host, 'accept', '*/*', 'accept-encoding', 'gzip', 'connection', 'close',
                    'if-none-match', md5(host)),
                answer_headers = jsonb_build_object('etag', md5(host), 'content-type', 'text/xml'),
                kind = CASE WHEN kind = 'feed' AND id % 9 = 0 THEN 'page' ELSE kind END,
                url = CASE WHEN kind = 'feed' AND id % 9 = 0
                           THEN 'https://' || host || '/pages/' || id ELSE url END
            WHERE {recent}"""
    )
    robot.sql(
        """INSERT INTO items (source_id, url, page_url, title, summary, body, collected_at,
                               text_status)
            SELECT source_id, url, url, 'Title', 'Summary', 'Body', started_at, 'page'
            FROM requests WHERE kind = 'page'"""
    )
    robot.sql("VACUUM ANALYZE requests, items, search_index")  # as autovacuum does within a minute


def prepare(robot: Robot, sources: int, items: int, requests: int) -> None:
    robot.resolve({})  # the invented hosts are looked up nowhere
    robot.set_policy(host_gap_seconds=1.5, feed_interval_seconds=900, max_hint_seconds=DAY)
    policy = replace(load_policy("aubebot"), tdm="page")  # the invented ledger has no tdmrep.json
    fill(robot.db, policy, sources, items, requests, grouped=True)
    make_the_last_days_real(robot)
    robot.sql("UPDATE sources SET max_age_seconds = %s", DAY)  # so that none is due


def seconds(robot: Robot, *arguments: object, code: int | None = 0, tries: int = 3) -> float:
    """The middle one of a few tries, start-up included."""
    took = []
    for _ in range(tries):
        began = time.monotonic()
        robot.cli(*arguments, code=code)
        took.append(time.monotonic() - began)
    return median(took)


def commands(robot: Robot) -> dict[str, float]:
    item = robot.sql("SELECT * FROM items WHERE text_status = 'feed' ORDER BY id DESC LIMIT 1")[0]
    robot.cli("stories")
    story = robot.json("stories")[0]["id"]
    (robot.folder / "draft.md").write_text(item.summary)
    quick = (
        "--help",
        "crawl",
        "status",
        "sources list",
        "items",
        f"why {item.url}",
        f"why {robot.source(6).url}",
        "audit",
        "audit --host news.paper7.example",
        "search énergie",
        "search the",
        "stories",
        f"draft {story}",
        f"check draft.md --story {story}",
        f"request {item.id}",
        "exclude news.paper9.example --erase",
        "export --format csv --since 1d",
        "policy page --lang fr",
    )
    findings = ("check", "request")  # these exit 1 for what they find
    took = {
        line: seconds(robot, *line.split(), code=None if line.startswith(findings) else 0)
        for line in quick
    }
    took["db backup"] = seconds(robot, "db", "backup", "all.dump", tries=1)
    return took


def cycles(robot: Robot, feeds: list[_feeds.Editions]) -> list[float]:
    """CPU ms a request, start-up apart: a first read, nothing changed, two new entries a feed."""
    robot.set_policy(host_gap_seconds=1.5, pages_total=0, max_hint_seconds=DAY)
    server = server_pid(robot.db)

    def read(edition: int, interval: float = 0) -> float:
        for site, editions in zip(web.sites, feeds, strict=True):
            _feeds.serve(site, editions[edition])
        robot.set_policy(feed_interval_seconds=interval)
        return sum(cpu_seconds(robot.crawl, server))

    with Web() as web:
        robot.add(*(_feeds.serve(web.site(), editions[0]) for editions in feeds))
        first = read(0)
        unchanged = median(read(0) for _ in range(ROUNDS))
        before = robot.column("SELECT max(id) FROM items")[0]
        two_new = median(read(edition) for edition in range(1, ROUNDS + 1))
        start_up = median(read(ROUNDS, interval=900) for _ in range(ROUNDS))
    added = robot.column("SELECT count(*) FROM items WHERE id > %s", before)
    assert added == [2 * ROUNDS * len(feeds)]
    return [(used - start_up) / (2 * len(feeds)) * 1000 for used in (first, unchanged, two_new)]


def peak_megabytes(robot: Robot) -> float:
    """Of a run in which every source is due, and each of 2,000 hosts gives five feeds."""
    with Web() as web:
        sites = [web.site() for _ in range(2000)]
        ids = robot.column("SELECT id FROM sources ORDER BY id")
        urls = [
            publish(sites[n % len(sites)], long=3, path=f"/{n}.xml", first=3 * n)
            for n in range(len(ids))
        ]
        robot.sql(
            """UPDATE sources SET url = new.url, last_read_at = NULL
               FROM unnest(%s::int[], %s::text[]) new (id, url) WHERE sources.id = new.id""",
            ids,
            urls,
        )
        run = robot.start_crawl("-L", "WARNING")
        kilobytes = 0
        # Not getrusage, whose figure for a child starts at its parent's size.
        while run.poll() is None:
            if peak := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{run.pid}/status").read_text()):
                kilobytes = int(peak[1])
            time.sleep(0.02)
        assert run.returncode == 0
        assert len(web.visits) == len(ids) + 2 * len(sites)  # robots.txt and tdmrep.json
    return kilobytes / 1024


def main(shared: Path) -> None:
    feeds = _feeds.invented(300, editions=ROUNDS + 1)
    with installation() as robot:
        on_empty = cycles(robot, feeds)
    took = {}
    for name, size in SIZES.items():
        with installation() as robot:
            prepare(robot, *size)
            if name == "large":
                misses = _desk.measure(robot, items=size[1], sources=size[0])
            took[name] = commands(robot)
            if name == "large":
                on_large = cycles(robot, feeds)
                robot.cli("audit")
                misses += _watches.measure(robot)
                megabytes = peak_megabytes(robot)
    print(f"{'seconds':60}" + "".join(f"{name:>8}" for name in SIZES))
    for (line, large), small in zip(took["large"].items(), took["small"].values(), strict=True):
        print(f"aubebot {line:52}{small:8.2f}{large:8.2f}")
    cases = ("first read", "unchanged", "two new")
    for case, empty, large in zip(cases, on_empty, on_large, strict=True):
        print(f"CPU a request, {case}: {empty:.2f} ms, large {large:.2f} ms, {large / empty:.2f} x")
        if large / empty > TARGET_RATIO:
            misses.append(f"CPU a request, {case}")
    print(f"Peak memory of a run that reads every source: {megabytes:.0f} MB")
    assert not misses, f"over target: {'; '.join(misses)}"
