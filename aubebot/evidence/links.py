"""Which links a job may follow. Opening an address can do something, such as cancel an order."""

import re
from collections.abc import Sequence
from urllib.parse import unquote, urlsplit

from aubebot.common.addresses import origin_of

# A whole segment of the path, a parameter's name, or the value of a parameter that names an action.
_ACTION = re.compile(
    r"""(?ix)
    (?:[/?&]|[?&](?:action|act|cmd|do|op|task|acao)=(?:\w+\.)?)
    (?:(?:log|sign)[-_]?(?:out|off)|sair|deslogar|d[eé]connexion
      |add[-_]?to[-_]?(?:cart|basket|bag|wishlist)|(?:cart|basket)/(?:add|clear|change)
      |adicionar(?:-ao-carrinho)?|cancel(?:ar)?|delete|destroy|excluir|apagar
      |remove(?:r|[-_]item)?|unsubscribe|descadastrar)
    (?:\.(?:php|aspx?|jsp|do|cgi|html?))?(?:$|[/?&=;])
    """
)
_SIGNED = re.compile(r"(?i)[?&](_wpnonce|_?csrf[-_]?(token)?|sesskey|_method)=")
_WILDCARDS = {"**": "[^?]*", "*": "[^/?&]*"}


def objection(url: str, mark: str | None, patterns: Sequence[str], has_login: bool) -> str | None:
    """Why a link is skipped. `mark` is what the page says of it: "nofollow" or "action"."""
    if (patterns or has_login) and not any(matches(pattern, url) for pattern in patterns):
        return "unlisted"
    return "action" if names_action(url) or _SIGNED.search(url) else mark


def names_action(url: str) -> bool:
    parts = urlsplit(url)
    return bool(_ACTION.search(unquote(f"{parts.path}?{parts.query}")))


def matches(pattern: str, url: str) -> bool:
    """No wildcard adds a query, and `*` adds no segment: `/orders/*` is not `/orders/7/cancel`."""
    pieces = re.split(r"(\*\*?)", unquote(pattern))
    expression = "".join(_WILDCARDS.get(piece, re.escape(piece)) for piece in pieces)
    address = url.removeprefix(origin_of(url)) if pattern.startswith("/") else url
    return bool(re.fullmatch(expression, unquote(address)))
