"""Ontologies in the OBO flat file format, versions 1.2 and 1.4."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator

from normalizers.errors import InputError, Note
from normalizers.formats import limits, values
from normalizers.formats.results import VocabularyFile
from normalizers.formats.source import located
from normalizers.formats.vocabulary_parts import (
    Progress,
    concept_code,
    current_successors,
    distinct_names,
    reported,
    vocabulary_file,
)
from normalizers.vocabulary import Concept, Vocabulary

# Each tag's values. Synonyms are under their scope.
Term = defaultdict[str, list[str]]

PLAIN_TAGS = {"id", "name", "alt_id", "is_a", "is_obsolete", "replaced_by", "xref"}
# With the scope that each tag implies. All but the first date from version 1.0.
SYNONYM_TAGS = {
    "synonym": "RELATED",
    "exact_synonym": "EXACT",
    "narrow_synonym": "NARROW",
    "broad_synonym": "BROAD",
    "related_synonym": "RELATED",
}

_OPENING = re.compile(r"^(format-version:|\[Term\])", re.MULTILINE)
_SYNONYM = re.compile(r'\s*"((?:[^"\\]|\\.)*+)"\s*(EXACT|NARROW|BROAD|RELATED)?')
_ESCAPE = re.compile(r"\\(.)")
# National modifications such as ICD10CM give some codes another meaning.
_ICD10_XREF = re.compile(r"ICD-?10(?:WHO)?:([A-Z][0-9]{2}(?:\.[0-9]+)?)(?!\S)", re.IGNORECASE)


def recognise(text: str) -> bool:
    return _OPENING.search(text, 0, limits.TABLE_HEAD_LENGTH) is not None


def read(text: str, progress: Progress) -> VocabularyFile:
    terms: dict[str, tuple[int, Term]] = {}
    for line, stanza in _stanzas(text, progress):
        with located(line=line):
            code = concept_code(next(iter(stanza["id"]), ""), "id")
        # Stanzas with one id describe one term.
        _, term = terms.setdefault(code, (line, stanza))
        if term is not stanza:
            for tag, more in stanza.items():
                term[tag] += more

    concepts, replaced_by, obsolete, nameless = [], {}, 0, []
    while terms:
        code, (line, term) = terms.popitem()
        if "true" in term["is_obsolete"]:
            obsolete += 1
            if term["replaced_by"]:
                replaced_by.update(dict.fromkeys([code, *term["alt_id"]], term["replaced_by"][0]))
        elif any(term["name"]):
            with located(line=line):
                concepts.append(_concept(code, term))
        else:
            nameless.append(line)
    vocabulary = Vocabulary(reversed(concepts))
    vocabulary.successors = current_successors(replaced_by, vocabulary)
    notes = [Note("Obsolete terms left out: {count}.", {"count": obsolete})] if obsolete else []
    if nameless:
        notes.append(
            Note("Terms with no name left out: {count}.", {"count": len(nameless)}, line=nameless[-1])
        )
    return vocabulary_file(vocabulary, notes)


def _stanzas(text: str, progress: Progress) -> Iterator[tuple[int, Term]]:
    """obonet's own loop needs a blank line before each stanza and knows no line numbers."""
    from obonet.read import parse_tag_line

    start, term = 0, None
    for number, written in reported(enumerate(io.StringIO(text, newline=None), 1), text, progress):
        line = written.strip()
        tag, colon, value = line.partition(":")
        if line.startswith("["):
            if term is not None:
                yield start, term
            start, term = number, defaultdict[str, list[str]](list) if line.startswith("[Term]") else None
        elif term is None or not line or line.startswith("!"):
            continue
        elif not colon:
            raise InputError("This line is not an OBO tag with its value.", line=number)
        elif tag in PLAIN_TAGS:
            # The parser's time grows with the square of a run of spaces.
            term[tag].append(_unescaped(parse_tag_line(" ".join(line.split())).value or ""))
        elif tag in SYNONYM_TAGS:
            synonym = _SYNONYM.match(value)
            if synonym is None:
                raise InputError("A synonym must stand in quotation marks.", line=number)
            term[synonym[2] or SYNONYM_TAGS[tag]].append(_unescaped(synonym[1]))
    if term is not None:
        yield start, term


def _unescaped(value: str) -> str:
    return _ESCAPE.sub(lambda match: " " if match[1] in "ntW" else match[1], value).strip()


def _concept(code: str, term: Term) -> Concept:
    name, *synonyms = distinct_names([*term["name"], *term["EXACT"]], "name")
    inexact = [*term["NARROW"], *term["BROAD"], *term["RELATED"]]

    def codes(tag: str) -> tuple[str, ...]:
        return tuple([values.code(other, tag) for other in dict.fromkeys(term[tag]) if other != code])

    return Concept(
        code=code,
        name=name,
        synonyms=tuple(synonyms),
        alternative_codes=codes("alt_id"),
        parents=codes("is_a"),
        icd10=tuple(dict.fromkeys(m[1].upper() for m in map(_ICD10_XREF.match, term["xref"]) if m)),
        search_terms=distinct_names(inexact, "synonym", name, *synonyms),
    )
