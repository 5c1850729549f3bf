"""A process that runs our functions for the run, and that can be ended whatever it is doing.

It is forked, because a fresh interpreter would spend more on imports than a run spends on reading.
"""

import asyncio
import gc
import logging
import os
import pickle
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Any, BinaryIO, TypeVar, cast

T = TypeVar("T")


class WorkerEnded(Exception):
    """The process ended without an answer."""

    def __init__(self, status: int) -> None:
        super().__init__("its process ended")
        self.signal = os.WTERMSIG(status) if os.WIFSIGNALED(status) else None


class Worker:
    """One call at a time. The function, its arguments and its result must all pickle."""

    def __init__(self) -> None:
        ours, theirs = socket.socketpair()
        with ours, theirs:
            self._pid = os.fork()
            if not self._pid:
                try:
                    _leave_the_run(keep=theirs.fileno())
                    _serve(cast(BinaryIO, theirs.makefile("rwb")))
                finally:
                    os._exit(1)
            self._socket, self._pipe = ours.fileno(), ours.makefile("rwb")
        self.is_alive = True

    async def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """Raises WorkerEnded if the function raises. A call that is cancelled ends the process."""
        loop, answered = asyncio.get_running_loop(), asyncio.Event()
        try:
            self._pipe.write(pickle.dumps((function, arguments)))
            self._pipe.flush()
            loop.add_reader(self._socket, answered.set)
            try:
                await answered.wait()
            finally:
                loop.remove_reader(self._socket)
            result: T = pickle.load(self._pipe)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise WorkerEnded(self.close()) from None
        except BaseException:
            self.close()
            raise
        return result

    def close(self) -> int:
        """Returns the status that `os.wait` gives, or 0 if it had been ended before."""
        if not self.is_alive:
            return 0
        self.is_alive = False
        os.kill(self._pid, signal.SIGKILL)
        with suppress(OSError):  # it would flush to a process that is gone
            self._pipe.close()
        return os.waitpid(self._pid, 0)[1]


def _leave_the_run(keep: int) -> None:
    """Let go of the run's sockets, its lock on the line and its log."""
    signal.set_wakeup_fd(-1)
    for sent_to_the_whole_group in (signal.SIGINT, signal.SIGTERM):
        signal.signal(sent_to_the_whole_group, signal.SIG_IGN)
    logging.disable()
    gc.freeze()  # collecting the run's objects would copy all of its memory
    # Replaced, not closed: inherited objects still name these numbers, which must not be reused.
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in set(map(int, os.listdir("/dev/fd"))) - {keep, nothing}:  # noqa: PTH208
        os.dup2(nothing, descriptor)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # numpy would take memory for each core


def _serve(pipe: BinaryIO) -> None:
    """Until the run ends, or is killed."""
    while True:
        function, arguments = pickle.load(pipe)
        pipe.write(pickle.dumps(function(*arguments)))
        pipe.flush()
