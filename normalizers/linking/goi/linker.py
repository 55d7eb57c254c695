"""The default linker."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Self

import numpy as np
from threadpoolctl import ThreadpoolController

from normalizers.abbreviations import Expander
from normalizers.documents import Document
from normalizers.linking.base import Candidate, Linker, Prediction, Reason
from normalizers.linking.goi import network, quirks
from normalizers.linking.goi.batch import Batch, in_threads, portions
from normalizers.linking.goi.composites import parts_of
from normalizers.linking.goi.explanation import reasons, support
from normalizers.linking.goi.features import describe
from normalizers.linking.goi.index import Index
from normalizers.linking.goi.knowledge import Knowledge, examples_in
from normalizers.linking.goi.lessons import as_matrix, tuned_weights
from normalizers.linking.goi.queries import Query, Scene, scenes_of
from normalizers.linking.goi.retrieval import retrieve
from normalizers.linking.goi.starter import Starter, pack, shipped, unpack
from normalizers.vocabulary import Vocabulary

# A list is offered as a composite only if each part's concept has at least this chance.
LEAST_PART_CHANCE = 0.25
# The products are small and batches already run side by side, so BLAS's own threads would only spin.
_one_blas_thread = partial(ThreadpoolController().limit, limits=1, user_api="blas")


class GoiLinker(Linker):
    """A candidate's score is the chance that it is the answer."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        abbreviations: Sequence[tuple[str, str]] = (),
        starter: Starter | None = None,
    ) -> None:
        super().__init__(vocabulary, abbreviations)
        self._starter = starter or shipped()
        self._index = Index(vocabulary)
        self._prior = self._starter.prior(self._index)
        self._expander = Expander(vocabulary, abbreviations)
        self.fit([])

    def fit(self, documents: Sequence[Document]) -> Self:
        everything = self._remember(documents)
        with _one_blas_thread():
            self._weights = tuned_weights(everything, self._starter, self._prior)
        return self

    def weights(self) -> bytes:
        return pack({"names": np.array(self._starter.names), **self._weights})

    def restore(self, documents: Sequence[Document], weights: bytes) -> Self:
        stored = unpack(weights) if weights else {}
        # Weights stored by another version may read other features.
        if list(stored.pop("names", ())) != self._starter.names:
            return self.fit(documents)
        self._remember(documents)
        self._weights = stored
        return self

    def _remember(self, documents: Sequence[Document]) -> Batch:
        self._expander.fit(documents)
        labelled = [d for d in documents if any(mention.concepts is not None for mention in d.mentions)]
        everything = Batch(self._index, scenes_of(labelled, self._expander))
        self._knowledge = Knowledge(self._index, examples_in(everything), self._prior)
        return everything

    def predict(
        self, documents: Sequence[Document], top: int = 10, *, explain: bool = False
    ) -> list[list[Prediction]]:
        def link(scenes: Sequence[Scene]) -> list[Prediction]:
            return self._with_parts(Batch(self._index, scenes), top, explain)

        with _one_blas_thread():
            linked = in_threads(link, portions(scenes_of(documents, self._expander)))
        predictions = chain.from_iterable(linked)
        return [list(islice(predictions, len(document.mentions))) for document in documents]

    def _rank(self, batch: Batch, top: int, explain: bool) -> list[Prediction]:
        index = self._index
        pairs = retrieve(batch, self._knowledge, least=top)
        features = describe(batch, self._knowledge, pairs)
        bonus = quirks.marks(batch, pairs) @ self._weights["quirks"] if "quirks" in self._weights else 0
        chance = network.chances(self._weights, as_matrix(features, self._starter.names), pairs.starts, bonus)
        # Rounding keeps floating-point noise, which varies with the batch, from deciding a tie.
        order = np.lexsort((-np.log(chance).round(3), pairs.concepts == index.nil, pairs.rows))
        ends = [*pairs.starts[1:].tolist(), len(order)]
        why = reasons(features) if explain else []
        scores, concepts, entries = chance.tolist(), pairs.concepts.tolist(), pairs.entries
        predictions = []
        for row, (start, end) in enumerate(zip(pairs.starts.tolist(), ends, strict=True)):
            scene, query = batch.scenes[batch.scene_of[row]], batch.queries[row]
            candidates, ceiling = [], 1.0
            for pair in order[start : min(start + top, end - 1)].tolist() if query.text else ():
                ceiling = min(ceiling, scores[pair])
                candidate = Candidate(self.vocabulary.concepts[concepts[pair]].code, ceiling)
                if explain:
                    spans = support(scene, query, index.texts[entries[pair]], index.is_telling)
                    if why[pair] == Reason.ABBREVIATION and query.expansion:
                        spans = query.expansion.support
                    candidate = candidate._replace(reason=why[pair], support=spans)
                candidates.append(candidate)
            predictions.append(Prediction(candidates, nil=scores[end - 1]))
        return predictions

    def _with_parts(self, batch: Batch, top: int, explain: bool) -> list[Prediction]:
        predictions = self._rank(batch, top, explain)
        parts = parts_of(self._index, batch.queries)
        by_scene: dict[int, list[Query]] = defaultdict(list)
        for scene, own in zip(batch.scene_of.tolist(), parts, strict=True):
            by_scene[scene] += own
        scenes = [replace(batch.scenes[scene], queries=own) for scene, own in by_scene.items() if own]
        ranked = iter(self._rank(Batch(self._index, scenes), 1, explain=False) if scenes else ())
        return [
            _offer_parts(prediction, list(islice(ranked, len(own))), top)
            for prediction, own in zip(predictions, parts, strict=True)
        ]


def _offer_parts(whole: Prediction, parts: list[Prediction], top: int) -> Prediction:
    """Name the parts' concepts as one answer, and make room for each among the candidates."""
    best = [part.candidates[0] for part in parts if part.candidates]
    codes = list(dict.fromkeys(candidate.code for candidate in best if candidate.score >= LEAST_PART_CHANCE))
    if len(codes) < 2:
        return whole
    listed = {candidate.code for candidate in whole.candidates}
    missing = [Candidate(code, 0.0) for code in codes if code not in listed]
    others = [candidate for candidate in whole.candidates[1:] if candidate.code not in codes]
    surplus = len(whole.candidates) + len(missing) - top
    dropped = others[::-1][: max(surplus, 0)]
    candidates = [
        candidate._replace(reason=Reason.PART) if candidate.code in codes else candidate
        for candidate in (*whole.candidates, *missing)
        if candidate not in dropped
    ]
    return whole._replace(candidates=candidates[:top], parts=tuple(sorted(codes)))
