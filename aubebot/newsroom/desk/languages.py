"""The editor's language: the one chosen with the switch, else the browser's."""

import io
from functools import cache
from gettext import GNUTranslations, NullTranslations
from importlib.resources import files

from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from flask import Flask, request
from werkzeug.datastructures import LanguageAccept

from aubebot.common.language import translations

NAMES = {"en": "English", "fr": "Français"}
COOKIE = "desk_language"


def provide(app: Flask) -> None:
    app.before_request(_use_language)
    app.teardown_request(lambda _: _use("en"))
    app.jinja_env.add_extension("jinja2.ext.i18n")
    app.jinja_env.policies["ext.i18n.trimmed"] = True
    app.jinja_env.install_gettext_callables(  # type: ignore[attr-defined]
        lambda message: translations.get().gettext(message),
        lambda singular, plural, count: translations.get().ngettext(singular, plural, count),
        newstyle=True,
    )
    app.jinja_env.globals.update(language=language, LANGUAGES=NAMES)


def language() -> str:
    if (chosen := request.cookies.get(COOKIE, "")) in NAMES:
        return chosen
    # Without regions, so that "fr-CA, en" means French.
    wanted = LanguageAccept((tag[:2], quality) for tag, quality in request.accept_languages)
    return wanted.best_match(NAMES) or "en"


def catalogues(code: str) -> list[Catalog]:
    """Each part of the desk keeps a file of its own."""
    folder = files(__package__) / "locale" / code
    found = sorted(folder.iterdir(), key=lambda file: file.name)
    return [read_po(io.BytesIO(file.read_bytes()), code, abort_invalid=True) for file in found]


def _use_language() -> None:
    _use(language())


def _use(code: str) -> None:
    translations.set(_compiled(code))


@cache
def _compiled(code: str) -> NullTranslations:
    """In memory, so that there is no build step for an installation to miss."""
    if code == "en":
        return NullTranslations()
    whole, *others = catalogues(code)  # the first one's header says how plurals are chosen
    for catalogue in others:
        for message in catalogue:
            if message.id:
                whole[message.id] = message
    compiled = io.BytesIO()
    write_mo(compiled, whole)
    return GNUTranslations(io.BytesIO(compiled.getvalue()))
