import logging

from django.apps import AppConfig

from annotation.accounts.secrets import hide_secret


class AccountsConfig(AppConfig):
    name = "annotation.accounts"

    def ready(self) -> None:
        logging.getLogger("django.request").addFilter(hide_secret)
