"""All SQL, one file a noun."""
