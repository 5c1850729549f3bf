"""Scrapy's commands that ask for any address, which the robot's public page rules out."""

import argparse
import sys

from scrapy.commands import ScrapyCommand

WHY_NOT = (
    "The robot asks only for its sources and for what they publish: use `aubebot sources add URL` "
    "and `aubebot crawl --source URL`, or save the page yourself and use `scrapy shell FILE`."
)


class Refused(ScrapyCommand):
    requires_crawler_process = False

    def short_desc(self) -> str:
        return "Not available: the robot asks only for its sources and what they publish"

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        print(WHY_NOT, file=sys.stderr)
        self.exitcode = 1
