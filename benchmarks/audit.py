"""How long audit, why and status take on a large installation, start-up included."""

import time
from pathlib import Path
from typing import Any

from benchmarks._installation import installation
from benchmarks._large import fill
from tests.support.robot import Robot

SOURCES, ITEMS, REQUESTS = 10_000, 200_000, 1_000_000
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
    robot.sql("CLUSTER requests USING requests_pkey")
    robot.sql("VACUUM ANALYZE")


def timed(robot: Robot, *arguments: str) -> Any:
    took = []
    for _ in range(3):
        began = time.perf_counter()
        answer = robot.json(*arguments)
        took.append(time.perf_counter() - began)
    print(f"aubebot {' '.join(arguments)}: {min(took):.2f} s")
    return answer


def main(shared: Path) -> None:
    with installation() as robot:
        robot.env["AUBEBOT_POLICY"] = "aubebot"
        fill(robot.db, robot.policy, SOURCES, ITEMS, REQUESTS)
        make_the_last_days_real(robot)
        checked = {found["promise"]: found["checked"] for found in timed(robot, "audit")}
        assert checked["ledger"] > 80_000 and checked["once"] > 4000
        print(f"  {checked['ledger']} of {REQUESTS} requests, {checked['once']} of them pages")
        assert timed(robot, "audit", "--host", "news.paper7.example", "--since", "36h")[-1][
            "checked"
        ]
        assert len(timed(robot, "status")["troubles"]) >= SOURCES // 50
        assert timed(robot, "why", "https://news.paper7.example/feed.xml")[0]["id"] == 7
        page = robot.column("SELECT page_url FROM items ORDER BY id DESC LIMIT 1")[0]
        assert timed(robot, "why", page)[0]["state"] == "page"
