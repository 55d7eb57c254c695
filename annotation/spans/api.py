from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from annotation.spans import serializers
from annotation.spans.editing import Span, edit_spans, set_certainty
from annotation.spans.reading import spans_of


@extend_schema(methods=["GET"], operation_id="spans_list", responses=serializers.SpanListSerializer)
@extend_schema(
    methods=["POST"],
    operation_id="spans_edit",
    request=serializers.SpanEditSerializer,
    responses=serializers.SpanEditedSerializer,
)
@api_view(["GET", "POST"])
@project_view(Role.ADJUDICATOR)
def spans(request: Request, member: Member, document_id: int) -> Response:
    """A document's mentions. One edit removes some and adds others, and so can resize, split or merge."""
    document = get_object_or_404(member.project.documents, pk=document_id)
    if request.method != "POST":
        return Response(spans_of(document))
    form = serializers.SpanEditSerializer(data=request.data)
    form.is_valid(raise_exception=True)
    asked = form.validated_data
    edit = edit_spans(
        document=document,
        version=asked["version"],
        remove=asked["remove"],
        add=[Span(**span) for span in asked["add"]],
        actor=member.user,
    )
    outcome = {"added": [m.pk for m in edit.added], "held_back": [round.number for round in edit.held_back]}
    return Response(spans_of(document) | outcome)


@extend_schema(
    operation_id="spans_certainty",
    request=serializers.SpanCertaintySerializer,
    responses=serializers.SpanCertaintySerializer,
)
@api_view(["PUT"])
@project_view(Role.ADJUDICATOR)
def certainty(request: Request, member: Member, mention_id: int) -> Response:
    """Set a mention's certainty. It keeps its labels."""
    mention = get_object_or_404(member.project.mentions, pk=mention_id)
    form = serializers.SpanCertaintySerializer(data=request.data)
    form.is_valid(raise_exception=True)
    set_certainty(mention=mention, certainty=form.validated_data["certainty"], actor=member.user)
    return Response({"certainty": mention.certainty})
