"""What `scrapy_internals` assumes of Scrapy, tried on an engine with none of our other parts."""

import asyncio
from types import SimpleNamespace as Stub

import pytest
from scrapy import Request, Spider, signals
from scrapy.commands import ScrapyCommand
from scrapy.crawler import AsyncCrawlerRunner
from scrapy.http import Response
from scrapy.settings import Settings

from aubebot.line import scrapy_internals as internals
from aubebot.line.fetch import Stop

OFFLINE = {
    "TWISTED_REACTOR_ENABLED": False,
    "DOWNLOADER_MIDDLEWARES_BASE": {},
    "EXTENSIONS_BASE": {"scrapy.extensions.corestats.CoreStats": 0},
}


def run(start, **settings):
    """Run a spider whose `start` is given its crawler."""

    class Probe(Spider):
        name = "probe"

        async def start(self):
            async for request in start(self.crawler):
                yield request

    async def main():
        await AsyncCrawlerRunner(OFFLINE | settings).crawl(Probe)

    asyncio.run(main())


def test_the_engine_shows_its_middlewares_downloads_and_callbacks():
    seen = []

    def state(crawler):
        return internals.is_downloading(crawler), internals.answers_in_callbacks(crawler)

    class Answering:
        def process_request(self, request):
            seen.append(state(request.meta["crawler"]))
            return Response(request.url)

    async def start(crawler):
        seen.append([type(one) for one in internals.downloader_middlewares(crawler)])
        seen.append(state(crawler))
        yield Request("data:,", lambda _: seen.append(state(crawler)), meta={"crawler": crawler})

    run(start, DOWNLOADER_MIDDLEWARES={Answering: 1})
    assert seen == [[Answering], (False, 0), (True, 0), (False, 1)]


def test_a_wake_up_is_offered_to_the_scheduler_as_it_is():
    offered = []

    def note(request):
        offered.append(request)

    async def start(crawler):
        crawler.signals.connect(note, signals.request_scheduled)
        internals.wake_engine(crawler)
        return
        yield

    run(start)
    assert offered == [internals.WAKE_UP]


def test_every_download_passes_through_the_downloaders_fetch():
    stops = []

    async def start(crawler):
        with pytest.raises(Stop) as caught:
            await crawler.engine.download_async(Request("data:,"))
        stops.append(caught.value.reason)
        return
        yield

    run(start, DOWNLOADER=internals.Downloader)
    assert stops == ["another component made it"]


@pytest.mark.parametrize("has_pipeline", [False, True])
def test_last_items_pass_before_any_pipeline_closes(has_pipeline):
    events = []

    class Ours:
        def last_items(self):
            yield from ({"id": 1}, {"id": 2})

    class Theirs:
        def process_item(self, item):
            events.append(item["id"])
            return item

        def close_spider(self):
            events.append("closed")

    async def start(crawler):
        events.append(internals.someone_wants_items(crawler))
        return
        yield

    pipelines = {Ours: 0, Theirs: 1 if has_pipeline else None}
    run(start, ITEM_PROCESSOR=internals.ItemProcessor, ITEM_PIPELINES=pipelines)
    assert events == ([True, 1, 2, "closed"] if has_pipeline else [False])


def test_an_export_without_fields_takes_the_default_ones():
    feeds = {"a.csv": {"fields": ["id"]}, "b.csv": {}}
    assert internals.exported_fields(Settings({"FEEDS": feeds})) == [["id"], None]
    settings = Settings({"FEEDS": feeds, "FEED_EXPORT_FIELDS": "url"})
    assert internals.exported_fields(settings) == [["id"], ["url"]]


def test_a_command_runs_with_scrapys_options(monkeypatch):
    class Command(ScrapyCommand):
        def short_desc(self):
            return ""

        def run(self, args, opts):
            self.exitcode = self.crawler_process.settings.getint("CODE") + len(args)

    monkeypatch.setattr(internals, "AsyncCrawlerProcess", lambda settings: Stub(settings=settings))
    assert internals.run_command(Command(), Settings(), ["feeds", "-s", "CODE=6"]) == 7
