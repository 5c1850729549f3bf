"""What a page's capture lacks, and whether that makes it partial."""

import re
from collections.abc import Collection
from urllib.parse import urlsplit

from aubebot.common.addresses import host_of
from aubebot.evidence.package import Package, Page

_MOST_WARNINGS = 10  # `not_captured` has the rest
_SHELL_CHARACTERS = 100  # an application may show its name before its script has run
# The browser's names for what a page is built from. An image or a frame counts by its size.
_BUILDING = ("Script", "Stylesheet", "XHR", "Fetch", "EventSource", "WebSocket", "Other", "Form")
_HARMLESS = ("background", "challenge", "late")
_MEASURING_HOSTS = re.compile(
    r"(^|\.)(google-analytics\.com|analytics\.google\.com|googletagmanager\.com|doubleclick\.net"
    r"|googlesyndication\.com|googleadservices\.com|connect\.facebook\.net|hotjar\.(com|io)"
    r"|clarity\.ms|segment\.(com|io)|mixpanel\.com|amplitude\.com|sentry\.io|nr-data\.net"
    r"|scorecardresearch\.com|chartbeat\.(com|net)|plausible\.io|cloudflareinsights\.com"
    r"|bat\.bing\.com|analytics\.tiktok\.com|mc\.yandex\.(ru|com)|posthog\.com|criteo\.(com|net))$"
)
_MEASURING_PATHS = re.compile(
    r"(?i)/(analytics|beacon|collect|gtm|gtag/js|matomo|piwik|pixel|rum|telemetry|pageview)"
    r"(\.\w+)*/?$|/_vercel/(speed-)?insights/"
)


class Shortfalls:
    def __init__(self, package: Package, page: Page) -> None:
        self._package, self._page = package, page
        self.has_broken_script = False
        self._unanswered: dict[str, str] = {}  # the browser's name for each one's kind

    def omit(self, url: str, cause: str, detail: str | None = None) -> None:
        """List something that the package lacks."""
        self._package.omit(self._page, url, cause, detail)

    def withhold(self, url: str, kind: str, cause: str) -> None:
        """The page asked for this, and went without what a visitor's browser would have had."""
        if cause not in _HARMLESS and not _only_measures(url):
            self._unanswered[url] = kind

    def reach(self, limit: str, value: int) -> None:
        """A limit has cut the page short."""
        self._page.limits[limit] = value
        self.warn("limit")

    def warn(self, cause: str, detail: str | None = None) -> None:
        warning = {"cause": cause, "detail": detail and detail[:300]}
        same_cause = [other for other in self._page.warnings if other["cause"] == cause]
        if warning not in same_cause and len(same_cause) < _MOST_WARNINGS:
            self._page.warnings.append(warning)
            self._package.log("warning", page=self._page.number, **warning)

    def weigh(self, content: int, prominent: Collection[str], unread: Collection[str]) -> None:
        """Warn of a blank page, and of each unanswered request that the content may depend on.

        `content` is in characters. `prominent` are the images and frames that a visitor would
        miss, and `unread` the requests whose answer no script waited for.
        """
        if not content or (self.has_broken_script and content < _SHELL_CHARACTERS):
            self.warn("blank")
        for url, kind in self._unanswered.items():
            if url in prominent or (kind in _BUILDING and url not in unread):
                self.warn("stopped", url)


def _only_measures(url: str) -> bool:
    return bool(
        _MEASURING_HOSTS.search(host_of(url)) or _MEASURING_PATHS.search(urlsplit(url).path)
    )
