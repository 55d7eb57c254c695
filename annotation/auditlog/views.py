from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.accounts.access import require_site_admin
from annotation.accounts.models import User
from annotation.auditlog.events import narrowed, readable_events
from annotation.auditlog.forms import FilterForm
from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Project, Role

EVENTS_PER_PAGE = 100


def _log(request: HttpRequest, reader: User, project: Project | None) -> HttpResponse:
    events, blind = readable_events(reader, project)
    form = FilterForm(request.GET)
    actions = events.order_by("action").values_list("action", "action").distinct()
    form.fields["action"].widget.choices = [("", ""), *actions]
    if project:
        del form.fields["project"]
    events = narrowed(events, **form.cleaned_data) if form.is_valid() else events.none()
    page = Paginator(events, EVENTS_PER_PAGE).get_page(request.GET.get("page"))
    context = {"project": project, "form": form, "page": page, "blind": blind}
    return render(request, "auditlog/log.html", context)


def site_log(request: HttpRequest) -> HttpResponse:
    return _log(request, require_site_admin(request), None)


@project_view(Role.ADMIN)
def project_log(request: HttpRequest, member: Member) -> HttpResponse:
    return _log(request, member.user, member.project)
