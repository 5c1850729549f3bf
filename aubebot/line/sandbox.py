"""Where publishers' bytes are read: outside the run's process, on a budget of time and memory.

Some small documents take a parser hours, in code that cannot be interrupted. Here such an answer
costs its budget, fails with that reason, and keeps no other answer waiting.
"""

import asyncio
import resource
import signal
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from scrapy.http import Response

from aubebot.common.limits import MIB
from aubebot.line.clock import Clock
from aubebot.line.fetch import Stop, content_type
from aubebot.line.worker import Worker, WorkerEnded
from aubebot.reading.feeds.raw import NotAFeed
from aubebot.reading.page import UnreadablePage, parse_page

T = TypeVar("T")

CPU_SECONDS = 10
MEMORY_BYTES = 512 * MIB
_WORKER_WAIT_SECONDS = 1  # for a busy worker, before another is started


class Sandbox:
    """Workers are started as needed: a run in which nothing changed starts none."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._workers: set[Worker] = set()
        self._idle: asyncio.LifoQueue[Worker] = asyncio.LifoQueue()

    async def read(self, what: str, function: Callable[..., T], *arguments: Any) -> T:
        """What `function(*arguments)` returns. Raises Stop, which quotes nothing of the answer.

        `what` names the thing in that reason. The function is one that a module defines, or a
        `partial` of one. It has no database, no socket and no log.
        """
        worker = await self._free_worker()
        try:
            async with asyncio.timeout(self._clock.seconds_left()):
                result, problem = await worker.call(_on_a_budget, what, function, arguments)
        except TimeoutError:
            problem = f"the {what} was still being read when the run had to end"
        except WorkerEnded as ended:
            problem = f"the {what} cannot be read: the parser crashed"
            if ended.signal == signal.SIGPROF:
                problem = f"the {what} takes more than {CPU_SECONDS:g} s to read"
        finally:
            if worker.is_alive:
                self._idle.put_nowait(worker)
            else:
                self._workers.discard(worker)
        if problem:
            raise Stop("failed", problem)
        return result  # type: ignore[no-any-return]

    async def read_page(self, response: Response, function: Callable[..., T]) -> T:
        """What `function` finds in the page's tree, which it must leave as it is."""
        return await self.read("page", _on_tree, function, response.body, content_type(response))

    def close(self) -> None:
        for worker in self._workers:
            worker.close()

    async def _free_worker(self) -> Worker:
        if self._workers:
            with suppress(TimeoutError):
                async with asyncio.timeout(_WORKER_WAIT_SECONDS):
                    return await self._idle.get()
        worker = Worker()
        self._workers.add(worker)
        return worker


# The rest runs in a worker.

_tree = lru_cache(maxsize=2)(parse_page)  # several components read each page in turn


def _on_tree(function: Callable[..., T], body: bytes, media_type: str) -> T:
    return function(_tree(body, media_type))


def _on_a_budget(
    what: str, function: Callable[..., Any], arguments: tuple[Any, ...]
) -> tuple[Any, str | None]:
    """The result, or why there is none."""
    _limit_memory()
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)  # the kernel then ends the process
    try:
        return function(*arguments), None
    except (NotAFeed, UnreadablePage) as error:
        return None, str(error)
    except MemoryError:
        return None, f"the {what} takes more than {MEMORY_BYTES // MIB} MiB to read"
    except Exception as error:
        return None, f"the {what} cannot be read ({type(error).__name__})"


@lru_cache(maxsize=1)
def _limit_memory() -> None:
    """Once, on top of what was inherited. Only Linux tells how much that is."""
    with suppress(OSError, ValueError):  # the latter if the operator's own limit is lower
        inherited = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
        most = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (inherited + MEMORY_BYTES, most))
