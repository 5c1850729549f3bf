"""Which stored item, if any, an entry is.

No field can be trusted alone: GUIDs change at each read or are the same for all, links are shared,
headlines are corrected. So a GUID or a link identifies an entry only as far as no other entry has
it, and for the rest the title, date and summary must agree.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence

from aubebot.common.url_keys import article_key
from aubebot.reading.feeds import likeness
from aubebot.reading.feeds.likeness import Facts

# How much agreement (see `likeness.agreement`) a match needs.
_NONE, _SOME, _GOOD, _STRONG, _NEVER = -math.inf, 2, 3, 4, math.inf
_CANDIDATES = 50  # among items with the same key, the latest
_Key = Callable[[Facts], Hashable]
# The agreement needed of an entry and an item with one key, given whether others have it too.
_Needed = Callable[[Facts, Facts, bool], float]


def match(
    entries: Sequence[Facts],
    items: Sequence[Facts],
    standing: Sequence[Facts],
    is_alone: bool,
    is_board: bool,
) -> tuple[list[int], dict[int, int]]:
    """The positions of the new entries, and for each edited entry the position of its item.

    `items` are stored, oldest first. `standing` ones are too, but the feed still has them as they
    were, so no entry is an edit of them. `is_alone`: the feed has a single entry.
    `is_board`: it lists notices, which are different ones if their GUIDs differ.
    """
    matcher = _Matcher(*([_comparable(one) for one in side] for side in (entries, items, standing)))
    if items:
        matcher.pair_all(is_alone, is_board)
    return matcher.new_entries(is_board), matcher.pairs


def _comparable(facts: Facts) -> Facts:
    """A site that moves to https or drops its "www." keeps its articles."""
    return facts._replace(url=facts.url and article_key(facts.url))


# The keys by which an entry and an item can be paired. A false value pairs nothing.


def _everything(one: Facts) -> Hashable:
    return one


def _guid_and_link(one: Facts) -> Hashable:
    return one.guid and (one.guid, one.url)


def _all_but_guid(one: Facts) -> Hashable:
    return one.url, one.title, one.published_at, one.summary


def _link(one: Facts) -> Hashable:
    return one.url


def _guid(one: Facts) -> Hashable:
    return one.guid


def _having_no_guid_or_link(one: Facts) -> Hashable:
    return not one.guid and not one.url


def _title(one: Facts) -> Hashable:
    return one.title


def _date(one: Facts) -> Hashable:
    return one.published_at


def _summary(one: Facts) -> Hashable:
    return one.summary


def _always(agreement: float) -> _Needed:
    return lambda entry, item, is_shared: agreement


def _unless_shared(agreement: float) -> _Needed:
    return lambda entry, item, is_shared: _NEVER if is_shared else agreement


class _Matcher:
    def __init__(self, entries: list[Facts], items: list[Facts], standing: list[Facts]) -> None:
        self.entries, self.items, self.standing = entries, items, standing
        self.pairs: dict[int, int] = {}
        self._trusts_guids = False

    def pair_all(self, is_alone: bool, is_board: bool) -> None:
        """From the surest sign that two are the same to the weakest."""
        self._common = likeness.Common(*map(self._shared, (_title, _date, _summary)))
        guids_change = self._guids_change()
        # Unless a board has given all its notices new GUIDs.
        self._trusts_guids = is_board and (bool(self.standing) or not guids_change)

        def by_link(entry: Facts, item: Facts, is_shared: bool) -> float:
            if entry.guid and item.guid and not guids_change:
                if is_shared:
                    return _NEVER
                is_running = not is_board and likeness.is_running_story(entry, item, is_alone)
                return _NONE if is_running else _STRONG
            if is_shared:
                return _STRONG
            return _SOME if is_alone or likeness.is_a_section(entry.url) else _NONE

        def by_guid(entry: Facts, item: Facts, is_shared: bool) -> float:
            is_bumped = not is_alone and likeness.is_bumped(entry, item)
            return _NEVER if is_shared else _SOME if is_bumped else _GOOD

        def if_moved(entry: Facts, item: Facts, is_shared: bool) -> float:
            if is_board and entry.title != item.title:
                return _NEVER
            return _NONE if likeness.has_moved(entry, item, self._common, is_alone) else _NEVER

        self._pair(_everything, _always(_NONE))
        self._pair(_guid_and_link, _unless_shared(_NONE))
        self._pair(_all_but_guid, _always(_NONE))  # the GUID changes at each read
        self._pair(_guid_and_link, _always(_STRONG))  # several entries have both the same
        self._pair(_link, by_link)
        self._pair(_guid, by_guid)  # the article has moved
        self._pair(_having_no_guid_or_link, _always(_STRONG))
        for key in (_title, _date, _summary):  # GUID and link have both changed
            self._pair(key, if_moved)

    def new_entries(self, is_board: bool) -> list[int]:
        """Those without an item, less those that the feed lists twice."""
        titles = defaultdict(set)
        taken = set(self.pairs.values())
        gone = (item for position, item in enumerate(self.items) if position not in taken)
        for one in (*gone, *self.standing, *self.entries):
            titles[one.url].add(one.title)

        def forms(one: Facts) -> set[Hashable]:
            found: set[Hashable] = {one}
            if one.url and len(titles[one.url]) == 1:
                if not is_board:  # the same article under another GUID
                    found.add(_all_but_guid(one))
                if one.guid:  # or with another date
                    found.add((one.guid, one.url, one.summary))
            return found

        present = [*self.standing, *(self.entries[position] for position in self.pairs)]
        seen = {form for one in present for form in forms(one)}
        new = []
        for position, entry in enumerate(self.entries):
            if position not in self.pairs and seen.isdisjoint(own := forms(entry)):
                seen |= own
                new.append(position)
        return new

    def _pair(self, key: _Key, needed: _Needed) -> None:
        if len(self.pairs) == len(self.entries):
            return
        shared, taken = self._shared(key), set(self.pairs.values())
        free = defaultdict(list)
        for position, item in enumerate(self.items):
            if position not in taken and (value := key(item)):
                free[value].append(position)
        for position, entry in enumerate(self.entries):
            if position in self.pairs or not (candidates := free.get(value := key(entry))):
                continue
            scores = []
            for candidate in candidates[-_CANDIDATES:]:
                item = self.items[candidate]
                need = needed(entry, item, value in shared)
                if need < _NEVER and not self._are_apart(entry, item):
                    score = likeness.agreement(entry, item, self._common)
                    scores += [(score, candidate)] if score >= need else []
            if scores:
                self.pairs[position] = max(scores)[1]
                candidates.remove(self.pairs[position])

    def _are_apart(self, entry: Facts, item: Facts) -> bool:
        are_two_notices = self._trusts_guids and likeness.are_two_notices(entry, item)
        return are_two_notices or likeness.are_told_apart(entry, item)

    def _shared(self, key: _Key) -> set[Hashable]:
        """The values that several entries have, in the feed now or among those stored."""
        sides = ((*self.standing, *self.entries), (*self.standing, *self.items))
        counts = (Counter(map(key, set(side))) for side in sides)
        return {value for count in counts for value, times in count.items() if times > 1}

    def _guids_change(self) -> bool:
        """Whether several entries have come back under another GUID."""
        shared_links = self._shared(_link)

        def key(one: Facts) -> Hashable:
            return _all_but_guid(one) if one.url in shared_links else (one.url, one.title)

        guids = {key(item): item.guid for item in self.items}
        return sum(guids.get(key(one), one.guid) != one.guid for one in self.entries) > 1
