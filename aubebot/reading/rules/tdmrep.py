"""A site's tdmrep.json, by W3C TDMRep and by what its owner plainly meant."""

import json
import re
from collections.abc import Iterator
from typing import Any

from aubebot.reading.rules.reserved_paths import PathRule, as_pattern, signal_for

PATH = "/.well-known/tdmrep.json"
_ANSWERS = {"1": True, "1.0": True, "true": True, "yes": True}
_ANSWERS |= {"0": False, "0.0": False, "false": False, "no": False}
_PAIR = re.compile(r"""(?i)(location|tdm[-_]?reservation)["'“”]?\s*:\s*["'“”]?([^\s"'“”,}]*)""")


class SiteRules:
    def __init__(self, body: bytes) -> None:
        try:
            found = list(_answers(json.loads(body), None))
        except (ValueError, RecursionError):
            found = list(_answers(_objects_in(body.decode(errors="replace")), None))
        found.sort(key=lambda answer: answer[0] is None)  # one without a location is for the rest
        patterns = [(as_pattern(location or ""), is_reserved) for location, is_reserved in found]
        self.reservations: list[PathRule] = [
            (pattern, f"tdmrep.json reserves {pattern[:200]!a}" if is_reserved else None)
            for pattern, is_reserved in patterns
        ]

    def reserves(self, url: str) -> str | None:
        return signal_for(self.reservations, url)


def _answers(value: Any, location: str | None) -> Iterator[tuple[str | None, bool]]:
    """Each location with its answer, however deep, whether the location is a value or a key."""
    if isinstance(value, list):
        for part in value:
            yield from _answers(part, location)
    elif isinstance(value, dict):
        rule = {re.sub(r"[-_: ]", "", key.lower()): part for key, part in value.items()}
        answer = _ANSWERS.get(str(rule.get("tdmreservation")).strip().lower())
        places = rule.get("location", location)
        for place in places if isinstance(places, list) else [places]:
            if answer is not None and isinstance(place, str | None):
                yield place and re.sub("[\0\ud800-\udfff]", "", place), answer
        for key, part in value.items():
            yield from _answers(part, key if key.startswith(("/", "*", "http")) else location)


def _objects_in(text: str) -> list[dict[str, str]]:
    """Of a file that a last comma, a comment or the wrong quotes keep from being JSON."""
    if text.lstrip("\ufeff \t\r\n").startswith("<"):  # a web page, given for any address
        return []
    return [dict(_PAIR.findall(part)) for part in re.split("[{}]", text)]
