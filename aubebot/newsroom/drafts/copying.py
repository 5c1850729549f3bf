"""Passages of a text that come from a source, word for word."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from aubebot.newsroom.drafts import markup
from aubebot.newsroom.drafts.markup import Span
from aubebot.newsroom.words import Word, placed_words, plain_words

SENTENCE_WORDS = 5  # a shorter sentence is anybody's
RUN_WORDS = 10
_RETOUCHED_WORDS = 12  # in two runs, with a word or two changed between them
_SEED = SENTENCE_WORDS
_PLACES_PER_SEED = 50


@dataclass(frozen=True)
class Copy:
    span: Span
    original: str
    words: int
    whole_sentence: bool


class Wording:
    """A text's words, indexed once for all its sources."""

    def __init__(self, prose: str, quotations: Sequence[Span], quote_words: int) -> None:
        self._words = placed_words(prose)
        self._plain = [word.plain for word in self._words]
        self._quoted = _inside(self._words, quotations)
        self._quote_words = quote_words
        self._places: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for place, seed in enumerate(_seeds(self._plain)):
            self._places[seed].append(place)

    def copies_from(self, source: str, cut_short: bool = False) -> Iterator[Copy]:
        """`cut_short`: the source may end in the middle of a sentence, as a summary does."""
        runs = list(self._runs(plain_words(source)))
        if not runs:
            return
        words = placed_words(source)
        spoken = _inside(words, markup.quotations(source, source))
        spans = markup.sentences(source)
        if cut_short and spans[-1][1] == len(source):
            spans.pop()
        sentences = [s for s in _ranges(words, spans) if len(s) >= SENTENCE_WORDS]
        for here, there, length in runs:
            quoted = self._quoted[here : here + length]
            whole = any(
                _is_reused(quoted[s.start - there : s.stop - there], spoken[s.start : s.stop])
                for s in sentences
                if there <= s.start and s.stop <= there + length
            )
            # Short quotations laid end to end are a long one.
            if whole or quoted.count(False) >= RUN_WORDS or quoted.count(True) > self._quote_words:
                last = length - 1
                span = (self._words[here].start, self._words[here + last].end)
                yield Copy(
                    span, source[words[there].start : words[there + last].end], length, whole
                )
        starting = {(here, there): length for here, there, length in runs}
        for (here, there, length), added, dropped in product(runs, range(3), range(3)):
            if more := starting.get((here + length + added, there + length + dropped)):
                end, source_end = here + length + added + more, there + length + dropped + more
                if self._quoted[here:end].count(False) - added >= _RETOUCHED_WORDS:
                    span = (self._words[here].start, self._words[end - 1].end)
                    original = source[words[there].start : words[source_end - 1].end]
                    yield Copy(span, original, length + more, False)

    def _runs(self, source: list[str]) -> Iterator[tuple[int, int, int]]:
        """The longest runs in common: their place here, their place there, their length."""
        own, covered = self._plain, 0
        for there, seed in enumerate(_seeds(source)):
            longest = 0
            for here in self._places.get(seed, ())[:_PLACES_PER_SEED]:
                if here and there and own[here - 1] == source[there - 1]:
                    continue
                length, most = _SEED, min(len(own) - here, len(source) - there)
                while length < most and own[here + length] == source[there + length]:
                    length += 1
                longest = max(longest, length)
                yield here, there, length
            covered += longest
            if covered > 20 * (len(own) + len(source)):  # two texts of one phrase repeated
                return


def _is_reused(quoted: Sequence[bool], spoken: Sequence[bool]) -> bool:
    """Quotation marks excuse a whole sentence if it is short, or was someone's words already."""
    if quoted.count(True) * 2 < len(quoted):
        return True
    return len(quoted) >= RUN_WORDS and not all(spoken)


def _seeds(words: list[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[start:] for start in range(_SEED)), strict=False)


def _ranges(words: Sequence[Word], spans: Sequence[Span]) -> list[range]:
    starts = [word.start for word in words]
    return [range(bisect_left(starts, start), bisect_left(starts, end)) for start, end in spans]


def _inside(words: Sequence[Word], spans: Sequence[Span]) -> list[bool]:
    inside = [False] * len(words)
    for places in _ranges(words, spans):
        inside[places.start : places.stop] = [True] * len(places)
    return inside
