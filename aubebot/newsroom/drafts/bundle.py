"""An article as the files that a site needs. The folder is a page bundle for Hugo."""

import io
import json
import zipfile
from dataclasses import asdict
from datetime import datetime
from html import escape

from aubebot.newsroom.drafts.illustration import as_png
from aubebot.newsroom.drafts.outline import Draft
from aubebot.reading.text import one_line


def files(draft: Draft, author: str) -> dict[str, bytes]:
    now = datetime.now().astimezone().replace(microsecond=0)
    png_name = f"{draft.name}-cover.png"  # Hugo puts a "cover" on the page's social card
    svg, figure = draft.svg, draft.figure
    matter = {
        "title": draft.headline,
        "description": one_line(draft.content.standfirst),
        "date": now.isoformat(),
        "author": author,
        "tags": draft.content.tags,
        "image": png_name if svg else None,
    }
    page = _html(draft, now)
    data = matter | {
        "story": draft.material.story_id,
        "language": draft.style.language,
        "date_in_words": draft.style.day(now.date()),
        "text": draft.text,
        "html": page,
        "figure": figure and {"text": figure.text, "svg": draft.svg_name, "png": png_name},
        "sources": [asdict(credit) for credit in draft.credits],
    }
    # A line of JSON is YAML too.
    settings = "".join(f"{key}: {_json(value)}\n" for key, value in matter.items() if value)
    made = {
        "index.md": f"---\n{settings}---\n\n{draft.body()}".encode(),
        f"{draft.name}.html": page.encode(),
        f"{draft.name}.json": f"{_json(data, 2)}\n".encode(),
    }
    return made | ({draft.svg_name: svg.encode(), png_name: as_png(svg)} if svg else {})


def zipped(draft: Draft, author: str) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files(draft, author).items():
            archive.writestr(f"{draft.name}/{name}", content)
    return packed.getvalue()


def _html(draft: Draft, now: datetime) -> str:
    """A fragment, for a CMS. HTML that was typed in the text stays text."""
    from markdown_it import MarkdownIt

    standfirst = one_line(draft.content.standfirst)
    return (
        f'<article lang="{draft.style.language}">\n'
        f"<h1>{escape(draft.headline)}</h1>\n"
        + (f'<p class="standfirst">{escape(standfirst)}</p>\n' if standfirst else "")
        + f'<p><time datetime="{now.isoformat()}">{draft.style.day(now.date())}</time></p>\n'
        + str(MarkdownIt("js-default").render(draft.body()))
        + "</article>\n"
    )


def _json(value: object, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent, default=str)
