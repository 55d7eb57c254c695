"""Who belongs to a project: invitations, roles and removal."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from annotation.accounts.audit import audit
from annotation.accounts.models import User
from annotation.accounts.people import create_account
from annotation.accounts.secrets import hash_secret, new_secret
from annotation.common.errors import Refusal
from annotation.corpus.models import Invitation, Member, Project, Role

INVITATION_LIFETIME = timedelta(days=7)


def members_of(project: Project) -> QuerySet[Member]:
    return project.members.select_related("user").order_by("id")


def pending_invitations() -> QuerySet[Invitation]:
    """An invitation lapses with its sender's authority, or a removed admin could let themselves back in."""
    as_admin = Member.objects.filter(
        project=OuterRef("project"), user=OuterRef("created_by"), role=Role.ADMIN
    )
    return Invitation.objects.filter(
        Q(created_by__is_superuser=True) | Exists(as_admin),
        created_by__is_active=True,
        used_at=None,
        expires_at__gt=timezone.now(),
    ).order_by("id")


@transaction.atomic
def invite(*, project: Project, role: str, invitee: str = "", actor: User) -> tuple[Invitation, str]:
    """The invitation and its link's path, which cannot be had again."""
    secret = new_secret()
    invitation = project.invitations.create(
        role=role,
        invitee=invitee,
        secret_hash=hash_secret(secret),
        created_by=actor,
        expires_at=timezone.now() + INVITATION_LIFETIME,
    )
    audit("invitation.created", actor=actor, project=project.slug, role=role, invitee=invitee)
    return invitation, reverse("invitation", args=[secret])


@transaction.atomic
def revoke_invitation(*, invitation: Invitation, actor: User) -> None:
    if not Invitation.objects.filter(pk=invitation.pk, used_at=None).delete()[0]:
        raise Refusal("That invitation was accepted meanwhile. Remove the member instead.")
    audit("invitation.revoked", actor=actor, project=invitation.project.slug, invitee=invitation.invitee)


def usable_invitation(secret: str) -> Invitation:
    """The invitation with this secret, or a refusal that says why it does not work."""
    if invitation := pending_invitations().filter(secret_hash=hash_secret(secret)).first():
        return invitation
    lapsed = Invitation.objects.filter(secret_hash=hash_secret(secret)).first()
    if lapsed and lapsed.used_at:
        raise _used()
    if lapsed and lapsed.expires_at <= timezone.now():
        raise Refusal("This invitation has expired. Ask the project's admin for a new one.")
    raise Refusal("This invitation was withdrawn, or its link is incomplete. Ask the project's admin.")


@transaction.atomic
def accept_invitation(*, secret: str, user: User) -> Member:
    """Someone who is a member already keeps the higher of the two roles."""
    invitation = usable_invitation(secret)
    project = invitation.project
    project.lock()
    if not Invitation.objects.filter(pk=invitation.pk, used_at=None).update(used_at=timezone.now()):
        raise _used()
    member, _ = project.members.get_or_create(user=user, defaults={"role": invitation.role})
    if not member.has_role(Role(invitation.role)):
        change_role(member=member, role=invitation.role, actor=invitation.created_by)
    audit(
        "invitation.accepted",
        actor=user,
        project=project.slug,
        invited_by=invitation.created_by.username,
        role=member.role,
    )
    return member


@transaction.atomic
def join_with_new_account(*, secret: str, username: str, name: str, password: str) -> Member:
    user = create_account(username=username, name=name, password=password)
    return accept_invitation(secret=secret, user=user)


@transaction.atomic
def change_role(*, member: Member, role: str, actor: User | None) -> None:
    member.project.lock()
    if role != Role.ADMIN:
        _require_another_admin(member)
    change = {"user": member.user.username, "before": member.role, "after": role}
    audit("member.role_changed", actor=actor, project=member.project.slug, **change)
    Member.objects.filter(pk=member.pk).update(role=role)
    member.role = role


@transaction.atomic
def remove_member(*, member: Member, actor: User | None) -> None:
    """Labels belong to the account rather than the membership, so they stay."""
    member.project.lock()
    _require_another_admin(member)
    audit(
        "member.removed",
        actor=actor,
        project=member.project.slug,
        user=member.user.username,
        role=member.role,
    )
    member.delete()


def _require_another_admin(member: Member) -> None:
    if list(member.project.members.filter(role=Role.ADMIN, user__is_active=True)) == [member]:
        raise Refusal(
            "{name} is the project's only admin. Make someone else an admin first.", name=str(member.user)
        )


def _used() -> Refusal:
    return Refusal("This invitation has already been used. If that was you, just sign in.")
