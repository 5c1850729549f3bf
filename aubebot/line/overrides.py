"""Refuse a run whose Scrapy settings would break a promise."""

from importlib.util import find_spec, module_from_spec
from typing import Any

from scrapy import Spider
from scrapy.settings import BaseSettings, Settings
from scrapy.utils.misc import load_object

from aubebot.common.errors import AubeBotError
from aubebot.policy import Policy

# These too keep the value that Scrapy, or the spider, gives them.
_ALSO_FIXED = """
    DEFAULT_REQUEST_HEADERS DOWNLOAD_BIND_ADDRESS DOWNLOAD_DELAY DOWNLOAD_HANDLERS_BY_NAME
    DOWNLOAD_SLOTS HTTPAUTH_PASS HTTPAUTH_USER REDIRECT_MAX_TIMES RETRY_HTTP_CODES
    ROBOTSTXT_USER_AGENT USER_AGENT"""
_COMPONENT_LISTS = ("DOWNLOADER_MIDDLEWARES", "SPIDER_MIDDLEWARES", "ITEM_PIPELINES")
_NEAREST_THE_SOCKET = 10_000  # and above: for our own downloader middlewares


def check(settings: Settings, spider: type[Spider], policy: Policy) -> None:
    ours = _our_settings()
    expected = Settings({name: ours[name] for name in ours["_fixed"]}, priority="default")
    spider.update_settings(expected)
    names = [*ours["_fixed"], *_ALSO_FIXED.split()]
    changed = [name for name in names if not _is_same(settings, name, expected[name])]
    if settings["USER_AGENT"] == policy.user_agent:
        changed.remove("USER_AGENT")
    changed += [name for name in _COMPONENT_LISTS if not _only_adds(settings, name, expected)]
    if changed:
        raise AubeBotError(
            f"Nothing was sent: overriding {', '.join(changed)} could break the robot's promises. "
            "Its identity and its pace are set in the policy file. Components may be added, with "
            f"numbers under {_NEAREST_THE_SOCKET}, but the robot's own cannot be moved or removed."
        )


def _our_settings() -> dict[str, Any]:
    """Loaded afresh: another settings module may have changed the imported values in place."""
    spec = find_spec("aubebot.settings")
    assert spec and spec.loader
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return vars(module)


def _only_adds(settings: Settings, name: str, expected: Settings) -> bool:
    own = {load_object(path): order for path, order in expected[f"{name}_BASE"].items()}
    for path, order in settings.getdict(name).items():
        try:
            component = load_object(path)
        except (ImportError, NameError, ValueError) as error:
            raise AubeBotError(f"{name}: {path} cannot be loaded: {error}") from None
        if component in own:
            if order != own[component]:
                return False
        elif name == "DOWNLOADER_MIDDLEWARES" and (order or 0) >= _NEAREST_THE_SOCKET:
            return False
    return True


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
