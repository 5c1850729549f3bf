"""What a robots.txt allows one robot."""

from protego import Protego


class Rules:
    def __init__(self, body: bytes, token: str) -> None:
        self._parser = Protego.parse(body.decode("utf-8-sig", errors="replace"))
        self._token = token
        self.crawl_delay: float = self._parser.crawl_delay(token) or 0

    def forbids(self, url: str) -> str | None:
        """The rule that forbids `url`, in words, or None."""
        return None if self._parser.can_fetch(url, self._token) else "a Disallow rule"
