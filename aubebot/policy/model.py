"""The keys of a policy, each with its default and what it may hold."""

import ipaddress
import math
import re
from collections.abc import Callable
from dataclasses import MISSING, dataclass, field, fields
from typing import Any, Self

from aubebot.common.errors import AubeBotError
from aubebot.common.url_keys import link_key

Rule = tuple[Callable[[Any], object], str]
YEAR = 366 * 86400
LANGUAGES = ("cs", "en", "fr", "pl", "pt")  # of the public pages; each has its `about_` key

# What an operator can declare on the public page, and no code can check. docs/policy.md has each.
PLEDGES = (
    *("one-fixed-address", "own-addresses", "eu-server", "case-region", "ranges-published"),
    *("own-text", "no-reprint", "no-personal-data", "one-client", "no-resale"),
    *("answers", "report-form", "defect-reports"),
)


def _text(pattern: str, wanted: str) -> Rule:
    return (lambda value: isinstance(value, str) and re.fullmatch(pattern, value)), wanted


def _one_of(*choices: str) -> Rule:
    return (lambda value: value in choices), "one of " + ", ".join(f'"{c}"' for c in choices)


def _list_of(rule: Rule) -> Rule:
    test, wanted = rule
    return (lambda value: type(value) is list and all(map(test, value))), f"a list, each {wanted}"


def _or_no_cap(rule: Rule) -> Rule:
    test, wanted = rule
    return (lambda value: value == math.inf or test(value)), f"{wanted}, or inf for no cap"


def _or_empty(rule: Rule) -> Rule:
    test, wanted = rule
    return (lambda value: value == "" or test(value)), wanted


def _whole(least: int) -> Rule:
    return (lambda v: type(v) is int and least <= v < 2**31), f"a whole number from {least}"


def _is_network(value: object) -> bool:
    try:
        return isinstance(value, str) and bool(ipaddress.ip_network(value))
    except ValueError:
        return False


def _is_timezone(value: Any) -> bool:
    from zoneinfo import ZoneInfo  # most policies name none

    try:
        return bool(ZoneInfo(value))
    except (KeyError, OSError, TypeError, ValueError):
        return False


_SECONDS: Rule = (lambda v: type(v) in (int, float) and 0 <= v <= YEAR), "0 or more seconds"
_SPAN: Rule = (lambda v: type(v) in (int, float) and 0 < v <= YEAR), "more than 0 seconds"
_AGE: Rule = (lambda v: type(v) in (int, float) and 0 < v <= 100 * YEAR), "more than 0 seconds"
_LINE = _text(r"[^\x00-\x1f]*\S[^\x00-\x1f]*", "one line of text")
_LINK = _text(r"https?://[A-Za-z0-9.:\[\]-]+([/?#][!-~]*)?", "an http or https address")
_ORIGIN = _text(r"https?://[A-Za-z0-9.:\[\]-]+/?", "an origin such as https://example.org")
_SWITCH: Rule = (lambda v: type(v) is bool), "true or false"


def _key(rule: Rule, default: Any = MISSING) -> Any:
    return field(default=default, metadata={"rule": rule})


def _fact(rule: Rule, default: Any = "") -> Any:
    """A key that is true of one robot alone, so that no other inherits it."""
    return field(default=default, metadata={"rule": rule, "fact": True})


