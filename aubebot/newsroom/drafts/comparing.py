"""Compare a cited item with what editors last saw of it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from aubebot.newsroom.drafts import markup, number_check
from aubebot.newsroom.drafts.figures import KeyFigure, candidates
from aubebot.newsroom.drafts.material import ALL_FIGURES, is_erased
from aubebot.newsroom.quantities.numbers import numbers_in
from aubebot.newsroom.stories.publishers import Item

Known = dict[str, Any]


def first_known(item: Item, article: str, is_excluded: bool) -> Known:
    """Of the figures further down a source's text, only those that the article took matter."""
    lead, text = _figures(item, [])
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


def changes(known: Known, item: Item | None, excluded_by: str | None) -> Iterator[dict[str, Any]]:
    """Each has `seen`: what `known` takes in once an editor has handled it."""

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
    lead, text = _figures(item, known["all_figures"])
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


def _figures(item: Item, earlier: list[str]) -> tuple[list[str], list[str]]:
    """Those of the headline and the summary, and the others of the text.

    Each is written as it was `earlier`, since 1 200 kW that became 1,2 MW has not changed.
    """
    spellings = {_meaning(figure): figure for figure in earlier}

    def written(figure: KeyFigure) -> str:
        return spellings.get(_meaning(figure.text), figure.text)

    lead = list(map(written, candidates([replace(item, body=None)], ALL_FIGURES)))
    whole = map(written, candidates([item], ALL_FIGURES) if item.body else [])
    return lead, [figure for figure in whole if figure not in lead]


def _meaning(figure: str) -> object:
    numbers = list(numbers_in(figure, "fr"))
    measures = tuple((n.amount, n.unit.kind) for n in numbers if n.unit and n.unit.known)
    return measures if measures and len(measures) == len(numbers) else figure
