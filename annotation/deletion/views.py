"""Each page says what will go. Only its form deletes."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from annotation.common.forms import refusals_shown_on
from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from annotation.deletion import deleting
from annotation.deletion.forms import ConfirmProjectForm
from annotation.deletion.remains import remains_of
from normalizers.errors import Note


def _report(request: HttpRequest, name: str, notes: list[Note]) -> None:
    done = _("%(name)s is deleted.") % {"name": name}
    messages.success(request, " ".join([done, *(note.render(_) for note in notes)]))


@project_view(Role.ADMIN)
def delete_document(request: HttpRequest, member: Member, document_id: int) -> HttpResponse:
    project = member.project
    document = get_object_or_404(project.documents, pk=document_id)
    if request.method == "POST":
        remains, warnings = deleting.delete_document(document=document, actor=member.user)
        _report(request, document.name, remains.notes + warnings)
        return redirect("documents", project.slug)
    remains = remains_of(document, member.user)
    context = {
        "project": project,
        "document": document,
        "releases": remains.releases,
        "notes": [note.render(_) for note in remains.notes],
    }
    return render(request, "deletion/document.html", context)


@project_view(Role.ADMIN)
def delete_project(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = ConfirmProjectForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_shown_on(form):
            releases, notes = deleting.delete_project(project=project, actor=member.user, **form.cleaned_data)
            if releases:
                notes.append(Note("Its releases went with it: {names}.", {"names": ", ".join(releases)}))
            _report(request, project.name, notes)
            return redirect("home")
    return render(request, "deletion/project.html", {"project": project, "form": form})


@project_view(Role.ADMIN)
def delete_release(request: HttpRequest, member: Member, release_id: int) -> HttpResponse:
    release = get_object_or_404(member.project.releases, pk=release_id)
    if request.method == "POST":
        _report(request, release.name, deleting.delete_release(release=release, actor=member.user))
        return redirect("releases", member.project.slug)
    return render(request, "deletion/release.html", {"project": member.project, "release": release})
