from django.apps import AppConfig


class JobsConfig(AppConfig):
    name = "annotation.jobs"

    def ready(self) -> None:
        # Models cannot be imported before the apps are loaded.
        from annotation.common.commands import database_ready
        from annotation.jobs.secret_key import adopt_shared_secret_key

        database_ready.connect(adopt_shared_secret_key)
