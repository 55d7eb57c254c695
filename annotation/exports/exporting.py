"""The one export, which the page, the API and the command all call."""

from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.http import HttpResponse
from django.utils.http import content_disposition_header

from annotation.accounts.audit import audit
from annotation.accounts.models import User
from annotation.adjudication.models import Status
from annotation.common.db import batches
from annotation.corpus.models import Project
from annotation.exports.dataset import RETIRED_CODE, load_dataset
from annotation.exports.formats import FORMATS
from annotation.exports.subsets import Subset
from annotation.labelling.blindness import Sight
from normalizers.formats.writing import LOSSES, Losses

LEFT_OUT_HEADER = "Goi-Left-Out"
LOSSES_HEADER = "Goi-Format-Losses"


@dataclass(frozen=True)
class Export:
    content: bytes
    file_name: str
    media_type: str
    mentions: int
    # Mentions by status.
    left_out: dict[str, int]
    # What the format cannot hold.
    losses: Losses

    @property
    def left_out_text(self) -> str:
        return _counts_text(self.left_out)

    def as_download(self) -> HttpResponse:
        headers = {
            "Content-Disposition": content_disposition_header(True, self.file_name),
            LEFT_OUT_HEADER: self.left_out_text,
            LOSSES_HEADER: _counts_text({kind: self.losses[kind] for kind in LOSSES}),
        }
        return HttpResponse(self.content, content_type=self.media_type, headers=headers)


def _counts_text(counts: dict[str, int]) -> str:
    return ", ".join(f"{key}={count}" for key, count in counts.items() if count) or "none"


class WouldLose(Exception):
    """Nothing was handed over or audited."""

    def __init__(self, losses: Losses) -> None:
        self.losses = losses


def export_project(
    *, project: Project, actor: User | None, subset: Subset, format_name: str, only_if_whole: bool = False
) -> Export:
    Sight(project, actor).require_everything()
    format = FORMATS[format_name]
    assigned_only = subset == Subset.ALL and format.rows_are_assignments
    dataset = load_dataset(project, subset, assigned_only=assigned_only)
    losses = Losses()
    content = format.write(dataset, losses)
    if only_if_whole and losses.total():
        raise WouldLose(losses)
    export = Export(
        content=content,
        losses=losses,
        file_name=f"{project.slug}-{subset.value}.{format.extension}",
        media_type=format.media_type,
        mentions=len(dataset.mention_ids),
        left_out={why: count for why in (*Status.values, RETIRED_CODE) if (count := dataset.left_out[why])},
    )
    seen = None if subset == Subset.ALL else dataset.mention_ids
    counts = {"mentions": export.mentions, "left_out": export.left_out}
    hand_over(project, actor, seen, subset=subset.value, format=format_name, **counts)
    return export


@transaction.atomic
def hand_over(project: Project, actor: User | None, mention_ids: list[int] | None, **detail: Any) -> None:
    """Record that the person gets the answers to these mentions, or with None to all."""
    # Asked again under the lock: the person may have been given work while the file was written.
    project.lock()
    sight = Sight(project, actor)
    sight.require_everything()
    if mention_ids is None:
        sight.record_seen()
    elif project.rounds.filter(closed_at=None).exists():
        for batch in batches(mention_ids):
            sight.record_seen(batch)
    audit("export", actor=actor, project=project.slug, **detail)
