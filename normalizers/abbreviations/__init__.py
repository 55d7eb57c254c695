"""Expanding Latin-letter abbreviations: by the document's own definitions, or else by context."""

from normalizers.abbreviations.expander import Expander, Expansion

__all__ = ["Expander", "Expansion"]
