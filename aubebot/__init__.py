"""AubeBot: a polite news collector."""
