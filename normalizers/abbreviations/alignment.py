"""Matching an abbreviation's letters with the English words that it stands for."""

import re

_WORD = re.compile(r"[^\W_]+(?:'s)?")
_FUNCTION_WORD = re.compile("an?|and|are|as|at|by|for|from|in|is|of|on|or|the|to|was|were|with")


def letters_of(key: str) -> str:
    return key.lower().replace("/", "")


def initials(text: str) -> str:
    return "".join(word[0] for word in _WORD.findall(text.lower()) if not _FUNCTION_WORD.fullmatch(word))


def long_form_start(key: str, text: str) -> int | None:
    """Where the long form that ends `text` starts, if there is one."""
    letters = letters_of(key)
    words = list(_WORD.finditer(text))[-min(len(letters) + 5, 2 * len(letters) + 1) :]
    content = [word for word in words if not _FUNCTION_WORD.fullmatch(word[0])]
    # Initials in any order: myotonic dystrophy (DM).
    last = content[-len(letters) :]
    if sorted(word[0][0].lower() for word in last) == sorted(letters):
        return last[0].start()
    # Schwartz and Hearst: the shortest run of words that opens with the first letter and holds the rest.
    for word in reversed(content):
        if spells(letters, text[word.start() :]):
            return word.start()
    return None


def spells(letters: str, text: str) -> bool:
    rest = iter(text.lower())
    return next(rest, "") == letters[0] and all(letter in rest for letter in letters[1:])


def could_stand_for(key: str, text: str) -> bool:
    """A loose test for a name whose bounds are known: it has the letters, one of them as an initial."""
    letters = [letter for letter in letters_of(key) if letter.isalpha()]
    return set(letters) <= set(text.lower()) and letters[0] in initials(text)
