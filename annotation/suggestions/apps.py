from django.apps import AppConfig
from django.db.models.signals import post_save


class SuggestionsConfig(AppConfig):
    name = "annotation.suggestions"

    def ready(self) -> None:
        # Models cannot be imported before the apps are loaded.
        from annotation.adjudication.signals import gold_changed
        from annotation.labelling.signals import evidence_changed
        from annotation.suggestions import scheduling

        gold_changed.connect(scheduling.on_gold_changed)
        # Even with no new gold, a submission or an assignment changes which documents are next.
        evidence_changed.connect(scheduling.request_suggestions_soon)
        post_save.connect(scheduling.on_round_saved, "labelling.Round")
        post_save.connect(scheduling.on_guideline_changed, "guidelines.Version")
