"""Finding disease mentions in raw text."""
