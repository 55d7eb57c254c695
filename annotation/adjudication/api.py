from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.adjudication.cases import cases_of
from annotation.adjudication.history import add_comment, history_of
from annotation.adjudication.queues import queue_page
from annotation.adjudication.rulings import make_ruling, undo_ruling
from annotation.adjudication.serializers import (
    CaseSerializer,
    MentionHistorySerializer,
    NewCommentSerializer,
    NewRulingSerializer,
    QueuePageSerializer,
    QueueQuerySerializer,
    RulingBasisSerializer,
)
from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from annotation.labelling.blindness import Sight


def _case_response(member: Member, mention_id: int) -> Response:
    sight = Sight(member.project, member.user)
    sight.require_mention(mention_id)
    return Response(cases_of(sight, [mention_id])[0])


@extend_schema(operation_id="list_cases", parameters=[QueueQuerySerializer], responses=QueuePageSerializer)
@api_view(["GET"])
@project_view(Role.ADJUDICATOR)
def queue(request: Request, member: Member) -> Response:
    """A page of an adjudication queue. Whoever reads it cannot afterwards be assigned to those rounds."""
    query = QueueQuerySerializer(data=request.query_params)
    query.is_valid(raise_exception=True)
    return Response(queue_page(Sight(member.project, member.user), **query.validated_data))


@extend_schema(operation_id="get_case", responses=CaseSerializer)
@api_view(["GET"])
@project_view(Role.ADJUDICATOR)
def case(request: Request, member: Member, mention_id: int) -> Response:
    """One mention's locked answers and ruling, without names."""
    get_object_or_404(member.project.mentions, pk=mention_id, retired_at=None)
    return _case_response(member, mention_id)


@extend_schema(operation_id="make_ruling", request=NewRulingSerializer, responses=CaseSerializer)
@api_view(["POST"])
@project_view(Role.ADJUDICATOR)
def ruling(request: Request, member: Member, mention_id: int) -> Response:
    """Rule on a mention. Sending the same request again stores nothing more."""
    body = NewRulingSerializer(data=request.data)
    body.is_valid(raise_exception=True)
    make_ruling(member=member, mention_id=mention_id, **body.validated_data)
    return _case_response(member, mention_id)


@extend_schema(operation_id="undo_ruling", request=RulingBasisSerializer, responses=CaseSerializer)
@api_view(["POST"])
@project_view(Role.ADJUDICATOR)
def undo(request: Request, member: Member, mention_id: int) -> Response:
    """Withdraw the ruling in force. The one that it replaced, if any, holds again."""
    body = RulingBasisSerializer(data=request.data)
    body.is_valid(raise_exception=True)
    undo_ruling(member=member, mention_id=mention_id, **body.validated_data)
    return _case_response(member, mention_id)


@extend_schema(operation_id="get_mention_history", responses=MentionHistorySerializer)
@api_view(["GET"])
@project_view(Role.ADJUDICATOR)
def history(request: Request, member: Member, mention_id: int) -> Response:
    """A mention's submitted labels, rulings, review requests and comments, from the oldest."""
    mention = get_object_or_404(member.project.mentions, pk=mention_id)
    return Response(history_of(Sight(member.project, member.user), mention))


@extend_schema(operation_id="comment_on_mention", request=NewCommentSerializer, responses=CaseSerializer)
@api_view(["POST"])
@project_view(Role.ADJUDICATOR)
def comment(request: Request, member: Member, mention_id: int) -> Response:
    """Add a comment, which adjudicators and admins see."""
    body = NewCommentSerializer(data=request.data)
    body.is_valid(raise_exception=True)
    add_comment(member=member, mention_id=mention_id, **body.validated_data)
    return _case_response(member, mention_id)
