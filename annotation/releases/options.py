"""What a release is asked to be."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from django.conf import settings

from annotation.exports.subsets import Subset
from annotation.releases.models import NAME_LENGTH
from normalizers.errors import InputError

DEFAULT_SHARES = (80, 10, 10)
MAX_SEED = 2**31 - 1


@dataclass(frozen=True)
class Options:
    name: str
    subset: Subset
    seed: int
    shares: Sequence[int]
    with_text: bool
    with_names: bool
    language: str

    def __post_init__(self) -> None:
        # The name becomes part of a file's name.
        if len(self.name) > NAME_LENGTH or not re.fullmatch(r"\w([\w .-]*\w)?", self.name):
            raise InputError(
                "A release's name has up to {limit} letters and digits, with spaces, dots, hyphens or "
                "underscores between them.",
                limit=NAME_LENGTH,
            )
        if len(self.shares) != len(DEFAULT_SHARES) or min(self.shares) < 0 or sum(self.shares) != 100:
            raise InputError("The training, development and test shares must add up to 100.")
        if not 0 <= self.seed <= MAX_SEED:
            raise InputError("A release's seed is a number from 0 to {limit}.", limit=MAX_SEED)
        if self.language not in dict(settings.LANGUAGES):
            raise InputError("The card's language must be ja or en.")
