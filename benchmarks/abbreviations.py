"""Choosing among an abbreviation's senses: `python -m benchmarks.abbreviations DATA [--development]`.

A case is a real document in which one concept's names were replaced with an ambiguous abbreviation.
"""

import argparse
import re
import unicodedata
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.datasets import Datasets
from normalizers.abbreviations import Expander
from normalizers.abbreviations.definitions import find_definitions
from normalizers.abbreviations.measures import Measure, cosine, earth_movers, switched, weighted_matching
from normalizers.abbreviations.senses import Lexicon
from normalizers.abbreviations.short_forms import short_forms, whole_key
from normalizers.documents import Document, Mention
from normalizers.folding import FoldedText, fold
from normalizers.vocabulary import Concept
from normalizers.words import morphemes

FOLDS = 5
DEVELOPMENT_FOLDS = (0, 1)
TEST_FOLDS = (2, 3, 4)
MEASURES: dict[str, Measure] = {
    # Ties go to the sense that most documents name.
    "most frequent sense": lambda *_: 0,
    "cosine": cosine,
    "weighted matching": weighted_matching,
    "EMD": earth_movers,
    "switch": switched,
}


class Corpus(NamedTuple):
    lexicon: Lexicon
    documents: list[Document]
    listed: list[tuple[str, str]]


def english(data: Datasets) -> Corpus:
    """Real abbreviations: those of MEDIC, and those that the other abstracts define or label."""
    documents = data.documents("en/NCBItrainset_corpus.txt") + data.documents("en/NCBIdevelopset_corpus.txt")
    return Corpus(Lexicon(data.medic, ()), list({d.text: d for d in documents}.values()), [])


def japanese(data: Datasets) -> Corpus:
    """The reports have too few real ambiguous abbreviations, so each name they mention gets a coined one."""
    lexicon = Lexicon(data.master, ())
    documents = data.documents("ja/MedTxt-CR-JA-training.xml")
    concepts = {lexicon.concept(mention.text) for document in documents for mention in document.mentions}
    listed = [(short, c.name) for c in sorted(filter(None, concepts)) if (short := coined(c.name))]
    return Corpus(Lexicon(data.master, listed), documents, listed)


def coined(name: str) -> str:
    """The romanised initials of a name's first and last words: 間質性肺炎 gives KH."""
    sounds = [word.reading_form()[:1] for word in morphemes(name)]
    if len(sounds) < 2 or not all(re.fullmatch("[ァ-ヶ]", sound) for sound in sounds):
        return ""
    return "".join(unicodedata.name(sound).split()[-1][0] for sound in (sounds[0], sounds[-1]))


def abbreviated(document: Document, concept: Concept, short: str, lexicon: Lexicon) -> Document | None:
    """The document with `short` for every name of the concept, and with no definition of it left."""
    own = [m for m in document.mentions if concept_of(m, lexicon) == concept]
    if all(whole_key(mention.text) for mention in own):
        return None
    folded = FoldedText(document.text)
    spans = [(mention.start, mention.end) for mention in own]
    for name in {concept.name, *concept.synonyms, *(mention.text for mention in own)}:
        spans += [] if whole_key(name) else folded.find(fold(name))
    for key, definition in find_definitions(document, lexicon.is_term).items():
        left, right = definition.span
        if key == short or any(start < right and left < end for start, end in spans):
            spans += [definition.span, *((a, b) for a, b, _ in short_forms(document.text, key.__eq__))]
    text, reached, places = "", 0, []
    for start, end in sorted(spans):
        if start >= reached:
            text += document.text[reached:start]
            places.append(len(text))
            text += short
        reached = max(reached, end)
    mention = Mention(places[0], places[0] + len(short), short)
    case = Document(document.id, text + document.text[reached:], mentions=[mention])
    # A name that stood in brackets may now read as a definition of the words before it.
    return None if short in find_definitions(case, lexicon.is_term) else case


def concept_of(mention: Mention, lexicon: Lexicon) -> Concept | None:
    return lexicon.concept(mention.text) if mention.concepts is None else lexicon.gold(mention)


def cases(corpus: Corpus, fold_number: int, expander: Expander) -> Iterator[tuple[Document, Concept, int]]:
    """Fits on the other folds, then gives a case for each document and concept, with its sense count."""
    folds = [zlib.crc32(document.id.encode()) % FOLDS for document in corpus.documents]
    others = [d for d, number in zip(corpus.documents, folds, strict=True) if number != fold_number]
    expander.fit(others)
    keys = {*corpus.lexicon.given, *(whole_key(m.text) for d in others for m in d.mentions)}
    ambiguous = defaultdict(list)
    for key in sorted(key for key in keys if key and whole_key(key) == key):
        if len(senses := expander.senses(key, Document("", ""))) > 1:
            for sense in senses:
                ambiguous[sense.concept].append((-len(sense.uses), key, len(senses)))
    for document in (d for d, number in zip(corpus.documents, folds, strict=True) if number == fold_number):
        for concept in dict.fromkeys(concept_of(mention, corpus.lexicon) for mention in document.mentions):
            if concept and concept in ambiguous:
                _, short, count = min(ambiguous[concept])
                if case := abbreviated(document, concept, short, corpus.lexicon):
                    yield case, concept, count


def tally(corpus: Corpus, folds: tuple[int, ...]) -> Counter[str]:
    expander = Expander(corpus.lexicon.vocabulary, corpus.listed)
    totals: Counter[str] = Counter()
    for number in folds:
        for case, concept, senses in cases(corpus, number, expander):
            totals.update(n=1, senses=senses)
            for name, measure in MEASURES.items():
                expander.measure = measure
                [found] = expander.expand(case)
                totals[name] += found is not None and found.text == concept.name
    return totals


def figures(data_dir: Path, folds: tuple[int, ...] = TEST_FOLDS) -> dict[str, dict[str, Any]]:
    """By language: the number of cases, the mean number of senses, and each measure's accuracy."""
    data = Datasets(data_dir)
    totals = {"English": tally(english(data), folds), "Japanese": tally(japanese(data), folds)}
    totals["Both"] = totals["English"] + totals["Japanese"]
    return {
        language: {"n": total["n"]}
        | {name: round(total[name] / total["n"], 3) for name in ("senses", *MEASURES)}
        for language, total in totals.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--development", action="store_true", help="the cases on which to try changes")
    arguments = parser.parse_args()
    rows = figures(arguments.data, DEVELOPMENT_FOLDS if arguments.development else TEST_FOLDS)
    print("", *rows["Both"], sep="\t")
    for language, row in rows.items():
        print(language, *row.values(), sep="\t")


if __name__ == "__main__":
    main()
