"""Messages that the desk shows in the editor's language. Everywhere else they stay in English.

Values go by name, as in the templates: `_("There is no story %(id)s.", id=7)`.
"""

from contextvars import ContextVar
from gettext import NullTranslations

_ENGLISH = NullTranslations()
translations: ContextVar[NullTranslations] = ContextVar("translations", default=_ENGLISH)


def _(message: str, **values: object) -> str:
    return translations.get().gettext(message) % values


def ngettext(singular: str, plural: str, count: int, **values: object) -> str:
    """The message can show the count as `%(num)s`."""
    return translations.get().ngettext(singular, plural, count) % ({"num": count} | values)


def N_(message: str) -> str:
    """Mark a constant for the catalogue. Pass it to `_` when it is shown."""
    return message


def number(value: float) -> str:
    """1,234.5 or 1 234,5, to three decimals at most."""
    from babel.numbers import format_decimal  # slow to import, and most commands do without

    return format_decimal(value, locale=translations.get().info().get("language", "en"))
