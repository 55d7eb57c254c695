from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.adjudication.models import Queue, Status
from annotation.adjudication.queues import queue_page
from annotation.adjudication.serializers import MAX_REASON_LENGTH, QueueQuerySerializer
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
    page = queue_page(sight, queue=queue, q=q)
    context = {
        "slug": member.project.slug,
        "queue": queue,
        "q": q,
        "page": page,
        "queues": [(name, label, page["counts"][name]) for name, label in Queue.choices],
        "is_blind": sight.is_blind,
        "rules": guideline_for(sight).rules,
        "statuses": Status.choices,
        "nil_reasons": NilReason.choices,
        "max_reason_length": MAX_REASON_LENGTH,
    }
    return render(request, "adjudication/adjudicate.html", context)
