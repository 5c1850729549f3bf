"""Notices that have left their board, and forgetting what they said."""

from collections.abc import Sequence

from aubebot.store.database import Database


def note_withdrawn(
    db: Database, source_id: int, on_board: Sequence[tuple[str | None, str]], now: float
) -> None:
    """`on_board` has the GUID and title of every notice that the board lists now.

    Only a GUID that several notices share, or none, leaves it to the title.
    """
    db.execute(
        """WITH listed (guid, title) AS (
               SELECT coalesce(guid, ''), title
               FROM unnest(%(guids)s::text[], %(titles)s::text[]) given (guid, title)
           ), own AS (
               SELECT id, coalesce(guid, '') AS guid, title, withdrawn_at,
                      guid IS NOT NULL AND count(*) OVER (PARTITION BY guid) = 1 AS is_named
               FROM items WHERE source_id = %(source)s
           ), present AS (
               SELECT id FROM own JOIN listed USING (guid) WHERE is_named
               UNION SELECT id FROM own JOIN listed USING (guid, title)
               UNION SELECT id FROM own JOIN listed USING (guid) WHERE listed.title = ''
           )
           UPDATE items
           SET withdrawn_at = CASE WHEN present.id IS NULL THEN to_timestamp(%(now)s) END
           FROM own LEFT JOIN present USING (id)
           WHERE items.id = own.id AND (present.id IS NULL) = (own.withdrawn_at IS NULL)""",
        {
            "source": source_id,
            "guids": [guid for guid, _ in on_board],
            "titles": [title for _, title in on_board],
            "now": now,
        },
    )


def drop_words(db: Database, kept_seconds: float, now: float) -> None:
    """Of the notices withdrawn that long ago. Links, dates, categories and references stay."""
    if kept_seconds > now:  # no cap
        return
    db.execute(
        """WITH dropped AS (
               UPDATE items SET title = '', summary = '', body = NULL, attachments = '{}',
                   text_status = CASE WHEN text_status IN ('feed', 'page', 'pending')
                                      THEN 'expired' ELSE text_status END,
                   text_reason = CASE WHEN text_reason LIKE 'erased%%' THEN text_reason
                                      ELSE 'its words were dropped after it left its board' END
               WHERE withdrawn_at <= to_timestamp(%s)
                 AND (title <> '' OR summary <> '' OR body IS NOT NULL)
               RETURNING id)
           DELETE FROM item_revisions WHERE item_id IN (TABLE dropped)""",
        [now - kept_seconds],
    )
