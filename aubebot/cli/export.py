"""aubebot export"""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import click

from aubebot.cli._filters import QueryCommand, filter_options, read_filters
from aubebot.cli._shared import current_policy, open_database

_FORMATS = {".csv": "csv", ".jsonl": "jsonl", ".atom": "atom", ".xml": "atom"}


@click.command(cls=QueryCommand)
@click.argument("words", nargs=-1, metavar="[QUERY]")
@click.option(
    "--format",
    "form",
    type=click.Choice(["csv", "jsonl", "atom"], case_sensitive=False),
    help="By default, as the name of the file suggests, else csv.",
)
@filter_options
@click.option("-n", "--limit", "count", type=click.IntRange(1, 10**12), help="How many (all).")
@click.option("--body", "with_body", is_flag=True, help="Add the full text, the publisher's own.")
@click.option("--semicolons", is_flag=True, help="CSV for an Excel set to French or German.")
@click.option(
    "-o",
    "--out",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    default="-",
    help="A file to write, instead of standard output.",
)
def command(
    words: tuple[str, ...],
    form: str | None,
    count: int | None,
    with_body: bool,
    semicolons: bool,
    out: Path,
    **typed: Any,
) -> None:
    """Write items as CSV, JSON Lines or Atom, newest first. QUERY is as for search."""
    from aubebot.newsroom import export
    from aubebot.store import search

    filters = read_filters(words, typed)
    form = form or _FORMATS.get(out.suffix.lower(), "csv")
    fields = (*export.FIELDS, "body") if with_body else export.FIELDS
    with search.stream(open_database(), filters, count, with_body) as rows, _writing(out) as file:
        if form == "csv":
            export.write_csv(rows, fields, file, ";" if semicolons else ",")
        elif form == "jsonl":
            export.write_jsonl(rows, fields, file)
        else:
            title = f"{current_policy().token}: {filters.query.strip() or 'collected items'}"
            export.write_atom(rows, fields, file, title)


@contextmanager
def _writing(path: Path) -> Iterator[TextIO]:
    """UTF-8 whatever the locale. A file is replaced only once it is whole."""
    try:
        if str(path) == "-":
            out = io.TextIOWrapper(sys.stdout.buffer, "utf-8", newline="")
            yield out
            out.detach().flush()
        elif path.exists() and not path.is_file():  # a pipe or a device
            with path.open("w", encoding="utf-8", newline="") as file:
                yield file
        else:
            target = path.resolve()
            partial = target.with_name(f".{target.name}.{os.getpid()}")
            try:
                with partial.open("w", encoding="utf-8", newline="") as file:
                    yield file
                partial.replace(target)
            finally:
                partial.unlink(missing_ok=True)
    except BrokenPipeError:
        raise  # as in `| head`, which click ends quietly
    except OSError as error:
        raise click.ClickException(f"Cannot write {path}: {error.strerror}.") from None
