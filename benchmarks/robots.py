"""Google's robots.txt cases by RFC 9309, and owners' informal forms, beside plain protego."""

import json
from base64 import b64decode

from protego import Protego

from aubebot.reading.rules.robots import Rules

# Lines of the data on which Google's answer, or its reading of the token, is not the RFC's.
AGAINST_THE_RFC = {111, 113, 114, 194, 200, 204, 345}
FORBIDDEN_TOKENS = {201, 202, 203}
INFORMAL = [
    (b"User-agent: AubeBot/0.1\nDisallow: /", False),
    (b"User-agent: GPTBot, AubeBot\nDisallow: /", False),
    (b"User-agent: AubeBot Disallow: /", False),
    (b"\xef\xbb\xbfUser-agent: AubeBot\nDisallow: /", False),
    (b"User-agent: Aube\nDisallow: /", True),
]


def plain(body, token, url):
    return Protego.parse(body.decode(errors="replace")).can_fetch(url, token)


def ours(body, token, url):
    return not Rules(body, token).forbids(url)


def standard_cases(file):
    for number, case in enumerate(map(json.loads, file.read_text().splitlines()), 1):
        if case["standard"] and number not in FORBIDDEN_TOKENS:
            allowed = case["allowed"] != (number in AGAINST_THE_RFC)
            yield b64decode(case["robots_txt_base64"]), case["user_agent"], case["url"], allowed


def main(shared):
    sets = {
        "RFC 9309 cases": list(standard_cases(shared / "robots/cases.jsonl")),
        "informal forms": [(body, "AubeBot", "http://a.example/x", ok) for body, ok in INFORMAL],
    }
    for name, cases in sets.items():
        theirs, right = (sum(read(*c[:3]) == c[3] for c in cases) for read in (plain, ours))
        print(f"{name}: {right} of {len(cases)} right; plain protego {theirs}")
        assert right == len(cases)
