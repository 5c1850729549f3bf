"""A job: who asks for which pages, from a TOML file, from arguments, or from both."""

import difflib
import os
import re
import tomllib
import zoneinfo
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from aubebot.common import addresses
from aubebot.common.errors import AubeBotError
from aubebot.evidence import limits
from aubebot.evidence.credentials import Credentials

LANGUAGES = ("en", "pt")
_LABELS = ("client", "matter", "operator", "region")
_NUMBERS = {
    "depth": (0, 20),
    "max_pages": (1, limits.JOB_PAGES),
    "page_seconds": (1, 3600),
    "page_requests": (1, 10_000),
    "wait_seconds": (0, 3600),
}
_WINDOWS = {"desktop": (1280, 800), "phone": (390, 844)}
_KEYS = (
    *("urls", "out", "language", "follow", "credentials", *_LABELS, *_NUMBERS),
    *("browser_language", "timezone", "screen", "graphql_queries"),
)
_CREDENTIAL_KEYS = (
    *("origin", "holder", "declaration", "declaration_file"),
    *("username", "password", "password_file", "cookie_file"),
)


@dataclass(frozen=True, kw_only=True)
class Browsing:
    """How the browser meets each page."""

    screen: str
    window: tuple[int, int]
    language: str
    timezone: str
    wait_seconds: int
    graphql_queries: bool


@dataclass(frozen=True, kw_only=True)
class Job:
    urls: tuple[str, ...]
    out: Path
    max_pages: int
    browser: Browsing
    depth: int = 0
    follow: tuple[str, ...] = ()
    client: str | None = None
    matter: str | None = None
    operator: str | None = None
    region: str | None = None
    language: str = "en"
    page_seconds: int = limits.PAGE_SECONDS
    page_requests: int = limits.PAGE_REQUESTS
    credentials: Credentials | None = field(default=None, repr=False)

    @classmethod
    def from_arguments(cls, arguments: Mapping[str, str]) -> Self:
        """`job` names a file, and the other arguments override its keys."""
        given = {k: v for k, v in arguments.items() if not k.startswith("_")}  # scrapyd's own
        folder, values = Path(), {}
        if name := given.pop("job", None):
            folder, values = Path(name).parent, _read_toml(Path(name))
            if isinstance(values.get("out"), str):
                values["out"] = str(folder / Path(values["out"]).expanduser())
        return cls._checked(values | given, folder)

    @classmethod
    def _checked(cls, values: dict[str, Any], folder: Path) -> Self:
        _refuse_unknown(values, _KEYS)
        urls = _addresses(values.get("urls", []))
        if not (out := _text(values, "out")):
            raise AubeBotError("The job needs `out`, the package to write (--out FILE.wacz).")
        language = (_text(values, "language") or "en").lower().replace("_", "-").partition("-")[0]
        if language not in LANGUAGES:
            raise AubeBotError(f"language must be {' or '.join(LANGUAGES)}, not {language!r}.")
        numbers = {name: _number(name, values[name]) for name in _NUMBERS if name in values}
        if numbers.get("depth") and "max_pages" not in numbers:
            raise AubeBotError("A job with a depth must state its max_pages (--max-pages).")
        limit = numbers.setdefault("max_pages", min(len(urls), limits.JOB_PAGES))
        if len(urls) > limit:
            raise AubeBotError(f"The job names {len(urls)} pages, but may take {limit} at most.")
        wait = numbers.pop("wait_seconds", 0)
        if wait >= (seconds := numbers.get("page_seconds", limits.PAGE_SECONDS)):
            raise AubeBotError(f"wait_seconds must be less than page_seconds, which is {seconds}.")
        if (follow := _patterns(values.get("follow", []))) and not numbers.get("depth"):
            raise AubeBotError("A job with `follow` needs a depth (--depth).")
        table = values.get("credentials")
        checked: dict[str, Any] = numbers | {name: _text(values, name) for name in _LABELS}
        return cls(
            urls=urls,
            out=Path(out).expanduser().absolute(),
            language=language,
            follow=follow,
            browser=_browsing(values, wait),
            credentials=None if table is None else _credentials(table, urls, folder),
            **checked,
        )

    def check_out(self) -> None:
        """Refuse before any request a package that could not be written."""
        if os.path.lexists(self.out):
            raise AubeBotError(f"{self.out} exists, and a package is never overwritten.")
        if not (self.out.parent.is_dir() and os.access(self.out.parent, os.W_OK)):
            raise AubeBotError(f"{self.out.parent} is not a folder that can be written to.")

    def as_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in (*_LABELS, "language")} | {
            "scope": {n: getattr(self, n) for n in ("urls", "depth", "max_pages", "follow")},
            "browser": asdict(self.browser),
            "credentials": self.credentials and self.credentials.as_json(),
        }


