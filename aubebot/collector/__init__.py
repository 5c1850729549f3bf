"""The feeds spider's decisions: when a source is due, whose page is next, and what is kept."""
