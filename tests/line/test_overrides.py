import pytest
from scrapy.settings import Settings

from aubebot.common.errors import AubeBotError
from aubebot.line import overrides
from aubebot.policy import load_policy
from aubebot.spiders.feeds import FeedsSpider
from tests.support.content import publish


def check(**given):
    settings = Settings()
    settings.setmodule("aubebot.settings")
    settings.setdict(given, "cmdline")
    FeedsSpider.update_settings(settings)
    overrides.check(settings, FeedsSpider, load_policy("aubebot"))


@pytest.mark.parametrize(
    "override",
    [
        "CONCURRENT_REQUESTS=8",
        "USER_AGENT=Mozilla/5.0",
        "COOKIES_ENABLED=1",
        "HTTPPROXY_ENABLED=True",
        "RETRY_ENABLED=maybe",
        "ROBOTSTXT_OBEY=False",
        'DOWNLOADER_MIDDLEWARES={"aubebot.middlewares.robots.Robots": null}',
        "SPIDER_MIDDLEWARES_BASE={}",
        'SPIDER_MIDDLEWARES={"aubebot.middlewares.seen.Seen": null}',
        "ITEM_PIPELINES_BASE={}",
        'ITEM_PIPELINES={"aubebot.pipelines.Store": null}',
        'DOWNLOADER_MIDDLEWARES={"aubebot.middlewares.ledger.Ledger": 1}',
        'DOWNLOADER_MIDDLEWARES={"scrapy.downloadermiddlewares.stats.DownloaderStats": 20000}',
        "SCHEDULER=scrapy.core.scheduler.Scheduler",
    ],
)
def test_an_override_that_would_break_a_promise_is_named(override):
    name, value = override.split("=")
    with pytest.raises(AubeBotError, match=f"overriding {name} could"):
        check(**{name: value})


def test_such_a_run_sends_nothing_and_a_harmless_override_is_let_through(robot, site):
    robot.add(publish(site, long=1))
    assert "CONCURRENT_REQUESTS" in robot.crawl("-s", "CONCURRENT_REQUESTS=2", code=1).stderr
    assert site.visits == []
    robot.crawl("-s", "CONCURRENT_REQUESTS=1", "-s", "COOKIES_ENABLED=0", "-s", "LOG_LEVEL=ERROR")
    assert len(site.visits) == 3
