"""Projects and their documents."""

from django.core.paginator import Paginator
from django.db.models import Count
from django.db.models.functions import Left
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.accounts.access import require_site_admin, user_of
from annotation.common.forms import refusals_shown_on
from annotation.corpus import projects
from annotation.corpus.access import project_view, projects_with_roles
from annotation.corpus.forms import DocumentFilterForm, ProjectForm
from annotation.corpus.listing import listed_documents
from annotation.corpus.models import Member, Role
from annotation.vocabularies.models import Edition

DOCUMENTS_PER_PAGE = 50
OPENING_LENGTH = 100


def home(request: HttpRequest) -> HttpResponse:
    context = {"places": projects_with_roles(user_of(request)), "has_vocabulary": Edition.objects.exists()}
    return render(request, "corpus/home.html", context)


def create_project(request: HttpRequest) -> HttpResponse:
    user = require_site_admin(request)
    data = request.POST if request.method == "POST" else None
    form = ProjectForm(data, initial={"edition": request.GET.get("edition")})
    if form.is_valid():
        with refusals_shown_on(form):
            project = projects.create_project(**form.cleaned_data, actor=user)
            return redirect("project", project.slug)
    context = {"form": form, "has_vocabulary": Edition.objects.exists()}
    return render(request, "corpus/create_project.html", context)


@project_view(Role.ADMIN)
def documents(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = DocumentFilterForm(request.GET)
    listed = listed_documents(project, **form.cleaned_data) if form.is_valid() else project.documents.none()
    listed = listed.annotate(opening=Left("text", OPENING_LENGTH))
    sources = dict(project.documents.values_list("source").annotate(count=Count("id")).order_by("source"))
    context = {
        "project": project,
        "filter": form.cleaned_data,
        "page": Paginator(listed, DOCUMENTS_PER_PAGE).get_page(request.GET.get("page")),
        "sources": list(sources.items()),
        "document_count": sum(sources.values()),
        "mention_count": project.mentions.filter(retired_at=None).count(),
    }
    return render(request, "corpus/documents.html", context)


@project_view(Role.ADMIN)
def document(request: HttpRequest, member: Member, document_id: int) -> HttpResponse:
    document = get_object_or_404(member.project.documents, pk=document_id)
    mentions = document.mentions.filter(retired_at=None).order_by("start", "end")
    ids = member.project.documents.order_by("id").values_list("id", flat=True)
    context = {
        "project": member.project,
        "document": document,
        "mentions": mentions,
        "previous_id": ids.filter(pk__lt=document.pk).last(),
        "next_id": ids.filter(pk__gt=document.pk).first(),
    }
    return render(request, "corpus/document.html", context)
