from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from annotation.agreement.report import report_on
from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from annotation.labelling.blindness import Sight
from annotation.labelling.progress import progress_in


@project_view(Role.ADJUDICATOR)
def dashboard(request: HttpRequest, member: Member, number: int | None = None) -> HttpResponse:
    """With `?since=REVISION`, only the figures, and only if the round has changed since."""
    rounds = member.project.rounds
    round = rounds.last() if number is None else get_object_or_404(rounds, number=number)
    sight = Sight(member.project, member.user)
    context = {"round": round, "rounds": rounds.all()}
    if round and "since" in request.GET:
        sight.require_round(round)
        if request.GET["since"] == str(round.revision):
            return HttpResponse(status=204)
    if round and sight.sees_round(round):
        context |= {"report": report_on(round, sight), "progress": progress_in(round, sight)}  # type: ignore[dict-item]
    return render(request, f"agreement/{'figures' if 'since' in request.GET else 'dashboard'}.html", context)
