"""What the editor shows. It reads no assignment, label or ruling, so it is safe for someone blind."""

from typing import Any

from annotation.corpus.models import Document


def spans_of(document: Document) -> dict[str, Any]:
    mentions: list[Any] = []
    retired: list[Any] = []
    rows = document.mentions.order_by("start", "-end")
    for row in rows.values("id", "start", "end", "text", "certainty", "supersedes", "retired_at"):
        (retired if row["retired_at"] else mentions).append(row)
    return {"version": document.spans_version, "mentions": mentions, "retired": retired}
