from dataclasses import asdict
from typing import Any

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.corpus.access import project_view
from annotation.corpus.models import Member, Role
from annotation.guidelines.reading import NamedConcept, ShownRule, guideline_for
from annotation.guidelines.rules import ExampleDraft, RuleDraft, retire_rule, save_rule
from annotation.guidelines.triggers import Triggers
from annotation.labelling.blindness import Sight

MAX_TRIGGER_LENGTH = 200
MAX_TRIGGER_VALUES = 200


def _id(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=2**53, **options)


def _strings(**options: Any) -> serializers.ListField:
    value = serializers.CharField(max_length=MAX_TRIGGER_LENGTH)
    return serializers.ListField(child=value, max_length=MAX_TRIGGER_VALUES, **options)


class RuleTriggersSerializer(serializers.Serializer):
    words = _strings(default=list, help_text="Words in the mention.")
    nearby = _strings(default=list, help_text="Words in the mention's sentence.")
    sources = _strings(default=list)
    concepts = _strings(default=list, help_text="Codes, of which one must be among the candidates.")


class RuleExampleSerializer(serializers.Serializer):
    id = _id(allow_null=True, default=None, help_text="The stored example that this one keeps or rewrites.")
    mention_text = serializers.CharField(max_length=1000)
    # `context` is taken on a serializer.
    sentence = serializers.CharField(source="context", max_length=2000, allow_blank=True, default="")
    accepted = _strings(allow_null=True, default=None, help_text="Codes; [] for NIL; null for none.")
    rejected = _strings(allow_null=True, default=None, help_text="Codes; [] for NIL; null for none.")
    source_mention = _id(allow_null=True, default=None)


class NewRuleSerializer(serializers.Serializer):
    title = serializers.CharField(max_length=200)
    body = serializers.CharField(max_length=20_000, allow_blank=True, help_text="Markdown.", default="")
    triggers = RuleTriggersSerializer(default=dict)
    examples = serializers.ListField(child=RuleExampleSerializer(), max_length=100, default=list)


class RuleStateSerializer(serializers.Serializer):
    changed_in = _id(help_text="The version that last changed the rule. A stale value gets 409.")


class RuleEditSerializer(NewRuleSerializer, RuleStateSerializer):
    removed_examples = serializers.ListField(
        child=_id(),
        max_length=200,
        default=list,
        help_text="An example from a mention goes only if named here.",
    )


class GuidelineRuleSerializer(NewRuleSerializer, RuleStateSerializer):
    number = serializers.IntegerField()
    html = serializers.CharField()
    names = serializers.DictField(child=serializers.CharField(), help_text="The name of each code used.")


class GuidelineSerializer(serializers.Serializer):
    version = serializers.IntegerField()
    rules = GuidelineRuleSerializer(many=True)


def rule_record(rule: ShownRule) -> dict[str, Any]:
    """A rule in the shape that an update takes back."""
    answers = [answer for example in rule.examples for answer in (example.accepted, example.rejected)]
    return {
        "number": rule.number,
        "changed_in": rule.changed_in,
        "title": rule.title,
        "body": rule.body,
        "html": rule.html,
        "triggers": asdict(rule.triggers),
        "examples": [
            {
                "id": example.id,
                "mention_text": example.mention_text,
                "sentence": example.context,
                "accepted": _codes(example.accepted),
                "rejected": _codes(example.rejected),
                "source_mention": example.source_mention,
            }
            for example in rule.examples
        ],
        "names": {c.code: c.name for concepts in (rule.trigger_concepts, *answers) for c in concepts or ()},
    }


def _codes(concepts: list[NamedConcept] | None) -> list[str] | None:
    return None if concepts is None else [concept.code for concept in concepts]


def _valid(serializer: serializers.Serializer) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data


def _draft(data: dict[str, Any]) -> RuleDraft:
    examples = [ExampleDraft(**example) for example in data["examples"]]
    removed = data.get("removed_examples", ())
    return RuleDraft(data["title"], data["body"], Triggers(**data["triggers"]), examples, removed)


def _saved(member: Member, number: int, status: int = 200) -> Response:
    rule = guideline_for(Sight(member.project, member.user)).rule(number)
    if rule is None:
        raise Http404
    return Response(rule_record(rule), status=status)


@extend_schema(operation_id="guideline_read", responses=GuidelineSerializer)
@api_view(["GET"])
@project_view(Role.ANNOTATOR)
def guideline(request: Request, member: Member) -> Response:
    """The rules in force."""
    found = guideline_for(Sight(member.project, member.user))
    return Response({"version": found.version, "rules": [rule_record(rule) for rule in found.rules]})


@extend_schema(
    operation_id="rule_create", request=NewRuleSerializer, responses={201: GuidelineRuleSerializer}
)
@api_view(["POST"])
@project_view(Role.ADJUDICATOR)
def create(request: Request, member: Member) -> Response:
    """Add a rule."""
    draft = _draft(_valid(NewRuleSerializer(data=request.data)))
    return _saved(member, save_rule(project=member.project, actor=member.user, draft=draft).number, 201)


@extend_schema(operation_id="rule_update", request=RuleEditSerializer, responses=GuidelineRuleSerializer)
@api_view(["PUT"])
@project_view(Role.ADJUDICATOR)
def update(request: Request, member: Member, rule_number: int) -> Response:
    """Rewrite a rule. Sending it back unchanged makes no new version."""
    data = _valid(RuleEditSerializer(data=request.data))
    save_rule(
        project=member.project,
        actor=member.user,
        draft=_draft(data),
        number=rule_number,
        changed_in=data["changed_in"],
    )
    return _saved(member, rule_number)


@extend_schema(operation_id="rule_retire", request=RuleStateSerializer, responses={204: None})
@api_view(["POST"])
@project_view(Role.ADJUDICATOR)
def retire(request: Request, member: Member, rule_number: int) -> Response:
    """Take a rule out of force. Earlier versions keep it."""
    changed_in = _valid(RuleStateSerializer(data=request.data))["changed_in"]
    retire_rule(project=member.project, actor=member.user, number=rule_number, changed_in=changed_in)
    return Response(status=204)
