"""Wiring only. The robot's behaviour comes from its policy."""

import os

AUBEBOT_DATABASE_URL = os.environ.get("AUBEBOT_DATABASE_URL")
AUBEBOT_HOME = os.environ.get("AUBEBOT_HOME")
AUBEBOT_POLICY = os.environ.get("AUBEBOT_POLICY")
AUBEBOT_TRUSTED_NETWORKS = os.environ.get("AUBEBOT_TRUSTED_NETWORKS")

BOT_NAME = "aubebot"
SPIDER_MODULES = ["aubebot.spiders"]
COMMANDS_MODULE = "aubebot.commands"
TWISTED_REACTOR_ENABLED = False

CONCURRENT_REQUESTS = 1
CONCURRENT_ITEMS = 1
SCHEDULER = "aubebot.line.scheduler.Scheduler"
DOWNLOAD_HANDLERS = dict.fromkeys(("http", "https"), "aubebot.line.handler.OneSocketHandler")
DOWNLOAD_HANDLERS |= dict.fromkeys(("data", "file", "ftp", "ftps", "s3"))  # type: ignore[arg-type]
RESPONSE_MAX_ACTIVE_SIZE = 0  # the scheduler allows two answers at a time, of bounded size

# Scrapy's own middlewares retry, redirect, keep cookies and use proxies: none of them runs.
# A request goes down this list and its answer comes back up.
DOWNLOADER_MIDDLEWARES_BASE: dict[str, int] = {}
DOWNLOADER_MIDDLEWARES = {
    "aubebot.middlewares.paywall.Paywall": 100,
    "aubebot.middlewares.status.Status": 200,
    "aubebot.middlewares.public_only.PublicOnly": 300,
    "aubebot.middlewares.robots.Robots": 400,
    "aubebot.middlewares.interval.Interval": 500,
    "aubebot.middlewares.gap.Gap": 510,
    "aubebot.middlewares.quota.Quota": 520,
    "aubebot.middlewares.conditional.Conditional": 600,
    "aubebot.middlewares.identity.Identity": 700,
    "aubebot.middlewares.ledger.Ledger": 900,
    "aubebot.middlewares.refusal.Refusal": 950,
}
SPIDER_MIDDLEWARES_BASE: dict[str, int] = {}
SPIDER_MIDDLEWARES = {"aubebot.middlewares.seen.Seen": 100}

# Among those left out are the two extensions that listen on a port.
EXTENSIONS_BASE = {
    "scrapy.extensions.corestats.CoreStats": 0,
    "scrapy.extensions.feedexport.FeedExporter": 0,
}
EXTENSIONS = {"aubebot.report.Report": 0}
FEED_EXPORT_ENCODING = "utf-8"

LOG_LEVEL = "INFO"
LOG_FORMAT = "%(asctime)s %(levelname)s %(message)s"
LOG_COLOR = False
LOG_VERSIONS: list[str] = []
# The libraries' own messages can quote a publisher's text.
LOG_LEVELS = {"scrapy": "WARNING", "asyncio": "WARNING"} | dict.fromkeys(
    ("charset_normalizer", "courlan", "htmldate", "protego", "psycopg", "trafilatura"), "CRITICAL"
)
STATS_DUMP = False
WARN_ON_GENERATOR_RETURN_VALUE = False
