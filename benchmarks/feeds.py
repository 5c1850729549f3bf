"""The feed reader beside plain feedparser: right answers, CPU, growth and limits."""

import calendar
import gzip
import io
import json
import math
import random
import time
import tracemalloc
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import feedparser

from aubebot.reading.feeds.feed import Feed, NotAFeed, read_feed
from aubebot.reading.language import detect_language
from tests.reading.feeds.test_xml_feed import PAST_A_LIMIT
from tests.support.content import LONG_TEXT, entry, feed

URL = "http://HOST/feed.xml"


def ours(body: bytes, content_type: str = "", memory: bytes = b"", limit: float = 40) -> Feed:
    return read_feed(body, URL, content_type, limit=limit, now=time.time(), memory=memory)


def plain(body: bytes, content_type: str = "application/xml"):
    headers = {"content-type": content_type, "content-location": URL}
    return feedparser.parse(io.BytesIO(body), response_headers=headers)


def our_items(body: bytes, content_type: str) -> list[tuple]:
    with suppress(NotAFeed):
        return [
            (e.title, e.url, e.published_at and e.published_at.timestamp(), e.text)
            for e in ours(body, content_type).entries
        ]
    return []


def plain_items(body: bytes, content_type: str) -> list[tuple]:
    items = []
    for one in plain(body, content_type).entries:
        date = dict.get(one, "published_parsed") or dict.get(one, "updated_parsed")
        text = " ".join([one.get("summary", ""), *(c.value for c in one.get("content", ()))])
        items.append((one.get("title"), one.get("link"), date and calendar.timegm(date), text))
    return sorted(items, key=lambda item: -(item[2] or 0))[:40]


def is_right(case: dict, items: list[tuple]) -> bool:
    def seconds(date: str | None) -> float | None:
        return date and datetime.fromisoformat(date).timestamp()

    expected = [
        (item["title"], item["url"], seconds(item["published_at"])) for item in case["items"]
    ]
    text = " ".join(item[3] for item in items)
    return (
        len(items) == len(expected)
        and {item[:3] for item in items} == set(expected)
        and all(words in text for words in case.get("text_contains", ()))
        and not any(words in text for words in case.get("text_excludes", ()))
    )


def cases(folder: Path) -> None:
    """Each case's last read. The tests judge what two reads leave in the database."""
    wrong = {our_items: [], plain_items: []}
    # One case keeps a row that its last read no longer lists.
    paths = sorted(set(folder.glob("*.json")) - {folder / "id-guid-reused-later.json"})
    for path in paths:
        case, second = json.loads(path.read_text()), path.with_suffix(".2.feed")
        body = (second if second.exists() else path.with_suffix(".feed")).read_bytes()
        for reader, names in wrong.items():
            if not is_right(case, reader(body, case["content_type"])):
                names.append(path.stem)
    right, plain_right = (len(paths) - len(names) for names in wrong.values())
    print(f"feed cases right, of {len(paths)}: AubeBot {right}, feedparser {plain_right}")
    assert not wrong[our_items], wrong[our_items]


def cpu(work) -> tuple[float, object]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def compare(name: str, bodies: list[bytes], memories: list[bytes], limit: float) -> list[Feed]:
    pairs = zip(bodies, memories, strict=True)
    took, feeds = cpu(lambda: [ours(body, "", memory, limit) for body, memory in pairs])
    plain_took, _ = cpu(lambda: [plain(body) for body in bodies])
    print(
        f"{name}: AubeBot {took / len(bodies) * 1000:.2f} ms a feed, "
        f"feedparser {plain_took / len(bodies) * 1000:.1f} ms ({plain_took / took:.0f} times)"
    )
    return feeds


def real_feeds(folder: Path) -> None:
    bodies = [gzip.decompress(path.read_bytes()) for path in sorted(folder.glob("*.gz"))]
    feeds = compare(f"{len(bodies)} real feeds, every entry", bodies, [b""] * len(bodies), math.inf)
    found = sum(len(one.entries) for one in feeds)
    plain_found = sum(len(plain(body).entries) for body in bodies)
    print(f"entries found in them: AubeBot {found}, feedparser {plain_found}")
    assert found == plain_found


def invented(site: int, numbers: range) -> bytes:
    """Entries of about 1.5 KB, in a feed that declares no language."""

    def text(number: int) -> str:
        words = random.Random(site * 10_000 + number).choices(LONG_TEXT.split(), k=220)
        return "".join(f"<p>{' '.join(words[start::4])}.</p>" for start in range(4))

    return feed(entry(n, f"/{site}/{n}", text(n)) for n in reversed(numbers)).body.encode()


def everyday(count: int = 100) -> None:
    before, after = ([invented(n, range(s, s + 40)) for n in range(count)] for s in (0, 2))
    first = compare("40 entries, first read", before, [b""] * count, 40)
    second = compare("40 entries, two of them new", after, [one.memory for one in first], 40)
    assert {len(one.entries) for one in first} == {40}
    assert {len(one.entries) for one in second} == {2}


def growth() -> None:
    small, large = (invented(0, range(count)) for count in (400, 4000))
    for name, limit in (("the newest 40", 40), ("every entry", math.inf)):
        times = [
            min(cpu(lambda body=body, limit=limit: ours(body, limit=limit))[0] for _ in range(3))
            for body in (small, large)
        ]
        print(f"a feed ten times larger, {name}: {times[1] / times[0]:.1f} times the CPU")


def refusals() -> None:
    def refuse(body: bytes) -> None:
        with suppress(NotAFeed):
            ours(body)
            raise AssertionError("a feed past a limit was read")

    bodies = [b.encode() if isinstance(b, str) else b for b in PAST_A_LIMIT.values()]
    slowest = max(cpu(lambda body=body: refuse(body))[0] for body in bodies)
    tracemalloc.start()
    for body in bodies:
        refuse(body)
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    print(
        f"{len(bodies)} feeds past a limit: at most {slowest:.2f} s, {peak:.0f} MB of Python's heap"
    )


def languages(path: Path) -> None:
    with gzip.open(path) as lines:
        headlines = [json.loads(line) for line in lines]
    guesses = [(detect_language(one["title"]), one["lang"]) for one in headlines]
    right = sum(guess == truth for guess, truth in guesses) / len(guesses)
    silent = sum(guess is None for guess, _ in guesses) / len(guesses)
    print(f"language of {len(guesses)} bare headlines: {right:.1%} right, {silent:.1%} no guess")


def main(shared: Path) -> None:
    cases(shared / "feed-cases")
    real_feeds(shared / "real-feeds")
    everyday()
    growth()
    refusals()
    languages(shared / "stories" / "og2021.jsonl.gz")
