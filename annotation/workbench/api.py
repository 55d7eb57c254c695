from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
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
    version = member.project.guideline_version
    return Response({"key": saved.key, "stale": saved.stale, "guideline_version": version})


@extend_schema(
    operation_id="work_submit",
    parameters=[OWNER],
    request=None,
    responses=serializers.WorkSubmittedSerializer,
)
@api_view(["POST"])
@owner_only
@project_view(Role.ANNOTATOR)
def submit(request: Request, member: Member, number: int, document_id: int) -> Response:
    """Lock your answers in the document. Submitting twice changes nothing."""
    submit_document(member=member, round=own_round(member, number), document_id=document_id)
    return Response({"submitted": True})
