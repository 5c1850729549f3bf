"""The limit on wrong passwords."""

import threading
import time
from collections import Counter

_A_MINUTE = 10


class Guesses:
    """Behind a proxy everybody has one address, so a name that has signed in is counted apart."""

    def __init__(self) -> None:
        self._wrong: Counter[tuple[str | None, str | None]] = Counter()
        self._known: set[str] = set()
        self._minute = 0
        self._lock = threading.Lock()

    def allow(self, address: str | None, name: str, right: bool) -> bool:
        """Count this try. Past the limit it gets no answer, even when it is right."""
        with self._lock:
            if (minute := int(time.monotonic() // 60)) != self._minute:
                self._minute, self._wrong = minute, Counter()
            who = (address, name if name in self._known else None)
            if self._wrong[who] >= _A_MINUTE:
                return False
            if right:
                self._known.add(name)
            else:
                self._wrong[who] += 1
            return True
