"""Numbers with their units, read from the sources' languages and written in French."""
