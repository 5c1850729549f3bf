"""The robot that a database belongs to."""

from aubebot.store.database import Database, one, tuples


def token(db: Database) -> str | None:
    """None before the first run."""
    recorded: str | None = one(db, "SELECT token FROM installation")
    return recorded


def rename(db: Database, token: str) -> None:
    db.execute("UPDATE installation SET token = %s", [token])


def files_naming(db: Database, token: str) -> list[str]:
    """The addresses of the stored robots.txt files in which `token` appears."""
    rows = tuples(
        db,
        """SELECT url FROM robots_files JOIN robots_texts ON id = text_id
           WHERE encode(body, 'escape') ~* ('agent[^\\n]*\\m' || %s || '\\M') ORDER BY url""",
        [token],
    )
    return [url for (url,) in rows]
