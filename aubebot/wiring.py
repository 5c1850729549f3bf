"""The Scrapy settings that the promises rest on. `aubebot.overrides` lets none of them change."""

TWISTED_REACTOR_ENABLED = False

CONCURRENT_REQUESTS = 1
CONCURRENT_REQUESTS_PER_DOMAIN = 1
CONCURRENT_ITEMS = 1
SCHEDULER = "aubebot.line.scheduler.Scheduler"
DOWNLOAD_HANDLERS = dict.fromkeys(("http", "https"), "aubebot.line.handler.OneSocketHandler")
DOWNLOAD_HANDLERS |= dict.fromkeys(("data", "file", "ftp", "ftps", "s3"))  # type: ignore[arg-type]
RESPONSE_MAX_ACTIVE_SIZE = 0  # the scheduler allows two answers at a time, of bounded size

# Scrapy's own middlewares retry, redirect, keep cookies and use proxies: none of them runs.
# A request goes down this list and its answer comes back up.
DOWNLOADER_MIDDLEWARES_BASE: dict[str, int] = {}
DOWNLOADER_MIDDLEWARES = {
    "aubebot.middlewares.reservation.Reservation": 50,
    "aubebot.middlewares.paywall.Paywall": 100,
    "aubebot.middlewares.status.Status": 200,
    "aubebot.middlewares.public_only.PublicOnly": 300,
    "aubebot.middlewares.exclusion.Exclusion": 310,
    "aubebot.middlewares.closure.Closure": 320,
    "aubebot.middlewares.robots.Robots": 400,
    "aubebot.middlewares.tdmrep.Tdmrep": 410,
    "aubebot.middlewares.interval.Interval": 500,
    "aubebot.middlewares.gap.Gap": 510,
    "aubebot.middlewares.quota.Quota": 520,
    "aubebot.middlewares.timeouts.Timeouts": 530,
    "aubebot.middlewares.conditional.Conditional": 600,
    "aubebot.middlewares.identity.Identity": 700,
    "aubebot.middlewares.signature.Signature": 800,
    "aubebot.middlewares.ledger.Ledger": 900,
    "aubebot.middlewares.refusal.Refusal": 950,
}
SPIDER_MIDDLEWARES_BASE: dict[str, int] = {}
SPIDER_MIDDLEWARES = {"aubebot.middlewares.seen.Seen": 100}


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
