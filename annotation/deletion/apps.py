from django.apps import AppConfig
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_started


class DeletionConfig(AppConfig):
    name = "annotation.deletion"

    def ready(self) -> None:
        # Models cannot be imported before the apps are loaded.
        from annotation.deletion.watching import start_watching

        request_started.connect(start_watching, sender=WSGIHandler)
