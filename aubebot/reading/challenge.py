"""Whether an answer is a wall that stands where the content should be."""

from collections.abc import Mapping


def challenge_signal(url: str, status: int, headers: Mapping[str, str], body: bytes) -> str | None:
    """The signal, in words, or None. Header names are in lower case."""
    if headers.get("cf-mitigated", "").lower() == "challenge":
        return "a challenge (cf-mitigated)"
    return None
