"""One component of each kind, in a settings module. docs/extending.md explains them."""

import json
import logging
from urllib.request import Request, urlopen

from itemadapter import ItemAdapter
from scrapy import signals

from aubebot.settings import *  # noqa: F403

logger = logging.getLogger(__name__)


class PostToCms:
    def __init__(self, url):
        self.url = url

    @classmethod
    def from_crawler(cls, crawler):
        return cls(crawler.settings["CMS_URL"])

    def process_item(self, item):
        body = json.dumps(ItemAdapter(item).asdict(), default=str).encode()
        urlopen(Request(self.url, body, {"Content-Type": "application/json"}), timeout=10).close()
        return item


class CountLanguages:
    def __init__(self, crawler):
        self.crawler = crawler
        crawler.signals.connect(self.count, signals.item_scraped)

    @classmethod
    def from_crawler(cls, crawler):
        return cls(crawler)

    def count(self, item):
        self.crawler.stats.inc_value(f"languages/{ItemAdapter(item)['language']}")


class LogAnswers:
    def process_response(self, request, response):
        logger.info("%s answered %s", request.url, response.status)
        return response


class SkipLivePages:
    async def process_start(self, start):
        async for request in start:
            if "/live/" not in request.url:
                yield request


class Monitoring:
    def update_settings(self, settings):
        settings["DOWNLOADER_MIDDLEWARES"][LogAnswers] = 500


ITEM_PIPELINES = {"my_newsroom.PostToCms": 300}
EXTENSIONS = {"my_newsroom.CountLanguages": 500}
SPIDER_MIDDLEWARES = {"my_newsroom.SkipLivePages": 500}
ADDONS = {"my_newsroom.Monitoring": 100}
