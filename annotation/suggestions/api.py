from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.accounts.access import require_site_admin, user_of
from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from annotation.jobs.api import JobSerializer, job_response
from annotation.labelling.blindness import Sight
from annotation.suggestions import serializers, serving
from annotation.suggestions.report import report_for
from annotation.suggestions.report_serializers import ModelStateSerializer
from annotation.suggestions.scheduling import report_job, request_report
from annotation.suggestions.stored import as_data
from annotation.suggestions.term_lists import Shelf
from annotation.vocabularies.models import Edition
from normalizers.documents import Document, Mention

_LISTS = serializers.TermListSerializer(many=True)
_UPLOAD = {"multipart/form-data": serializers.TermListUploadSerializer}


@extend_schema(
    operation_id="link", request=serializers.LinkSerializer, responses=serializers.LinkedSerializer
)
@api_view(["POST"])
@project_view(Role.ANNOTATOR)
def link(request: Request, member: Member) -> Response:
    """Candidates from the project's model. Nothing is stored, and no document gets its own gold back."""
    project = member.project
    Sight(project, member.user).require_everything()
    body = serializers.LinkSerializer(data=request.data)
    body.is_valid(raise_exception=True)
    sent = body.validated_data["documents"]
    documents = [Document(**{**d, "mentions": [Mention(**m) for m in d["mentions"]]}) for d in sent]
    predicted, trained_at = serving.link(project, documents, body.validated_data["top"])
    name = project.catalogue.name
    for document, predictions in zip(sent, predicted, strict=True):
        for mention, prediction in zip(document["mentions"], predictions, strict=True):
            mention.update(as_data(prediction))
            for candidate in mention["candidates"]:
                candidate["name"] = name(candidate["code"])
    linked = [{"id": document["id"], "mentions": document["mentions"]} for document in sent]
    return Response({"trained_at": trained_at, "documents": linked})


@extend_schema(methods=["GET"], operation_id="get_model_report", responses=ModelStateSerializer)
@extend_schema(methods=["POST"], operation_id="evaluate_model", request=None, responses={202: JobSerializer})
@api_view(["GET", "POST"])
@project_view(Role.ADJUDICATOR)
def model(request: Request, member: Member) -> Response:
    """Every method against each annotator, the agreed set and gold. POST computes it anew."""
    sight = Sight(member.project, member.user)
    sight.require_everything()
    if request.method == "POST":
        return job_response(request_report(project=member.project, actor=member.user))
    job = report_job(member.project)
    return Response({"report": report_for(sight), "computing": bool(job and not job.finished_at)})


def _list_or_add(request: Request, shelf: Shelf) -> Response:
    if request.method != "POST":
        return Response(serializers.TermListSerializer(shelf.in_use, many=True).data)
    upload = serializers.TermListUploadSerializer(data=request.data)
    upload.is_valid(raise_exception=True)
    return job_response(shelf.queue(**upload.validated_data, actor=user_of(request)))


@extend_schema(methods=["GET"], operation_id="list_term_lists", responses=_LISTS)
@extend_schema(
    methods=["POST"], operation_id="import_term_list", request=_UPLOAD, responses={202: JobSerializer}
)
@api_view(["GET", "POST"])
def term_lists(request: Request, edition_id: int) -> Response:
    """The dictionaries and abbreviation lists of this edition's vocabulary, for site admins."""
    require_site_admin(request)
    return _list_or_add(request, Shelf(get_object_or_404(Edition, pk=edition_id)))


@extend_schema(operation_id="remove_term_list", responses={204: None})
@api_view(["DELETE"])
def term_list(request: Request, edition_id: int, list_id: int) -> Response:
    """Remove a list from the vocabulary, and so from all its projects."""
    user = require_site_admin(request)
    Shelf(get_object_or_404(Edition, pk=edition_id)).remove(list_id=list_id, actor=user)
    return Response(status=204)


@extend_schema(methods=["GET"], operation_id="list_project_term_lists", responses=_LISTS)
@extend_schema(
    methods=["POST"], operation_id="import_project_term_list", request=_UPLOAD, responses={202: JobSerializer}
)
@api_view(["GET", "POST"])
@project_view(Role.ADMIN)
def project_term_lists(request: Request, member: Member) -> Response:
    """The dictionaries and abbreviation lists that the project uses. An upload is for it alone."""
    return _list_or_add(request, Shelf.of_project(member.project))


@extend_schema(operation_id="remove_project_term_list", responses={204: None})
@api_view(["DELETE"])
@project_view(Role.ADMIN)
def project_term_list(request: Request, member: Member, list_id: int) -> Response:
    """Remove one of the project's own lists."""
    Shelf.of_project(member.project).remove(list_id=list_id, actor=member.user)
    return Response(status=204)
