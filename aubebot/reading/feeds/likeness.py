"""Whether an entry is plainly a stored item, although its GUID says nothing.

Two different articles must never merge, so each rule asks for two signs that agree.
"""

import re
from collections.abc import Collection, Hashable
from datetime import datetime, timedelta
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

_ZONE_SHIFT = timedelta(hours=14)  # a new site engine may move every date by this much
_ONE_DAYS_NEWS = timedelta(hours=18)
_TELLING_WORDS = 4  # of a title
_OWN_TEXT_WORDS = 8
_RESPELLED = 0.8  # "batery" and "battery" are more alike than this, "men" and "women" less
_WORD = re.compile(r"\w+")
# The address of one story, rather than of a section or of "today's bulletin".
_STORY_PATH = re.compile(r"(?i)/.*(?:\b(?:live|direct|online)\b|\w(?:-\w+){3}|\d{5})")
_DATED_OR_LIVE = re.compile(r"(?i)/(?:20\d\d/\d\d/\d\d/\w|(?:live|direct)[/-]\w|.*\d{5})")
_SECTION = re.compile(
    r"(?i)[^/]*(?:/(?:\w\w/)?(?:news|blog|status|alerts?|updates|changelog|index|actualites"
    r"|aktuality)?(?:/|\.\w+)?)?"
)
_ARTICLE_NUMBER = re.compile(r"(?<![^\W_])(?!20\d\d[01]\d)\d{6,}(?![^\W_])")  # not a date
_INSTALMENT = re.compile(
    r"(?i)\b(?:part|partie|volet|[eé]pisode|chapter|d[ií]l|teil|folge) \w|\b\d/\d\b|(?:#|n°) ?\d"
)


class Facts(NamedTuple):
    guid: str | None
    url: str | None
    title: str
    published_at: datetime | None
    summary: str
    reference: str | None = None  # a notice's
    outlet: str | None = None  # the name that an aggregator credits


class Common(NamedTuple):
    """The values that several of a source's entries have, and that so prove little."""

    titles: Collection[Hashable]
    dates: Collection[Hashable]
    summaries: Collection[Hashable]


def agreement(entry: Facts, item: Facts, common: Common) -> int:
    """A title, a date or a summary counts for little or nothing when others have it too."""
    if entry.title == item.title:
        score = 1 if entry.title in common.titles else 3
    else:
        score = 2 if _is_reworded(entry.title, item.title) else 0
    if entry.published_at != item.published_at:
        score -= 1
    else:
        score += 3 if _is_telling(entry.published_at, common) else 1
    if entry.summary and entry.summary == item.summary:
        score += 0 if entry.summary in common.summaries else 2
    return score


def are_told_apart(entry: Facts, item: Facts) -> bool:
    """Another reference number, or another outlet, under another GUID."""
    pairs = (entry.reference, item.reference), (entry.outlet, item.outlet)
    has_one_guid = entry.guid and entry.guid == item.guid
    return not has_one_guid and any(one and other and one != other for one, other in pairs)


def are_two_notices(entry: Facts, item: Facts) -> bool:
    """Offices post many notices with one title on one day, so only a reference outweighs a GUID."""
    if entry.reference and entry.reference == item.reference:
        return False
    return bool(entry.guid and item.guid and entry.guid != item.guid)


def is_a_section(url: str | None) -> bool:
    """A front page or a page of news, to which one entry after another may link."""
    return bool(url and _SECTION.fullmatch(url))


def is_bumped(entry: Facts, item: Facts) -> bool:
    """The same headline, dated again on the same day."""
    return entry.title == item.title and _are_within(entry, item, _ONE_DAYS_NEWS)


def has_moved(entry: Facts, item: Facts, common: Common, is_alone: bool) -> bool:
    """GUID and link have both changed: a new token, slug or site engine."""
    text, item_text = _text(entry), _text(item)
    shorter = min(len(text), len(item_text))
    texts_agree = text[:shorter] == item_text[:shorter]
    is_own = entry.summary not in common.summaries and item.summary not in common.summaries
    same_text = texts_agree and is_own and shorter >= _OWN_TEXT_WORDS
    same_date = bool(entry.published_at) and entry.published_at == item.published_at
    same_minute = same_date and _is_telling(entry.published_at, common)
    near_date = _are_within(entry, item, _ZONE_SHIFT)
    # A text that has nothing to do with either headline may be the feed's standing blurb.
    own_text = same_text and _is_about(text, f"{entry.title} {item.title}")
    is_serial = _are_numbered_apart(entry.url, item.url)
    if entry.title == item.title:
        is_telling = len(_words(entry.title)) >= _TELLING_WORDS
        if entry.title in common.titles:
            return same_date and texts_agree and (same_text or same_minute)
        if is_serial:
            is_same = texts_agree and (same_minute or shorter > 0)
            return same_date and is_same and (is_telling or own_text)
        if same_date and texts_agree:
            return is_telling or same_minute or shorter > 0
        return (same_minute and is_telling) or (
            near_date and same_text and (own_text or is_telling)
        )
    if _has_one_number(entry.url, item.url):
        return same_date or same_text or (near_date and _is_about(_words(entry.title), item.title))
    if is_serial or all(_INSTALMENT.search(one.title) for one in (entry, item)):
        return False
    is_own_date = same_date and entry.published_at not in common.dates
    if _are_of_a_series(entry.title, item.title):
        return is_own_date and own_text and entry.summary == item.summary
    if _is_reworded(entry.title, item.title):
        is_lifted = own_text and near_date and entry.summary == item.summary and not is_alone
        # Another word may well be another subject: "the men's final", "the women's final".
        is_plain = texts_agree and (shorter > 0 or _is_touched_up(entry.title, item.title))
        return (same_minute and is_plain) or (same_date and same_text) or is_lifted
    return is_own_date and own_text


