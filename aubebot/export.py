"""Give Scrapy's feed exports (`-O new.jsonl`) the run's new items, as they stand at its end."""

from typing import Any

from itemadapter import ItemAdapter
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exporters import CsvItemExporter
from scrapy.utils.conf import feed_complete_default_values_from_settings

from aubebot.middlewares.base import Component
from aubebot.store import items


class ExportNewItems(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._last_old_id = items.last_id(self.run.db)
        settings = crawler.settings
        self._exports = [
            feed_complete_default_values_from_settings(options, settings)
            for options in settings.getdict("FEEDS").values()
        ]

    async def close_spider(self) -> None:
        if self.run.fault or not self._exports:
            return
        # working-text: an export without a list of fields would take whatever the item has.
        asked_by_name = all("body" in (export["fields"] or ()) for export in self._exports)
        for row in items.after(self.run.db, self._last_old_id):
            item = ItemAdapter(row._asdict())
            if not asked_by_name:
                del item["body"]
            await self.crawler.signals.send_catch_log_async(
                signals.item_scraped, item=item.item, response=None, spider=self.crawler.spider
            )


class SpreadsheetExporter(CsvItemExporter):
    """`-O new.csv`, in which a title that begins with `=` stays text."""

    def serialize_field(self, field: Any, name: str, value: Any) -> Any:
        from aubebot.newsroom.export import spreadsheet_cell

        return spreadsheet_cell(value)
