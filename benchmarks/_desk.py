"""Search and every desk page, timed over HTTP."""

import random
import time
from urllib.parse import urlencode

from aubebot.store import search, watches
from benchmarks._large import TAGS, vocabulary
from tests.support.desk import Address, opener, running_desk

SEARCH_TARGET_MS = 150
PAGE_TARGET_MS = 200
TRIES = 20


def searches(
    chance: random.Random, sources: int, titles: list[str]
) -> dict[str, list[dict[str, str]]]:
    def word(first: int, last: int, language: str = "fr") -> str:
        return chance.choice(vocabulary(language)[first:last])

    def filtered() -> dict[str, str]:
        return chance.choice(
            [
                {"tag": chance.choice(TAGS)},
                {"source": f"id:{chance.randint(1, sources)}"},
                {"language": chance.choice(["en", "es", "pt"])},
                {"until": f"{chance.randint(30, 300)}d"},
            ]
        )

    kinds = {
        "a common word": lambda: {"q": word(0, 20, chance.choice(["fr", "en"]))},
        "a rare word": lambda: {"q": word(2000, 20_000)},
        "two words": lambda: {"q": f"{word(20, 200)} {word(200, 2000)}"},
        "three words": lambda: {"q": f"{word(0, 20)} {word(20, 200)} {word(200, 2000)}"},
        "a phrase": lambda: {"q": '"{} {} {}"'.format(*chance.choice(titles).split()[2:5])},
        "a phrase of common words": lambda: {"q": f'"{word(0, 30)} {word(0, 30)}"'},
        "a common word less another": lambda: {"q": f"{word(0, 10)} -{word(10, 20)}"},
        "two groups": lambda: {
            "q": "({} {}) OR ({} {})".format(*(word(20, 400) for _ in range(4)))
        },
        "a prefix": lambda: {"q": f"{word(100, 2000)[:4]}*"},
        "a hyphenated prefix": lambda: {
            "q": "{}-{:.3}*".format(*chance.choice(titles).split()[2:4])
        },
        "a phrase or a word": lambda: {"q": f'"{word(0, 30)} {word(0, 30)}" OR {word(2000, 9000)}'},
        "a word less a phrase": lambda: {"q": f'{word(0, 30)} -"{word(0, 5)} {word(0, 5)}"'},
        "a Czech word": lambda: {"q": word(20, 2000, "cs")},
        "a common word, filtered": lambda: {"q": word(0, 4)} | filtered(),
    }
    return {kind: [make() for _ in range(TRIES)] for kind, make in kinds.items()}


def report(name: str, desk: Address, paths: list[str], expected: str, target_ms: int) -> bool:
    """Whether the target is met. The first visit counts, and a quarter must show `expected`."""
    times, right, urlopen = [], 0, opener(desk)
    for path in paths:
        start = time.perf_counter()
        with urlopen(desk + path) as answer:
            page = answer.read().decode()
        times.append(1000 * (time.perf_counter() - start))
        right += expected in page
        if "Reading the ledger" in page:
            time.sleep(2)  # as the browser does before it asks again
    assert right >= len(paths) / 4, (name, right)
    times.sort()
    p95 = times[round(0.95 * len(times)) - 1]
    print(
        f"{name:36} median {times[len(times) // 2]:4.0f} ms, 95th percentile {p95:4.0f}, "
        f"slowest {times[-1]:4.0f}{'  OVER TARGET' if p95 > target_ms else ''}",
        flush=True,
    )
    return p95 <= target_ms


def measure(robot, items: int, sources: int) -> list[str]:
    """The pages that miss their target."""
    chance = random.Random(1)
    rare = vocabulary("fr")[300]
    by_scan = robot.column(
        "SELECT id FROM items WHERE concat_ws(' ', title, summary, body) ~* %s AND id > %s "
        "ORDER BY id DESC LIMIT 10",
        rf"\m{rare}\M",
        items - 50_000,
    )
    found = {row.id for row in search.find(robot.db, search.Filters(rare), 200)}
    assert by_scan and set(by_scan) <= found
    titles = robot.column("SELECT title FROM items ORDER BY id LIMIT 500")
    largest = robot.column("SELECT id FROM stories ORDER BY items DESC, id DESC LIMIT %s", TRIES)
    pages = {
        "stories": (["/"] * TRIES, "publishers"),
        "stories of 7 days": ([f"/?hours=168&page={n + 1}" for n in range(TRIES)], "Story "),
        "stories of a beat": ([f"/?tag={chance.choice(TAGS)}" for _ in range(TRIES)], "Story "),
        "a large story": ([f"/stories/{story}" for story in largest], "Key figure"),
        "an item": ([f"/items/{chance.randint(1, items)}" for _ in range(TRIES)], "What happened"),
        "drafts": (["/drafts"] * TRIES, "Drafts"),
        "source health": ([f"/sources?page={1 + n % 2 * n}" for n in range(TRIES)], "Items a day"),
        "sources in trouble": (["/sources/troubles"] * TRIES, "error 500"),
        "a source": ([f"/sources/{n**2 % sources + 1}" for n in range(TRIES)], "Newest items"),
        "audit": (["/audit"] * TRIES, "requests checked"),
        "audit of a site": (
            [f"/audit?host=paper{n + 1}.example&since=7d" for n in range(TRIES)],
            "requests checked",
        ),
    }
    misses = []

    def visit(name, paths, expected, target_ms=PAGE_TARGET_MS):
        if not report(name, desk, paths, expected, target_ms):
            misses.append(name)

    with running_desk(robot) as desk:
        for kind, queries in searches(chance, sources, titles).items():
            paths = [f"/search?{urlencode(query)}" for query in queries]
            visit(f"search: {kind}", paths, "<mark>", SEARCH_TARGET_MS)
        for name, (paths, expected) in pages.items():
            visit(name, paths, expected)
        added = [
            watches.add(robot.db, word, search.Filters(word))
            for word in vocabulary("fr")[100:2000][:: 1900 // TRIES]
        ]
        visit(f"stories, with {len(added)} watches", ["/"] * TRIES, "Watch:")
        visit("a watch", [f"/watches/{one}" for one in added], "<mark>")
        for watch_id in added:  # or they would weigh on what is timed next
            watches.remove(robot.db, watch_id)
    return misses
