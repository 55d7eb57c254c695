from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.html import format_html_join

from annotation.agreement.ratings import Ratings
from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from annotation.disagreements.analysis import ratings_shown
from annotation.disagreements.surfaces import surfaces_in
from annotation.labelling.blindness import Sight
from annotation.termmap.forms import MapForm
from annotation.termmap.models import TermMap
from annotation.termmap.picture import SHAPES, Picture, Point, labels_for
from annotation.termmap.scheduling import request_map

FORMS_PER_PAGE = 15


@project_view(Role.ADJUDICATOR)
def term_map(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    """The newest map, or the one named by `?map=ID`. A POST draws another."""
    project = member.project
    round = get_object_or_404(project.rounds, number=number)
    sight = Sight(project, member.user)
    sight.require_round(round)
    maps = list(project.term_maps.order_by("-drawn_at").defer("points", "topic_ngrams", "joins"))
    chosen = [one for one in maps if str(one.pk) == request.GET.get("map")] or maps
    shown = project.term_maps.get(pk=chosen[0].pk) if chosen else None
    initial = {"topics": shown.topics, "ngrams": shown.ngrams} if shown else {}
    form = MapForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        return redirect("job", request_map(project, **form.cleaned_data, number=number, user=member.user).pk)
    context = {"round": round, "slug": project.slug, "form": form, "map": shown, "maps": maps}
    if shown:
        context |= _drawing(request, shown, ratings_shown(round, sight))
    return render(request, "termmap/map.html", context)


def _drawing(request: HttpRequest, shown: TermMap, ratings: Ratings) -> dict[str, Any]:
    by_source = request.GET.get("colour") == "source"
    picture = Picture(shown, surfaces_in(ratings), by_source=by_source)
    topic = next((g for g in picture.topics if str(g.number) == request.GET.get("topic")), None)
    branch = next((g for g in picture.branches if str(g.number) == request.GET.get("branch")), None)
    points = (topic or branch or picture).points
    listed = set(map(id, points))
    return {
        "picture": picture,
        "by_source": by_source,
        "topic": topic,
        "branch": branch,
        "topics": list(zip(picture.topics, shown.topic_ngrams, strict=True)),
        "shapes": SHAPES,
        "faded_marks": _marks([point for point in picture.points if id(point) not in listed]),
        "marks": _marks(points),
        "labels": labels_for(points),
        "page": Paginator(points, FORMS_PER_PAGE).get_page(request.GET.get("page")),
    }


def _marks(points: list[Point]) -> str:
    """Built here because a template is slow over 2,000 points. The most disputed end up on top."""
    return format_html_join(
        "",
        '<a href="../mentions/?surface={0}" tabindex="-1"><title>{1}</title>'
        '<use href="#shape-{2}" class="series-{2}" transform="translate({3} {4}) scale({5})"/></a>',
        (
            (p.surface.sample_id, p.surface.text, p.series, p.x, p.y, f"{p.radius:.1f}")
            for p in reversed(points)
        ),
    )
