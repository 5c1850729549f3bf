"""From a story to an article: the draft, its key figure and the check."""
