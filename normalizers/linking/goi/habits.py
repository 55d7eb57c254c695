"""What labelled pairs drop, add and exchange: 右 goes, 症 comes, 腫瘤 turns into 腫瘍."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from normalizers.linking.goi import grams
from normalizers.linking.goi.index import Index
from normalizers.linking.goi.sparse import kept, scaled, unit_length, unit_sum, weighted

# An exchange rarer than this, among a gram's occurrences, is noise.
LEAST_EXCHANGE_RATE = 0.06


@dataclass(frozen=True)
class Counts:
    """Rows of `tallies`, by gram: in a mention, dropped from it, in a name, added to it."""

    tallies: np.ndarray
    # A unit dropped from the mention, by a gram added in the name.
    exchanges: csr_array

    @classmethod
    def of_pairs(cls, mentions: csr_array, names: csr_array) -> "Counts":
        shared = mentions.multiply(names)
        dropped, added = mentions - shared, names - shared
        tallies = [np.bincount(m.indices, minlength=grams.SIZE) for m in (mentions, dropped, names, added)]
        sources = kept(mentions, mentions.indices & 3 != grams.TRIPLE)
        return cls(
            np.array(tallies, np.float32),
            (sources.T @ kept(added, added.indices & 3 != grams.TRIPLE)).tocsr(),
        )

    def __mul__(self, factor: float) -> "Counts":
        return Counts(self.tallies * np.float32(factor), self.exchanges * np.float32(factor))

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.tallies + other.tallies, self.exchanges + other.exchanges)


class Habits:
    def __init__(self, index: Index, counts: Counts) -> None:
        in_mention, dropped, in_name, added = counts.tallies
        self.keep_rate = 1 - (dropped + 0.7) / (in_mention + 2)
        self.drop_cost = -np.log(1 - self.keep_rate)
        self.add_cost = -np.log((added + 0.4) / (in_name + 2))
        self.popularity = np.log1p(in_name)
        rates = scaled(counts.exchanges, 1 / (in_mention + 3))
        self.exchanges = kept(rates, rates.data >= LEAST_EXCHANGE_RATE)
        # What a text must supply for an entry to be in reach: units that are often added count for little.
        self.need_by_unit = unit_sum(weighted(index.units, self.add_cost)).T.tocsr()

    def cores(self, vectors: csr_array) -> csr_array:
        """With what is usually dropped played down, so that 右X and X再発 both resemble X."""
        return unit_length(weighted(vectors, self.keep_rate))
