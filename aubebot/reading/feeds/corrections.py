"""Whether a publisher changed what an entry says, or only a counter or a token in it."""

import re

from aubebot.common import limits

_COMPARED_CHARS = 200_000  # of both texts; past that, any change counts
_COUNTED = (
    r"(?:comment(?:s|aires?|ários?|arios?)?|kommentare?|koment\w{2,6}|repl(?:y|ies)|réactions?"
    r"|(?:up)?votes?|points?|likes?|shares?|partages?|views?|vues?|reads?|lectures?|aufrufe"
    r"|zhlédnutí)"
)
_NUMBER = r"(?:\d[\d.,]{0,12}(?: \d{3})?k?|no|aucun)"
_MARK = r"[\n()\[\]|·•,.–—-]"
_COUNTER = rf"{_NUMBER} {_COUNTED}"
_RESULT = rf"(?<=[,–—-]) {_NUMBER} (?:votes?|points?)"  # "The bill passes, 51 votes"
_NOISES = (
    r"(?<=[\w/])[?#][\w%.-]+=\S*",  # an address's parameters
    rf"(?:# )?\b{_COUNTED} ?(?:: ?\d[\d.,]*k?|\(\d+\))",  # Points: 12
    # A counter stands apart, as in "[3 votes]". "Passed by 3 votes" is news.
    rf"(?:^|(?<={_MARK}))(?!{_RESULT}\W*$) ?{_COUNTER}(?:, {_COUNTER})*"
    rf"(?= ?(?:$|(?!, \d){_MARK})| by | so far)",
    r"\b(?:viewed|read|shared|lu|vu|partagé)e? \d[\d., ]{0,12}k? (?:times|fois)\b",
    r"(?:^|(?<=[\n.|(\[])) ?score: ?\d+(?![\d:–-])|[👍❤💬👁⭐🔁]\ufe0f? ?\d[\d.,]*k?",
    r"\b\d{1,9} (?:comments?|commentaires?|views?|vues?)\W{0,3}$",
    r"\b\d+ (?:second|minute|min|hour)s? ago|\bil y a \d+ (?:minutes?|min|heures?|h)\b",
)
_NOISE = re.compile("|".join(_NOISES), re.IGNORECASE)
_SPACING = re.compile(r"""[\s()\[\]|·•'’"“”«»]+""")  # what a counter leaves, and typography


def is_correction(before: str, after: str) -> bool:
    if before == after:
        return False
    if len(before) + len(after) > _COMPARED_CHARS:
        return True
    old, new = (_SPACING.sub("", _NOISE.sub("", text)) for text in (before, after))
    # A counter that grows pushes a little more of a long summary past the cut.
    if all(0 <= limits.SUMMARY_CHARS - len(text) <= 2 for text in (before, after)):
        return not (old.startswith(new) or new.startswith(old))
    return old != new
