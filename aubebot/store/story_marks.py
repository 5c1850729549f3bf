"""What editors did with stories: their own stars and dismissals, and who took which."""

from collections.abc import Sequence
from typing import Any, Literal

from aubebot.store.database import Database, tuples

Mark = Literal["starred", "dismissed", "taken"]

# A star or a taker follows its story into a merge. A dismissal does not, since the other story
# was not dismissed; and it ends once the publishers have doubled, and are two more at least.
_IN_FORCE = """
    SELECT coalesce(merged_into, id) AS story_id, editor, mark, marked_at
    FROM story_marks JOIN stories ON id = story_id
    WHERE (editor = %(editor)s OR mark = 'taken') AND (mark <> 'dismissed' OR (
        merged_into IS NULL AND cardinality(reports) < greatest(2 * publishers, publishers + 2)))"""


def put(db: Database, story_id: int, editor: str, mark: Mark) -> None:
    db.execute(
        """INSERT INTO story_marks (story_id, editor, mark, publishers)
           SELECT id, %s, %s, cardinality(reports) FROM stories WHERE id = %s
           ON CONFLICT (story_id, editor, mark) DO UPDATE SET publishers = excluded.publishers""",
        [editor, mark, story_id],
    )


def lift(db: Database, story_id: int, editor: str, mark: Mark) -> None:
    db.execute(
        """DELETE FROM story_marks USING stories
           WHERE id = story_id AND coalesce(merged_into, id) = %s AND editor = %s AND mark = %s""",
        [story_id, editor, mark],
    )


def stories_with(db: Database, editor: str, mark: Mark) -> list[int]:
    query = f"SELECT DISTINCT story_id FROM ({_IN_FORCE}) marks WHERE mark = %(mark)s"
    return [story_id for (story_id,) in tuples(db, query, {"editor": editor, "mark": mark})]


def of_stories(db: Database, editor: str, story_ids: Sequence[int]) -> dict[int, Any]:
    """For each story, whether the editor has `starred` or `dismissed` it, and its `takers`."""
    rows = db.execute(
        f"""SELECT id, bool_or(mark = 'starred') AS starred,
                   bool_or(mark = 'dismissed') AS dismissed,
                   coalesce(array_agg(DISTINCT editor) FILTER (WHERE mark = 'taken'), '{{}}')
                       AS takers
            FROM unnest(%(ids)s::bigint[]) id LEFT JOIN ({_IN_FORCE}) marks ON story_id = id
            GROUP BY id""",
        {"editor": editor, "ids": list(story_ids)},
    )
    return {row.id: row for row in rows}