def _read(path: Path) -> str:
    try:
        return path.expanduser().read_text("utf-8-sig")
    except OSError as error:
        raise AubeBotError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise AubeBotError(f"{path} is not UTF-8 text: save it as UTF-8.") from None


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(_read(path))
    except tomllib.TOMLDecodeError as error:
        raise AubeBotError(f"{path} is not valid TOML: {error}.") from None


def _refuse_unknown(values: Mapping[str, Any], known: tuple[str, ...]) -> None:
    for name in values.keys() - set(known):
        close = difflib.get_close_matches(name, known, 1)
        hint = f"Did you mean {close[0]}?" if close else f"The keys are {', '.join(known)}."
        raise AubeBotError(f"The job has an unknown key, {name!r}. {hint}")


def _text(values: Mapping[str, Any], name: str) -> str | None:
    value = values.get(name, "")
    if not isinstance(value, str):
        raise AubeBotError(f"{name} must be text, in quotation marks.")
    return value.strip() or None


def _number(name: str, value: object) -> int:
    least, most = _NUMBERS[name]
    if not (str(value).isdecimal() and least <= int(str(value)) <= most):
        raise AubeBotError(f"{name} must be a whole number from {least} to {most}, not {value!r}.")
    return int(str(value))


def _browsing(values: Mapping[str, Any], wait_seconds: int) -> Browsing:
    if (screen := (_text(values, "screen") or "desktop").lower()) not in _WINDOWS:
        raise AubeBotError(f"screen must be {' or '.join(_WINDOWS)}, not {screen!r}.")
    language = (_text(values, "browser_language") or "en-US").replace("_", "-")
    if not re.fullmatch(r"(?ai)[a-z]{2,3}(-[a-z]{4})?(-[a-z]{2}|-\d{3})?", language):
        raise AubeBotError(f"browser_language must be a tag such as pt-BR, not {language!r}.")
    timezone = _text(values, "timezone")
    if timezone and timezone not in zoneinfo.available_timezones() - {"localtime", "Factory"}:
        raise AubeBotError(f"timezone must be a name such as America/Sao_Paulo, not {timezone!r}.")
    if (queries := str(values.get("graphql_queries", False)).lower()) not in ("true", "false"):
        raise AubeBotError(f"graphql_queries must be true or false, not {queries!r}.")
    return Browsing(
        screen=screen,
        window=_WINDOWS[screen],
        language=language,
        timezone=timezone or "UTC",
        wait_seconds=wait_seconds,
        graphql_queries=queries == "true",
    )


def _patterns(given: object) -> tuple[str, ...]:
    texts = given.split() if isinstance(given, str) else given
    if not isinstance(texts, list) or not all(re.match("/|https?://", str(t)) for t in texts):
        raise AubeBotError('follow must be a list of paths or addresses, such as ["/orders/*"].')
    return tuple(texts)


def _addresses(given: object) -> tuple[str, ...]:
    """Normal forms, each with its fragment: an application may choose its view by it."""
    texts = given.split() if isinstance(given, str) else given
    if not (texts and isinstance(texts, list) and all(isinstance(text, str) for text in texts)):
        raise AubeBotError("The job needs `urls`, a list of at least one address.")
    found = []
    for number, text in enumerate(texts, 1):
        try:
            found.append(addresses.typed(text) + "".join(text.strip().partition("#")[1:]))
        except ValueError as error:
            if "@" in text:  # it may hold a password
                hint = "A login goes under [credentials] in a job file."
                raise AubeBotError(f"Address {number} cannot be used: {error}. {hint}") from None
            raise AubeBotError(f"{text[:200]!r} cannot be captured: {error}.") from None
    return tuple(dict.fromkeys(found))


def _credentials(table: object, urls: tuple[str, ...], folder: Path) -> Credentials:
    if not isinstance(table, dict):
        raise AubeBotError("credentials must be a table, [credentials], in a job file.")
    _refuse_unknown(table, _CREDENTIAL_KEYS)

    def from_file(key: str) -> str | None:
        name = _text(table, key)
        return _read(folder / Path(name).expanduser()) if name else None

    holder = _text(table, "holder")
    declaration = _text(table, "declaration") or (from_file("declaration_file") or "").strip()
    if not (holder and declaration):
        raise AubeBotError(
            "Credentials need their `holder`, and the holder's written `declaration` "
            "(or `declaration_file`) of the right to use them."
        )
    origins = {addresses.origin_of(url) for url in urls}
    if named := _text(table, "origin"):
        origins &= {addresses.origin_of(_addresses([named])[0])}
    if len(origins) != 1:
        raise AubeBotError("Credentials need an `origin`: that of one of the job's addresses.")
    username, cookies = _text(table, "username"), from_file("cookie_file")
    password = table["password"] if _text(table, "password") else from_file("password_file")
    if (username is None) != (password is None) or (username is None and cookies is None):
        raise AubeBotError("Credentials need a `username` with a `password`, or a `cookie_file`.")
    login = (username, password.rstrip("\r\n")) if username and password else None
    return Credentials(origins.pop(), holder, declaration, login, cookies)
