"""Czech notice boards (OFN "Úřední desky" 2021-07-20), and the facts that a notice gives."""

import re
from datetime import date
from typing import Any, NamedTuple

from aubebot.reading.feeds import credits, feed_limits
from aubebot.reading.feeds.dates import read_date, usual_zone
from aubebot.reading.feeds.json_values import JsonObject, as_it_is, objects, string, strings
from aubebot.reading.feeds.raw import Document, RawEntry, RawNotice, RawText, check_limit

_MIDNIGHT = re.compile(r"[T ]00:00(:00(\.0+)?)?(Z|\+0[012]:?00)?$")


class Notice(NamedTuple):
    reference: str | None
    ends_on: date | None
    attachments: list[str]


def is_board(board: JsonObject) -> bool:
    is_listing = isinstance(board.get("informace"), list | dict)
    return is_listing or "Úřední deska" in strings(board.get("typ"))


def read_boards(boards: list[JsonObject]) -> Document:
    listed = [(one, board) for board in boards for one in objects(board.get("informace"))]
    check_limit(len(listed), feed_limits.ENTRIES, "entries")
    entries = [_entry(notice, board) for notice, board in listed]
    title = RawText(_name(boards[0]) or _office(boards[0]), True)
    return Document(title, "cs", entries, as_it_is, is_board=True)


def _entry(notice: JsonObject, board: JsonObject) -> RawEntry:
    url = string(notice, "url")
    documents = objects(notice.get("dokument"))
    files = [string(document, "url") for document in documents]
    numbers = [
        number
        for key in ("číslo_jednací", "spisová_značka")
        for number in (_czech(notice, key), *strings(notice.get(key)))
    ]
    # Many notices have the same title and day, so one without `iri` needs something of its own.
    own = [string(notice, "iri"), url, string(notice, "číslo_jednací"), *files]
    agendas = notice.get("agenda")
    return RawEntry(
        guid=next(filter(None, own), ""),
        # An attachment is never the link, so that no request can fetch it.
        links=["" if url in files else url, string(board, "stránka")],
        title=RawText(_name(notice), True),
        summaries=[RawText(_czech(notice, "popis"))],
        contents=[],
        dates=_times(notice.get("vyvěšení")),
        categories=[*map(_name, objects(agendas)), *strings(agendas)],
        credit=(_office(board), ""),
        notice=RawNotice(
            # Some offices fill the field with "xxx" or a dash.
            reference=next((number for number in numbers if number.strip("xX-–. ")), ""),
            ends=next(iter(_times(notice.get("relevantní_do"))), ""),
            attachments=list(map(_name, documents)),
        ),
    )


def _times(value: Any) -> list[str]:
    """Boards that know only the day often write it with midnight."""
    times = [string(time, key) for time in objects(value) for key in ("datum_a_čas", "datum")]
    return [_MIDNIGHT.sub("", time) for time in (*times, *strings(value)) if time]


def _office(board: JsonObject) -> str:
    return next(filter(None, map(_name, objects(board.get("provozovatel")))), "")


def _name(holder: JsonObject) -> str:
    return _czech(holder, "název")


def _czech(holder: JsonObject, key: str) -> str:
    """A text is an object with one value a language, though some boards give a bare string."""
    texts = [string(text, code) for text in objects(holder.get(key)) for code in ("cs", *text)]
    return next(filter(None, texts), string(holder, key))


def cleaned(raw: RawNotice) -> Notice:
    end = read_date(raw.ends, "cs")
    return Notice(
        reference=next(iter(credits.names([raw.reference])), None),
        ends_on=end.astimezone(usual_zone("cs")).date() if end else None,
        attachments=credits.names(raw.attachments),
    )


def summary(description: str, notice: Notice, categories: list[str]) -> str:
    """In Czech, like the notice. The attachments come last, where a cut does least harm."""
    end = notice.ends_on
    facts = {
        "Číslo jednací": notice.reference,
        "Agenda": ", ".join(categories),
        "Relevantní do": end and f"{end.day}. {end.month}. {end.year}",
        "Přílohy": "; ".join(notice.attachments),
    }
    told = " ".join(f"{label}: {value}." for label, value in facts.items() if value)
    return "\n\n".join(filter(None, (description, told)))
