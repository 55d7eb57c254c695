"""Linking one file with a model that learns from others, whose ids have nothing to do with its own."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace

from normalizers.documents import Document, Mention
from normalizers.folds import families, is_term, ties, unlabelled
from normalizers.linking.base import Linker, Prediction
from normalizers.vocabulary import Vocabulary

CHUNK_MENTIONS = 2_000
CROSS_FIT_FOLDS = 10
# Starts the id of a document from another file. No reader lets an id hold it.
_FOREIGN = "\0"

# Called with the number of mentions just linked.
Progress = Callable[[int], object]


def known_only(documents: Sequence[Document], vocabulary: Vocabulary) -> tuple[list[Document], list[str]]:
    """Copies with resolved codes, without the answers that hold an unknown one; and those unknown codes."""
    unknown: list[str] = []

    def resolved(mention: Mention) -> Mention:
        answers = []
        for answer in (mention.concepts, *mention.alternatives):
            missing = [code for code in answer or () if not vocabulary.find(code)]
            unknown.extend(missing)
            if answer is not None and not missing:
                answers.append(vocabulary.resolve(answer))
        return replace(mention, concepts=answers[0] if answers else None, alternatives=tuple(answers[1:]))

    return [replace(each, mentions=list(map(resolved, each.mentions))) for each in documents], unknown


def pooled(files: Sequence[Sequence[Document]], inputs: Sequence[Document]) -> list[Document]:
    """The training files' documents. Only a file that is the input over again shares ids with it."""
    own = [(document.id, document.text) for document in inputs]
    pool: list[Document] = []
    for number, documents in enumerate(files):
        is_input = [(document.id, document.text) for document in documents] == own
        pool += documents if is_input else [replace(d, id=f"{_FOREIGN}{number} {d.id}") for d in documents]
    return pool


def file_ties(document: Document) -> list[Hashable]:
    """As `ties`, except that a term in another file is a dictionary entry, not a copy of a document."""
    is_entry = document.id.startswith(_FOREIGN) and is_term(document)
    return ties(replace(document, text="") if is_entry else document)


def predict_in_chunks(
    linker: Linker, documents: Sequence[Document], top: int, progress: Progress
) -> Iterator[list[Prediction]]:
    start = mentions = 0
    for end, document in enumerate(documents, 1):
        mentions += len(document.mentions)
        if mentions >= CHUNK_MENTIONS or end == len(documents):
            predictions = linker.predict(unlabelled(documents[start:end]), top)
            progress(mentions)
            yield from predictions
            start, mentions = end, 0


def link_documents(
    linker: Linker, documents: Sequence[Document], training: Sequence[Document], top: int, progress: Progress
) -> Iterator[list[Prediction]]:
    """Each document's predictions, in order. Those with a copy or a group in `training` are cross-fitted."""
    heads = families([*documents, *training], file_ties)
    own_heads, training_heads = heads[: len(documents)], heads[len(documents) :]
    tied = sorted(set(own_heads) & set(training_heads))
    fold_by_head = {head: number % CROSS_FIT_FOLDS for number, head in enumerate(tied)}

    def predict_fold(fold: int | None) -> Iterator[list[Prediction]]:
        pairs = zip(training, training_heads, strict=True)
        linker.fit([document for document, head in pairs if fold is None or fold_by_head.get(head) != fold])
        members = [d for d, head in zip(documents, own_heads, strict=True) if fold_by_head.get(head) == fold]
        yield from predict_in_chunks(linker, members, top, progress)

    # The folds run to their end first. The untied documents, usually all, then stream from one last fit.
    streams: dict[int | None, Iterator[list[Prediction]]] = {
        fold: iter(list(predict_fold(fold))) for fold in sorted(set(fold_by_head.values()))
    }
    streams[None] = predict_fold(None)
    for head in own_heads:
        yield next(streams[fold_by_head.get(head)])
