"""Lambda terms, and their notation."""
