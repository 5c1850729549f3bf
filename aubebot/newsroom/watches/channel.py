"""One notification address, reached through Apprise. Nothing said here quotes the address."""

import logging
import math
import re
import threading
from typing import Any

import apprise

from aubebot.common.errors import AubeBotError
from aubebot.newsroom.watches.messages import Message, inert

# Their logs quote addresses, and what servers answered to them.
for _name in ("apprise", "urllib3", "oauthlib", "requests_oauthlib"):
    logging.getLogger(_name).propagate = False
    logging.getLogger(_name).addHandler(logging.NullHandler())

SEND_SECONDS = 30.0
_READ_SECONDS = 15.0  # Apprise's 4 would have a slow receiver sent the same message at every run
# They read Markdown in what Apprise sends them as plain text.
_ALWAYS_MARKDOWN = ("Discord", "Mattermost", "Zulip")
_ROOM_FOR_ESCAPES = 0.8


class NotSent(AubeBotError):
    """The receiver did not accept the message."""


class Channel:
    def __init__(self, url: str, sender: str = "AubeBot") -> None:
        asset = apprise.AppriseAsset(app_id=sender, app_desc=sender, async_mode=False)
        service = apprise.Apprise.instantiate(url, asset) if re.match(r"\w+://", url) else None
        if service is None:
            raise NotSent("Apprise cannot use the address")
        self._escape_markdown = str(service.service_name) in _ALWAYS_MARKDOWN
        self.room = math.inf  # in bytes
        # Apprise's default length stands for no known limit, as with mail.
        if 0 < service.body_maxlen != apprise.NotifyBase.body_maxlen:
            self.room = service.body_maxlen * _ROOM_FOR_ESCAPES
            service.overflow_mode = apprise.OverflowMode.SPLIT  # for one story that is too long
        service.socket_read_timeout = max(service.socket_read_timeout, _READ_SECONDS)
        self._apprise = apprise.Apprise(service, asset=asset)

    def send(self, message: Message) -> None:
        """In a thread that can be left behind: no socket timeout ends an answer that drips."""
        results: list[Any] = []
        complaints: list[str] = []

        def notify() -> None:
            result = self._apprise.notify(
                inert(message.body, self._escape_markdown),
                inert(message.subject, self._escape_markdown),
                body_format=apprise.NotifyFormat.TEXT,
                log_callback=lambda entry, _: complaints.append(entry.message),
            )
            results.append(result)

        thread = threading.Thread(target=notify, daemon=True)
        thread.start()
        thread.join(SEND_SECONDS)
        if thread.is_alive():
            raise NotSent(f"no answer within {SEND_SECONDS:g} s")
        if not any(results):
            raise NotSent(_reason(" ".join(complaints)))


def _reason(complaints: str) -> str:
    if status := re.search(r"error=(\d{3})\b", complaints):
        return f"it answered HTTP {status[1]}"
    if "connection error" in complaints.lower():
        return "no connection, no answer, or a refused login"
    return "the message was not accepted"
