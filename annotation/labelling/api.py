from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.accounts.models import User
from annotation.common.errors import Forbidden, Refusal
from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from annotation.labelling.models import Round
from annotation.labelling.rounds import assign, close_round, open_round
from annotation.labelling.selection import assignable_people, select_mentions


class RoundSerializer(serializers.ModelSerializer[Round]):
    class Meta:
        model = Round
        fields = ["number", "name", "created_at", "closed_at"]


def _values(**options: Any) -> serializers.ListField:
    return serializers.ListField(
        child=serializers.CharField(max_length=200, allow_blank=True), max_length=1000, **options
    )


class AnnotatorsSerializer(serializers.Serializer):
    annotators = _values(min_length=1, help_text="Usernames.")


class NewRoundSerializer(AnnotatorsSerializer):
    name = serializers.CharField(max_length=200)
    sources = _values(required=False)
    certainties = _values(required=False)
    only_new = serializers.BooleanField(default=False, help_text="Leave out mentions of earlier rounds.")


def _people(member: Member, usernames: list[str]) -> list[User]:
    people = {user.username: user for user in assignable_people(member.project, member.user)}
    for username in usernames:
        if username not in people:
            raise Refusal("{name} is not a member of this project.", name=username)
    return [people[username] for username in dict.fromkeys(usernames)]


@extend_schema(methods=["GET"], operation_id="list_rounds", responses=RoundSerializer(many=True))
@extend_schema(
    methods=["POST"], operation_id="open_round", request=NewRoundSerializer, responses={201: RoundSerializer}
)
@api_view(["GET", "POST"])
@project_view(Role.ANNOTATOR)
def rounds(request: Request, member: Member) -> Response:
    """List the rounds, or, as an admin, open one."""
    if request.method != "POST":
        return Response(RoundSerializer(member.project.rounds.all(), many=True).data)
    if not member.is_admin:
        raise Forbidden("Your role in this project does not allow this.")
    given = NewRoundSerializer(data=request.data)
    given.is_valid(raise_exception=True)
    choices = dict(given.validated_data)
    round = open_round(
        project=member.project,
        name=choices.pop("name"),
        annotators=_people(member, choices.pop("annotators")),
        mentions=select_mentions(member.project, **choices),
        actor=member.user,
    )
    return Response(RoundSerializer(round).data, status.HTTP_201_CREATED)


@extend_schema(operation_id="assign_round", request=AnnotatorsSerializer, responses=RoundSerializer)
@api_view(["POST"])
@project_view(Role.ADMIN)
def annotators(request: Request, member: Member, number: int) -> Response:
    """Give more people the round's mentions."""
    round = get_object_or_404(member.project.rounds, number=number)
    given = AnnotatorsSerializer(data=request.data)
    given.is_valid(raise_exception=True)
    assign(round=round, annotators=_people(member, given.validated_data["annotators"]), actor=member.user)
    return Response(RoundSerializer(round).data)


@extend_schema(operation_id="close_round", request=None, responses=RoundSerializer)
@api_view(["POST"])
@project_view(Role.ADMIN)
def close(request: Request, member: Member, number: int) -> Response:
    """End the round for good."""
    round = get_object_or_404(member.project.rounds, number=number)
    close_round(round=round, actor=member.user)
    return Response(RoundSerializer(round).data)
