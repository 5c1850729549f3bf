"""A client for an OpenAI-compatible chat endpoint."""

import json
import os
import re
import socket
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import quote, urlsplit

from aubebot.common.errors import AubeBotError
from aubebot.common.language import _
from aubebot.reading.rules.headers import retry_after
from aubebot.reading.text import one_line

_ANSWER_BYTES = 1024 * 1024
_CONNECT_SECONDS, _ANSWER_SECONDS = 10, 300
_USUAL_WAIT_SECONDS = 5
_UNFINISHED = ("length", "model_length", "max_tokens", "content_filter", "error")
# A chat template may put the opening tag in the prompt, so that the answer has only the closing.
_REASONING = re.compile(r"(?is)\A.*(?:</think(?:ing)?>|\[/THINK\])")
_OPEN_REASONING = re.compile(r"(?i)<think(?:ing)?>|\[THINK\]")


class ModelError(AubeBotError):
    """The message is for an editor. `detail` is for the operator, and holds no key."""

    def __init__(self, message: str, detail: str = "") -> None:
        super().__init__(message)
        self.detail = detail


class Busy(ModelError):
    def __init__(self, seconds: float, detail: str) -> None:
        message = _("The model is busy. Try again in %(seconds)s s.", seconds=round(seconds))
        super().__init__(message, detail)
        self.seconds = seconds


class Cancelled(Exception):
    pass


class Cancellation:
    """Lets another thread stop the work. It hangs up, so that the server stops writing too."""

    def __init__(self) -> None:
        self._wanted = threading.Event()
        self._socket: socket.socket | None = None

    def cancel(self) -> None:
        self._wanted.set()
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def watch(self, connected: socket.socket) -> None:
        self._socket = connected
        self.wait(0)

    def wait(self, seconds: float) -> None:
        """Raises Cancelled as soon as that is wanted."""
        if self._wanted.wait(seconds):
            raise Cancelled


@dataclass(frozen=True)
class Answer:
    text: str  # without the model's reasoning
    cut_by: str | None  # why the model stopped before the end


@dataclass(frozen=True)
class Endpoint:
    url: str = field(repr=False)
    model: str
    key: str | None = field(repr=False)

    @classmethod
    def configured(cls, values: Mapping[str, str] = os.environ) -> Self | None:
        url, model, key = (
            values.get(f"AUBEBOT_LLM_{name}", "").strip() for name in ("URL", "MODEL", "KEY")
        )
        if not url and not model:
            return None
        if not url or not model:
            raise AubeBotError("Set both AUBEBOT_LLM_URL and AUBEBOT_LLM_MODEL, or neither.")
        if not url.startswith(("http://", "https://")):
            raise AubeBotError(
                "AUBEBOT_LLM_URL must be an address such as http://localhost:8080/v1"
            )
        if not (key.isascii() and key.isprintable()):
            raise AubeBotError("AUBEBOT_LLM_KEY holds a character that no key has.")
        base, mark, query = url.partition("?")
        base = base.rstrip("/").removesuffix("/chat/completions")
        if base.count("/") == 2:
            base += "/v1"
        return cls(f"{base}/chat/completions{mark}{query}", model, key or None)

    def ask(self, messages: Sequence[Mapping[str, str]], cancellation: Cancellation) -> Answer:
        body = self._post({"model": self.model, "messages": messages}, cancellation)
        try:
            choice = json.loads(body)["choices"][0]
            text = _REASONING.sub("", _text_of(choice["message"].get("content"))).strip()
            reason = choice.get("finish_reason")
        except (ValueError, LookupError, TypeError, AttributeError):
            detail = "The answer from AUBEBOT_LLM_URL is not an OpenAI-compatible chat completion."
            raise ModelError(_("The model's answer cannot be read."), detail) from None
        if _OPEN_REASONING.search(text):
            return Answer("", "length")
        return Answer(text, reason if reason in _UNFINISHED else None)

    def _post(self, request: object, cancellation: Cancellation) -> bytes:
        """With http.client, which follows no redirect, uses no proxy, and shows its socket."""
        from http.client import HTTPConnection, HTTPException, HTTPSConnection

        headers = {"Content-Type": "application/json", "User-Agent": "aubebot"}
        if self.key:
            headers["Authorization"] = f"Bearer {self.key}"
        try:
            parts = urlsplit(self.url)
            connect = HTTPSConnection if parts.scheme == "https" else HTTPConnection
            host = parts.netloc.rpartition("@")[2]
            target = quote(parts.path, "/%:@") + (f"?{parts.query}" if parts.query else "")
            with closing(connect(host, timeout=_CONNECT_SECONDS)) as connection:
                connection.connect()
                connection.sock.settimeout(_ANSWER_SECONDS)
                cancellation.watch(connection.sock)
                connection.request("POST", target, json.dumps(request).encode(), headers)
                with connection.getresponse() as response:
                    body = response.read(_ANSWER_BYTES)
        except (OSError, HTTPException, ValueError) as error:
            cancellation.wait(0)
            detail = f"No answer from AUBEBOT_LLM_URL: {self._safe(error)}"
            raise ModelError(_("The model's server does not answer."), detail) from None
        cancellation.wait(0)
        if response.status == 200:
            return body
        said = self._safe(body.decode(errors="replace"))
        detail = f"AUBEBOT_LLM_URL answered {response.status}: {said}"
        asked = response.getheader("Retry-After", "")
        if response.status == 429 or (response.status == 503 and asked):
            seconds = retry_after(asked, response.getheader("Date", ""), time.time())
            raise Busy(_USUAL_WAIT_SECONDS if seconds is None else seconds, detail)
        raise ModelError(_("The model's server refused the request."), detail)

    def _safe(self, said: object) -> str:
        text = str(said).replace(self.key, "***") if self.key else str(said)
        return "".join(filter(str.isprintable, one_line(text)))[:300]


def _text_of(content: Any) -> str:
    """Mistral gives a list of chunks, where those of another type hold the reasoning."""
    if isinstance(content, list):
        return "".join(chunk["text"] for chunk in content if chunk.get("type", "text") == "text")
    text: str = content or ""
    return text
