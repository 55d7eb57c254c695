from rest_framework import serializers as s

from normalizers.evaluation import ErrorKind


class ScoresSerializer(s.Serializer):
    n = s.IntegerField(help_text="Mentions that accept an answer of one concept. With none, the rest are 0.")
    acc1 = s.FloatField()
    acc5 = s.FloatField()
    map = s.FloatField()


class MethodScoresSerializer(ScoresSerializer):
    method = s.CharField()


class ModelRowSerializer(s.Serializer):
    against = s.CharField(help_text="annotator, agreed or gold.")
    name = s.CharField(help_text="The annotator's.")
    scores = MethodScoresSerializer(many=True)


class ModelTableSerializer(s.Serializer):
    source = s.CharField(allow_null=True, help_text="Null for all documents.")  # type: ignore[assignment]
    rows = ModelRowSerializer(many=True)


class CurvePointSerializer(ScoresSerializer):
    trained_on = s.IntegerField(help_text="The project's own examples in a fit, averaged over the folds.")


class ModelErrorSerializer(s.Serializer):
    mention = s.IntegerField()
    count = s.IntegerField(help_text="Mentions with this text, prediction and gold.")
    predicted = s.CharField(allow_null=True)
    predicted_name = s.CharField(allow_null=True)
    accepted = s.ListField(child=s.CharField(), help_text="Codes that are each right.")
    accepted_names = s.ListField(child=s.CharField())
    document = s.CharField()
    before = s.CharField()
    text = s.CharField()
    after = s.CharField()


class ModelErrorsSerializer(s.Serializer):
    kind = s.CharField(help_text=", ".join(ErrorKind))
    count = s.IntegerField()
    examples = ModelErrorSerializer(many=True)


class ModelReportSerializer(s.Serializer):
    computed_at = s.DateTimeField()
    outdated = s.BooleanField(help_text="Gold has changed since.")
    default_method = s.CharField(help_text="The curve and the errors are this method's, against gold.")
    methods = s.ListField(child=s.CharField())
    folds = s.IntegerField()
    top = s.IntegerField(help_text="MAP looks at this many candidates.")
    is_sample = s.BooleanField(help_text="Only a random sample of the documents was scored.")
    tables = ModelTableSerializer(many=True)
    curve = CurvePointSerializer(many=True)
    errors = ModelErrorsSerializer(many=True)  # type: ignore[assignment]


class ModelStateSerializer(s.Serializer):
    report = ModelReportSerializer(allow_null=True, help_text="Null until the first evaluation.")
    computing = s.BooleanField(help_text="An evaluation is queued or running.")
