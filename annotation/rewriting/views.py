from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from annotation.accounts.access import require_site_admin
from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from annotation.guidelines.reading import guideline_for
from annotation.jobs.models import Job
from annotation.jobs.status import status_of
from annotation.labelling.blindness import Sight
from annotation.rewriting import reading
from annotation.rewriting.drafting import DRAFT, choose_model
from annotation.rewriting.forms import DraftModelForm
from annotation.rewriting.links import Linkage
from annotation.rewriting.models import MAX_REWRITE_LENGTH, Action, DraftKind, DraftModel, State
from annotation.rewriting.serializers import RewriteQueueSerializer
from annotation.rewriting.sheets import require_rewriting
from annotation.rewriting.writing import open_sheet
from normalizers.rewriting.checkpoints import is_available

DOCUMENTS_PER_PAGE = 50


@project_view(Role.ANNOTATOR)
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    return _overview(request, member)


def _overview(request: HttpRequest, member: Member, form: DraftModelForm | None = None) -> HttpResponse:
    project = member.project
    require_rewriting(project)
    sight = Sight(project, member.user)
    page = Paginator(project.documents.order_by("id"), DOCUMENTS_PER_PAGE).get_page(request.GET.get("page"))
    model = DraftModel.objects.filter(project=project).first()
    job = Job.objects.filter(kind=DRAFT, project=project.slug).order_by("id").last()
    context = {
        "page": page,
        "documents": reading.summaries(sight, list(page)),
        "model": model,
        "can_generate": is_available(),
        # Its counts move with other people's answers.
        "status": status_of(job) if model and job and member.is_admin and not sight.is_blind else None,
        "form": form or DraftModelForm(initial={"name": model.name if model else ""}),
    }
    return render(request, "rewriting/overview.html", context)


@require_POST
@project_view(Role.ADMIN)
def model(request: HttpRequest, member: Member) -> HttpResponse:
    user = require_site_admin(request)
    form = DraftModelForm(request.POST)
    if not form.is_valid():
        return _overview(request, member, form)
    job = choose_model(project=member.project, actor=user, **form.cleaned_data)
    return redirect("job", job.pk) if job else redirect("rewriting", member.project.slug)


@project_view(Role.ANNOTATOR)
def next_sentence(request: HttpRequest, member: Member) -> HttpResponse:
    require_rewriting(member.project)
    asked = RewriteQueueSerializer(data=request.GET)
    if not asked.is_valid():
        raise Http404
    slug, queue = member.project.slug, asked.validated_data["queue"]
    if found := reading.next_in_queue(Sight(member.project, member.user), **asked.validated_data):
        document, sentence = found
        return redirect(f"{reverse('rewrite', args=[slug, document.pk])}?queue={queue}#{sentence.start}")
    if queue == "review":
        messages.success(request, gettext("No sentence is waiting for review."))
    else:
        messages.success(request, gettext("No sentence is waiting to be written."))
    return redirect("rewriting", slug)


@project_view(Role.ANNOTATOR)
def rewrite(request: HttpRequest, member: Member, document_id: int) -> HttpResponse:
    slug = member.project.slug
    document = get_object_or_404(member.project.documents, pk=document_id)
    sheet = open_sheet(member, document)
    guideline = guideline_for(Sight(member.project, member.user))
    queue = "review" if member.adjudicates and request.GET.get("queue") == "review" else "write"
    setup = {
        "sheet": reading.shown_sheet(sheet, guideline),
        "url": reverse("api_sentences", args=[slug, document.pk]),
        "onward": f"{reverse('rewrite_next', args=[slug])}?queue={queue}&after={document.pk}",
        "queue": reading.QUEUES[queue],
        "states": dict(State.choices),
        "actions": dict(Action.choices),
        "linkages": dict(Linkage.choices),
        "kinds": dict(DraftKind.choices),
    }
    context = {
        "document": document,
        "has_text": bool(sheet.sentences),
        "guideline": guideline,
        "reviewing": queue == "review",
        "max_length": MAX_REWRITE_LENGTH,
        "setup": setup,
    }
    return render(request, "rewriting/rewrite.html", context)
