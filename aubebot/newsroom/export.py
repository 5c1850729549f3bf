"""Items as CSV, JSON Lines or Atom, written one at a time."""

import csv
import json
import re
import uuid
from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime
from typing import Any, TextIO
from xml.sax.saxutils import escape, quoteattr

FIELDS = (
    *("id", "source_id", "source", "url", "title", "summary", "language"),
    *("published_at", "collected_at", "story_id", "text_status"),
    *("publisher", "authors", "categories", "updated_at", "published_on", "final_url"),
    *("reference", "ends_on", "attachments", "withdrawn_at"),
)
_LONGEST_CELL = 32_000  # Excel spills what is over 32,767 UTF-16 units into the next rows
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
# A spreadsheet set to split at semicolons or tabs sees a new cell there, inside our quotes.
_INNER_FORMULA = re.compile(r"([;\t\n])(?=\"*[=+\-@])")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")


def write_csv(rows: Iterable[Any], fields: Sequence[str], out: TextIO, delimiter: str) -> None:
    out.write("\ufeff")  # without it Excel does not take the file for UTF-8
    writer = csv.writer(out, delimiter=delimiter)
    writer.writerow(fields)
    for row in rows:
        values = row._asdict() | {"published_at": row.published_on or row.published_at}
        writer.writerow(spreadsheet_cell(values[name]) for name in fields)


def spreadsheet_cell(value: Any) -> Any:
    """A value that a spreadsheet shows and never runs."""
    if isinstance(value, datetime):
        return value.astimezone().replace(tzinfo=None).isoformat(" ", "seconds")
    if isinstance(value, list):
        value = ", ".join(value)
    if not isinstance(value, str):
        return value
    text = _INNER_FORMULA.sub(r"\1 ", _CONTROLS.sub(" ", value))
    if len(units := text.encode("utf-16-le")) > 2 * _LONGEST_CELL:
        text = units[: 2 * _LONGEST_CELL].decode("utf-16-le", "ignore") + "…"
    return "'" + text if _FORMULA.match(text) else text


def write_jsonl(rows: Iterable[Any], fields: Sequence[str], out: TextIO) -> None:
    for row in rows:
        line = json.dumps(
            {name: getattr(row, name) for name in fields}, ensure_ascii=False, default=_timestamp
        )
        # JSON allows these as they are, but they end a line for some readers or drive a terminal.
        out.write(re.sub("[\x7f-\x9f\u2028\u2029]", lambda m: f"\\u{ord(m[0]):04x}", line) + "\n")


def write_atom(rows: Iterable[Any], fields: Sequence[str], out: TextIO, title: str) -> None:
    out.write(
        '<?xml version="1.0" encoding="utf-8"?>\n<feed xmlns="http://www.w3.org/2005/Atom"'
        ' xmlns:dcterms="http://purl.org/dc/terms/">\n'
        f"{_element('id', _urn(title))}{_element('title', title)}"
        f"{_element('updated', _timestamp(datetime.now(UTC)))}\n"
    )
    for row in rows:
        language = f" xml:lang={_attribute(row.language)}" if row.language else ""
        parts = [
            _element("id", _urn(f"{row.id} {_timestamp(row.collected_at)}")),
            _element("title", row.title),
            _element("updated", _timestamp(row.updated_at or row.published_at or row.collected_at)),
            row.published_at and _element("published", _timestamp(row.published_at)),
            *(f"<author>{_element('name', name)}</author>" for name in row.authors or [row.source]),
            *(f"<category term={_attribute(name)}/>" for name in row.categories),
            row.url and f"<link href={_attribute(row.final_url or row.url)}/>",
            _element("summary", row.summary),
            f"<source>{_element('title', row.publisher or row.source)}</source>",
            row.reference and _element("dcterms:identifier", row.reference),
            row.ends_on and _element("dcterms:valid", f"end={row.ends_on}"),
            *(_element("dcterms:hasPart", name) for name in row.attachments),
        ]
        if "body" in fields and row.body:
            parts.append(_element("content", row.body))
        elif not row.url:  # Atom wants a link or some content
            parts.append(_element("content", row.summary))
        out.write(f"<entry{language}>{''.join(filter(None, parts))}</entry>\n")
    out.write("</feed>\n")


def _element(name: str, text: str) -> str:
    return f"<{name}>{escape(_CONTROLS.sub(' ', text))}</{name}>"


def _attribute(text: str) -> str:
    return quoteattr(_CONTROLS.sub("", text))


def _urn(name: str) -> str:
    return uuid.uuid5(uuid.NAMESPACE_URL, f"aubebot:{name}").urn


def _timestamp(moment: date) -> str:
    if not isinstance(moment, datetime):
        return moment.isoformat()
    return moment.astimezone(UTC).isoformat(timespec="seconds")
