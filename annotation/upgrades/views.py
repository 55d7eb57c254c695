from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from annotation.labelling.blindness import Sight
from annotation.upgrades.api import UpgradeQuerySerializer, UpgradeSerializer
from annotation.upgrades.preview import Preview, newer_edition
from annotation.upgrades.upgrading import upgrade_project
from normalizers.errors import InputError

PAGE_SIZE = 50


@project_view(Role.ADMIN)
def upgrade(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    confirmed = request.method == "POST"
    sent = UpgradeSerializer(data=request.POST) if confirmed else UpgradeQuerySerializer(data=request.GET)
    if not sent.is_valid():
        raise InputError("Choose an edition to move to.")
    edition = newer_edition(project, pk=sent.validated_data.get("edition"))
    if edition is None:
        return render(request, "upgrades/newest.html", {"project": project})
    if confirmed:
        sent_back = upgrade_project(project=project, edition=edition, actor=member.user)
        done = _("The project is now on %(edition)s. Gold mentions sent back to the adjudicators: %(count)s.")
        messages.success(request, done % {"edition": edition.label, "count": f"{sent_back:,}"})
        return redirect("project", project.slug)
    preview = Preview(Sight(project, member.user), edition)
    page = Paginator(preview.changes, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "project": project,
        "edition": edition,
        "others": project.edition.newer().exclude(pk=edition.pk),
        "blind": preview.usage is None,
        "summary": preview.summary(),
        "page": page,
        "changes": [preview.describe(change) for change in page],
    }
    return render(request, "upgrades/preview.html", context)
