"""Reading a project's evaluation."""

from typing import Any

from annotation.corpus.models import Mention, Project
from annotation.labelling.blindness import Sight
from annotation.suggestions.models import Report

CONTEXT_CHARACTERS = 40


def stored_report(project: Project) -> dict[str, Any] | None:
    """The newest evaluation as plain data, as `report_serializers.ModelReportSerializer` describes it.

    It holds no document's text: an error's example has only `mention`, `predicted`, `accepted` and `count`.
    The caller checks blindness.
    """
    report = Report.objects.filter(project=project).first()
    if report is None or report.computed_at is None:
        return None
    outdated = report.gold_changed_at is not None and report.gold_changed_at > report.computed_at
    return {**report.content, "computed_at": report.computed_at, "outdated": outdated}


def report_for(sight: Sight) -> dict[str, Any] | None:
    """The evaluation for one person to read, with each example in its context."""
    sight.require_everything()
    report = stored_report(sight.project)
    if report is None:
        return None
    ids = [example["mention"] for errors in report["errors"] for example in errors["examples"]]
    sight.record_seen(ids)
    mentions = Mention.objects.select_related("document").in_bulk(ids)
    name = sight.project.catalogue.name
    for errors in report["errors"]:
        errors["examples"] = [
            {
                **example,
                **_in_context(mentions[example["mention"]]),
                "predicted_name": example["predicted"] and name(example["predicted"]),
                "accepted_names": list(map(name, example["accepted"])),
            }
            for example in errors["examples"]
            if example["mention"] in mentions
        ]
    return report


def _in_context(mention: Mention) -> dict[str, str]:
    text = mention.document.text
    return {
        "document": mention.document.name,
        "before": text[max(0, mention.start - CONTEXT_CHARACTERS) : mention.start],
        "text": mention.text,
        "after": text[mention.end : mention.end + CONTEXT_CHARACTERS],
    }
