from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.errors import Forbidden, Refusal
from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from annotation.labelling.leaving import reassign
from annotation.labelling.models import Round
from annotation.labelling.rounds import MAX_SETTING, assign, close_round, open_round, round_named
from annotation.labelling.selection import (
    DEFAULT_UNAIDED_PERCENT,
    annotators_of,
    fresh_seed,
    people_named,
    select_mentions,
    shortfalls,
)


class RoundSerializer(serializers.ModelSerializer[Round]):
    class Meta:
        model = Round
        fields = ["number", "name", "created_at", "closed_at", "seed", "per_source", "per_mention"]
        fields += ["overlap", "unaided_share", "shows_suggestions"]


class OpenedRoundSerializer(RoundSerializer):
    notes = serializers.ListField(
        child=serializers.CharField(), help_text="Where the round got less than was asked for."
    )

    class Meta(RoundSerializer.Meta):
        fields = [*RoundSerializer.Meta.fields, "notes"]


def _whole(least: int, help_text: str) -> serializers.IntegerField:
    return serializers.IntegerField(
        min_value=least, max_value=MAX_SETTING, required=False, help_text=help_text
    )


def _share(default: float, help_text: str) -> serializers.FloatField:
    return serializers.FloatField(min_value=0, max_value=1, default=default, help_text=help_text)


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
    again = _whole(1, "The number of an earlier round whose mentions are to be labelled again.")
    per_source = _whole(1, "Draw this many mentions from each source. By default, take all.")
    per_mention = _whole(1, "Annotators per mention. By default, everyone.")
    overlap = _share(1.0, "The share of documents that get `per_mention` annotators. The rest get one.")
    unaided_share = _share(DEFAULT_UNAIDED_PERCENT / 100, "The share of mentions shown without suggestions.")
    shows_suggestions = serializers.BooleanField(default=True)
    seed = _whole(0, "By default, a new one.")


class ReassignSerializer(serializers.Serializer):
    leaver = serializers.CharField(max_length=200, help_text="A username.")
    successors = _values(help_text="Usernames.")
    allow_fewer = serializers.BooleanField(
        default=False, help_text="Leave a document to its other annotators if no successor can take it."
    )


@extend_schema(methods=["GET"], operation_id="list_rounds", responses=RoundSerializer(many=True))
@extend_schema(
    methods=["POST"],
    operation_id="open_round",
    request=NewRoundSerializer,
    responses={201: OpenedRoundSerializer},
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
    project, choices = member.project, {"seed": fresh_seed(), **given.validated_data}
    people = people_named(project, member.user, choices.pop("annotators"))
    sources = choices.pop("sources", None)
    mentions = select_mentions(
        project,
        only_new=choices.pop("only_new"),
        again=round_named(project, str(choices.pop("again"))) if "again" in choices else None,
        sources=sources,
        certainties=choices.pop("certainties", None),
    )
    round = open_round(project=project, annotators=people, mentions=mentions, actor=member.user, **choices)
    notes = [note.render() for note in shortfalls(round, sources, people)]
    return Response({**RoundSerializer(round).data, "notes": notes}, status.HTTP_201_CREATED)


@extend_schema(operation_id="assign_round", request=AnnotatorsSerializer, responses=RoundSerializer)
@api_view(["POST"])
@project_view(Role.ADMIN)
def annotators(request: Request, member: Member, number: int) -> Response:
    """Give more people the round's mentions."""
    round = get_object_or_404(member.project.rounds, number=number)
    given = AnnotatorsSerializer(data=request.data)
    given.is_valid(raise_exception=True)
    assign(
        round=round,
        annotators=people_named(member.project, member.user, given.validated_data["annotators"]),
        actor=member.user,
    )
    return Response(RoundSerializer(round).data)


@extend_schema(operation_id="reassign_round", request=ReassignSerializer, responses=RoundSerializer)
@api_view(["POST"])
@project_view(Role.ADMIN)
def reassign_work(request: Request, member: Member, number: int) -> Response:
    """Take someone off the round for good, and give their unsubmitted documents to others."""
    round = get_object_or_404(member.project.rounds, number=number)
    given = ReassignSerializer(data=request.data)
    given.is_valid(raise_exception=True)
    choices = given.validated_data
    leaver = annotators_of(round).filter(username__iexact=choices["leaver"]).first()
    if leaver is None:
        raise Refusal("{name} has no unsubmitted work in this round.", name=choices["leaver"])
    reassign(
        round=round,
        leaver=leaver,
        successors=people_named(member.project, member.user, choices["successors"]),
        allow_fewer=choices["allow_fewer"],
        actor=member.user,
    )
    return Response(RoundSerializer(round).data)


@extend_schema(operation_id="close_round", request=None, responses=RoundSerializer)
@api_view(["POST"])
@project_view(Role.ADMIN)
def close(request: Request, member: Member, number: int) -> Response:
    """End the round for good."""
    round = get_object_or_404(member.project.rounds, number=number)
    close_round(round=round, actor=member.user)
    return Response(RoundSerializer(round).data)
