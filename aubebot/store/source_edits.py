"""Change a source's address, name, tags or filter. Its items and its interval stay."""

from collections.abc import Sequence

from aubebot.common.addresses import host_of
from aubebot.common.errors import AubeBotError
from aubebot.common.folding import fold
from aubebot.common.language import _
from aubebot.common.url_keys import source_key
from aubebot.reading.feeds.entry_filter import comparable
from aubebot.reading.text import one_line
from aubebot.store import index_sitemaps, sources
from aubebot.store.database import Database, one


def rename(db: Database, source_id: int, name: str | None) -> None:
    """Without a name, it takes its feed's title when that next changes."""
    db.execute("UPDATE sources SET name = %s WHERE id = %s", [name, source_id])


def retag(db: Database, source_id: int, add: Sequence[str], remove: Sequence[str]) -> None:
    """Tags are compared whatever their case and accents."""
    with db.transaction():
        present = one(db, "SELECT tags FROM sources WHERE id = %s FOR NO KEY UPDATE", [source_id])
        for tag in remove:
            if fold(tag) not in map(fold, present):
                raise AubeBotError(_("The source does not have the tag “%(tag)s”.", tag=tag))
        unwanted = set(map(fold, remove))
        tags: dict[str, str] = {}
        for tag in [*(tag for tag in present if fold(tag) not in unwanted), *add]:
            tags.setdefault(fold(tag), tag)
        db.execute("UPDATE sources SET tags = %s WHERE id = %s", [list(tags.values()), source_id])


def refilter(db: Database, source_id: int, skip: Sequence[str], only: Sequence[str]) -> None:
    """Replace the texts by which entries are left out, or alone taken. Stored items stay."""
    db.execute(
        """WITH changed AS (
               UPDATE sources SET skip_texts = %(skip)s, only_texts = %(only)s,
                                  filter_version = filter_version + 1
               WHERE id = %(id)s AND (skip_texts <> %(skip)s OR only_texts <> %(only)s)
               RETURNING id)
           INSERT INTO filter_changes TABLE changed""",
        {"id": source_id, "skip": _distinct(skip), "only": _distinct(only)},
    )


def _distinct(texts: Sequence[str]) -> list[str]:
    found: dict[str, str] = {}
    for text in map(one_line, texts):
        found.setdefault(comparable(text), text)
    return [text for key, text in found.items() if key]


def readdress(db: Database, source_id: int, url: str, from_desk: bool = False) -> None:
    """The old address's failures are forgotten, but no refusal, closure or pause is.

    The next read is a first read: it does not go back into a longer feed's past.
    """
    with db.transaction():
        old = one(db, "SELECT url FROM sources WHERE id = %s FOR UPDATE", [source_id])
        if url == old:
            if not from_desk:
                sources.vouch_for(db, [url])
            return
        for other in sources.with_address(db, [source_key(url)]):
            if other.id != source_id:
                raise AubeBotError(_taken_by(other.id, bool(other.removed_at)))
        db.execute(
            """UPDATE sources SET url = %(url)s, edited_url = %(url)s, edited_at = now(),
                   from_desk = %(from_desk)s, moved_at = NULL, resume = NULL, misses = 0,
                   address_kind = NULL, is_set_aside = false, advertised_url = NULL,
                   adopted_at = NULL, feed_memory = '', body_digest = NULL,
                   held_until = greatest(
                       held_until, (SELECT paused_until FROM hosts WHERE name = %(old_host)s))
               WHERE id = %(id)s""",
            {"id": source_id, "url": url, "from_desk": from_desk, "old_host": host_of(old)},
        )
        index_sitemaps.forget(db, source_id)
        db.execute(
            """UPDATE sources SET outcome = NULL, last_error = NULL, failures = 0
               WHERE id = %s AND state <> 'closed' AND outcome <> 'refused'""",
            [source_id],
        )


def _taken_by(source_id: int, removed: bool) -> str:
    if removed:
        return _(
            "That address belongs to source %(id)s, which was removed. Add it to bring it back.",
            id=source_id,
        )
    return _("That address belongs to source %(id)s.", id=source_id)
