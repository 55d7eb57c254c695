from rest_framework import serializers

from annotation.adjudication.history import MAX_COMMENT_LENGTH
from annotation.adjudication.models import Queue, Status
from annotation.adjudication.patterns import BATCH_LIMIT
from annotation.adjudication.queues import PAGE_SIZE
from annotation.corpus.concepts_api import ConceptCardSerializer
from annotation.labelling.models import NilReason

MAX_REASON_LENGTH = 2000
MAX_KEY_LENGTH = 2000


def _answer() -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(max_length=200), max_length=50)


class QueueQuerySerializer(serializers.Serializer):
    queue = serializers.ChoiceField(Queue.choices, default=Queue.DISPUTED.value)
    q = serializers.CharField(
        max_length=200, allow_blank=True, default="", help_text="Part of a mention, or a document's id."
    )
    like = serializers.IntegerField(
        min_value=1, max_value=2**63 - 1, required=False, help_text="Only this mention's surface form."
    )
    gold = serializers.CharField(
        max_length=MAX_KEY_LENGTH,
        allow_blank=True,
        default="",
        help_text="Only this gold: keys, one to a line.",
    )
    after = serializers.IntegerField(
        min_value=0, max_value=2**63 - 1, required=False, help_text="The `next` of the page before."
    )
    limit = serializers.IntegerField(min_value=1, max_value=200, default=PAGE_SIZE)


class RulingBasisSerializer(serializers.Serializer):
    basis = serializers.CharField(
        max_length=64, help_text="From the case as you saw it. If it has changed since, the answer is 409."
    )


class RulingContentSerializer(serializers.Serializer):
    answers = serializers.ListField(
        child=_answer(),
        min_length=1,
        max_length=50,
        help_text="The acceptable answers, the preferred one first. Each is a list of codes, [] for NIL.",
    )
    nil_reason = serializers.ChoiceField(NilReason.choices, allow_blank=True, default="")
    rule = serializers.IntegerField(
        source="rule_number", min_value=1, max_value=2**31 - 1, allow_null=True, default=None
    )
    reason = serializers.CharField(max_length=MAX_REASON_LENGTH, allow_blank=True, default="")


class NewRulingSerializer(RulingBasisSerializer, RulingContentSerializer):
    pass


class CaseAnswerSerializer(serializers.Serializer):
    key = serializers.CharField(help_text="Its codes joined by |, or NIL.")
    concepts = ConceptCardSerializer(many=True, help_text="Empty for NIL.")
    retired = serializers.ListField(
        child=serializers.CharField(), help_text="Codes that the vocabulary lacks."
    )


class CasePrecedentSerializer(serializers.Serializer):
    answers = CaseAnswerSerializer(many=True)
    ruled = serializers.IntegerField()
    agreed = serializers.IntegerField()


class CasePatternSerializer(serializers.Serializer):
    first = serializers.CharField()
    second = serializers.CharField()
    count = serializers.IntegerField()


class CaseCommentSerializer(serializers.Serializer):
    by = serializers.CharField()
    at = serializers.DateTimeField()
    text = serializers.CharField()


class CaseSideSerializer(CaseAnswerSerializer):
    proposed = serializers.BooleanField(help_text="A pending review request offers it.")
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
    form = serializers.CharField(help_text="Equal for mentions of one folded surface form.")
    queues = serializers.ListField(child=serializers.CharField(), help_text="The queues that it is in now.")
    reviews = serializers.ListField(child=serializers.CharField(), help_text="Why it was sent back.")
    precedents = CasePrecedentSerializer(many=True, help_text="The gold of its form's other mentions.")
    pattern = CasePatternSerializer(
        allow_null=True, help_text="Its most frequent pair of sides, if it recurs."
    )
    discussion = CaseCommentSerializer(many=True, help_text="Adjudicators' comments.")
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


class NewCommentSerializer(serializers.Serializer):
    text = serializers.CharField(max_length=MAX_COMMENT_LENGTH)


