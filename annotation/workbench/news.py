"""What has changed in the guideline since a person last worked."""

from typing import Any

from django.db.models import Exists, OuterRef

from annotation.corpus.models import Member
from annotation.guidelines.diffs import changes_between
from annotation.guidelines.reading import Guideline, guideline_at
from annotation.labelling.blindness import Sight
from annotation.labelling.models import Assignment, Label


def version_last_worked_under(member: Member) -> int:
    """That of the person's newest label. To someone who has made none, nothing has changed."""
    present = member.project.guideline_version
    own = Assignment.objects.filter(annotator=member.user, round__project=member.project)
    if not present or not own.exclude(label_key="").exists():
        return present
    # As a subquery, the search runs back from the newest label and stops, without sorting the person's work.
    labels = Label.objects.filter(Exists(own.filter(pk=OuterRef("assignment"))))
    return labels.order_by("-pk").values_list("guideline_version", flat=True)[0]


def rules_pane(sight: Sight, guideline: Guideline, since: int) -> dict[str, Any]:
    """The context of workbench/rules.html."""
    changes = changes_between(guideline_at(sight, since), guideline) if since < guideline.version else []
    return {"guideline": guideline, "since": since, "changes": changes}
