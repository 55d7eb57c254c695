from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.adjudication.models import GOLD_STATUSES, Status


class Subset(models.TextChoices):
    GOLD = "gold", _("Gold set")
    AGREED = "agreed", _("Agreed set")
    ALL = "all", _("All labels")


STATUSES = {Subset.GOLD: GOLD_STATUSES, Subset.AGREED: (Status.AGREED,), Subset.ALL: tuple(Status)}
