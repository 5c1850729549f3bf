"""The text of an article, out of its page."""
