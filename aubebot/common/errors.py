"""Errors that are shown to a person as one message, with no traceback."""


class AubeBotError(Exception):
    """Something that the operator can put right."""


class LineBusy(AubeBotError):
    """Another process is using the line."""
