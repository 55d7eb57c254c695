from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.corpus.access import project_view
from annotation.corpus.models import Document, Member, Role
from annotation.labelling.labels import Draft, save_label, submit_document
from annotation.workbench import serializers
from annotation.workbench.owner import owner_only
from annotation.workbench.reading import Desk, own_round

OWNER = OpenApiParameter("owner", description="Sent by the screen: 401 if someone else has since signed in.")

# Building a serializer copies all its fields, which would be a tenth of a save. Validating changes none.
_label_form = serializers.WorkLabelSerializer()


@extend_schema(operation_id="work_list", parameters=[OWNER], responses=serializers.WorkListSerializer)
@api_view(["GET"])
@owner_only
@project_view(Role.ANNOTATOR)
def documents(request: Request, member: Member, number: int) -> Response:
    """Your documents in the round, with your progress."""
    return Response({"documents": Desk(member, own_round(member, number)).documents()})


@extend_schema(operation_id="work_document", parameters=[OWNER], responses=serializers.WorkDocumentSerializer)
@api_view(["GET"])
@owner_only
@project_view(Role.ANNOTATOR)
def document(request: Request, member: Member, number: int, document_id: int) -> Response:
    """A document with your verdicts, and advice on up to 25 mentions around the first untouched one."""
    return Response(Desk(member, own_round(member, number)).document(document_id))


@extend_schema(
    operation_id="work_advice",
    parameters=[OWNER, serializers.WorkOffsetSerializer],
    responses=serializers.WorkAdviceSerializer,
)
@api_view(["GET"])
@owner_only
@project_view(Role.ANNOTATOR)
def advice(request: Request, member: Member, number: int, document_id: int) -> Response:
    """Candidates and triggered rules for 25 of the document's mentions, from `offset`."""
    query = serializers.WorkOffsetSerializer(data=request.query_params)
    query.is_valid(raise_exception=True)
    desk = Desk(member, own_round(member, number))
    return Response(desk.advice(document_id, query.validated_data["offset"]))


@extend_schema(
    operation_id="work_label",
    parameters=[OWNER],
    request=serializers.WorkLabelSerializer,
    responses=serializers.WorkSavedSerializer,
)
@api_view(["POST"])
@owner_only
@project_view(Role.ANNOTATOR)
def label(request: Request, member: Member, assignment_id: int) -> Response:
    """Add a label to one of your assignments. Earlier labels stay in its history."""
    draft = Draft(**_label_form.run_validation(request.data))
    saved = save_label(member=member, assignment_id=assignment_id, draft=draft)
    spans = Document.objects.filter(assignments=assignment_id).values_list("spans_version", flat=True)
    versions = {"guideline_version": member.project.guideline_version, "spans_version": spans.get()}
    return Response({"key": saved.key, "stale": saved.stale, **versions})


@extend_schema(
    operation_id="work_submit",
    parameters=[OWNER],
    request=serializers.WorkSubmissionSerializer,
    responses=serializers.WorkSubmittedSerializer,
)
@api_view(["POST"])
@owner_only
@project_view(Role.ANNOTATOR)
def submit(request: Request, member: Member, number: int, document_id: int) -> Response:
    """Lock your answers in the document. Submitting twice changes nothing."""
    round = own_round(member, number)
    form = serializers.WorkSubmissionSerializer(data=request.data)
    form.is_valid(raise_exception=True)
    listed = form.validated_data.get("assignments")
    shown = None if listed is None else set(listed)
    submitted = submit_document(member=member, round=round, document_id=document_id, shown=shown)
    return Response({"submitted": submitted, "reopened": Desk(member, round).amended_document_ids()})
