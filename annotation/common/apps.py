from django.apps import AppConfig
from django.db.backends.signals import connection_created

from annotation.common.db import refuse_bad_values


class CommonConfig(AppConfig):
    name = "annotation.common"

    def ready(self) -> None:
        connection_created.connect(refuse_bad_values)
