from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from annotation.accounts.access import require_site_admin
from annotation.common.api import Pagination
from annotation.corpus.access import project_view
from annotation.corpus.models import Document, Member, Role
from annotation.guidelines.diffs import text_diff
from annotation.guidelines.reading import guideline_for
from annotation.labelling.blindness import Sight
from annotation.rewriting import reading, serializers, writing
from annotation.rewriting.drafting import choose_model
from annotation.rewriting.sheets import require_rewriting
from normalizers.rewriting.constraints import is_met


def _valid(serializer: type[Serializer[Any]], data: Any) -> dict[str, Any]:
    sent = serializer(data=data)
    sent.is_valid(raise_exception=True)
    return dict(sent.validated_data)


def _document(member: Member, document_id: int) -> Document:
    return get_object_or_404(member.project.documents, pk=document_id)


def _sheet_response(member: Member, document: Document) -> Response:
    sheet = writing.open_sheet(member, document)
    return Response(reading.shown_sheet(sheet, guideline_for(Sight(member.project, member.user))))


@extend_schema(
    operation_id="rewriting_documents",
    parameters=[OpenApiParameter("limit", int), OpenApiParameter("offset", int)],
    responses=serializers.SheetPageSerializer,
)
@api_view(["GET"])
@project_view(Role.ANNOTATOR)
def documents(request: Request, member: Member) -> Response:
    """How many sentences of each document are in each state."""
    require_rewriting(member.project)
    pages = Pagination()
    page = pages.paginate_queryset(member.project.documents.order_by("id"), request) or []
    return pages.get_paginated_response(reading.summaries(Sight(member.project, member.user), page))


@extend_schema(
    operation_id="rewriting_next",
    parameters=[serializers.RewriteQueueSerializer],
    responses={200: serializers.QueuedSentenceSerializer, 204: None},
)
@api_view(["GET"])
@project_view(Role.ANNOTATOR)
def next_sentence(request: Request, member: Member) -> Response:
    """The next sentence to write or to review; 204 if there is none."""
    require_rewriting(member.project)
    asked = _valid(serializers.RewriteQueueSerializer, request.query_params)
    if found := reading.next_in_queue(Sight(member.project, member.user), **asked):
        document, sentence = found
        return Response({"document_id": document.pk, "start": sentence.start, "end": sentence.end})
    return Response(status=204)


@extend_schema(operation_id="rewriting_sentences", responses=serializers.SheetSerializer)
@api_view(["GET"])
@project_view(Role.ANNOTATOR)
def sentences(request: Request, member: Member, document_id: int) -> Response:
    """A document's sentences, with their constraints, drafts and history."""
    return _sheet_response(member, _document(member, document_id))


@extend_schema(
    operation_id="rewriting_check",
    request=serializers.RewriteTextSerializer,
    responses=serializers.RewriteCheckSerializer,
)
@api_view(["POST"])
@project_view(Role.ANNOTATOR)
def check(request: Request, member: Member, document_id: int) -> Response:
    """Which constraints a text meets, and how it differs from the sentence. The text is not stored."""
    asked = _valid(serializers.RewriteTextSerializer, request.data)
    sheet = writing.open_sheet(member, _document(member, document_id))
    sentence = sheet.sentence(asked["start"], asked["end"])
    met = [is_met(constraint, asked["text"]) for constraint in sentence.constraints]
    diff = [list(piece) for piece in text_diff(sentence.text, asked["text"])]
    constraints = [constraint._asdict() for constraint in sentence.constraints]
    return Response({"constraints": constraints, "met": met, "diff": diff})


@extend_schema(
    operation_id="rewriting_revise",
    request=serializers.NewRevisionSerializer,
    responses=serializers.SheetSerializer,
)
@api_view(["POST"])
@project_view(Role.ANNOTATOR)
def revise(request: Request, member: Member, document_id: int) -> Response:
    """Write, leave out, approve or return a sentence. 409 if it has changed since `version`."""
    document = _document(member, document_id)
    writing.revise(
        member=member, document=document, **_valid(serializers.NewRevisionSerializer, request.data)
    )
    return _sheet_response(member, document)


@extend_schema(
    operation_id="rewriting_merge",
    request=serializers.SentenceSpanSerializer,
    responses=serializers.SheetSerializer,
)
@api_view(["POST"])
@project_view(Role.ANNOTATOR)
def merge(request: Request, member: Member, document_id: int) -> Response:
    """Join a sentence and the one after it."""
    document = _document(member, document_id)
    asked = _valid(serializers.SentenceSpanSerializer, request.data)
    writing.merge_with_next(member=member, document=document, **asked)
    return _sheet_response(member, document)


@extend_schema(
    operation_id="rewriting_split",
    request=serializers.SentenceSplitSerializer,
    responses=serializers.SheetSerializer,
)
@api_view(["POST"])
@project_view(Role.ANNOTATOR)
def split(request: Request, member: Member, document_id: int) -> Response:
    """Cut a sentence in two, outside its mentions."""
    document = _document(member, document_id)
    writing.split(
        member=member, document=document, **_valid(serializers.SentenceSplitSerializer, request.data)
    )
    return _sheet_response(member, document)


@extend_schema(
    operation_id="rewriting_model",
    request=serializers.DraftModelSerializer,
    responses=serializers.DraftModelSerializer,
)
@api_view(["POST"])
@project_view(Role.ADMIN)
def model(request: Request, member: Member) -> Response:
    """Name the model that drafts rewrites, and queue the drafts that are missing. For site admins."""
    user = require_site_admin(request)
    asked = _valid(serializers.DraftModelSerializer, request.data)
    job = choose_model(project=member.project, actor=user, **asked)
    return Response(asked | {"job_id": job.pk if job else None})
