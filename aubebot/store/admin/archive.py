"""A backup's file, read with pg_restore. Only AubeBot's own objects are taken from it."""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice, takewhile
from pathlib import Path

from aubebot.common.errors import AubeBotError
from aubebot.store.admin import binaries, own_objects
from aubebot.store.database import Database, tuples


class Archive:
    def __init__(self, path: Path) -> None:
        """Raises AubeBotError, with the cause alone, if it is not a backup of ours."""
        # The newest, as an older one cannot read what a newer pg_dump wrote.
        self._program = binaries.find("pg_restore")
        self._path = path.absolute()  # so that no name is taken for an option
        with self._lines("--list") as lines:
            listing = b"".join(lines).decode(errors="replace")
        # A row is like: 215; 1259 16386 TABLE public items aubebot
        if not (found := re.search(r"(?m)^[\d; ]+ TABLE (?!DATA )(.+) ledger_start ", listing)):
            raise AubeBotError("it has none of AubeBot's tables")
        self.schema = found[1]
        space, tables = re.escape(self.schema), "|".join(own_objects.created("TABLE"))
        owners = set(re.findall(rf"(?m)^[\d; ]+ TABLE {space} (?:{tables}) (.+)$", listing))
        row = rf"(?m)^[\d; ]+ [A-Z ]+ {space} .* (?:{'|'.join(map(re.escape, owners))})$"
        self._own_rows = "\n".join(re.findall(row, listing))

    def migrations(self) -> set[str]:
        with self._lines("--data-only", f"--schema={self.schema}", "--table=migrations") as lines:
            return set(re.findall(r"(?m)^(\w+\.sql)\t", b"".join(lines).decode(errors="replace")))

    def load(self, db: Database) -> None:
        """Through our own connection, so that the whole restore can be one transaction."""
        settings = {name.lower().encode() for (name,) in tuples(db, "SELECT name FROM pg_settings")}
        with tempfile.NamedTemporaryFile("w", encoding="utf-8") as chosen:
            print(self._own_rows, file=chosen, flush=True)
            for section in ("pre-data", "data", "post-data"):
                with self._lines(f"--use-list={chosen.name}", f"--section={section}") as lines:
                    _run_script(db, lines, settings, has_rows=section == "data")
        db.execute("RESET ALL")

    @contextmanager
    def _lines(self, *options: str) -> Iterator[Iterator[bytes]]:
        command = [str(self._program), "--file=-", "--no-owner", "--no-acl", "--no-tablespaces"]
        with tempfile.TemporaryFile() as complaints:
            with subprocess.Popen(
                [*command, *options, self._path], stdout=subprocess.PIPE, stderr=complaints
            ) as reader:
                assert reader.stdout
                yield reader.stdout
            if reader.returncode:
                complaints.seek(0)
                raise AubeBotError(first_complaint(complaints.read()))


def _run_script(db: Database, lines: Iterator[bytes], settings: set[bytes], has_rows: bool) -> None:
    script: list[bytes] = []
    in_header = True
    for line in lines:
        in_header = in_header and not line.startswith(b"-- Name:")
        # A newer pg_restore opens with settings that an older server refuses.
        is_unknown = in_header and line.startswith(b"SET ") and line.split()[1] not in settings
        if is_unknown or line.startswith((b"\\restrict ", b"\\unrestrict ")):  # those are psql's
            continue
        if has_rows and line.startswith(b"COPY "):
            db.execute(b"".join(script))
            script.clear()
            rows = takewhile(lambda row: row != b"\\.\n", lines)
            with db.cursor().copy(line) as copy:
                while batch := b"".join(islice(rows, 1000)):
                    copy.write(batch)
        else:
            script.append(line)
    db.execute(b"".join(script))


def first_complaint(complaints: bytes) -> str:
    """The first line. The others can quote rows."""
    first = complaints.decode(errors="replace").strip().partition("\n")[0]
    return re.sub(r"(?i)^.*?error: *", "", first) or "the program was interrupted"
