"""Finding the abbreviations that a document defines, in Japanese or English."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from normalizers.abbreviations.alignment import could_stand_for, initials, letters_of, long_form_start
from normalizers.abbreviations.short_forms import TOKEN, narrow, short_forms, short_key, whole_key
from normalizers.documents import Document, Mention
from normalizers.folding import KANJI, Span

JAPANESE = re.compile(f"[ぁ-ヶ{KANJI}]")
# How far before a bracket a long form may start.
ENGLISH_REACH = 120
JAPANESE_REACH = 30

_OPENING = re.compile(r"[(（\[［]")
_BRACKET = re.compile(r"\(([^()]{2,150})\)|\[([^][()]{2,150})\]")
_SEPARATOR = re.compile("[,;:]|(?=以下)|(?<=[a-z]) (?=[A-Z]+ *$)")
_ANNOUNCED = re.compile(
    f" *(?:以下|以後|略称|or |hereafter |abbreviated (?:as )?)? *"
    f'[「"“]?({TOKEN})[」"”]? *(?:と[^ ]{{1,6}})? *'
)
_LAST_TOKEN = re.compile(f"(?<![A-Za-z0-9]){TOKEN}$")
_CLAUSE_END = re.compile(r"(?s).*(?:[.;:] |[()\[\]\n]|[^\0-\u2fff])")
_NOUN_RUN = re.compile(f"[ァ-ヶー・{KANJI}A-Za-z0-9α-ω/-]+$")
_NAME = re.compile(f"[ァ-ヶー・{KANJI}A-Za-z-]{{4,}}(?<![性型期後前中時側部])")


class Definition(NamedTuple):
    long: str
    # From the first form to the end of the second.
    span: Span


def find_definitions(document: Document, is_term: Callable[[str], bool]) -> dict[str, Definition]:
    """The first definition of each abbreviation, by key. `is_term` looks a name up in the vocabulary."""
    found: dict[str, Definition] = {}
    if _OPENING.search(document.text):
        for key, definition in _Reader(document, is_term).definitions():
            found.setdefault(key, definition)
    return {key: item._replace(long=_unnested(item.long, found, {key})) for key, item in found.items()}


def implied_definition(key: str, document: Document) -> Definition | None:
    """An English mention whose initials are the abbreviation."""
    letters = letters_of(key)
    for mention in document.mentions:
        if len(mention.text) > 3 * len(letters) and mention.text.isascii():
            found = initials(mention.text)
            if found == letters or (len(found) > 2 and sorted(found) == sorted(letters)):
                return Definition(mention.text, (mention.start, mention.end))
    return None


def without_definitions(mention: Mention, definitions: dict[str, Definition]) -> str:
    """A mention's text less any bracket that only defines its neighbour: 肝細胞癌（HCC） is 肝細胞癌."""
    text = mention.text
    for bracket in reversed(list(_BRACKET.finditer(narrow(text)))):
        before = text[: bracket.start()].rstrip()
        repeated = definitions.get(whole_key(bracket[0][1:-1]))
        is_definition = any(item.span[1] == mention.start + bracket.end() for item in definitions.values())
        if before and (is_definition or (repeated and before.endswith(repeated.long))):
            text = before + text[bracket.end() :]
    return text


def _unnested(text: str, definitions: dict[str, Definition], open_keys: set[str]) -> str:
    # The depth is bounded, since each level may multiply the length.
    if len(open_keys) > 3 or len(definitions) == 1 or text.islower():
        return text
    inner = list(short_forms(text, lambda key: key in definitions and key not in open_keys))
    for start, end, key in reversed(inner):
        text = text[:start] + _unnested(definitions[key].long, definitions, open_keys | {key}) + text[end:]
    return text


