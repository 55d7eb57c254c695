from rest_framework import serializers as s

MAX_SPANS_PER_EDIT = 200
MAX_INTEGER = 2**31 - 1


class SpanMentionSerializer(s.Serializer):
    id = s.IntegerField()
    start = s.IntegerField(help_text="In code points.")
    end = s.IntegerField(help_text="In code points, exclusive.")
    text = s.CharField()
    certainty = s.CharField(allow_blank=True)
    supersedes = s.IntegerField(allow_null=True)
    retired_at = s.DateTimeField(allow_null=True)


class SpanListSerializer(s.Serializer):
    version = s.IntegerField(help_text="Send it with the next edit.")
    mentions = SpanMentionSerializer(many=True)
    retired = SpanMentionSerializer(many=True)


class NewSpanSerializer(s.Serializer):
    start = s.IntegerField(min_value=0, max_value=MAX_INTEGER)
    end = s.IntegerField(min_value=0, max_value=MAX_INTEGER)
    text = s.CharField(required=False, trim_whitespace=False, help_text="Checked against the offsets.")
    certainty = s.CharField(
        max_length=200, allow_blank=True, required=False, help_text="Default: that of the mention replaced."
    )


class SpanEditSerializer(s.Serializer):
    version = s.IntegerField(min_value=0, max_value=MAX_INTEGER, help_text="409 unless it is the newest.")
    remove = s.ListField(child=s.IntegerField(min_value=1), max_length=MAX_SPANS_PER_EDIT, default=list)
    add = s.ListField(child=NewSpanSerializer(), max_length=MAX_SPANS_PER_EDIT, default=list)


class SpanEditedSerializer(SpanListSerializer):
    added = s.ListField(child=s.IntegerField())
    held_back = s.ListField(
        child=s.IntegerField(), help_text="Numbers of the open rounds that could not take an added mention."
    )


class SpanCertaintySerializer(s.Serializer):
    certainty = s.CharField(
        max_length=200, allow_blank=True, help_text="positive, suspicious, negative, general, or your own."
    )
