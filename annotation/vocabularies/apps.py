from django.apps import AppConfig
from django.db.models.signals import post_save


class VocabulariesConfig(AppConfig):
    name = "annotation.vocabularies"

    def ready(self) -> None:
        # Models cannot be imported before the apps are loaded.
        from annotation.vocabularies.warming import project_saved

        post_save.connect(project_saved, sender="corpus.Project")
