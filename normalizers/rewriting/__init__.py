"""Rewriting lay text into standard terms. Only `generation` and `tuning` need the `rewrite` extra."""
