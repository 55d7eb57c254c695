from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.common.forms import refusals_shown_on
from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from annotation.labelling.blindness import Sight
from annotation.labelling.forms import AssignForm, ReassignForm, RoundForm
from annotation.labelling.leaving import reassign, stranded_in
from annotation.labelling.models import Round
from annotation.labelling.progress import progress_in
from annotation.labelling.rounds import assign, close_round, open_round
from annotation.labelling.selection import shortfalls


@project_view(Role.ADMIN)
def rounds(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = RoundForm(member, request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            settings = form.settings()
            round = open_round(project=project, actor=member.user, **settings)
            for note in shortfalls(round, form.ticked("sources"), settings["annotators"]):
                messages.warning(request, note.render(_))
            messages.success(request, _("The round is open. Its annotators can start now."))
            return redirect("round", project.slug, round.number)
    context = {
        "form": form,
        "rounds": project.rounds.annotate(size=Count("entries")).order_by("-number"),
        "has_mentions": project.mentions.exists(),
    }
    return render(request, "labelling/rounds.html", context)


@project_view(Role.ADMIN)
def round_page(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    round = get_object_or_404(member.project.rounds, number=number)
    form = AssignForm(member, round, request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            assign(round=round, annotators=[form.cleaned_data["annotator"]], actor=member.user)
            return redirect("round", member.project.slug, number)
    return _round_page(request, member, round, form, ReassignForm(member, round))


@project_view(Role.ADMIN)
@require_POST
def reassign_work(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    round = get_object_or_404(member.project.rounds, number=number)
    form = ReassignForm(member, round, request.POST)
    if form.is_valid():
        with refusals_shown_on(form):
            reassign(round=round, actor=member.user, **form.cleaned_data)
            messages.success(request, _("The unsubmitted documents have been reassigned."))
            return redirect("round", member.project.slug, number)
    return _round_page(request, member, round, AssignForm(member, round), form)


def _round_page(
    request: HttpRequest, member: Member, round: Round, form: AssignForm, reassign_form: ReassignForm
) -> HttpResponse:
    sight = Sight(member.project, member.user)
    context = {
        "round": round,
        "form": form,
        "reassign_form": reassign_form,
        **round.entries.aggregate(
            size=Count("id"),
            unaided_count=Count("id", filter=Q(unaided=True)),
            repeated_count=Count("id", filter=Q(repeated=True)),
        ),
        "overlap_percent": round.overlap * 100,
        "progress": progress_in(round, sight),
        "stranded": stranded_in(round),
        "blind": not sight.sees_round(round),
    }
    return render(request, "labelling/round.html", context)


@project_view(Role.ADMIN)
@require_POST
def close(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    close_round(round=get_object_or_404(member.project.rounds, number=number), actor=member.user)
    return redirect("round", member.project.slug, number)
