from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import urlencode

from annotation.adjudication.answers import context_of
from annotation.adjudication.forms import CommentForm
from annotation.adjudication.history import MAX_COMMENT_LENGTH, add_comment, history_of
from annotation.adjudication.models import Queue, Status
from annotation.adjudication.queues import end_of_form, queue_page
from annotation.adjudication.serializers import MAX_REASON_LENGTH, QueueQuerySerializer
from annotation.common.forms import refusals_shown_on
from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from annotation.guidelines.reading import guideline_for
from annotation.labelling.blindness import Sight
from annotation.labelling.models import NilReason
from normalizers.errors import InputError


@project_view(Role.ADJUDICATOR)
def adjudicate(request: HttpRequest, member: Member) -> HttpResponse:
    query = QueueQuerySerializer(data=request.GET)
    if not query.is_valid():
        raise InputError("This address does not name an adjudication queue.")
    queue, q = query.validated_data["queue"], query.validated_data["q"]
    sight = Sight(member.project, member.user)
    page = queue_page(sight, **query.validated_data)
    context = {
        "slug": member.project.slug,
        "queue": queue,
        "q": q,
        "filters": urlencode({k: v for k in ("q", "like", "gold") if (v := query.validated_data.get(k))}),
        "is_narrowed": "like" in query.validated_data or bool(query.validated_data["gold"]),
        "page": page,
        "queues": [(name, label, page["counts"][name]) for name, label in Queue.choices],
        "is_blind": sight.is_blind,
        "rules": guideline_for(sight).rules,
        "statuses": Status.choices,
        "nil_reasons": NilReason.choices,
        "max_comment_length": MAX_COMMENT_LENGTH,
        "max_reason_length": MAX_REASON_LENGTH,
    }
    return render(request, "adjudication/adjudicate.html", context)


@project_view(Role.ADJUDICATOR)
def next_form(request: HttpRequest, member: Member, mention_id: int) -> HttpResponse:
    """Go on to the next surface form whose gold is inconsistent."""
    get_object_or_404(member.project.mentions, pk=mention_id)
    after = end_of_form(Sight(member.project, member.user), mention_id)
    query = urlencode([("queue", Queue.INCONSISTENT), ("q", request.GET.get("q", "")), ("after", str(after))])
    return redirect(f"{reverse('adjudicate', args=[member.project.slug])}?{query}")


@project_view(Role.ADJUDICATOR)
def mention_history(request: HttpRequest, member: Member, mention_id: int) -> HttpResponse:
    mention = get_object_or_404(member.project.mentions.select_related("document"), pk=mention_id)
    history = history_of(Sight(member.project, member.user), mention)
    form = CommentForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_shown_on(form):
            add_comment(member=member, mention_id=mention_id, text=form.cleaned_data["text"])
            return redirect(request.path)
    for event in history["events"]:
        event["nil_label"] = dict(NilReason.choices).get(event.get("nil_reason"))
    text = mention.document.text
    context = {
        **history,
        **context_of(mention, text, len(text)),
        "slug": member.project.slug,
        "mention": mention,
        "status": Status(history["status"]),
        "form": form,
    }
    return render(request, "adjudication/history.html", context)