@dataclass(frozen=True, kw_only=True)
class Policy:
    """docs/policy.md describes each key. Code asks a policy for values, never for its name."""

    token: str = _key(_text(r"[A-Za-z_-]+", "letters, '-' and '_' only (RFC 9309)"))
    user_agent: str = _key(_text(r"[!-~]([ -~]*[!-~])?", "one line of ASCII text"))
    operator: str = _key(_LINE)
    info_url: str = _key(_LINK)
    contact: str = _key(_LINE)
    spiders: tuple[str, ...] = _key(_list_of(_one_of("feeds", "sites", "capture")), ("feeds",))
    sign_requests: bool = _key(_SWITCH, False)
    timezone: str = _key(_or_empty((_is_timezone, 'a time zone such as "Europe/Paris"')), "")

    signature_agent: str = _fact(_or_empty(_ORIGIN))
    addresses: tuple[str, ...] = _fact(_list_of((_is_network, "an IP address or range")), ())
    operator_url: str = _fact(_or_empty(_LINK))
    about_cs: str = _fact(_or_empty(_LINE))
    about_en: str = _fact(_or_empty(_LINE))
    about_fr: str = _fact(_or_empty(_LINE))
    about_pl: str = _fact(_or_empty(_LINE))
    about_pt: str = _fact(_or_empty(_LINE))
    pledges: tuple[str, ...] = _fact(_list_of(_one_of(*PLEDGES)), ())

    host_gap_seconds: float = _key(_SECONDS, 1.5)
    max_crawl_delay_seconds: float = _key(_or_no_cap(_SECONDS), 10)
    request_seconds: float = _key(_SPAN, 30)
    run_seconds: float = _key(_SPAN, 840)
    wait_seconds: float = _key(_SECONDS, 60)
    max_pause_seconds: float = _key(_SPAN, 7 * 86400)
    on_refusal: str = _key(_one_of("back-off", "close", "record"), "back-off")
    tdm: str = _key(_one_of("page", "site", "off"), "site")

    feed_interval_seconds: float = _key(_SECONDS, 900)
    max_hint_seconds: float = _key(_SECONDS, 3600)
    max_backoff_seconds: float = _key(_SECONDS, 6 * 3600)
    items_per_read: float = _key(_or_no_cap(_whole(1)), 40)
    sitemaps: bool = _key(_SWITCH, False)
    text_seconds: float = _key(_or_no_cap(_AGE), math.inf)
    withdrawn_seconds: float = _key(_or_no_cap(_SECONDS), math.inf)

    read_pages: str = _key(_one_of("short-summary", "on-request"), "short-summary")
    short_summary_chars: int = _key(_whole(0), 600)
    pages_per_source: int = _key(_whole(0), 5)
    pages_total: int = _key(_whole(0), 60)
    quota_window_seconds: float = _key(_SPAN, 900)
    backlog_seconds: float = _key(_SPAN, 48 * 3600)

    site_interval_seconds: float = _key(_SECONDS, 7 * 86400)
    site_retries: int = _key(_whole(0), 2)
    ledger_seconds: float = _key(_or_no_cap(_SPAN), 90 * 86400)

    @classmethod
    def from_values(cls, values: dict[str, Any]) -> Self:
        """Validate `values`, as TOML or `as_json` gave them."""
        keys = {key.name: key for key in fields(cls)}
        if unknown := sorted(values.keys() - keys.keys()):
            raise AubeBotError(f"unknown key {', '.join(unknown)}")
        checked: dict[str, Any] = {}
        for name, value in values.items():
            test, wanted = keys[name].metadata["rule"]
            value = math.inf if value is None else value
            if not test(value):
                raise AubeBotError(f"{name} must be {wanted}, not {value!r}")
            checked[name] = tuple(value) if isinstance(value, list) else value
        if missing := [n for n, key in keys.items() if key.default is MISSING and n not in values]:
            raise AubeBotError(
                f"missing key {', '.join(missing)}: a robot with its own token or operator "
                "inherits nothing of who another robot is"
            )
        return cls(**checked)

    @classmethod
    def identity(cls) -> set[str]:
        """The keys that are true of one robot alone: those with no default, and its facts."""
        return {key.name for key in fields(cls) if key.default is MISSING or "fact" in key.metadata}

    @property
    def has_contact(self) -> bool:
        """False when `contact` only leads back to the robot's page."""
        return link_key(self.contact) != link_key(self.info_url)

    @property
    def key_origin(self) -> str:
        """The site that publishes the key of signed requests."""
        return re.sub(r"(//[^/?#]*).*", r"\1", self.signature_agent or self.info_url)

    @property
    def key_directory(self) -> str:
        return f"{self.key_origin}/.well-known/http-message-signatures-directory"

    @property
    def site_retry_seconds(self) -> float:
        """Between two tries of a site that fails: a day of its week."""
        return self.site_interval_seconds / 7

    def as_json(self) -> dict[str, Any]:
        """Every value in force. JSON has no infinity, so no cap is null."""
        values = {key.name: getattr(self, key.name) for key in fields(self)}
        return {
            name: None if value == math.inf else list(value) if type(value) is tuple else value
            for name, value in values.items()
        }

    def backoff_seconds(self, failures: int) -> float:
        """The feed interval, doubled for each failure in a row, up to the cap."""
        doubled = self.feed_interval_seconds * 2.0 ** min(failures, 64)
        return max(self.feed_interval_seconds, min(doubled, self.max_backoff_seconds))