def is_running_story(entry: Facts, item: Facts, is_alone: bool) -> bool:
    """One link, with a new GUID, date and wording each time that the story moves on."""
    path = entry.url or ""
    is_story_path = bool(_STORY_PATH.search(path))
    is_recent = _are_within(entry, item, _ONE_DAYS_NEWS)
    if not is_story_path and (is_alone or not is_recent or is_a_section(path)):
        return False
    if is_recent and entry.published_at and not is_alone and _DATED_OR_LIVE.search(path):
        return True
    if _are_of_a_series(entry.title, item.title) and not (is_story_path and is_recent):
        return False
    said, item_said = (_long_words(f"{one.title} {one.summary}") for one in (entry, item))
    in_titles = _long_words(entry.title) & _long_words(item.title)
    in_slug = _long_words(path.rstrip("/").partition("/")[2].rpartition("/")[2])
    shared = said & item_said
    if len(shared) >= _OWN_TEXT_WORDS and 2 * len(shared) >= min(len(said), len(item_said)):
        return True
    return bool(in_titles or in_slug & shared) if is_story_path else len(in_titles) > 1


def _are_numbered_apart(url: str | None, other: str | None) -> bool:
    """As `/notice/101` and `/notice/102`. An aggregator's token stands in the query."""
    one, two = ((link or "").partition("?")[0].rstrip("/").rpartition("/") for link in (url, other))
    return one[0] == two[0] and one[2] != two[2] and one[2].isdecimal() and two[2].isdecimal()


def _has_one_number(url: str | None, other: str | None) -> bool:
    """Many sites end each slug with the article's number, which stays when the headline changes."""
    slugs = ((link or "").partition("?")[0].rstrip("/").rpartition("/")[2] for link in (url, other))
    numbers, others = map(_ARTICLE_NUMBER.findall, slugs)
    return bool(numbers) and numbers == others


def _is_about(text: list[str], title: str) -> bool:
    stems = {word[:5] for word in _long_words(title) if len(word) > 4} or _long_words(title)
    return any(word[:5] in stems for word in text)


def _is_touched_up(title: str, other: str) -> bool:
    """Words were only added, only taken out, or spelled anew."""
    words, others = set(_words(title)), set(_words(other))
    gone, new = " ".join(sorted(words - others)), " ".join(sorted(others - words))
    if not gone or not new or sorted(gone) == sorted(new):
        return True
    return SequenceMatcher(None, gone, new).ratio() > _RESPELLED


def _is_telling(date: datetime | None, common: Common) -> bool:
    return bool(date and (date.minute or date.second) and date not in common.dates)


def _are_within(entry: Facts, item: Facts, span: timedelta) -> bool:
    if entry.published_at and item.published_at:
        return abs(entry.published_at - item.published_at) <= span
    return not entry.published_at and not item.published_at


@lru_cache(maxsize=256)
def _text(one: Facts) -> list[str]:
    """The summary's words, less the title that may open it and a last word that may be cut."""
    words, title = _words(one.summary), _words(one.title)
    if one.summary.rstrip("]) ").endswith(("…", "...")) or len(one.summary) > 590:
        words = words[:-1]
    opening = min(len(words), len(title))
    return words[opening:] if words[:opening] == title[:opening] else words


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _long_words(text: str) -> set[str]:
    return {word for word in _words(text) if len(word) > 3}


def _are_of_a_series(title: str, other: str) -> bool:
    """One form, filled in with another number, town or day."""
    words, others = _WORD.findall(title), _WORD.findall(other)
    swapped = set(words) ^ set(others)
    # Where every word has a capital, a capital marks no name.
    has_names = any(word.islower() for word in words)
    return (
        bool(set(words) - set(others) and set(others) - set(words))
        and bool(set(words) & set(others))
        and all(not word.isalpha() or (has_names and word[0].isupper()) for word in swapped)
    )


def _is_reworded(title: str, other: str) -> bool:
    """Most words are the same, and so are the numbers, which tell "Report 1" from "Report 2"."""
    words, others = set(_words(title)), set(_words(other))
    different = words ^ others
    return len(different) <= len(words & others) and all(map(str.isalpha, different))
