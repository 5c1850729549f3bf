"""Stock Scrapy, set as its documentation suggests for the same politeness."""

from collections.abc import Iterator
from pathlib import Path

import scrapy
from scrapy.http import Response, TextResponse


class StockSpider(scrapy.Spider):
    name = "stock"
    custom_settings = {  # noqa: RUF012
        "CONCURRENT_REQUESTS": 1,
        "DOWNLOAD_DELAY": 1.5,
        "ROBOTSTXT_OBEY": True,
        "CLOSESPIDER_TIMEOUT": 60,
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
    }

    def __init__(self, feeds: str) -> None:
        super().__init__(start_urls=Path(feeds).read_text().split())

    def parse(self, response: Response) -> Iterator[scrapy.Request]:
        assert isinstance(response, TextResponse)
        for link in response.xpath("//item[string-length(description) < 600]/link/text()").getall():
            yield response.follow(link, callback=lambda page: None)
