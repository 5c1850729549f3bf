"""Paid pages recognised and free ones spared, and no ordinary page or feed taken for a wall."""

import gzip
import json
from collections import Counter

from aubebot.reading.page import parse_page
from aubebot.reading.walls.challenge import challenge_signal
from aubebot.reading.walls.paywall import paywall_signal
from benchmarks._articles import cases_in
from benchmarks._pages import HTML, pages_in, timed

DECLARED = ("isAccessibleForFree", "content_tier", "the meta tag")


def main(shared):
    pages = pages_in(shared / "paywalls")
    _paywalls(pages, shared / "paywalls/index.jsonl")
    _unlabelled(cases_in(shared))
    feeds = [gzip.decompress(file.read_bytes()) for file in shared.glob("real-feeds/*.gz")]
    feeds += [file.read_bytes() for file in shared.glob("feed-cases/*.feed")]
    _challenges([*pages.values(), *pages_in(shared / "articles").values()], feeds)


def _paywalls(pages, index):
    import trafilatura

    cases = [json.loads(line) for line in index.read_text().splitlines()]
    bodies = [pages[case["id"]] for case in cases]
    signals, cpu = timed(lambda body: paywall_signal(parse_page(body, HTML)), bodies)
    stopped = {case["id"] for case, signal in zip(cases, signals, strict=True) if signal}
    paid = {case["id"] for case in cases if case["label"] == "paid"}
    declared = {case["id"] for case in cases if case["kind"] != "undeclared"} & paid
    free = {case["id"] for case in cases} - paid
    for name, ids in (("paid", paid), ("declared paid", declared), ("free", free)):
        print(f"{name} pages stopped: {len(ids & stopped)} of {len(ids)}")
    for signal, count in Counter(filter(None, signals)).most_common():
        print(f"  {count:3} {signal}")
    print(f"CPU to parse and decide: {cpu:.1f} ms a page")
    taken = sum(len(trafilatura.extract(pages[name]) or "") > 2000 for name in paid)
    print(f"default trafilatura takes over 2,000 characters from {taken} of {len(paid)} paid pages")
    assert declared <= stopped, "a declared paywall was missed"
    assert len(paid & stopped) >= 0.97 * len(paid), "too many paid pages were missed"
    assert len(free & stopped) < 0.01 * len(free), "too many free pages were stopped"


def _unlabelled(cases):
    """Pages with their whole text. One that declares no wall is taken to be free."""
    for name, is_held_out in (("tuning", False), ("held-out", True)):
        bodies = [case.body for case in cases if case.is_held_out == is_held_out]
        signals = [paywall_signal(parse_page(body, HTML)) or "" for body in bodies]
        free = [signal for signal in signals if not signal.startswith(DECLARED)]
        alarms = Counter(filter(None, free))
        print(f"article pages of {name} sites stopped: {alarms.total()} of {len(free)}", *alarms)
        assert alarms.total() < 0.01 * len(free), "too many free pages were stopped"


def _challenges(pages, feeds):
    def judge(body):
        return challenge_signal("https://example.org/a", 200, {"content-type": HTML}, body)

    for name, bodies in (("pages", pages), ("feeds", feeds)):
        signals, cpu = timed(judge, bodies)
        alarms = sum(map(bool, signals))
        print(f"{name} taken for a challenge or consent wall: {alarms} of {len(bodies)}", end="")
        print(f", at {cpu:.2f} ms each")
        assert not alarms, set(signals)