class MentionEventSerializer(serializers.Serializer):
    kind = serializers.CharField(help_text="label, ruling, import, undo, review or comment")
    at = serializers.DateTimeField()
    by = serializers.CharField(allow_null=True, help_text="Null if hidden, or done by a command.")
    answers = CaseAnswerSerializer(many=True, help_text="What was given, withdrawn or proposed.")
    text = serializers.CharField(allow_blank=True, help_text="The comment or the reason.")
    round = serializers.IntegerField(required=False)
    round_name = serializers.CharField(required=False)
    state = serializers.CharField(required=False)
    nil_reason = serializers.CharField(required=False, allow_blank=True)
    flagged = serializers.BooleanField(required=False)
    guideline_version = serializers.IntegerField(required=False, allow_null=True)
    picked_by = serializers.CharField(required=False, allow_blank=True)
    rank = serializers.IntegerField(required=False, allow_null=True)
    rule = serializers.IntegerField(required=False, allow_null=True)
    batch = serializers.IntegerField(required=False, allow_null=True)


class MentionHistorySerializer(serializers.Serializer):
    mention = serializers.IntegerField()
    status = serializers.CharField()
    gold = CaseAnswerSerializer(many=True)
    names_hidden = serializers.BooleanField()
    events = MentionEventSerializer(many=True)


class PatternKeysSerializer(serializers.Serializer):
    first = serializers.CharField(max_length=MAX_KEY_LENGTH, help_text="Codes joined by |, or NIL.")
    second = serializers.CharField(max_length=MAX_KEY_LENGTH)


class PatternWindowSerializer(serializers.Serializer):
    offset = serializers.IntegerField(min_value=0, max_value=2**31 - 1, default=0)
    limit = serializers.IntegerField(min_value=1, max_value=BATCH_LIMIT, default=BATCH_LIMIT)

    @property
    def window(self) -> slice:
        offset = self.validated_data["offset"]
        return slice(offset, offset + self.validated_data["limit"])


class PatternCasesQuerySerializer(PatternKeysSerializer, PatternWindowSerializer):
    pass


class DisputedPairSerializer(serializers.Serializer):
    first = _answer()
    second = _answer()


class DisputedPatternSerializer(DisputedPairSerializer):
    count = serializers.IntegerField()


class DisputedPatternsSerializer(serializers.Serializer):
    count = serializers.IntegerField()
    results = DisputedPatternSerializer(many=True)


class SeenMentionSerializer(RulingBasisSerializer):
    mention = serializers.IntegerField(min_value=1, max_value=2**63 - 1)


class PatternCaseSerializer(SeenMentionSerializer):
    document = serializers.CharField()
    source = serializers.CharField(allow_blank=True)  # type: ignore[assignment]
    before = serializers.CharField(allow_blank=True)
    text = serializers.CharField()
    after = serializers.CharField(allow_blank=True)
    certainty = serializers.CharField(allow_blank=True)
    reopened = serializers.BooleanField()
    flagged = serializers.BooleanField()
    comments = serializers.ListField(child=serializers.CharField())
    others = CaseAnswerSerializer(many=True, help_text="Its sides beyond the pattern's two.")


class PatternCasesSerializer(serializers.Serializer):
    count = serializers.IntegerField()
    results = PatternCaseSerializer(many=True)


class PatternRulingSerializer(DisputedPairSerializer, RulingContentSerializer):
    mentions = serializers.ListField(child=SeenMentionSerializer(), min_length=1, max_length=BATCH_LIMIT)


class RulingBatchSerializer(serializers.Serializer):
    batch = serializers.IntegerField()
    mentions = serializers.ListField(child=serializers.IntegerField())


class ChangedMentionsSerializer(serializers.Serializer):
    detail = serializers.CharField()
    changed = serializers.ListField(child=serializers.IntegerField())


class UndoneBatchSerializer(serializers.Serializer):
    undone = serializers.ListField(child=serializers.IntegerField())
    kept = serializers.ListField(child=serializers.IntegerField())
