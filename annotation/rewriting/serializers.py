from typing import Any

from rest_framework import serializers as s

from annotation.rewriting.links import Linkage
from annotation.rewriting.models import MAX_REWRITE_LENGTH, Action, DraftKind, State
from annotation.rewriting.reading import QUEUES

MAX_OFFSET = 2**31 - 1


class SentenceSpanSerializer(s.Serializer[Any]):
    start = s.IntegerField(min_value=0, max_value=MAX_OFFSET, help_text="In the document, in code points.")
    end = s.IntegerField(min_value=0, max_value=MAX_OFFSET)


class SentenceSplitSerializer(SentenceSpanSerializer):
    at = s.IntegerField(min_value=0, max_value=MAX_OFFSET, help_text="In the document, in code points.")


class RewriteTextSerializer(SentenceSpanSerializer):
    text = s.CharField(max_length=MAX_REWRITE_LENGTH, allow_blank=True, default="")


class NewRevisionSerializer(RewriteTextSerializer):
    action = s.ChoiceField(Action.choices, help_text="Approving and returning are for adjudicators.")
    version = s.CharField(max_length=64, help_text="The sentence's, as you last read it.")
    comment = s.CharField(max_length=2000, allow_blank=True, default="")
    started_from = s.CharField(max_length=20, allow_blank=True, default="", help_text="A draft's kind.")


class RevisionSerializer(RewriteTextSerializer):
    action = s.ChoiceField(Action.choices)
    comment = s.CharField()
    author = s.CharField()
    created_at = s.DateTimeField()


class LayPhraseSerializer(SentenceSpanSerializer):
    id = s.IntegerField()
    text = s.CharField()
    linkage = s.ChoiceField(Linkage.choices)
    codes = s.ListField(child=s.CharField())
    terms = s.ListField(child=s.ListField(child=s.CharField()))


class RewriteConstraintSerializer(s.Serializer[Any]):
    phrases = s.ListField(child=s.CharField())
    positive = s.BooleanField(help_text="True: one of the phrases must appear. False: none may.")


class RewriteDraftSerializer(s.Serializer[Any]):
    kind = s.CharField(help_text=", ".join(DraftKind.values))
    text = s.CharField()
    model = s.CharField()
    met = s.ListField(child=s.BooleanField(), help_text="For each of the sentence's constraints.")


class SentenceSerializer(SentenceSpanSerializer):
    text = s.CharField()
    version = s.CharField()
    state = s.CharField(help_text=", ".join(State.values))
    rewrite = s.CharField()
    mentions = LayPhraseSerializer(many=True)
    constraints = RewriteConstraintSerializer(many=True)
    drafts = RewriteDraftSerializer(many=True)
    history = RevisionSerializer(many=True, help_text="With that of sentences merged or split into this one.")
    rules = s.ListField(child=s.IntegerField())


class SheetSerializer(s.Serializer[Any]):
    id = s.IntegerField()
    name = s.CharField()
    sentences = SentenceSerializer(many=True)


class SheetSummarySerializer(s.Serializer[Any]):
    id = s.IntegerField()
    name = s.CharField()
    title = s.CharField()
    counts = s.DictField(child=s.IntegerField(), allow_null=True, help_text="Null while it is withheld.")


class SheetPageSerializer(s.Serializer[Any]):
    count = s.IntegerField()
    next = s.URLField(allow_null=True)
    previous = s.URLField(allow_null=True)
    results = SheetSummarySerializer(many=True)


class RewriteCheckSerializer(s.Serializer[Any]):
    constraints = RewriteConstraintSerializer(many=True)
    met = s.ListField(child=s.BooleanField(), help_text="For each of the sentence's constraints.")
    diff = s.ListField(
        child=s.ListField(child=s.CharField()), help_text="Pairs of same, removed or added, and text."
    )


class RewriteQueueSerializer(s.Serializer[Any]):
    queue = s.ChoiceField(list(QUEUES), default="write")
    after = s.IntegerField(min_value=0, max_value=2**63 - 1, default=0, help_text="A document's id.")


class QueuedSentenceSerializer(SentenceSpanSerializer):
    document_id = s.IntegerField()


class DraftModelSerializer(s.Serializer[Any]):
    name = s.CharField(max_length=500, allow_blank=True, help_text="A model or a folder; empty for none.")
    allow_download = s.BooleanField(default=False)
    job_id = s.IntegerField(read_only=True, allow_null=True)
