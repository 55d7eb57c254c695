from rest_framework import serializers as s

from annotation.labelling.models import NilReason, Pick, State
from annotation.suggestions.serializers import SuggestionSerializer

MAX_COMMENT_LENGTH = 2000
MAX_CONCEPTS = 50
MAX_SHOWN = 100_000
MAX_ACTIVE_MS = 24 * 3600 * 1000
MAX_INTEGER = 2**31 - 1


class WorkLabelSerializer(s.Serializer):
    key = s.CharField(max_length=64, help_text="Random. A label sent twice with one key is stored once.")
    state = s.ChoiceField(State.choices, default=State.ANSWERED)
    concepts = s.ListField(
        child=s.CharField(max_length=200),
        max_length=MAX_CONCEPTS,
        allow_null=True,
        required=False,
        help_text="Codes that all apply; [] for NIL. Only an answer has them.",
    )
    nil_reason = s.ChoiceField(NilReason.choices, allow_blank=True, required=False)
    flagged = s.BooleanField(required=False)
    comment = s.CharField(max_length=MAX_COMMENT_LENGTH, allow_blank=True, required=False)
    previous = s.CharField(
        max_length=64,
        allow_blank=True,
        required=False,
        help_text="The key of the newest label that the sender knows of; empty for none.",
    )
    active_ms = s.IntegerField(min_value=0, max_value=MAX_ACTIVE_MS, required=False)
    guideline_version = s.IntegerField(min_value=0, max_value=MAX_INTEGER, required=False)
    candidates = s.ListField(child=s.CharField(max_length=200), max_length=MAX_CONCEPTS, required=False)
    picked_by = s.ChoiceField(
        [pick for pick in Pick.values if pick != Pick.IMPORT], allow_blank=True, default=Pick.API
    )
    rank = s.IntegerField(min_value=1, max_value=30_000, allow_null=True, required=False)


class WorkSavedSerializer(s.Serializer):
    key = s.CharField()
    stale = s.BooleanField(help_text="The label replaced one that its sender had not seen.")
    guideline_version = s.IntegerField(help_text="The newest version, so that a screen can catch up.")
    spans_version = s.IntegerField(help_text="The document's. If it has gone up, read the document again.")


class WorkSubmissionSerializer(s.Serializer):
    assignments = s.ListField(
        child=s.IntegerField(min_value=1),
        max_length=MAX_SHOWN,
        required=False,
        help_text="Those that you were shown. Default: all but untouched ones from an edit of spans.",
    )


class WorkSubmittedSerializer(s.Serializer):
    submitted = s.BooleanField(help_text="False if the document has mentions that you were not shown.")
    reopened = s.ListField(child=s.IntegerField(), help_text="Documents with open work from edits of spans.")


class WorkProgressSerializer(s.Serializer):
    id = s.IntegerField()
    name = s.CharField()
    mentions = s.IntegerField()
    answered = s.IntegerField()
    skipped = s.IntegerField()
    flagged = s.IntegerField()
    submitted = s.BooleanField()


class WorkListSerializer(s.Serializer):
    documents = WorkProgressSerializer(many=True)


class WorkVerdictSerializer(s.Serializer):
    state = s.ChoiceField(State.choices)
    concepts = s.ListField(child=s.CharField(), allow_null=True)
    nil_reason = s.ChoiceField(NilReason.choices, allow_blank=True)
    flagged = s.BooleanField()
    comment = s.CharField()


class WorkMentionSerializer(s.Serializer):
    assignment = s.IntegerField()
    start = s.IntegerField(help_text="In code points.")
    end = s.IntegerField(help_text="In code points, exclusive.")
    certainty = s.CharField()
    label_key = s.CharField()
    locked = s.BooleanField()
    concealed = s.BooleanField(help_text="The verdict is withheld while another round asks for it again.")
    verdict = WorkVerdictSerializer()


class WorkMentionAdviceSerializer(SuggestionSerializer):
    assignment = s.IntegerField()
    unaided = s.BooleanField(help_text="The round shows this mention without suggestions.")
    rules = s.ListField(child=s.IntegerField())


class WorkConceptSerializer(s.Serializer):
    code = s.CharField()
    name = s.CharField()
    icd10 = s.ListField(child=s.CharField())
    path = s.ListField(child=s.ListField(child=s.CharField()))


class WorkAdviceSerializer(s.Serializer):
    guideline_version = s.IntegerField()
    advice = WorkMentionAdviceSerializer(many=True)
    concepts = s.DictField(child=WorkConceptSerializer())


class WorkOffsetSerializer(s.Serializer):
    offset = s.IntegerField(min_value=0, max_value=MAX_INTEGER, default=0)


class WorkDocumentSerializer(WorkAdviceSerializer):
    id = s.IntegerField()
    name = s.CharField()
    title = s.CharField()
    source = s.CharField()  # type: ignore[assignment]
    text = s.CharField()
    submitted = s.BooleanField()
    closed = s.BooleanField()
    spans_version = s.IntegerField()
    mentions = WorkMentionSerializer(many=True)
