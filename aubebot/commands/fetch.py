"""`scrapy fetch`, refused in one line."""

from aubebot.commands import _refused


class Command(_refused.Refused):
    pass
