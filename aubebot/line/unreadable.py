"""One strange page must not end the run."""

from collections.abc import Iterator
from contextlib import contextmanager

from aubebot.line.fetch import Stop
from aubebot.reading.page import UnreadablePage


@contextmanager
def page_may_be_unreadable() -> Iterator[None]:
    """Turn whatever reading raises into a Stop, which quotes nothing of the page."""
    try:
        yield
    except UnreadablePage as error:
        raise Stop("failed", str(error)) from None
    except Exception as error:
        raise Stop("failed", f"the page cannot be read ({type(error).__name__})") from None
