"""Refuse a run whose Scrapy settings would break a promise."""

from typing import Any

from scrapy import Spider
from scrapy.settings import BaseSettings, Settings

from aubebot import wiring
from aubebot.errors import AubeBotError
from aubebot.policy import Policy

# Beside the wiring: these keep the value that Scrapy, or the spider, gives them.
_ALSO_FIXED = """
    ADDONS DEFAULT_REQUEST_HEADERS DOWNLOADER DOWNLOAD_BIND_ADDRESS DOWNLOAD_DELAY
    DOWNLOAD_HANDLERS_BY_NAME DOWNLOAD_SLOTS HTTPAUTH_PASS HTTPAUTH_USER ITEM_PIPELINES
    ITEM_PROCESSOR REDIRECT_MAX_TIMES RETRY_HTTP_CODES ROBOTSTXT_USER_AGENT USER_AGENT"""


def check(settings: Settings, spider: type[Spider], policy: Policy) -> None:
    expected = Settings()
    expected.setmodule(wiring)
    spider.update_settings(expected)
    names = [*filter(str.isupper, vars(wiring)), *_ALSO_FIXED.split()]
    changed = [name for name in names if not _is_same(settings, name, expected[name])]
    if settings["USER_AGENT"] == policy.user_agent:
        changed.remove("USER_AGENT")
    if changed:
        raise AubeBotError(
            f"Nothing was sent: overriding {', '.join(changed)} could break the robot's promises. "
            "Its identity and its pace are set in the policy file."
        )


def _is_same(settings: Settings, name: str, expected: Any) -> bool:
    """The command line and scrapyd give every value as a string."""
    try:
        if isinstance(expected, bool):
            return settings.getbool(name) == expected
        if isinstance(expected, int | float):
            return settings.getfloat(name) == expected
        if isinstance(expected, dict | BaseSettings):
            return settings.getdict(name) == dict(expected)
    except (TypeError, ValueError):
        return False
    return bool(settings[name] == expected)
