"""Feeds: their formats, their dates, and which stored item an entry is."""
