"""From the list to entries: the doubles merged, and the operator's choices applied."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from aubebot.common.url_keys import site_key
from aubebot.store import exclusions, site_choices, sites
from aubebot.store.database import Database
from aubebot.store.site_choices import Choice
from aubebot.store.sites import Site

_OFF_LIMITS = ("excluded", "forbidden")
_DROPPED = ("broken", "dead")


@dataclass(eq=False)
class Entry:
    """The listed sites that lead to one host."""

    key: str
    own_sites: list[Site]
    face: Site  # it gives the entry its name, address and icon
    choice: Choice = field(default_factory=Choice)
    parts: list["Entry"] = field(default_factory=list)  # what the operator has merged into it

    @property
    def sites(self) -> list[Site]:
        """Best rank first."""
        every = [site for entry in (self, *self.parts) for site in entry.own_sites]
        return sorted(every, key=lambda site: (site.rank, site.url))

    @property
    def keys(self) -> set[str]:
        """Every name that it goes by."""
        return {site_key(url) for site in self.sites for url in (site.url, home_of(site))}

    @property
    def choice_keys(self) -> list[str]:
        """A choice is noted under both, so that it outlives a move or another list."""
        return list(dict.fromkeys((self.key, site_key(self.face.url))))

    @property
    def name(self) -> str:
        found = None if _is_gated(self.face) else self.face.name
        return self.choice.name or found or domain_of(home_of(self.face))

    @property
    def is_dropped(self) -> bool:
        return self.face.outcome in _DROPPED and not self.choice.shown

    @property
    def held_out(self) -> str | None:
        """Why it is not in the ranking, if it is not."""
        if self.choice.shown is not None:
            return None if self.choice.shown else "hidden by the operator"
        if self.is_dropped:
            return f"{self.face.outcome}: {self.face.reason}"
        return None if _is_gated(self.face) else self.face.placeholder

    @property
    def awaits_operator(self) -> bool:
        """It answers, and is held out on the robot's judgement alone."""
        return bool(self.held_out) and self.choice.shown is None and self.face.outcome != "dead"


def entries(db: Database) -> list[Entry]:
    """Best first, with those that are held out."""
    groups: defaultdict[str, list[Site]] = defaultdict(list)
    excluded = exclusions.in_force(db).covering  # also since the last check
    for site in sites.listed(db):
        if not (site.outcome in _OFF_LIMITS or excluded(site.url) or excluded(site.final_url)):
            groups[site_key(home_of(site))].append(site)
    choices = site_choices.by_site(db)
    found = _merged([_entry(key, group, choices) for key, group in groups.items()])
    return sorted(found, key=lambda entry: (entry.sites[0].rank, entry.sites[0].url))


def _entry(key: str, group: list[Site], choices: dict[str, Choice]) -> Entry:
    # A domain that has stopped working lends the others no rank.
    working = [site for site in group if site.outcome not in _DROPPED] or group
    face = min(
        working,
        key=lambda site: (not site.alive, bool(site.placeholder), site_key(site.url) != key),
    )
    entry = Entry(key, working, face)
    entry.choice = next(filter(None, map(choices.get, entry.choice_keys)), Choice())
    return entry


def _merged(found: list[Entry]) -> list[Entry]:
    """An entry whose target has left the list, or has stopped working, stands alone."""
    whole_of = {key: entry for entry in found for key in entry.keys} | {e.key: e for e in found}
    merged = set()
    for entry in found:
        target = whole_of.get(entry.choice.merged_into or "")
        while target in merged:
            target = next(whole for whole in found if target in whole.parts)
        if target and target is not entry and not target.is_dropped:
            target.parts += [entry, *entry.parts]
            entry.parts = []
            merged.add(entry)
    return [entry for entry in found if entry not in merged]


def domain_of(url: str) -> str:
    """As its owner writes it: háčky.example, not xn--hky-ela4t.example."""
    key = site_key(url)
    with suppress(UnicodeError):
        return key.encode().decode("idna")
    return key


def home_of(site: Site) -> str:
    return site.url if _is_gated(site) else site.final_url or site.url


def _is_gated(site: Site) -> bool:
    """Whether it led to another host's consent or sign-in page, which names it as the way back.

    Many sites of one publisher can share such a page without being one site.
    """
    own, final = site_key(site.url), site.final_url or site.url
    query = unquote(unquote(urlsplit(final).query))
    return site_key(final) != own and f"//{own}" in query.replace("//www.", "//")
