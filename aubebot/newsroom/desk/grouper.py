"""Groups new items while the desk is up, in a process of its own that gives way to all others.

The desk sends it a line to start a round. It answers with a line: empty, or what went wrong.
"""

import logging
import os
import signal
import subprocess
import sys
import threading
from typing import Self

_EVERY_SECONDS = 60


class Grouper:
    def __init__(self) -> None:
        self.problem = ""
        self._is_leaving = False
        self._wanted = threading.Event()
        self._round_ended = threading.Condition()

    def __enter__(self) -> Self:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        threading.Thread(target=self._keep_asking, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_leaving = True
        self._process.terminate()
        self._process.wait()

    def catch_up(self, seconds: float) -> None:
        """Start a round now, and wait that long at most for one to end."""
        with self._round_ended:
            self._wanted.set()
            self._round_ended.wait(0 if self.problem else seconds)

    def _keep_asking(self) -> None:
        assert self._process.stdin and self._process.stdout
        try:
            while self._process.stdin.write(b"\n") and (answer := self._process.stdout.readline()):
                with self._round_ended:
                    self._note(answer.decode(errors="replace").strip())
                    self._round_ended.notify_all()
                self._wanted.wait(_EVERY_SECONDS)
                self._wanted.clear()
        except BrokenPipeError:
            pass
        if not self._is_leaving:
            self._note("Grouping has stopped. Start the desk again.")

    def _note(self, problem: str) -> None:
        """The cause is for the operator. Editors are only told that there is one."""
        if problem and problem != self.problem:
            logging.getLogger(__name__).error("New items are not being grouped: %s", problem)
        self.problem = problem


def _work() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the desk, which then stops this
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.nice(10)
    import psycopg

    from aubebot.common.config import Config
    from aubebot.common.errors import AubeBotError
    from aubebot.newsroom.stories.grouping import group_new
    from aubebot.store.database import connect, explain

    answers, sys.stdout = sys.stdout, sys.stderr
    desk = os.getppid()

    def leave_if_orphaned(_: int) -> None:
        if os.getppid() != desk:
            sys.exit()

    for _ in sys.stdin:
        problem = ""
        try:
            with connect(Config.read(), "aubebot desk") as db:
                group_new(db, progress=leave_if_orphaned)
        except AubeBotError as error:
            problem = str(error)
        except psycopg.Error as error:
            problem = explain(error)
        print(" ".join(problem.split()), file=answers, flush=True)


if __name__ == "__main__":
    _work()
