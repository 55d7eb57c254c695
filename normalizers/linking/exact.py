"""Linking by equality after folding."""

from normalizers.linking.dictionary import DictionaryLinker, Neighbour


class ExactLinker(DictionaryLinker):
    def nearest(self, queries: list[str], count: int) -> list[list[Neighbour]]:
        """Nothing is near: only the exact matches, which every dictionary method gives, remain."""
        return [[] for _ in queries]
