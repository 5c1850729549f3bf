"""A client for an OpenAI-compatible chat endpoint."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from aubebot.common.errors import AubeBotError
from aubebot.reading.text import one_line

_ANSWER_BYTES = 1024 * 1024
_ANSWER_SECONDS = 300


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

    def ask(self, messages: Sequence[Mapping[str, str]]) -> tuple[str, bool]:
        """The model's answer, and whether it was cut short."""
        body = self._post({"model": self.model, "messages": messages})
        try:
            choice = json.loads(body)["choices"][0]
            text = (choice["message"]["content"] or "").strip()
        except (ValueError, LookupError, TypeError, AttributeError):
            raise AubeBotError(
                "The answer from AUBEBOT_LLM_URL is not an OpenAI-compatible chat completion."
            ) from None
        return text, choice.get("finish_reason") == "length"

    def _post(self, request: object) -> bytes:
        import urllib3

        try:
            with urllib3.PoolManager() as pool:
                # No redirect: the key and the sources go to the configured address alone.
                response = pool.request(
                    "POST",
                    self.url,
                    json=request,
                    headers={"Authorization": f"Bearer {self.key}"} if self.key else {},
                    timeout=urllib3.Timeout(connect=10, read=_ANSWER_SECONDS),
                    retries=False,
                    preload_content=False,
                )
                body = response.read(_ANSWER_BYTES)
        except urllib3.exceptions.HTTPError as error:
            cause = error.__cause__ or type(error).__name__
            raise AubeBotError(f"No answer from AUBEBOT_LLM_URL: {self._safe(cause)}") from None
        if response.status != 200:
            said = self._safe(body.decode(errors="replace"))
            raise AubeBotError(f"AUBEBOT_LLM_URL answered {response.status}: {said}")
        return body

    def _safe(self, said: object) -> str:
        text = str(said).replace(self.key, "***") if self.key else str(said)
        return "".join(filter(str.isprintable, one_line(text)))[:300]
