"""A round's mentions gathered by folded surface form."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property

from annotation.agreement.ratings import RatedMention, Ratings
from annotation.common.caches import text_cache
from normalizers.folding import fold_many

ROUNDS_KEPT = 4


@dataclass(frozen=True)
class Surface:
    mentions: list[RatedMention]
    # Those with two or more answers, and those among them whose answers differ.
    compared: int
    disputed: list[RatedMention]

    @property
    def sample_id(self) -> int:
        """Stands for the form in links, which keeps clinical text out of URLs and logs."""
        return self.mentions[0].id

    @cached_property
    def text(self) -> str:
        """The commonest spelling."""
        return Counter(mention.text for mention in self.mentions).most_common(1)[0][0]


@text_cache(maxsize=ROUNDS_KEPT)
def _folded(texts: frozenset[str]) -> dict[str, str]:
    # Cached apart from the answers, which change with every save.
    return dict(zip(texts, fold_many(texts), strict=True))


@text_cache(maxsize=ROUNDS_KEPT)
def surfaces_in(ratings: Ratings) -> dict[str, Surface]:
    """By folded form, in order of first appearance."""
    folded = _folded(frozenset(mention.text for mention in ratings.mentions))
    groups = defaultdict(list)
    for mention in ratings.mentions:
        groups[folded[mention.text]].append(mention)
    surfaces = {}
    for form, mentions in groups.items():
        compared = [mention for mention in mentions if len(mention.answers) > 1]
        disputed = [mention for mention in compared if len(set(mention.answers.values())) > 1]
        surfaces[form] = Surface(mentions, len(compared), disputed)
    return surfaces
