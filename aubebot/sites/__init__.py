"""The weekly check of a list of sites, and their ranking."""
