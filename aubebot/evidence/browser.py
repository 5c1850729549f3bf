"""A Chromium with no way out: it asks us for everything, and whatever does not ask gets nowhere."""

import os
import socket
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from typing import Any

from playwright.async_api import (
    Browser,
    BrowserContext,
    BrowserType,
    CDPSession,
    Error,
    async_playwright,
)

from aubebot.common.errors import AubeBotError
from aubebot.evidence.job import Browsing

PHONE_DENSITY = 2  # pixels for each CSS pixel

# Chromium heeds one such list, so ours repeats what matters of Playwright's.
_DISABLED_FEATURES = (
    *("HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable"),  # they change the address asked for
    *("MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints", "PreconnectToSearch"),
    *("AvoidCorsURLLoaderRestartOnRedirect", "AvoidUnnecessaryBeforeUnloadCheckSync"),
    *("DestroyProfileOnBrowserClose", "PaintHolding", "ThirdPartyStoragePartitioning"),
    # An address bar that nobody sees, and a spare process, are a quarter of the cost of starting.
    *("AimEnabled", "LensOverlay", "WebUIOmniboxAimPopup", "WebUIOmniboxPopup"),
    "SpareRendererForSitePerProcess",
)


@dataclass(frozen=True)
class Chromium:
    context: BrowserContext  # in memory: its cookies end with the job
    requests: CDPSession  # holds each request of every frame and worker, until it is answered
    facts: dict[str, Any]


def first_line(error: BaseException) -> str:
    return str(error).partition("\n")[0]


@asynccontextmanager
async def launched(program: str, user_agent: str, browsing: Browsing) -> AsyncIterator[Chromium]:
    # WebSockets and Chromium's own calls cannot be intercepted. Their proxy is a port that we
    # hold and do not listen on.
    with socket.socket() as dead_end, tempfile.NamedTemporaryFile("w", suffix=".conf") as fonts:
        print(_font_settings(), file=fonts, flush=True)
        dead_end.bind(("127.0.0.1", 0))
        flags = [
            f"--proxy-server=http://127.0.0.1:{dead_end.getsockname()[1]}",
            "--proxy-bypass-list=<-loopback>",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--webrtc-ip-handling-policy=disable_non_proxied_udp",
            "--disable-quic",
            f"--disable-features={','.join(_DISABLED_FEATURES)}",
            f"--user-agent={user_agent}",  # Playwright's own option also claims Windows
        ]
        async with async_playwright() as playwright:
            browser, sandboxed = await _launch(playwright.chromium, program, flags, fonts.name)
            try:
                requests = await browser.new_browser_cdp_session()
                await requests.send("Fetch.enable", {"patterns": [{"urlPattern": "*"}]})
                width, height = browsing.window
                is_phone = browsing.screen == "phone"
                context = await browser.new_context(
                    viewport={"width": width, "height": height},
                    is_mobile=is_phone,
                    has_touch=is_phone,
                    device_scale_factor=PHONE_DENSITY if is_phone else 1,
                    locale=browsing.language,
                    timezone_id=browsing.timezone,
                    accept_downloads=False,
                    service_workers="block",
                )
                facts = {"browser": f"Chromium {browser.version}", "browser_sandbox": sandboxed}
                yield Chromium(context, requests, facts)
            finally:
                with suppress(Exception):  # its driver may be gone, as after Ctrl-C
                    await browser.close()


def _font_settings() -> str:
    """The machine's fonts, and one without which Chinese or Japanese would be pictured as boxes."""
    own = escape(os.environ.get("FONTCONFIG_FILE", "fonts.conf"))
    folder = escape(str(files("noto_cjk_sans_jp_regular")))
    return f"<fontconfig><include>{own}</include><dir>{folder}</dir></fontconfig>"


async def _launch(
    chromium: BrowserType, program: str, flags: list[str], fonts: str
) -> tuple[Browser, bool]:
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("AUBEBOT_", "PG"))}
    options: dict[str, Any] = {
        "executable_path": program,
        "args": flags,
        "env": inherited | {"FONTCONFIG_FILE": fonts},
        "handle_sigint": False,
    }
    if os.geteuid() != 0:  # Chromium has no sandbox for root, nor in many containers
        with suppress(Error):
            return await chromium.launch(chromium_sandbox=True, **options), True
    try:
        return await chromium.launch(**options), False
    except Error as error:
        raise AubeBotError(f"{program} does not start: {first_line(error)}") from None
