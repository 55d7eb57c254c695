from typing import Any

from annotation.accounts.models import AuditEvent, User


def audit(action: str, *, actor: User | None, project: str = "", **detail: Any) -> None:
    """Record an action. Call it inside the transaction that makes the change."""
    AuditEvent.objects.create(action=action, actor=actor, project=project, detail=detail)