class _Reader:
    def __init__(self, document: Document, is_term: Callable[[str], bool]) -> None:
        self.original = document.text
        self.text = narrow(document.text)
        self.is_term = is_term
        self.mention_starts = {mention.end: mention.start for mention in document.mentions}

    def definitions(self) -> Iterator[tuple[str, Definition]]:
        for bracket in _BRACKET.finditer(self.text):
            end = bracket.start()
            while end and self.text[end - 1] == " ":
                end -= 1
            if found := self._short_inside(bracket, end) or self._short_before(bracket, end):
                yield found

    def _short_inside(self, bracket: re.Match[str], end: int) -> tuple[str, Definition] | None:
        """name (ABC), 名前（以下ABC） and 名前（english name：ABC）."""
        parts = [part for part in _SEPARATOR.split(bracket[0][1:-1]) if part.strip(" 以下")]
        for part in parts[:2]:
            announced = _ANNOUNCED.fullmatch(part)
            if not announced or not (key := short_key(announced[1])):
                continue
            others = [other for other in parts if other is not part]
            if JAPANESE.match(self.text[end - 1 : end]):
                # A list of findings, as in 胃癌（SM，N0）, defines nothing.
                is_list = others and not any(could_stand_for(key, other) for other in others)
                start = None if is_list else self._japanese_start(key, end, bracket.end())
            else:
                start = self._english_start(key, end)
            if start is not None:
                return key, Definition(self.original[start:end].strip(), (start, bracket.end()))
        return None

    def _short_before(self, bracket: re.Match[str], end: int) -> tuple[str, Definition] | None:
        """ABC (name)."""
        token = _LAST_TOKEN.search(self.text, max(0, end - 12), end)
        if not token or not (key := short_key(token[0])):
            return None
        left = bracket.start() + 1
        for part in re.split("[,;:]", bracket[0][1:-1])[:2]:
            name = part.strip()
            start = self.text.index(name, left)
            if JAPANESE.search(name):
                # Later in a text, such a bracket is a remark: ICI（ニボルマブ）.
                is_first = self.text.find(token[0]) == token.start()
                fits = is_first and (self.is_term(name) or bool(_NAME.fullmatch(name)))
            else:
                fits = len(name) > 2 * len(key) and token[0] not in name and long_form_start(key, name) == 0
            if fits:
                long = self.original[start : start + len(name)]
                return key, Definition(long, (token.start(), bracket.end()))
        return None

    def _english_start(self, key: str, end: int) -> int | None:
        left = max(0, end - ENGLISH_REACH)
        if clause := _CLAUSE_END.match(self.text, left, end):
            left = clause.end()
        offset = long_form_start(key, self.text[left:end])
        start = None if offset is None else left + offset
        marked = self.mention_starts.get(end)
        if marked is not None and could_stand_for(key, self.text[marked:end]):
            # The letters alone may stop short of the name's first word, or run past it.
            shorter = self.text[start:end] if start is not None and start > marked else ""
            is_whole = sorted(initials(shorter)) == sorted(letters_of(key))
            if not shorter or not (is_whole or " of " in self.text[marked:start]):
                start = marked
        if start is None or end - start <= len(key) + 1:
            return None
        return None if any(short_forms(self.text[start:end], key.__eq__)) else start

    def _japanese_start(self, key: str, end: int, bracket_end: int) -> int | None:
        left = max(0, end - JAPANESE_REACH)
        marked = self.mention_starts.get(end, self.mention_starts.get(bracket_end, end))
        run = _NOUN_RUN.search(self.text, left, end)
        start = marked if marked < end else run.start() if run else end
        # A few characters more let a name begin in hiragana: びまん性, くも膜.
        for term in range(max(left, start - 6), end - 1):
            if self.is_term(self.text[term:end]):
                # 重症 is no part of 深部静脈血栓症 (DVT), but 急性 is part of 急性腎障害 (AKI).
                if term <= start or (end - term >= len(key) + 2 and self.text[term - 1] not in "性型"):
                    return term
                break
        return start if end - start > 1 else None
