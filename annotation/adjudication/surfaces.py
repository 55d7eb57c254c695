"""What gold says of each surface form: the earlier decisions on it, and where they are at odds."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from django.db.models import Count, F, Max, Min, QuerySet
from django.db.models.expressions import RawSQL

from annotation.adjudication.models import Standing
from annotation.labelling.blindness import Sight
from annotation.labelling.models import RoundMention

# The answers of a standing, then status, to a number of mentions.
Tally = dict[str, Counter[str]]


def visible_standings(sight: Sight) -> QuerySet[Standing]:
    standings = sight.project.standings.all()
    return standings.exclude(mention__in=sight.hidden_mentions) if sight.is_blind else standings


def visible_gold(sight: Sight) -> QuerySet[Standing]:
    # Told by its answers, so that the database reads the index by form and not the one by status.
    return visible_standings(sight).exclude(answers="")


def at_odds(golds: Iterable[str]) -> bool:
    """True if there is gold, and no one answer that all of it accepts."""
    accepted = [set(answers.split("\n")) for answers in golds]
    return bool(accepted) and not set.intersection(*accepted)


def inconsistent_forms(sight: Sight) -> dict[int, int]:
    """The forms whose gold is at odds, each with its number of gold mentions."""
    gold = visible_gold(sight)
    varied = gold.values("form").annotate(low=Min("answers"), high=Max("answers")).exclude(low=F("high"))
    found: dict[int, dict[str, int]] = defaultdict(dict)
    rows = gold.filter(form__in=varied.values("form")).values_list("form", "answers").annotate(Count("pk"))
    for form, answers, count in rows:
        found[form][answers] = count
    return {form: sum(counts.values()) for form, counts in found.items() if at_odds(counts)}


def gold_by_form(sight: Sight, forms: Iterable[int]) -> dict[int, Tally]:
    gold = visible_gold(sight).filter(form__in=set(forms))
    record_seen_among(sight, gold.values("mention"))
    tallies: dict[int, Tally] = defaultdict(lambda: defaultdict(Counter))
    for form, answers, status, count in gold.values_list("form", "answers", "status").annotate(Count("pk")):
        tallies[form][answers][status] = count
    return tallies


def record_seen_among(sight: Sight, mention_ids: QuerySet[Any, Any] | RawSQL) -> None:
    """A count of one is a single answer. One mention of each open round stands for all of them."""
    unseen = sight.project.rounds.filter(closed_at=None).exclude(exposures__user=sight.user)
    entries = RoundMention.objects.filter(round__in=unseen, mention__in=mention_ids)
    if firsts := [pk for _, pk in entries.values_list("round").annotate(Min("mention"))]:
        sight.record_seen(firsts)
