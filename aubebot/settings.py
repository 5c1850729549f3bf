"""Wiring only. The robot's behaviour comes from its policy."""

import os

from aubebot.wiring import *  # noqa: F403

AUBEBOT_DATABASE_URL = os.environ.get("AUBEBOT_DATABASE_URL")
AUBEBOT_HOME = os.environ.get("AUBEBOT_HOME")
AUBEBOT_POLICY = os.environ.get("AUBEBOT_POLICY")
AUBEBOT_TRUSTED_NETWORKS = os.environ.get("AUBEBOT_TRUSTED_NETWORKS")

BOT_NAME = "aubebot"
SPIDER_MODULES = ["aubebot.spiders"]
COMMANDS_MODULE = "aubebot.commands"

# Among those left out are the two extensions that listen on a port.
EXTENSIONS_BASE = {
    "scrapy.extensions.corestats.CoreStats": 0,
    "scrapy.extensions.closespider.CloseSpider": 0,
    "scrapy.extensions.feedexport.FeedExporter": 0,
}
EXTENSIONS = {"aubebot.report.Report": 0}
FEED_EXPORTERS = {"csv": "aubebot.export.SpreadsheetExporter"}
FEED_EXPORT_ENCODING = "utf-8"

LOG_LEVEL = "INFO"
LOG_FORMAT = "%(asctime)s %(levelname)s %(message)s"
LOG_COLOR = False
LOG_VERSIONS: list[str] = []
# The libraries' own messages can quote a publisher's text.
LOG_LEVELS = {"scrapy": "WARNING", "asyncio": "WARNING"} | dict.fromkeys(
    ("charset_normalizer", "courlan", "htmldate", "protego", "psycopg", "trafilatura"), "CRITICAL"
)
LOG_LEVELS["scrapy.core.scraper"] = "CRITICAL"  # `Run.halt` reports its errors
STATS_DUMP = False
WARN_ON_GENERATOR_RETURN_VALUE = False
