from django.apps import AppConfig


class AdjudicationConfig(AppConfig):
    name = "annotation.adjudication"

    def ready(self) -> None:
        # Models cannot be imported before the apps are loaded.
        from annotation.adjudication.gold import on_evidence_changed
        from annotation.labelling.signals import evidence_changed

        evidence_changed.connect(on_evidence_changed)
