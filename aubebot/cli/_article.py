"""What check, bundle and publish share: an editor's file, held against its story."""

import getpass
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from aubebot.cli._shared import current_policy, open_database
from aubebot.common.errors import AubeBotError

if TYPE_CHECKING:
    from aubebot.newsroom.drafts.findings import Finding
    from aubebot.newsroom.drafts.material import Material
    from aubebot.store.database import Database

file_argument = click.argument("file", type=click.File("rb"))
story_option = click.option(
    "--story", "story_id", type=int, required=True, help="The story that it tells."
)
quote_words_option = click.option(
    "--quote-words", type=click.IntRange(0), help="The longest quotation (25)."
)


@dataclass(frozen=True)
class Checked:
    db: "Database"
    text: str
    material: "Material"
    findings: list["Finding"]


def checked(file: BinaryIO, story_id: int, quote_words: int | None) -> Checked:
    from aubebot.newsroom.drafts import checking, material, style

    text = _read(file, checking.TEXT_CHARS)
    db = open_database()
    its_material = material.load(db, story_id)
    most = checking.QUOTE_WORDS if quote_words is None else quote_words
    own_site, language = current_policy().info_url, style.configured().language
    findings = checking.check(text, its_material, own_site, most, language)
    return Checked(db, text, its_material, findings)


def login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return ""


def save(files: Mapping[Path, bytes]) -> None:
    for path, content in files.items():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        except OSError as error:
            raise AubeBotError(f"Cannot save {path}: {error.strerror}.") from None


def _read(file: BinaryIO, most_chars: int) -> str:
    from aubebot.reading.charset import saved_text

    data = file.read(4 * most_chars + 1)
    if len(data) > 4 * most_chars:
        raise AubeBotError(f"The text is longer than {most_chars:,} characters.")
    text = None if data.startswith((b"PK\x03", b"%PDF", b"{\\rtf")) else saved_text(data)
    if text is None:
        raise AubeBotError("The file is not text. Save it as Markdown, HTML or plain text.")
    return text.replace("\r\n", "\n")
