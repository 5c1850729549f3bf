"""`scrapy shell`, for a saved file. It has no way to the network, not even by `fetch()`."""

import argparse
import sys
from pathlib import Path

from scrapy.commands import shell
from scrapy.settings import default_settings
from scrapy.utils.url import guess_scheme

from aubebot.commands._refused import WHY_NOT

# None of our components, each of which would take the line.
_OFFLINE = {
    "DOWNLOADER": default_settings.DOWNLOADER,
    "SCHEDULER": default_settings.SCHEDULER,
    "DOWNLOAD_HANDLERS": dict.fromkeys(default_settings.DOWNLOAD_HANDLERS_BASE.keys() - {"file"}),
    "DOWNLOADER_MIDDLEWARES_BASE": {},
    "SPIDER_MIDDLEWARES_BASE": {},
    "EXTENSIONS_BASE": {},
}


class Command(shell.Command):
    def syntax(self) -> str:
        return "[file]"

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        if args and Path(args[0]).is_file():  # Scrapy would take page.html for a host name
            args[0] = Path(args[0]).resolve().as_uri()
        if opts.curl or opts.spider or (args and not guess_scheme(args[0]).startswith("file:")):
            sys.exit(WHY_NOT)
        assert self.settings is not None
        for name, value in _OFFLINE.items():
            del self.settings[name]  # or a dictionary would be merged with ours
            self.settings.set(name, value, "cmdline")
