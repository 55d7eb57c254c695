from collections.abc import Sequence
from typing import Any

from django.core.paginator import Paginator
from django.db.models import F
from django.db.models.functions import Greatest, Substr
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from annotation.agreement.ratings import RatedMention, Ratings
from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Project, Role
from annotation.disagreements.analysis import analyse, named, ratings_shown
from annotation.disagreements.kinds import conflicts_in
from annotation.disagreements.selection import Selection
from annotation.labelling.blindness import Sight

ROWS_IN_OVERVIEW = 12
ROWS_PER_PAGE = 50
CONTEXT_CHARACTERS = 45


@project_view(Role.ADJUDICATOR)
def disagreements(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    """With `?all=pairs` or `?all=surfaces`, the whole of that list."""
    round = get_object_or_404(member.project.rounds, number=number)
    analysis = analyse(round, Sight(member.project, member.user))
    lists: dict[str, Sequence[Any]] = {"pairs": analysis.pairs, "surfaces": analysis.surfaces}
    context: dict[str, Any] = {"round": round, "slug": member.project.slug, "analysis": analysis}
    if (whole := request.GET.get("all", "")) in lists:
        page = Paginator(lists[whole], ROWS_PER_PAGE).get_page(request.GET.get("page"))
        context |= {"whole": whole, "page": page, whole: page}
    else:
        context |= {name: rows[:ROWS_IN_OVERVIEW] for name, rows in lists.items()}
    return render(request, "disagreements/overview.html", context)


@project_view(Role.ADJUDICATOR)
def round_mentions(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    round = get_object_or_404(member.project.rounds, number=number)
    ratings = ratings_shown(round, Sight(member.project, member.user))
    selection = Selection(ratings, request.GET)
    page = Paginator(selection.mentions(), ROWS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "round": round,
        "slug": member.project.slug,
        "page": page,
        "rows": _rows(member.project, ratings, list(page)),
        "filters": selection.filters,
        "chips": [(words, _without(request, name)) for name, words in selection.described().items()],
    }
    return render(request, "disagreements/mentions.html", context)


def _without(request: HttpRequest, name: str) -> str:
    query = request.GET.copy()
    for dropped in (name, "page"):
        query.pop(dropped, None)
    return query.urlencode()


def _rows(project: Project, ratings: Ratings, mentions: list[RatedMention]) -> list[dict[str, Any]]:
    concepts = project.catalogue
    opening = Greatest(F("start") - CONTEXT_CHARACTERS, 0)
    places = project.mentions.filter(pk__in=[mention.id for mention in mentions]).values(
        "id",
        name=F("document__name"),
        before=Substr("document__text", opening + 1, F("start") - opening),
        after=Substr("document__text", F("end") + 1, CONTEXT_CHARACTERS),
    )
    place_of = {place["id"]: place for place in places}
    return [
        {
            "mention": mention,
            "place": place_of.get(mention.id),
            "kinds": sorted({c.kind for c in conflicts_in(mention.answers, concepts.hierarchy)}),
            "answers": [
                (name, named(mention.answers[user], concepts))
                for user, name in ratings.annotators.items()
                if user in mention.answers
            ],
        }
        for mention in mentions
    ]
