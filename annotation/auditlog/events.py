"""The audit events that one person may read."""

from datetime import date, datetime, time

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotation.accounts.models import AuditEvent, User
from annotation.corpus.models import Project
from annotation.labelling.blindness import Sight

# Named one by one, so that a new kind of event is hidden from the blind until someone has thought about it.
SAYS_NOTHING_OF_ANSWERS = (
    *("project.created", "project.deleted", "document.deleted", "release.deleted"),
    *("invitation.created", "invitation.revoked", "invitation.accepted"),
    *("member.role_changed", "member.removed", "round.opened", "round.closed"),
)
# The calendar's first and last days do not survive a change of time zone.
DAYS = [MinValueValidator(date(1970, 1, 1)), MaxValueValidator(date(9000, 1, 1))]


def readable_events(reader: User, project: Project | None) -> tuple[QuerySet[AuditEvent], bool]:
    """A project's events or the whole site's, newest first, and whether the reader's open work hides some."""
    events = AuditEvent.objects.select_related("actor").order_by("-id")
    if project:
        # An earlier project may have had this slug.
        events = events.filter(project=project.slug, at__gte=project.created_at)
    projects = [project] if project else Project.objects.all()
    blind = [each.slug for each in projects if Sight(each, reader).is_blind]
    return events.filter(~Q(project__in=blind) | Q(action__in=SAYS_NOTHING_OF_ANSWERS)), bool(blind)


def narrowed(
    events: QuerySet[AuditEvent],
    *,
    action: str = "",
    actor: str = "",
    project: str = "",
    since: date | None = None,
    until: date | None = None,
) -> QuerySet[AuditEvent]:
    zone = timezone.get_current_timezone()
    wanted = {
        "action": action,
        "actor__username__iexact": actor,
        "project": project,
        "at__gte": since and datetime.combine(since, time.min, zone),
        "at__lte": until and datetime.combine(until, time.max, zone),
    }
    return events.filter(**{lookup: value for lookup, value in wanted.items() if value})
