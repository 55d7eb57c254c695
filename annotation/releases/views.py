from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import get_language
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from annotation.common.forms import refusals_shown_on
from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from annotation.labelling.blindness import Sight
from annotation.releases.forms import ReleaseForm
from annotation.releases.models import Archive
from annotation.releases.reading import download, release_for, releases_for
from annotation.releases.requesting import pending_jobs, request_release


@require_http_methods(["GET", "HEAD", "POST"])
@project_view(Role.ADMIN)
def releases(request: HttpRequest, member: Member) -> HttpResponse:
    project, made = member.project, releases_for(member)
    form = ReleaseForm(request.POST or None, initial={"language": get_language()})
    if form.is_valid():
        with refusals_shown_on(form):
            job = request_release(project=project, options=form.options(), actor=member.user)
            return redirect("job", job.pk)
    context = {
        "project": project,
        "releases": made,
        "pending": pending_jobs(project),
        "form": form,
        "has_open_round": project.rounds.filter(closed_at=None).exists(),
    }
    return render(request, "releases/releases.html", context)


@require_safe
@project_view(Role.ADMIN)
def release_card(request: HttpRequest, member: Member, release_id: int) -> HttpResponse:
    release = release_for(member, release_id)
    Sight(member.project, member.user).record_seen()
    body = Archive.objects.values_list("card", flat=True).get(release=release)
    return render(request, "releases/view.html", {"release": release, "body": body})


@require_POST
@project_view(Role.ADMIN)
def download_release(request: HttpRequest, member: Member, release_id: int) -> HttpResponse:
    return download(member, release_id)
