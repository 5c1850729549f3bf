"""Scrapy's settings. They only wire the parts together: the robot's behaviour is in its policy.

To add components, write `from aubebot.settings import *` in a module of your own, as
docs/extending.md shows. Ours are in the `_BASE` settings, so yours never push them out.
"""

import os

# Yours to change.

AUBEBOT_DATABASE_URL = os.environ.get("AUBEBOT_DATABASE_URL")
AUBEBOT_HOME = os.environ.get("AUBEBOT_HOME")
AUBEBOT_POLICY = os.environ.get("AUBEBOT_POLICY")
AUBEBOT_STORIES = os.environ.get("AUBEBOT_STORIES")
AUBEBOT_TRUSTED_NETWORKS = os.environ.get("AUBEBOT_TRUSTED_NETWORKS")

BOT_NAME = "aubebot"
SPIDER_MODULES = ["aubebot.spiders"]
COMMANDS_MODULE = "aubebot.commands"

ADDONS: dict[str, int] = {}
DOWNLOADER_MIDDLEWARES: dict[str, int] = {}
EXTENSIONS: dict[str, int] = {}
ITEM_PIPELINES: dict[str, int] = {}
SPIDER_MIDDLEWARES: dict[str, int] = {}

# Among those left out are the two extensions that listen on a port.
EXTENSIONS_BASE = {
    "scrapy.extensions.corestats.CoreStats": 0,
    "scrapy.extensions.closespider.CloseSpider": 0,
    "scrapy.extensions.feedexport.FeedExporter": 0,
    "aubebot.extensions.Summary": 0,
}
FEED_EXPORTERS = {"csv": "aubebot.extensions.SpreadsheetExporter"}
FEED_EXPORT_ENCODING = "utf-8"

LOG_LEVEL = "INFO"
LOG_FORMAT = "%(asctime)s %(levelname)s %(message)s"
LOG_FORMATTER = "aubebot.extensions.LogFormatter"
LOG_COLOR = False
LOG_VERSIONS: list[str] = []
LOG_LEVELS = {
    "scrapy": "WARNING",  # except under -L DEBUG
    "scrapy.statscollectors": "INFO",  # for STATS_DUMP
    "asyncio": "WARNING",
    # These libraries' messages can quote a publisher's text.
    "charset_normalizer": "CRITICAL",
    "courlan": "CRITICAL",
    "htmldate": "CRITICAL",
    "protego": "CRITICAL",
    "psycopg": "CRITICAL",
    "trafilatura": "CRITICAL",
}
STATS_DUMP = False
WARN_ON_GENERATOR_RETURN_VALUE = False

_changeable = set(globals())

# The promises rest on all that follows: `aubebot.line.overrides` refuses a run that changes it.

TWISTED_REACTOR_ENABLED = False

CONCURRENT_REQUESTS = 1
CONCURRENT_REQUESTS_PER_DOMAIN = 1
CONCURRENT_ITEMS = 1
SCHEDULER = "aubebot.line.scheduler.Scheduler"
DOWNLOADER = "aubebot.line.scrapy_internals.Downloader"
ITEM_PROCESSOR = "aubebot.line.scrapy_internals.ItemProcessor"
DOWNLOAD_HANDLERS = {
    "http": "aubebot.line.handler.OneSocketHandler",
    "https": "aubebot.line.handler.OneSocketHandler",
    **dict.fromkeys(("data", "file", "ftp", "ftps", "s3")),
}
RESPONSE_MAX_ACTIVE_SIZE = 0  # the scheduler allows two answers at a time, of bounded size

# A request goes down this list and its answer comes back up. Scrapy's own middlewares, which
# retry, redirect, keep cookies and use proxies, are all left out.
DOWNLOADER_MIDDLEWARES_BASE = {
    "aubebot.middlewares.status.Status": 0,
    # Other people's middlewares go here, so that none comes between ours and the socket.
    "aubebot.middlewares.seal.Seal": 10_000,
    "aubebot.middlewares.reservation.Reservation": 10_050,
    "aubebot.middlewares.paywall.Paywall": 10_100,
    "aubebot.middlewares.public_only.PublicOnly": 10_300,
    "aubebot.middlewares.exclusion.Exclusion": 10_310,
    "aubebot.middlewares.closure.Closure": 10_320,
    "aubebot.middlewares.site_closure.SiteClosure": 10_330,
    "aubebot.middlewares.robots.Robots": 10_400,
    "aubebot.middlewares.tdmrep.Tdmrep": 10_410,
    "aubebot.middlewares.article_origins.ArticleOrigins": 10_420,
    "aubebot.middlewares.interval.Interval": 10_500,
    "aubebot.middlewares.gap.Gap": 10_510,
    "aubebot.middlewares.quota.Quota": 10_520,
    "aubebot.middlewares.timeouts.Timeouts": 10_530,
    "aubebot.middlewares.conditional.Conditional": 10_600,
    "aubebot.middlewares.identity.Identity": 10_700,
    "aubebot.middlewares.signature.Signature": 10_800,
    "aubebot.middlewares.ledger.Ledger": 10_900,
    "aubebot.middlewares.refusal.Refusal": 10_950,
}
DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS = True
SPIDER_MIDDLEWARES_BASE = {"aubebot.middlewares.seen.Seen": 100}
ITEM_PIPELINES_BASE: dict[str, int] = {}  # each spider names its own

# No component here reads these. They are set so that an override is refused, not ignored.
ROBOTSTXT_OBEY = True
DELTAFETCH_ENABLED = True
DOWNLOAD_VERIFY_CERTIFICATES = True
COOKIES_ENABLED = False
DELTAFETCH_RESET = False
HTTPCACHE_ENABLED = False
HTTPPROXY_ENABLED = False
METAREFRESH_ENABLED = False
REFERER_ENABLED = False
REMOTE_CONTROL_ENABLED = False
RETRY_ENABLED = False
RETRY_TIMES = 0
TELNETCONSOLE_ENABLED = False

_fixed = [name for name in list(globals()) if name.isupper() and name not in _changeable]
