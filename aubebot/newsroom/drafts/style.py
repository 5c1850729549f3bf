"""The house style: the operator's TOML file, named by AUBEBOT_STYLE."""

import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import date
from pathlib import Path
from typing import Any

from aubebot.common.errors import AubeBotError
from aubebot.reading.charset import saved_text

_COLOURS = ("background", "foreground", "accent")
_MOST_WORDS = 2000


@dataclass(frozen=True)
class Style:
    language: str = "fr"
    min_words: int = 150
    max_words: int = 300
    tone: str = ""
    background: str = "#14213d"
    foreground: str = "#fdf8ef"
    accent: str = "#fca311"

    def day(self, day: date) -> str:
        from babel.dates import format_date

        written = format_date(day, "long", locale=self.language)
        return re.sub(r"^1(?=\s)", "1er", written) if self.language == "fr" else written


DEFAULT = Style()


def configured(environment: Mapping[str, str] = os.environ) -> Style:
    if not (name := environment.get("AUBEBOT_STYLE", "").strip()):
        return DEFAULT
    try:
        text = saved_text(Path(name).expanduser().read_bytes())
        if text is None:
            raise ValueError("it is not text")
        return _validated(tomllib.loads(text))
    except OSError as error:
        raise AubeBotError(f"Cannot read the house style {name}: {error.strerror}.") from None
    except ValueError as error:
        raise AubeBotError(f"The house style {name} cannot be used: {error}.") from None


def _validated(values: dict[str, Any]) -> Style:
    from babel.localedata import exists

    kinds = {field.name: type(field.default) for field in fields(Style)}
    for key, value in values.items():
        if key not in kinds:
            raise ValueError(f"{key} is not one of its keys, which are {', '.join(kinds)}")
        if type(value) is not kinds[key]:
            raise ValueError(f"{key} must be {'a whole number' if kinds[key] is int else 'text'}")
        if key in _COLOURS and not re.fullmatch(r"#([0-9a-fA-F]{3}){1,2}", str(value)):
            raise ValueError(f'{key} must be a colour such as "#14213d"')
    if "max_words" in values:
        values = {"min_words": (values["max_words"] + 1) // 2} | values
    style = Style(**values)
    if not (re.fullmatch("[a-z]{2}", style.language) and exists(style.language)):
        raise ValueError('language must be a two-letter code such as "fr"')
    if not 0 < style.min_words <= style.max_words <= _MOST_WORDS:
        raise ValueError(f"min_words and max_words must be in that order, from 1 to {_MOST_WORDS}")
    return style
