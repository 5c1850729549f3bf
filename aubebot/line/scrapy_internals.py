"""Every use of what Scrapy does not document. tests/line/test_scrapy_internals.py holds each."""

from collections.abc import Sequence
from typing import Any

from pydispatch.dispatcher import getAllReceivers, liveReceivers
from scrapy import Request, signals
from scrapy.cmdline import ScrapyArgumentParser
from scrapy.commands import ScrapyCommand
from scrapy.core import downloader
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.extensions.corestats import CoreStats
from scrapy.pipelines import ItemPipelineManager
from scrapy.settings import Settings
from scrapy.utils.conf import feed_complete_default_values_from_settings
from twisted.internet import defer
from twisted.python.failure import Failure

from aubebot.line import other_components
from aubebot.line.fetch import Stop
from aubebot.line.stats import Stats

# Given to the engine only to make it ask the scheduler again, which it would do every 5 s.
WAKE_UP = Request("data:,")


def wake_engine(crawler: Crawler) -> None:
    if crawler.engine.running:
        crawler.engine.crawl(WAKE_UP)


def downloader_middlewares(crawler: Crawler) -> Sequence[Any]:
    return crawler.engine.downloader.middleware.middlewares


def is_downloading(crawler: Crawler) -> bool:
    return bool(crawler.engine.downloader.active)


def answers_in_callbacks(crawler: Crawler) -> int:
    slot = crawler.engine.scraper.slot
    return len(slot.active) if slot else 0


def exported_fields(settings: Settings) -> list[Any]:
    """For each feed export, the fields that it names, or None."""
    return [
        feed_complete_default_values_from_settings(options, settings)["fields"]
        for options in settings.getdict("FEEDS").values()
    ]


def someone_wants_items(crawler: Crawler) -> bool:
    """Whether a pipeline, an export or an extension would receive an item."""
    listeners = liveReceivers(getAllReceivers(crawler, signals.item_scraped))
    return bool(crawler.engine.scraper.itemproc.methods["process_item"]) or any(
        not isinstance(getattr(listener, "__self__", None), CoreStats) for listener in listeners
    )


def run_command(command: ScrapyCommand, settings: Settings, arguments: Sequence[str]) -> int:
    """What `scrapy` does, without loading its other commands. Raises UsageError."""
    parser = ScrapyArgumentParser("aubebot crawl")
    command.settings = settings
    command.add_options(parser)
    given, others = parser.parse_known_args(arguments)
    command.process_options(others, given)
    command.crawler_process = AsyncCrawlerProcess(settings)
    command.run(others, given)
    return command.exitcode


class Downloader(downloader.Downloader):
    """Wraps the whole chain of middlewares, which no middleware can do."""

    def fetch(self, request: Request) -> defer.Deferred[Any]:  # type: ignore[override]
        stats = Stats(self.crawler)
        try:
            other_components.check_origin(request, stats)
        except Stop as stop:
            return defer.fail(stop)

        def checked(result: Any) -> Any:
            ending = result.value if isinstance(result, Failure) else result
            if stop := other_components.objection(request, ending, stats):
                raise stop
            return result

        return super().fetch(request).addBoth(checked)


class ItemProcessor(ItemPipelineManager):
    """Before the pipelines close, sends through them what any of them yields from `last_items`.

    This is after the last request and the last write, and also happens when the run is stopped.
    """

    async def close_spider_async(self) -> None:
        assert self.crawler
        scraper = self.crawler.engine.scraper
        assert scraper.slot
        scraper.slot.closing = None  # it has fired, and each item would fire it again
        try:
            for pipeline in self.middlewares:
                for item in getattr(pipeline, "last_items", tuple)():
                    await scraper.start_itemproc_async(item, response=None)
        finally:
            await super().close_spider_async()
