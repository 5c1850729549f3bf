"""An answer that is hard to read costs only itself."""

import asyncio
import gzip
import os
import signal
import time
import unicodedata
from pathlib import Path
from types import SimpleNamespace as Stub

import pytest

from aubebot.line import sandbox, stalls
from aubebot.line.fetch import Stop
from tests.support.content import LONG_TEXT, entry, feed, publish
from tests.support.web import Reply

ACCENTS = "a" + "\u0301\u0316" * 1_000_000  # NFC sorts them in quadratic time, holding the GIL


@pytest.fixture
def box(monkeypatch):
    monkeypatch.setattr(sandbox, "CPU_SECONDS", 0.5)
    box = sandbox.Sandbox(Stub(seconds_left=lambda: 120))
    yield box
    box.close()


def crash():
    os.kill(os.getpid(), signal.SIGKILL)


def open_files():
    return {str(path.resolve()) for path in Path("/proc/self/fd").iterdir()}


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        ((unicodedata.normalize, "NFC", ACCENTS), "the feed takes more than 0.5 s to read"),
        ((bytearray, 2**30), "the feed takes more than 512 MiB to read"),
        ((crash,), "the feed cannot be read: the parser crashed"),
        ((int, "a publisher's words"), "the feed cannot be read (ValueError)"),
    ],
)
def test_a_reading_fails_with_its_reason_and_the_next_one_works(box, call, reason):
    async def read():
        with pytest.raises(Stop) as stopped:
            await box.read("feed", *call)
        return stopped.value.reason, await box.read("feed", len, "next")

    assert asyncio.run(read()) == (reason, 4)


def test_a_long_reading_keeps_no_other_waiting_and_ends_with_the_run(box, monkeypatch):
    monkeypatch.setattr(sandbox, "CPU_SECONDS", 600)
    box._clock.seconds_left = iter([4, 120]).__next__

    async def read():
        hard = asyncio.create_task(box.read("feed", unicodedata.normalize, "NFC", ACCENTS))
        await asyncio.sleep(0)
        assert (await box.read("feed", len, "next"), hard.done()) == (4, False)
        await hard

    with pytest.raises(Stop, match="still being read when the run had to end"):
        asyncio.run(read())


def test_a_worker_holds_nothing_of_the_run_open(box, tmp_path):
    with (tmp_path / "held").open("w") as held:
        assert held.name in open_files()
        assert held.name not in asyncio.run(box.read("feed", open_files))


def test_our_own_stall_does_not_count_against_a_server():
    async def wait_for_an_answer():
        async with stalls.timeout(0.5) as countdown:
            time.sleep(0.8)
            await asyncio.sleep(0.01)
        return countdown.stalled_seconds

    assert asyncio.run(wait_for_an_answer()) > 0.6


def test_a_run_gets_past_hard_feeds_and_a_hard_entry_costs_only_its_text(robot, web):
    attributes = " ".join(f'a{number}=""' for number in range(600_000))
    hard_entries = [
        entry(21).replace("<item>", f"<item {attributes}>"),
        entry(21, text="<div>" * 2100),
        entry(21, text=f'<img src="data:image/png;base64,{"A" * 9_000_000}">'),
    ]
    good = [entry(number, text=LONG_TEXT) for number in range(1, 21)]
    for reply in (
        feed([entry(1, text=ACCENTS)]),
        Reply(gzip.compress(b"") * 1_500_000, headers={"Content-Encoding": "gzip"}),
        *(feed([hard, *good]) for hard in hard_entries),
    ):
        site = web.site()
        robot.add(publish(site))
        site["/feed.xml"] = reply
    robot.crawl()
    assert robot.column("SELECT last_error FROM sources ORDER BY id") == [
        "the feed takes more than 10 s to read",
        "the body has more than 10,000 compressed streams",
        *[None] * 3,
    ]
    assert robot.statuses() == (["feed"] * 20 + ["failed"]) * 3
