"""Every linking method behind one interface. A method's libraries load only when it is made."""

from collections.abc import Sequence
from importlib import import_module

from normalizers.errors import InputError
from normalizers.linking.base import Candidate, Linker, Prediction, Reason
from normalizers.vocabulary import Vocabulary

__all__ = ["DEFAULT_METHOD", "METHODS", "Candidate", "Linker", "Prediction", "Reason", "make_linker"]

# A method's name, and its class as module:name.
METHODS = {
    "goi": "normalizers.linking.goi.linker:GoiLinker",
    "exact": "normalizers.linking.exact:ExactLinker",
    "levenshtein": "normalizers.linking.levenshtein:LevenshteinLinker",
    "tfidf": "normalizers.linking.tfidf:TfidfLinker",
    "dnorm": "normalizers.linking.dnorm:DnormLinker",
    "knn": "normalizers.linking.knn:KnnLinker",
    "abbreviation": "normalizers.linking.abbreviation:AbbreviationLinker",
}
DEFAULT_METHOD = "goi"


def make_linker(method: str, vocabulary: Vocabulary, abbreviations: Sequence[tuple[str, str]] = ()) -> Linker:
    if method not in METHODS:
        raise InputError(
            "There is no method called {method}. Choose from: {methods}.",
            method=method,
            methods=", ".join(METHODS),
        )
    module, name = METHODS[method].split(":")
    linker: Linker = getattr(import_module(module), name)(vocabulary, abbreviations)
    return linker
