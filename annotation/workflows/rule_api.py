import random

from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from annotation.guidelines.api import RuleTriggersSerializer
from annotation.guidelines.rules import tidy_triggers
from annotation.guidelines.triggers import Triggers
from annotation.labelling.blindness import Sight
from annotation.workflows.reach import excerpts, reach_of

SAMPLE_SIZE = 10


class RuleReachExcerptSerializer(s.Serializer):
    mention = s.IntegerField()
    document = s.CharField()
    before = s.CharField()
    text = s.CharField()
    after = s.CharField()


class RuleReachSerializer(s.Serializer):
    count = s.IntegerField()
    total = s.IntegerField(help_text="All the project's mentions.")
    unchecked = s.IntegerField(
        help_text="Left out, as their candidates are hidden from you or not yet ranked."
    )
    sample = RuleReachExcerptSerializer(many=True)


@extend_schema(operation_id="rule_reach", request=RuleTriggersSerializer, responses=RuleReachSerializer)
@api_view(["POST"])
@project_view(Role.ADJUDICATOR)
def reach(request: Request, member: Member) -> Response:
    """Count and sample the mentions that these triggers would show a rule on. Nothing is stored."""
    form = RuleTriggersSerializer(data=request.data)
    form.is_valid(raise_exception=True)
    triggers = Triggers(**tidy_triggers(member.project, Triggers(**form.validated_data)))
    mentions, total, unchecked = reach_of(triggers, Sight(member.project, member.user))
    # A fixed seed keeps the sample still while the matches stay the same.
    sample = random.Random(0).sample(sorted(mentions), min(SAMPLE_SIZE, len(mentions)))
    shown = list(excerpts(sample).values())
    return Response({"count": len(mentions), "total": total, "unchecked": unchecked, "sample": shown})
