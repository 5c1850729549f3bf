"""Compare the sources of published articles with what editors last saw of them."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from aubebot.common.exclusions import Exclusions
from aubebot.newsroom.drafts import markup, number_check
from aubebot.newsroom.drafts.figures import candidates
from aubebot.newsroom.drafts.material import ALL_FIGURES, is_erased, items_by_id
from aubebot.newsroom.stories.publishers import Item
from aubebot.store import corrections as store
from aubebot.store import exclusions, publications
from aubebot.store.database import Database

Known = dict[str, Any]


def first_known(item: Item, article: str, is_excluded: bool) -> Known:
    """Of the figures further down a source's text, only those that the article took matter."""
    lead, text = _figures(item)
    prose = markup.prose(markup.unescaped(article))
    return {
        "title": item.title,
        "figures": lead,
        "text_figures": [
            figure
            for figure in text
            if (not lead and figure == text[0]) or number_check.repeats(prose, figure)
        ],
        "all_figures": lead + text,
        "erased": is_erased(item),
        "excluded": is_excluded,
    }


def find(db: Database) -> None:
    """Bring the open corrections up to date. Only the items that changed are read."""
    with store.turn(db):
        covering = exclusions.in_force(db).covering
        due = []
        for citation in publications.citations(db):
            target = next(filter(None, map(covering, citation.addresses)), None)
            if (version := f"{citation.version} {target}") != citation.compared:
                due.append((citation, target, version))
        items = {i.id: i for i in items_by_id(db, {citation.item_id for citation, _, _ in due})}
        for citation, target, version in due:
            if (item := items.get(citation.item_id)) or citation.version == "deleted":
                changes = list(_changes(citation.known, item, target))
                store.replace_open(db, citation, version, changes)


def handle(db: Database, correction_id: int, editor: str) -> bool:
    """False if it is not open: it was handled, or the source has changed again."""
    with store.turn(db):
        return 0 < correction_id < 2**63 and store.handle(db, correction_id, editor)


def articles_citing(db: Database, target: str, item_ids: Collection[int]) -> list[str]:
    """The addresses of the articles that cite these items, or anything that `target` covers."""
    covering, ids = Exclusions([target]).covering, set(item_ids)
    citing = (
        citation.article
        for citation in publications.citations(db)
        if citation.item_id in ids or any(map(covering, citation.addresses))
    )
    return list(dict.fromkeys(citing))


def told(correction: Any) -> list[str]:
    """A row of the listing, in a few lines."""
    source = f"{correction.publisher} ({correction.source_url or f'item {correction.item_id}'})"
    happened = {
        "headline": "changed its headline",
        "figure": "changed its figure",
        "erased": "was erased",
        "excluded": "was excluded",
    }[correction.kind]
    return [
        f"{source} {happened}.",
        f"before: {correction.before}",
        f"after:  {correction.after or 'nothing'}",
    ]


def _changes(known: Known, item: Item | None, excluded_by: str | None) -> Iterator[dict[str, Any]]:
    def change(kind: str, before: str, after: str, **seen: Any) -> dict[str, Any]:
        return {"kind": kind, "before": before, "after": after, "seen": seen}

    if item is None or is_erased(item):
        if not known["erased"]:
            yield change("erased", known["title"], "", erased=True)
        return
    if excluded_by and not known["excluded"]:
        yield change("excluded", known["title"], excluded_by, excluded=True)
    if item.title.split() != known["title"].split():
        yield change("headline", known["title"], item.title, title=item.title)
    lead, text = _figures(item)
    new = [figure for figure in lead + text if figure not in known["all_figures"]]
    # A figure that left the headline has changed if another took its place, or if it is nowhere.
    replaced = any(figure in lead for figure in new)
    gone = [f for f in known["figures"] if f not in lead and (replaced or f not in text)]
    if item.body:  # a text that is no longer kept has not changed
        gone += [figure for figure in known["text_figures"] if figure not in lead + text]
    if gone:
        new = [figure for figure in new if figure in lead] or new or lead
        followed = [f for f in known["text_figures"] + new if f not in gone and f not in lead]
        seen = {"figures": lead, "text_figures": followed, "all_figures": lead + text}
        yield change("figure", " ; ".join(gone), " ; ".join(new[:5]), **seen)


def _figures(item: Item) -> tuple[list[str], list[str]]:
    """Those of the headline and the summary, and the others of the text."""
    lead = [figure.text for figure in candidates([replace(item, body=None)], ALL_FIGURES)]
    whole = [figure.text for figure in candidates([item], ALL_FIGURES)] if item.body else []
    return lead, [figure for figure in whole if figure not in lead]
