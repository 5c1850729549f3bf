"""Forward-only migrations, named NNNN_name.sql. A released file never changes."""
