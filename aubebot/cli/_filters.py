"""The filters that `search`, `export` and `watch` share."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

from aubebot.common.errors import AubeBotError

if TYPE_CHECKING:
    from aubebot.store.search import Filters

_TIME_OPTIONS = (
    click.option("--since", metavar="WHEN", help="Dated from 2026-03-01, today, hier, 12h, 3d..."),
    click.option("--until", metavar="WHEN", help="Dated up to then. A day is included whole."),
    click.option("--collected-since", metavar="WHEN", help="Collected from then, however dated."),
)
_SOURCE_OPTIONS = (
    click.option("--source", help="A source's id, or part of its name or address."),
    click.option("--tag", help="Only sources with this tag."),
    click.option("--language", "--lang", metavar="CODE", help="A two-letter code such as fr."),
)


class QueryCommand(click.Command):
    """Reads `-word` as part of the query, where click would see the options -w, -o, -r and -d."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = [option for option in self.get_params(ctx) if isinstance(option, click.Option)]
        names = {name for option in options for name in option.opts}
        with_value = {name for option in options if not option.is_flag for name in option.opts}

        def is_word(before: str, given: str) -> bool:
            if given in names or given.startswith("--") or before in with_value:
                return False
            return given.startswith("-") and not (given[:2] in names and given[2:].isdigit())

        pairs = zip(["", *args], args, strict=False)
        return super().parse_args(ctx, [" " * is_word(*pair) + pair[1] for pair in pairs])


def filter_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_TIME_OPTIONS + _SOURCE_OPTIONS):
        function = option(function)
    return function


def source_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_SOURCE_OPTIONS):
        function = option(function)
    return function


def read_filters(words: Sequence[str], typed: dict[str, Any]) -> "Filters":
    from aubebot.newsroom import filters

    try:
        return filters.read(" ".join(words), **typed)
    except AubeBotError as error:
        raise click.UsageError(str(error)) from None
