"""The vocabulary as matrices. An entry is a name or a synonym; concept `i`'s name is entry `i`."""

from collections import Counter

import numpy as np
from scipy.sparse import csr_array

from normalizers.folding import fold_many
from normalizers.linking.goi import grams
from normalizers.linking.goi.sparse import assemble, kept, row_sums, unit_length, unit_sum, weighted
from normalizers.vocabulary import Vocabulary
from normalizers.words import reading

COMMON_GRAM = 1000
# A character in more names than this share, such as 症, supports none of them.
GENERIC_SHARE = 0.06


def sounds(texts: list[str]) -> csr_array:
    return grams.presence(fold_many(map(reading, texts), spellings=False))


class Index:
    def __init__(self, vocabulary: Vocabulary) -> None:
        concepts = vocabulary.concepts
        self.vocabulary = vocabulary
        # NIL is ranked like a concept, after the last one. Its entry is empty.
        self.nil = len(concepts)
        self.width = self.nil + 1
        synonyms = [(text, i) for i, concept in enumerate(concepts) for text in concept.synonyms]
        names = [*(concept.name for concept in concepts), ""]
        self.texts = np.array(fold_many([*names, *(text for text, _ in synonyms)]), object)
        characters = Counter("".join(self.texts))
        self._generic = {
            character for character, count in characters.items() if count > GENERIC_SHARE * len(self.texts)
        }
        self.spellings = set(self.texts)
        self.lengths = np.fromiter(map(len, self.texts), np.float32)
        self.endings = np.array([ord(text[-1:] or " ") for text in self.texts], np.uint32)
        self.concept_of = np.array([*range(self.width), *(i for _, i in synonyms)], np.int32)
        entries = np.arange(len(self.texts))
        self.entries_of = assemble(self.concept_of, entries, 1, (self.width, len(entries)))

        self.grams = grams.presence(self.texts.tolist())
        self.rarity = grams.rarity(self.grams)
        self.entry_counts = np.bincount(self.grams.indices, minlength=grams.SIZE).astype(np.int32)
        self.vectors = self.vectors_of(self.grams)
        self.by_gram = self.vectors.T.tocsr()
        self.units = weighted(kept(self.grams, grams.is_unit(self.grams.indices)), self.rarity)
        self.unit_mass = row_sums(self.units).astype(np.float32)
        self.by_unit = unit_length(self.units).T.tocsr()
        phrases = kept(self.grams, self.grams.indices & 3 != grams.TRIPLE)
        self.share_by_gram = unit_sum(weighted(phrases, self.rarity)).T.tocsr()

        spoken = [
            (text, i) for i, c in enumerate(concepts) for text in c.readings or [reading(c.name)] if text
        ]
        heard = grams.presence(fold_many((text for text, _ in spoken), spellings=False))
        self._sound_counts = np.bincount(heard.indices, minlength=grams.SIZE).astype(np.int32)
        self.sound_rarity = grams.rarity(heard)
        self.by_sound = self.sound_vectors_of(heard).T.tocsr()
        self.concept_of_sound = assemble(
            np.arange(len(spoken)), np.array([i for _, i in spoken]), 1, (len(spoken), self.width)
        )

        # Concepts of one family share an ICD-10 category, or else their first parent.
        codes = [*(c.icd10[0] if c.icd10 else "" for c in concepts), ""]
        families = [code[:3] or (c.parents or [c.code])[0] for code, c in zip(codes, concepts, strict=False)]
        self.family = np.unique([*families, ""], return_inverse=True)[1].astype(np.int32)
        self.families = assemble(np.arange(self.width), self.family, 1, (self.width, self.family.max() + 1))
        self.traits = {
            "synonyms": np.log(np.diff(self.entries_of.indptr)),
            "family_size": np.log(np.bincount(self.family))[self.family],
            "unspecified": np.array([code.endswith(".9") or len(code) == 3 for code in codes]),
            "symptom": np.array([code.startswith("R") for code in codes]),
            "malignant": np.array([code.startswith("C") for code in codes]),
            "is_nil": np.arange(self.width) == self.nil,
        }

    def vectors_of(self, present: csr_array) -> csr_array:
        return unit_length(weighted(present, self.rarity))

    def telling(self, vectors: csr_array, common: int = COMMON_GRAM) -> csr_array:
        """Without the grams that thousands of entries have, such as 性, unless the query has little else.

        They would take most of a search's time and hardly change its result.
        """
        return kept(vectors, (self.entry_counts[vectors.indices] < common) | (vectors.data > 0.25))

    def telling_sounds(self, vectors: csr_array) -> csr_array:
        return kept(vectors, self._sound_counts[vectors.indices] < COMMON_GRAM)

    def is_telling(self, kanji: str) -> bool:
        return kanji not in self._generic

    def sound_vectors_of(self, present: csr_array) -> csr_array:
        return unit_length(weighted(present, self.sound_rarity))

    def closest_entries(self, vectors: csr_array, concepts: np.ndarray) -> np.ndarray:
        """For each row of `vectors`, the most similar entry of its concept."""
        options = self.entries_of[concepts].tocoo()
        similarity = vectors[options.row].multiply(self.vectors[options.col]).sum(axis=1)
        order = np.lexsort((-similarity, options.row))
        return options.col[order][np.unique(options.row[order], return_index=True)[1]]
