from rest_framework import serializers

from annotation.adjudication.models import Queue, Status
from annotation.adjudication.queues import PAGE_SIZE
from annotation.corpus.concepts_api import ConceptCardSerializer
from annotation.labelling.models import NilReason

MAX_REASON_LENGTH = 2000


class QueueQuerySerializer(serializers.Serializer):
    queue = serializers.ChoiceField(Queue.choices, default=Queue.DISPUTED.value)
    q = serializers.CharField(
        max_length=200, allow_blank=True, default="", help_text="Part of a mention, or a document's id."
    )
    after = serializers.IntegerField(
        min_value=0, max_value=2**63 - 1, required=False, help_text="The `next` of the page before."
    )
    limit = serializers.IntegerField(min_value=1, max_value=200, default=PAGE_SIZE)


class RulingBasisSerializer(serializers.Serializer):
    basis = serializers.CharField(
        max_length=64, help_text="From the case as you saw it. If it has changed since, the answer is 409."
    )


class NewRulingSerializer(RulingBasisSerializer):
    answers = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField(max_length=200), max_length=50),
        min_length=1,
        max_length=50,
        help_text="The acceptable answers, the preferred one first. Each is a list of codes, [] for NIL.",
    )
    nil_reason = serializers.ChoiceField(NilReason.choices, allow_blank=True, default="")
    rule = serializers.IntegerField(
        source="rule_number", min_value=1, max_value=2**31 - 1, allow_null=True, default=None
    )
    reason = serializers.CharField(max_length=MAX_REASON_LENGTH, allow_blank=True, default="")


class CaseSideSerializer(serializers.Serializer):
    concepts = ConceptCardSerializer(many=True, help_text="Empty for NIL.")
    nil_reason = serializers.CharField(allow_blank=True)
    votes = serializers.IntegerField(help_text="How many locked answers, over all rounds, are this one.")
    gold_rank = serializers.IntegerField(
        allow_null=True, help_text="Its place from 1 among the gold answers, or those of reopened gold."
    )


class CaseRelationSerializer(serializers.Serializer):
    first = serializers.CharField()
    second = serializers.CharField()
    relation = serializers.CharField(help_text="The first is broader, narrower, sibling or unrelated.")


class CaseRulingSerializer(serializers.Serializer):
    rule = serializers.IntegerField(allow_null=True)
    reason = serializers.CharField(allow_blank=True)
    imported = serializers.BooleanField()
    created_at = serializers.DateTimeField()


class CaseSerializer(serializers.Serializer):
    mention = serializers.IntegerField()
    document = serializers.IntegerField()
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    text = serializers.CharField()
    certainty = serializers.CharField(allow_blank=True)
    status = serializers.CharField(help_text=", ".join(Status.values))
    queue = serializers.CharField(allow_null=True, help_text="The queue that it is in now.")
    reopened = serializers.BooleanField(help_text="It was gold until a later round.")
    basis = serializers.CharField()
    sides = CaseSideSerializer(many=True)
    relations = CaseRelationSerializer(many=True)
    unanswered = serializers.IntegerField(help_text="How often it was submitted skipped or untouched.")
    flags = serializers.IntegerField()
    comments = serializers.ListField(child=serializers.CharField())
    rules = serializers.ListField(child=serializers.IntegerField(), help_text="Numbers of triggered rules.")
    ruling = CaseRulingSerializer(allow_null=True)


class CaseDocumentSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    source = serializers.CharField(allow_blank=True)  # type: ignore[assignment]
    title = serializers.CharField(allow_blank=True)
    text = serializers.CharField()


class QueuePageSerializer(serializers.Serializer):
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="The length of each queue.")
    results = CaseSerializer(many=True)
    documents = CaseDocumentSerializer(many=True)
    next = serializers.IntegerField(allow_null=True)
