from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from annotation.agreement.details import details_of
from annotation.agreement.report import headline_of
from annotation.agreement.tally import tally_of
from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from annotation.labelling.blindness import Sight
from annotation.labelling.models import Round, RoundMention

# With up to this many mentions in all rounds together, the page comes with its details.
SMALL_STUDY = 500


@project_view(Role.ADJUDICATOR)
def dashboard(request: HttpRequest, member: Member, number: int | None = None) -> HttpResponse:
    """With `?since=TAG` only the headline, and with `?details=TAG` only the rest, if changed since."""
    rounds = member.project.rounds
    round = rounds.last() if number is None else get_object_or_404(rounds, number=number)
    sight = Sight(member.project, member.user)
    if round and "since" in request.GET:
        return _headline(request, round, sight)
    if round and "details" in request.GET:
        return _details(request, round, sight)
    visible = round is not None and sight.sees_round(round)
    context: dict[str, object] = {"round": round, "visible": visible}
    if round and visible:
        if tally_of(round).is_quick(round):
            context["headline"] = headline_of(round, sight)
        if not RoundMention.objects.filter(round__project=member.project)[SMALL_STUDY:].exists():
            context["details"] = details_of(round, sight)
    return render(request, "agreement/dashboard.html", context)


def _headline(request: HttpRequest, round: Round, sight: Sight) -> HttpResponse:
    headline = headline_of(round, sight)
    if request.GET["since"] == headline.stamp.tag:
        return HttpResponse(status=204)
    return render(request, "agreement/headline.html", {"round": round, "headline": headline})


def _details(request: HttpRequest, round: Round, sight: Sight) -> HttpResponse:
    details = details_of(round, sight)
    if details is None or request.GET["details"] == details.tag:
        return HttpResponse(status=204)
    return render(request, "agreement/details.html", {"round": round, "details": details})
