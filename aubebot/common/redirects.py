"""Walk a chain of redirects through answers that are already known."""

from collections.abc import Callable
from typing import TypeVar

from aubebot.common import limits

A = TypeVar("A")
Chain = list[tuple[str, A]]  # each address with its answer; a redirect is one with `leads_to`

TOO_MANY = f"more than {limits.REDIRECTS} redirects"


def follow(url: str, answer_to: Callable[[str, Chain[A]], A]) -> Chain[A]:
    """From `url` to an answer that is no redirect, or to a dead end.

    `answer_to` is given each address and the chain that led to it.
    """
    chain: Chain[A] = []
    while True:
        answer = answer_to(url, chain)
        chain.append((url, answer))
        url = getattr(answer, "leads_to", None) or ""
        if not url or dead_end(chain):
            return chain


def dead_end(chain: Chain[A]) -> str | None:
    """Why the redirect that `chain` ends in cannot be followed."""
    if not (target := getattr(chain[-1][1], "leads_to", None)):
        return None
    if len(chain) > limits.REDIRECTS:
        return TOO_MANY
    return "the redirects go in a loop" if any(url == target for url, _ in chain) else None
