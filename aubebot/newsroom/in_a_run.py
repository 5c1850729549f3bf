"""The newsroom's part in a feeds run. None of it can fail the crawl."""

import asyncio
import logging
import signal
from contextlib import closing

import psycopg
from scrapy.crawler import Crawler

from aubebot.common.config import Config
from aubebot.common.errors import AubeBotError
from aubebot.line.run import Run
from aubebot.line.worker import Worker, WorkerEnded
from aubebot.store import database, stories

logger = logging.getLogger(__name__)

_GROUPING_SECONDS = 300  # at most, since notifications wait for it


def items_that_stories_want(run: Run) -> list[int]:
    from aubebot.newsroom.stories.missing_texts import wanted_items

    try:
        return wanted_items(run.db)
    except Exception as error:
        logger.warning("Stories do not count in this run's choice of pages: %s", _cause(error))
        return []


async def after_crawl(crawler: Crawler) -> None:
    """Once the last socket has closed and the line is free."""
    from aubebot.newsroom.watches import delivery

    run = Run.of(crawler)
    may_group = crawler.crawling and run.config.groups_stories and not run.fault
    if may_group and (problem := await _group_new_items(crawler, run)):
        logger.warning("Some items are left for the next run to group: %s", problem)
    if crawler.crawling:  # no longer, after SIGTERM
        delivery.after_run(run.config, run.policy)


async def _group_new_items(crawler: Crawler, run: Run) -> str | None:
    """In a process of its own, which ends with the run's time. Returns what went wrong."""
    try:
        if not stories.ungrouped(run.db, 0, 1):
            return None
        seconds = min(run.clock.seconds_left(), _GROUPING_SECONDS)
        with closing(Worker()) as worker:
            grouping = asyncio.create_task(worker.call(_group, run.config, seconds))
            while not grouping.done():
                if not crawler.crawling:
                    grouping.cancel()
                await asyncio.wait([grouping], timeout=0.2)
            return None if grouping.cancelled() else grouping.result()
    except WorkerEnded as ended:
        return "the time was up." if ended.signal == signal.SIGALRM else "its process was ended."
    except (OSError, psycopg.Error) as error:
        return _cause(error)


def _group(config: Config, seconds: float) -> str | None:
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_REAL, seconds)  # it holds even if the run is killed
    try:
        from aubebot.newsroom.stories.grouping import group_new

        with database.connect(config, "aubebot grouping", migrate=False) as db:
            group_new(db)
    except Exception as error:
        return _cause(error)
    return None


def _cause(error: Exception) -> str:
    """Other errors' messages could quote a publisher."""
    if isinstance(error, psycopg.Error):
        return database.explain(error)
    return str(error) if isinstance(error, AubeBotError) else type(error).__name__
