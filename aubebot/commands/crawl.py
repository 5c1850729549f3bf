"""`scrapy crawl`, with what can go wrong before the first request said in one line."""

import argparse
import asyncio
import gc
import logging
import sys

import psycopg
from scrapy.commands import crawl
from scrapy.exceptions import UsageError

from aubebot.common.errors import AubeBotError, LineBusy
from aubebot.line import other_components
from aubebot.line.run import Run
from aubebot.store.database import explain

logger = logging.getLogger(__name__)

_FAILURES = ("finish_reason_error", f"aubebot/{other_components.REFUSED}", "aubebot/items/errors")


class Command(crawl.Command):
    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        process = self.crawler_process
        assert process
        spiders = process.spider_loader.list()
        if len(args) != 1 or args[0] not in spiders:
            raise UsageError(f"name one spider: {', '.join(sorted(spiders))}", print_help=False)
        crawler = process.create_crawler(args[0])
        try:
            crawler.spidercls.check_arguments(opts.spargs)  # type: ignore[attr-defined]
            run = Run.of(crawler, **opts.spargs)
        except LineBusy as busy:
            if getattr(crawler.spidercls, "gives_way", False):
                logger.info("%s Nothing was sent.", busy)
            else:
                self._fail(f"{busy} It did not come free in time.")
            return
        except AubeBotError as error:
            self._fail(str(error))
            return
        except psycopg.Error as error:
            self._fail(f"The database failed: {explain(error)}")
            return
        # What was imported lives as long as we do: the collector need not keep visiting it.
        gc.freeze()
        gc.set_threshold(10_000)
        task = process.crawl(crawler, **opts.spargs)
        process.start()
        assert isinstance(task, asyncio.Task)
        if task.done() and not task.cancelled() and (failure := task.exception()):
            if isinstance(failure, psycopg.Error):  # from a component, as it was built
                self._fail(f"The database failed: {explain(failure)}")
            elif isinstance(failure, AubeBotError):
                self._fail(str(failure))
            else:
                raise failure
        elif process.bootstrap_failed or run.fault or any(map(crawler.stats.get_value, _FAILURES)):
            self.exitcode = 1

    def _fail(self, message: str) -> None:
        assert self.settings is not None
        print(message, file=sys.stderr)
        if self.settings["LOG_FILE"]:  # under scrapyd, the log is where people look
            logger.error(message)
        self.exitcode = 1
