from django.apps import AppConfig


class RewritingConfig(AppConfig):
    name = "annotation.rewriting"

    def ready(self) -> None:
        # Models cannot be imported before the apps are loaded.
        from annotation.adjudication.signals import gold_changed
        from annotation.labelling.signals import evidence_changed
        from annotation.rewriting.drafting import request_drafts_soon

        evidence_changed.connect(request_drafts_soon)
        gold_changed.connect(request_drafts_soon)
