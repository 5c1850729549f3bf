"""A check's findings on a terminal, each passage beside its source's."""

import shutil
import textwrap
from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

import click

from aubebot.cli._shared import as_cell

if TYPE_CHECKING:
    from aubebot.newsroom.drafts.findings import Finding


def print_findings(findings: Sequence["Finding"], err: bool = False) -> None:
    width = max(30, (shutil.get_terminal_size((240, 24)).columns - 7) // 2)
    for finding in findings:
        place = f", line {finding.line}" if finding.line else ""
        lines = [f"{'Refused' if finding.fails else 'Warning'}{place}: {finding.message}."]
        if finding.kind == "link":
            lines += [f"  {shown}" for shown in (finding.passage, finding.original) if shown]
        elif finding.item and finding.passage and finding.original:
            left = ["the text", *textwrap.wrap(as_cell(finding.passage), width)]
            source = f"{finding.item.publisher}, item {finding.item.id}"
            right = [source, *textwrap.wrap(as_cell(finding.original), width)]
            widest = max(map(len, left))
            lines += [f"  {a:{widest}} | {b}" for a, b in zip_longest(left, right, fillvalue="")]
        elif finding.kind != "number" and (shown := finding.passage or finding.original):
            lines.append(f"  {shown}")
        click.echo("\n".join(map(as_cell, lines)) + "\n", err=err)
