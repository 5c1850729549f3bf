"""Real runs in simulated time: whenever the robot would sleep, the clock jumps instead.

As a program: simulation.py CLOCK_FILE START... runs `crawl feeds` at each simulated time.
"""

import mmap
import os
import selectors
import struct
import subprocess
import sys
import threading
import time
from pathlib import Path

_real_monotonic = time.monotonic


class SharedClock:
    """Real time plus all the jumps, which the robot and the publishers both see."""

    def __init__(self, path):
        self.path = Path(path)
        if not self.path.exists():
            self.path.write_bytes(bytes(16))
        with self.path.open("r+b") as file:
            self._memory = mmap.mmap(file.fileno(), 16)

    @property
    def ahead(self):
        return struct.unpack_from("d", self._memory)[0]

    def jump(self, seconds):
        self._memory[:8] = struct.pack("d", self.ahead + seconds)

    def now(self):
        return time.time() + self.ahead

    @property
    def answer_at(self):
        return struct.unpack_from("d", self._memory, 8)[0]

    def slowly(self, seconds, reply):
        """For a route: `reply`, after so much simulated time. It must be within the timeout."""

        def answer(visit):
            due = self.now() + seconds
            self._memory[8:] = struct.pack("d", due)
            while self.now() < due:
                time.sleep(0.0005)
            return reply(visit) if callable(reply) else reply

        return answer


def slow_down(site, clock, seconds):
    """Each of the site's answers takes so long, those for robots.txt and tdmrep.json too."""
    from tests.support.web import TDMREP, Reply

    routes = {"/robots.txt": Reply(status=404), TDMREP: Reply(status=404)} | site.routes
    site.routes = {path: clock.slowly(seconds, reply) for path, reply in routes.items()}


def run_at(robot, clock, starts, says=""):
    """The runs' log must hold `says`: nothing at all if that is empty, anything if it is None."""
    command = [sys.executable, __file__, clock.path, *map(str, starts)]
    done = subprocess.run(command, env=robot.env, capture_output=True, text=True, timeout=3600)
    assert done.returncode == 0, done.stderr
    if says is not None:
        assert says in done.stderr if says else not done.stderr, done.stderr


def _main(clock, starts):
    import aubebot.spiders.feeds  # noqa: F401 (imported once, for all the runs)
    from aubebot.cli.crawl import run_spider
    from aubebot.store import runs

    real_select, real_time = selectors.DefaultSelector.select, runs.database_time

    def select(selector, timeout=None):
        handlers = (handler for key in selector.get_map().values() for handler in key.data)
        awaited = {handler._callback.__name__ for handler in handlers if handler}
        awaited -= {"_read_from_self", "_check"}  # the loop's own pipe, and the database
        if timeout and any(thread.daemon for thread in threading.enumerate()):  # a name's look-up
            timeout = min(timeout, 0.001)
        elif timeout and not awaited:
            clock.jump(timeout)
            timeout = 0
        elif timeout and awaited == {"_read_ready"}:  # an answer, and no worker
            if (slow := clock.answer_at - clock.now()) > 0:
                clock.jump(min(timeout, slow))
            timeout = 0 if slow > 0 else min(timeout, 0.001)
        return real_select(selector, timeout)

    selectors.DefaultSelector.select = select
    time.monotonic = lambda: _real_monotonic() + clock.ahead
    runs.database_time = lambda db: real_time(db) + clock.ahead
    for start in starts:
        clock.jump(max(0, start - clock.now()))
        if not (child := os.fork()):
            run_spider("feeds", ["--loglevel=WARNING"])
        assert os.waitpid(child, 0)[1] == 0


if __name__ == "__main__":
    _main(SharedClock(sys.argv[1]), [float(start) for start in sys.argv[2:]])
