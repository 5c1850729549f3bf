"""What a run puts out: its progress and summary, its log, and `-O new.csv`."""

import logging
import shutil
import sys
from typing import Any

from itemadapter import ItemAdapter
from scrapy import logformatter, signals
from scrapy.crawler import Crawler
from scrapy.exporters import CsvItemExporter

from aubebot.common.words import counted
from aubebot.line.component import Component
from aubebot.line.spider import PoliteSpider

logger = logging.getLogger(__name__)


class Summary(Component):
    """Progress on a terminal, and one line at the end."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        crawler.signals.connect(self._summarise, signals.spider_closed)
        crawler.signals.connect(self._count_error, signals.item_error)
        if sys.stderr.isatty() and crawler.settings["LOG_LEVEL"] == "INFO":
            crawler.signals.connect(self._show_progress, signals.spider_opened)
            crawler.signals.connect(self._show_progress, signals.scheduler_empty)
            crawler.signals.connect(self._show_progress, signals.request_reached_downloader)

    def _show_progress(self) -> None:
        spider = self.crawler.spider
        assert isinstance(spider, PoliteSpider)
        for handler in logging.root.handlers:
            handler.addFilter(_clear_progress)
        counts = self.run.stats.counts()
        line = f"[{counts.get('requests', 0)} requests] {spider.summary(counts)}"
        _clear_progress(None)
        print(line[: shutil.get_terminal_size().columns - 1], end="", file=sys.stderr, flush=True)

    def _summarise(self, spider: PoliteSpider) -> None:
        counts = self.run.stats.counts()
        logger.info("%s", spider.summary(counts))
        if errors := counts.get("items/errors"):
            logger.error("A pipeline failed on %s. The rows are stored.", counted(errors, "item"))

    def _count_error(self) -> None:
        self.run.stats.count("items/errors")


def _clear_progress(record: logging.LogRecord | None) -> bool:
    print("\r\x1b[K", end="", file=sys.stderr)
    return True


class LogFormatter(logformatter.LogFormatter):
    """Names an item by its id, whatever a pipeline has made of it: no log holds its text."""

    def scraped(self, item: Any, *others: Any) -> logformatter.LogFormatterResult:
        return super().scraped(_named(item), *others)

    def dropped(self, item: Any, *others: Any) -> logformatter.LogFormatterResult:
        return super().dropped(_named(item), *others)

    def item_error(self, item: Any, *others: Any) -> logformatter.LogFormatterResult:
        return super().item_error(_named(item), *others)

    def spider_error(self, *arguments: Any) -> logformatter.LogFormatterResult:
        return super().spider_error(*arguments) | {"level": logging.DEBUG}  # `Run.halt` tells it

    def download_error(self, *arguments: Any) -> logformatter.LogFormatterResult:
        return super().download_error(*arguments) | {"level": logging.DEBUG}


def _named(item: Any) -> str:
    return f"item {ItemAdapter(item).get('id')}" if ItemAdapter.is_item(item) else "an item"


class SpreadsheetExporter(CsvItemExporter):
    """A title that begins with `=` stays text."""

    def serialize_field(self, field: Any, name: str, value: Any) -> Any:
        from aubebot.newsroom.export import spreadsheet_cell

        return spreadsheet_cell(value)
