"""Give an installation's robot another name, and keep all that it has recorded."""

from aubebot.line.rule_files import RuleFiles
from aubebot.store import identity, reservations, robots, runs
from aubebot.store.database import Database
from aubebot.store.durability import durably


def rename(db: Database, old: str, new: str) -> list[str]:
    """Returns the robots.txt files that address the old name. Raises LineBusy during a run."""
    runs.take_line(db)
    now, files = runs.database_time(db), RuleFiles(db, old)
    with durably(db):
        naming = identity.files_naming(db, old)
        for url in naming:  # what was reserved under the old name stays so
            stored = robots.load(db, url)
            assert stored
            if rules := files.of(robots.PATH, stored).reservations():
                reservations.note_former_file(db, url, rules, stored.fetched_at, now)
        identity.rename(db, new)
    return naming
