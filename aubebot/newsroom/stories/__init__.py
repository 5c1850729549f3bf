"""Items about one fact, grouped into a story."""
